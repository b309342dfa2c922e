//! `run_agent`: a tool whose work is done by the same loop that called it.

use std::sync::Arc;

use anyhow::{Result, bail};
use async_trait::async_trait;
use models::{Message, Model, Output};
use plugin_files::Definition;
use s01_loop::{Agent, Conversation, Shown};
use s02_tools::{Batch, Dispatch, Effect, Tool};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio_util::sync::CancellationToken;

use crate::briefed::Briefed;
use crate::family::Family;

pub(crate) const GENERAL: &str = "general-purpose";

pub(crate) struct RunAgent(pub(crate) Arc<Shared>);

type NewModel = dyn Fn(&str) -> Result<Box<dyn Model>> + Send + Sync;

pub(crate) struct Shared {
    pub(crate) definitions: Vec<Definition>,
    pub(crate) description: String,
    pub(crate) model: Box<NewModel>,
    pub(crate) max_turns: usize,
    pub(crate) family: Family,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Args {
    /// The whole task, and what to report. The agent sees nothing of this conversation
    prompt: String,
    /// As in the list; general-purpose if not given
    agent: Option<String>,
}

#[async_trait]
impl Tool for RunAgent {
    type Args = Args;

    fn name(&self) -> &str {
        "run_agent"
    }

    fn description(&self) -> &str {
        &self.0.description
    }

    /// Children share the files. So the batch may run them side by side only if they cannot write.
    fn effect(&self, args: &Args) -> Effect {
        match self.definition(args) {
            Ok(definition) if !definition.tools.only_reads() => Effect::Unknown,
            _ => Effect::None,
        }
    }

    async fn run(&self, args: Args) -> Result<Output> {
        let definition = self.definition(&args)?;
        if args.prompt.trim().is_empty() {
            bail!("the prompt is empty; say what the agent must do");
        }
        let child = self.0.family.child(definition)?;
        // With no tools it would still answer, and the answer would be made up.
        let wanted = definition.tools.asked_for();
        if !wanted.is_empty() && child.tools().list().await.is_empty() {
            bail!(
                "The agent did not start: none of its tools is here ({}). Use another agent.",
                disk::clip(&wanted.join(", "), 1000)
            );
        }
        let model = Briefed::new((self.0.model)(&definition.name)?, &definition.prompt);
        let turns = definition.max_turns.unwrap_or(usize::MAX).min(self.0.max_turns);
        let agent = Agent::new(Box::new(model), Shown(Batch::new(child.tools()))).max_turns(turns);
        child.at_work(do_task(&agent, &args.prompt, turns)).await
    }
}

impl RunAgent {
    fn definition(&self, args: &Args) -> Result<&Definition> {
        let name = args.agent.as_deref().filter(|name| !name.is_empty()).unwrap_or(GENERAL);
        plugin_files::choose(&self.0.definitions, name, |definition| &definition.name)
    }
}

/// The child's history begins and ends here. The parent gets one result.
async fn do_task(agent: &Agent, prompt: &str, turns: usize) -> Result<Output> {
    let mut conversation = Conversation::new();
    // Ctrl-C needs no wire to the child. The parent's batch drops this future, and all that is in it.
    let answer = conversation.take_turn(agent, prompt, &CancellationToken::new()).await;
    match answer {
        Ok(answer) if answer.trim().is_empty() => bail!("The agent ended without an answer."),
        Ok(answer) => Ok(Output::ok(answer)),
        Err(error) => Ok(unfinished(conversation.history(), turns, &error)),
    }
}

/// A child's last words are "Now I will check the tests", and must not pass for its answer.
fn unfinished(history: &[Message], turns: usize, error: &anyhow::Error) -> Output {
    let used = history.iter().filter(|message| matches!(message, Message::Assistant(_))).count();
    let why = if used == turns {
        format!("ran out of turns (it had {turns})")
    } else {
        format!("failed ({error:#})")
    };
    Output::error(format!(
        "The agent {why}, and did not finish. Whatever it changed stays changed."
    ))
}
