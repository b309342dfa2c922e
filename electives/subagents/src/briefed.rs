//! The loop sends one fixed system prompt. A child gets its own from a wrapper round its model.

use anyhow::Result;
use async_trait::async_trait;
use models::{Model, Reply, Request};

const HANDOVER: &str = "Another agent gave you this task, and nobody can answer a question of \
    yours. It sees only your last message, so put all that it needs there.";

pub(crate) struct Briefed {
    model: Box<dyn Model>,
    prompt: String,
}

impl Briefed {
    pub(crate) fn new(model: Box<dyn Model>, prompt: &str) -> Self {
        Self { model, prompt: prompt.into() }
    }
}

#[async_trait]
impl Model for Briefed {
    fn name(&self) -> String {
        self.model.name()
    }

    fn max_tools(&self) -> usize {
        self.model.max_tools()
    }

    async fn reply(&self, request: Request<'_>) -> Result<Reply> {
        let own = if self.prompt.is_empty() { request.system } else { &self.prompt };
        self.model.reply(Request { system: &format!("{own}\n\n{HANDOVER}"), ..request }).await
    }
}
