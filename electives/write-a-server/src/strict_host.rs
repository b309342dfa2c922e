//! Somebody else's host: `rmcp` as it comes, in the older era, mending nothing. It has no gate.

use std::process::Stdio;

use anyhow::{Context, Result, bail};
use async_trait::async_trait;
use config::{Launch, ServerEntry};
use models::{Output, ToolCall, ToolResult, ToolSpec};
use rmcp::model::{CallToolRequestParams, Tool};
use rmcp::{RoleClient, ServiceExt, service::RunningService};
use s01_loop::Toolbox;
use tokio::process::{Child, Command};
use tokio_util::sync::CancellationToken;

pub(crate) struct StrictHost {
    client: RunningService<RoleClient, ()>,
    prefix: String,
    tools: Vec<Tool>,
    _server: Child,
}

impl StrictHost {
    pub(crate) async fn start(entry: &ServerEntry) -> Result<Self> {
        let Ok(Launch::Stdio(launch)) = &entry.launch else { bail!("it has no command") };
        let mut command = Command::new(&launch.command);
        command.args(&launch.args).current_dir(&launch.cwd).kill_on_drop(true);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = command.spawn()?;
        let pipes = server.stdout.take().zip(server.stdin.take()).context("it has no pipes")?;
        let client = ().serve(pipes).await?;
        let prefix = format!("mcp__{}__", entry.name);
        Ok(Self { prefix, tools: client.list_all_tools().await?, client, _server: server })
    }

    async fn call(&self, call: &ToolCall) -> Result<Output> {
        let name = call.name.trim_start_matches(&self.prefix).to_owned();
        let arguments = call.arguments.as_object().cloned().unwrap_or_default();
        let request = CallToolRequestParams::new(name).with_arguments(arguments);
        Ok(s19_mcp::to_output(self.client.call_tool(request).await?))
    }
}

#[async_trait]
impl Toolbox for StrictHost {
    async fn list(&self) -> Vec<ToolSpec> {
        let spec = |tool: &Tool| ToolSpec {
            name: format!("{}{}", self.prefix, tool.name),
            description: tool.description.as_deref().unwrap_or("").into(),
            input_schema: tool.schema_as_json_value(),
        };
        self.tools.iter().map(spec).collect()
    }

    async fn run(&self, calls: &[ToolCall], _: &CancellationToken) -> Vec<ToolResult> {
        let mut results = Vec::new();
        for call in calls {
            let output = self.call(call).await;
            results.push(call.answer(output.unwrap_or_else(|why| Output::error(why.to_string()))));
        }
        results
    }
}
