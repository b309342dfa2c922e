//! The gate's flags, given to `serve`. They hold in the server itself, whoever its host is.

use anyhow::Result;
use async_trait::async_trait;
use models::{Content, Output, Status, ToolCall, ToolSpec};
use s01_loop::Workspace;
use s02_tools::{Dispatch, Effect, Pool};
use s07_permissions::{Flags, Gate, Mode, Nobody, Policy};

/// A rule may be about what a tool does, as `Edit(a.txt)` is, or name it as a host would, as
/// `mcp__files` does. So a call is judged as each. Stdin carries the protocol, so nobody is asked.
pub(crate) fn gated(
    server: &str,
    pool: Pool,
    workspace: &Workspace,
    flags: &Flags,
) -> Result<impl Dispatch + use<>> {
    // The host has a gate of its own, so here only what asks in every mode is stopped, and what
    // the flags say.
    let policy = flags.add_to(Policy::new(workspace, Mode::Bypass))?;
    let tools = Gate::new(policy.clone(), pool, Nobody);
    let from_outside = FromOutside { server: server.into(), tools };
    Ok(Gate::new(policy.in_mode(Mode::Bypass), from_outside, Nobody))
}

/// The same tools, with the effect that they have to a host.
struct FromOutside {
    server: String,
    tools: Gate<Pool>,
}

#[async_trait]
impl Dispatch for FromOutside {
    async fn list(&self) -> Vec<ToolSpec> {
        self.tools.list().await
    }

    fn effect(&self, call: &ToolCall) -> Result<Effect> {
        Ok(Effect::Remote { server: self.server.clone(), tool: call.name.clone() })
    }

    async fn run(&self, call: &ToolCall) -> Output {
        let mut output = self.tools.run(call).await;
        if output.status == Status::Denied && output.text().contains("--allow") {
            let text =
                format!("That flag goes after `serve {}`, in the server's entry.", self.server);
            output.content.push(Content::Text { text });
        }
        output
    }
}
