//! The wrapper. It changes one field of a request, and no vendor's format comes into it.

use anyhow::Result;
use async_trait::async_trait;
use models::{Model, Reply, Request};

use crate::context;
use crate::sources::{Section, Sources};

/// The flag that instructions add.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
#[group(skip)]
pub struct Flags {
    /// Add this to the system prompt. Repeatable
    #[arg(long, global = true, value_name = "TEXT", allow_hyphen_values = true)]
    pub system: Vec<String>,
}

/// A model whose system prompt goes on with what the user, the project and the servers have to say.
pub struct Instructed {
    model: Box<dyn Model>,
    sources: Sources,
}

impl Instructed {
    /// Nothing is read until the first request.
    pub fn new(model: Box<dyn Model>, sources: Sources) -> Self {
        Self { model, sources }
    }
}

#[async_trait]
impl Model for Instructed {
    fn name(&self) -> String {
        self.model.name()
    }

    fn max_tools(&self) -> usize {
        self.model.max_tools()
    }

    async fn reply(&self, request: Request<'_>) -> Result<Reply> {
        let mut sections = vec![Section::new("base", request.system)];
        sections.extend(self.sources.sections(request.messages).await);

        let texts: Vec<&str> = sections.iter().map(|section| section.text.as_str()).collect();
        let system = texts.join("\n\n");

        let reply = self.model.reply(Request { system: &system, ..request });
        context::made_of(&system, &sections, reply).await
    }
}
