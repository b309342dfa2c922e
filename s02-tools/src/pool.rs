//! The pool: every tool that the model can ask for, by name.

use anyhow::{Result, bail, ensure};
use async_trait::async_trait;
use indexmap::IndexMap;
use models::{Output, ToolCall, ToolSpec};

use crate::{Dispatch, Effect, Tool, tool::AnyTool};

/// A table from names to tools.
#[derive(Clone, Default)]
pub struct Pool {
    // A `HashMap` would list them in a new order on each run, and spoil the vendor's prompt cache.
    tools: IndexMap<String, AnyTool>,
}

impl Pool {
    /// Adds a tool. Fails if its name is taken, or a vendor would refuse it.
    pub fn add(&mut self, tool: impl Tool) -> Result<()> {
        let name = tool.name().to_owned();
        ensure!(!self.contains(&name), "the pool already has a tool called `{name}`");
        self.tools.insert(name, AnyTool::new(tool)?);
        Ok(())
    }

    /// The same as `add`, for building a pool in one expression.
    pub fn with(mut self, tool: impl Tool) -> Result<Self> {
        self.add(tool)?;
        Ok(self)
    }

    /// Whether a tool has this name.
    pub fn contains(&self, name: &str) -> bool {
        self.tools.contains_key(name)
    }

    /// How many tools it has.
    pub fn count(&self) -> usize {
        self.tools.len()
    }

    /// Models make names up, so a miss says what does exist.
    fn find(&self, name: &str) -> Result<&AnyTool> {
        const SHOWN: usize = 30;
        if let Some(tool) = self.tools.get(name) {
            return Ok(tool);
        }
        let names: Vec<_> = self.tools.keys().take(SHOWN).map(String::as_str).collect();
        let more = if self.tools.len() > SHOWN { ", and more" } else { "" };
        bail!(
            "there is no tool `{}`; the tools are {}{more}",
            disk::head(name, 100),
            names.join(", ")
        )
    }
}

#[async_trait]
impl Dispatch for Pool {
    async fn list(&self) -> Vec<ToolSpec> {
        self.tools.values().map(|tool| tool.spec().clone()).collect()
    }

    fn effect(&self, call: &ToolCall) -> Result<Effect> {
        self.find(&call.name)?.effect(&call.arguments)
    }

    async fn run(&self, call: &ToolCall) -> Output {
        match self.find(&call.name) {
            Ok(tool) => tool.run(&call.arguments).await,
            Err(error) => Output::error(error.to_string()),
        }
    }
}
