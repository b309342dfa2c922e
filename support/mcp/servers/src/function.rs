//! A plain function as a tool, for the tools that only compute.

use anyhow::Result;
use async_trait::async_trait;
use models::Output;
use s02_tools::{Effect, Tool};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

/// A name, a description and the function.
pub(crate) struct Function<A>(
    pub(crate) &'static str,
    pub(crate) &'static str,
    pub(crate) fn(A) -> Result<String>,
);

#[async_trait]
impl<A: DeserializeOwned + JsonSchema + Send + 'static> Tool for Function<A> {
    type Args = A;

    fn name(&self) -> &str {
        self.0
    }

    fn description(&self) -> &str {
        self.1
    }

    fn effect(&self, _: &A) -> Effect {
        Effect::None
    }

    async fn run(&self, args: A) -> Result<Output> {
        self.2(args).map(Output::ok)
    }
}
