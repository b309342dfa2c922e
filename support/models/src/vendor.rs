//! The formats by name, for lessons and tests that walk through all of them.

use serde::{Deserialize, Deserializer, de::Error};
use serde_json::Value;

use crate::Request;
use crate::adapters::{self, Adapter};
use crate::concessions::Concessions;
use crate::outgoing::Outgoing;

/// A wire format that has both an adapter and a scripted vendor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Vendor {
    /// Anthropic Messages.
    #[default]
    Anthropic,
    /// OpenAI Chat Completions.
    OpenAi,
    /// Gemini generateContent.
    Gemini,
    /// OpenAI Responses.
    OpenAiResponses,
}

impl Vendor {
    /// Every format.
    pub const ALL: [Self; 4] = [Self::Anthropic, Self::OpenAi, Self::Gemini, Self::OpenAiResponses];

    /// The three that the course starts with.
    pub const ROSTER: [Self; 3] = [Self::Anthropic, Self::OpenAi, Self::Gemini];

    /// Its name in `--model`.
    pub fn name(self) -> &'static str {
        self.adapter().name
    }

    /// The most tools that one request may declare.
    pub fn max_tools(self) -> usize {
        self.adapter().max_tools
    }

    /// The body that would be sent to this vendor's default model.
    pub fn encode(self, request: Request<'_>) -> Value {
        let adapter = self.adapter();
        Outgoing::new(adapter, adapter.default_model, request, &Concessions::default()).body
    }

    pub(crate) fn adapter(self) -> &'static Adapter {
        match self {
            Self::Anthropic => &adapters::anthropic::ADAPTER,
            Self::OpenAi => &adapters::openai::ADAPTER,
            Self::Gemini => &adapters::gemini::ADAPTER,
            Self::OpenAiResponses => &adapters::openai_responses::ADAPTER,
        }
    }
}

impl std::fmt::Display for Vendor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name())
    }
}

impl<'de> Deserialize<'de> for Vendor {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        Self::ALL.into_iter().find(|vendor| vendor.name() == name).ok_or_else(|| {
            let known = Self::ALL.map(Self::name).join(", ");
            D::Error::custom(format!("unknown vendor {name:?}, expected one of: {known}"))
        })
    }
}
