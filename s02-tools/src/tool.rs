//! The one shape of a tool. It names no vendor, so one tool serves every model.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use async_trait::async_trait;
use models::{Output, ToolSpec};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Effect, arguments, cap::cap, secrets};

/// Something that a model can ask the host to do.
#[async_trait]
pub trait Tool: Send + Sync + 'static {
    /// The arguments. The schema and the parser both come from this type, so they agree.
    type Args: DeserializeOwned + JsonSchema + Send;

    /// What the model calls it.
    fn name(&self) -> &str;

    /// When and how to use it, written for the model.
    fn description(&self) -> &str;

    /// The schema of `Args`. A tool that is only known at run time gives its own.
    fn input_schema(&self) -> Value {
        arguments::schema::<Self::Args>()
    }

    /// What `run` would do with these arguments, without doing it.
    fn effect(&self, args: &Self::Args) -> Effect;

    /// Does it. An error goes to the model, so word it for the model.
    async fn run(&self, args: Self::Args) -> Result<Output>;
}

/// A tool of any kind. Each `Tool` has its own `Args`, so no list could hold two of them;
/// this hides the type behind JSON, which is what the model sends anyway.
#[derive(Clone)]
pub(crate) struct AnyTool {
    spec: ToolSpec,
    inner: Arc<dyn TakesJson>,
}

impl AnyTool {
    /// Fails if a vendor would refuse the tool, since that would fail every request it is in.
    pub(crate) fn new(tool: impl Tool) -> Result<Self> {
        let name = tool.name().to_owned();
        ensure!(
            models::is_portable_name(&name),
            "`{name}` cannot name a tool: use up to 64 letters, digits, _ and -, and start with a letter"
        );
        let input_schema = models::portable_schema(tool.input_schema())
            .with_context(|| format!("the schema of `{name}` cannot be sent to a model"))?;
        let spec = ToolSpec { name, description: tool.description().into(), input_schema };
        Ok(Self { spec, inner: Arc::new(tool) })
    }

    pub(crate) fn spec(&self) -> &ToolSpec {
        &self.spec
    }

    pub(crate) fn effect(&self, arguments: &Value) -> Result<Effect> {
        self.inner.effect(arguments)
    }

    pub(crate) async fn run(&self, arguments: &Value) -> Output {
        let outcome = self.inner.run(arguments).await;
        cap(secrets::masked(outcome.unwrap_or_else(|error| Output::error(format!("{error:#}")))))
    }
}

#[async_trait]
trait TakesJson: Send + Sync {
    fn effect(&self, arguments: &Value) -> Result<Effect>;
    async fn run(&self, arguments: &Value) -> Result<Output>;
}

#[async_trait]
impl<T: Tool> TakesJson for T {
    fn effect(&self, arguments: &Value) -> Result<Effect> {
        Ok(Tool::effect(self, &arguments::parse(self.name(), arguments)?))
    }

    async fn run(&self, arguments: &Value) -> Result<Output> {
        let args = arguments::parse(self.name(), arguments)?;
        secrets::check_write(Tool::effect(self, &args))?;
        Tool::run(self, args).await
    }
}
