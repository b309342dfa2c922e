//! Stand-ins for the vendors' servers. They sit below the adapters: each is handed a real request
//! body, refuses it where its vendor would, and answers in its vendor's format.
//!
//! Nothing here uses an adapter's code. If it did, a mistake made on both sides would pass.

mod anthropic;
mod gemini;
mod openai;
mod openai_responses;
mod play;
mod rules;
mod script;

use anyhow::{Context, Result};
use async_trait::async_trait;
use serde_json::Value;

pub use script::Script;

use crate::client::{Client, Transport};
use crate::failure::{Failure, Place};
use crate::stream::Reader;
use crate::{Listener, Model, Vendor};
use play::{Answer, Seen};

/// A model that plays `script`: the real adapter for `vendor`, over a stand-in for its server.
pub fn scripted(vendor: Vendor, script: Script, listener: Listener) -> Box<dyn Model> {
    Box::new(Client {
        name: format!("{vendor} (scripted)"),
        adapter: vendor.adapter(),
        model: vendor.adapter().default_model.into(),
        transport: Box::new(ScriptedVendor::new(vendor, script)),
        listener,
        leave: Default::default(),
    })
}

/// A stand-in for one vendor's server. Like the real one it remembers nothing: the number of
/// model turns in the body says which turn of the script comes next.
#[derive(Clone, Debug)]
pub struct ScriptedVendor {
    vendor: Vendor,
    script: Script,
}

impl ScriptedVendor {
    /// A server that speaks `vendor`'s format and says what `script` says.
    pub fn new(vendor: Vendor, script: Script) -> Self {
        Self { vendor, script }
    }

    /// The whole reply to a request `body`, as the vendor sends it when it does not stream.
    pub fn answer(&self, body: &Value) -> Result<Value> {
        Ok((format(self.vendor).whole)(&self.play(body)?))
    }

    /// The same reply as server-sent events.
    pub fn stream(&self, body: &Value) -> Result<String> {
        let events = (format(self.vendor).events)(&self.answer(body)?);
        let frames = events.iter().map(|event| match (event, event["type"].as_str()) {
            (Value::String(word), _) => format!("data: {word}\n\n"),
            (_, Some(name)) => format!("event: {name}\ndata: {event}\n\n"),
            (_, None) => format!("data: {event}\n\n"),
        });
        Ok(frames.collect())
    }

    fn play(&self, body: &Value) -> Result<Answer> {
        play::next_turn(&self.script, &read(self.vendor, body)?)
    }
}

#[async_trait]
impl Transport for ScriptedVendor {
    async fn send(&self, body: &Value, reader: &mut Reader<'_>) -> Result<(), Failure> {
        // A real request waits, which is when Ctrl-C gets its chance.
        tokio::task::yield_now().await;
        let events = self.stream(body).map_err(|error| Failure::Brief(format!("{error:#}")))?;
        reader.feed(events.as_bytes())
    }

    fn explain(&self, failure: &Failure) -> String {
        let adapter = self.vendor.adapter();
        failure.explain(&Place {
            adapter,
            url: "the scripted vendor",
            key_variable: None,
            secrets: &[],
        })
    }
}

pub(crate) fn check(vendor: Vendor, body: &Value) -> Result<()> {
    read(vendor, body).map(drop)
}

fn read(vendor: Vendor, body: &Value) -> Result<Seen<'_>> {
    (format(vendor).read)(body).context("the request was refused (status 400)")
}

/// The server's side of one wire format.
struct Format {
    /// Checks a request body, and picks out what a model would go by.
    read: fn(&Value) -> Result<Seen<'_>>,
    whole: fn(&Answer) -> Value,
    /// Breaks a whole reply into the events of its stream.
    events: fn(&Value) -> Vec<Value>,
}

fn format(vendor: Vendor) -> Format {
    match vendor {
        Vendor::Anthropic => anthropic::FORMAT,
        Vendor::OpenAi => openai::FORMAT,
        Vendor::Gemini => gemini::FORMAT,
        Vendor::OpenAiResponses => openai_responses::FORMAT,
    }
}

/// Text in small pieces, as a model writes it. A long text gets longer pieces, not more of them.
fn pieces(mut text: &str) -> Vec<&str> {
    let size = (text.len() / 64).max(16);
    let mut pieces = Vec::new();
    while !text.is_empty() {
        let (piece, rest) = text.split_at(text.ceil_char_boundary(size));
        pieces.push(piece);
        text = rest;
    }
    pieces
}
