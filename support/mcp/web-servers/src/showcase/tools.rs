//! One tool for each thing that can happen during a call.

use std::{sync::atomic::Ordering::Relaxed, time::Duration};

use anyhow::{Result, ensure};
use rmcp::{
    ErrorData,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, JsonObject,
        ProgressNotificationParam, Tool, ToolAnnotations,
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Context, Showcase, Waits, questions, say};

const MAX_COUNT: u32 = 1000;

// OpenAI refuses an object with no `properties`.
#[derive(Deserialize, JsonSchema)]
#[schemars(extend("properties" = {}))]
struct Nothing {}

#[derive(Serialize, JsonSchema)]
struct Process {
    pid: i64,
}

#[derive(Deserialize, JsonSchema)]
struct Words {
    text: String,
}

#[derive(Deserialize, JsonSchema)]
struct Count {
    to: u32,
}

#[derive(Deserialize, JsonSchema)]
struct Wait {
    seconds: u32,
}

impl Showcase {
    pub(super) fn tools(&self) -> Vec<Tool> {
        let mut tools = vec![
            tool::<Words>("echo", "Says the text back."),
            tool::<Count>("count", "Counts from 1, and reports each step as progress."),
            tool::<Wait>("wait", "Waits, unless it is cancelled."),
            tool::<Nothing>("waits", "Says how many waits were started, and how many cancelled."),
            tool::<Nothing>("unlock", "Adds the tool shout."),
            tool::<Nothing>("order_tea", "Orders tea. The user fills in a form."),
            tool::<Nothing>("link_account", "Links an account. The user is sent to a web page."),
            tool::<Nothing>("pid", "Gives the id of the server's process.")
                .with_output_schema::<Process>(),
        ];
        if self.crashable {
            tools.push(tool::<Nothing>("crash", "Ends the server's process without answering."));
        }
        if self.memory.unlocked.load(Relaxed) {
            tools.push(tool::<Words>("shout", "Says the text back in capitals."));
        }
        tools
    }

    /// A tool that does not exist is an error of the protocol. A tool that fails is a result.
    pub(super) async fn call(
        &self,
        call: &CallToolRequestParams,
        context: &Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let outcome = match call.name.as_ref() {
            "echo" => arguments(call).map(|Words { text }| say(text)),
            "count" => count(call, context).await,
            "wait" => self.wait(call, context).await,
            "waits" => {
                let Waits { started, cancelled } = *self.memory.waits.borrow();
                Ok(say(format!("{started} started, {cancelled} cancelled")))
            }
            "unlock" => {
                self.memory.unlocked.store(true, Relaxed);
                self.announce_new_tools().await;
                Ok(say("There is now a tool named shout."))
            }
            "order_tea" => questions::order_tea(call, context).await,
            "link_account" => questions::link_account(call, context).await,
            "pid" => pid(),
            "crash" if self.crashable => std::process::exit(1),
            "shout" if self.memory.unlocked.load(Relaxed) => {
                arguments(call).map(|Words { text }| say(text.to_uppercase()))
            }
            name => return Err(ErrorData::invalid_params(format!("no tool named {name}"), None)),
        };
        let failed = |error| CallToolResult::error(vec![ContentBlock::text(format!("{error:#}"))]);
        Ok(outcome.unwrap_or_else(|error: anyhow::Error| failed(error).into()))
    }

    async fn wait(
        &self,
        call: &CallToolRequestParams,
        context: &Context,
    ) -> Result<CallToolResponse> {
        let Wait { seconds } = arguments(call)?;
        self.memory.waits.send_modify(|waits| waits.started += 1);
        let sleep = tokio::time::sleep(Duration::from_secs(seconds.into()));
        let cancelled = context.ct.run_until_cancelled(sleep).await.is_none();
        self.memory.waits.send_modify(|waits| waits.cancelled += usize::from(cancelled));
        ensure!(!cancelled, "cancelled");
        Ok(say(format!("Waited {seconds} s.")))
    }
}

async fn count(call: &CallToolRequestParams, context: &Context) -> Result<CallToolResponse> {
    let Count { to } = arguments(call)?;
    ensure!(to <= MAX_COUNT, "this server counts to {MAX_COUNT} at most");
    // A client asks for progress by sending a token with the call.
    if let Some(token) = context.meta.get_progress_token() {
        for step in 1..=to {
            let progress = ProgressNotificationParam::new(token.clone(), step.into());
            let progress = progress.with_total(to.into()).with_message("counting");
            context.peer.notify_progress(progress).await?;
        }
    }
    Ok(say(format!("Counted to {to}.")))
}

fn pid() -> Result<CallToolResponse> {
    let pid = std::process::id();
    let mut result = CallToolResult::success(vec![ContentBlock::text(pid.to_string())]);
    result.structured_content = Some(serde_json::to_value(Process { pid: pid.into() })?);
    Ok(result.into())
}

fn tool<Arguments: JsonSchema + 'static>(name: &'static str, description: &'static str) -> Tool {
    let hints = ToolAnnotations::new().open_world(false);
    let hints = match name {
        "unlock" | "order_tea" | "link_account" => hints.read_only(false).destructive(false),
        "crash" => hints.read_only(false).destructive(true),
        _ => hints.read_only(true),
    };
    Tool::new(name, description, JsonObject::new()).with_input_schema::<Arguments>().annotate(hints)
}

fn arguments<Arguments: DeserializeOwned>(call: &CallToolRequestParams) -> Result<Arguments> {
    Ok(serde_json::from_value(call.arguments.clone().unwrap_or_default().into())?)
}
