//! `ask` and `chat`: the loop, with a person at the keyboard.

use anyhow::{Result, ensure};
use async_trait::async_trait;
use models::{Message, Model, Script, ToolCall, ToolResult, ToolSpec};
use terminal::{Event, Flags, Input, Interrupted, Turn};
use tokio_util::sync::CancellationToken;

use crate::{Agent, Toolbox};

/// The two ways to talk to an agent.
#[derive(clap::Subcommand)]
pub enum Talk {
    /// Do one task. The answer goes to stdout, all else to stderr
    Ask {
        /// What you want done
        prompt: String,
    },
    /// Have a conversation. Ctrl-C stops a turn, /clear starts afresh, Ctrl-D ends it
    Chat,
}

impl Talk {
    /// Runs the command.
    pub async fn run(self, agent: &Agent) -> Result<()> {
        match self {
            Self::Ask { prompt } => ask(agent, &prompt).await,
            Self::Chat => chat(agent, async |line| Ok(Some(line))).await,
        }
    }
}

/// An agent that obeys the command line, and shows its tools' results on the screen.
pub fn agent(flags: &Flags, model: Box<dyn Model>, toolbox: impl Toolbox + 'static) -> Agent {
    Agent::new(model, Shown(toolbox)).max_turns(flags.max_turns)
}

/// One task, from an empty history.
pub async fn ask(agent: &Agent, prompt: &str) -> Result<()> {
    terminal::print_answer(&take_turn(agent, &mut Vec::new(), prompt).await?);
    Ok(())
}

/// Many tasks on one history. That history is all the memory there is.
///
/// `to_prompt` sees each line first. It may change the line, or deal with it and return `None`.
pub async fn chat(
    agent: &Agent,
    to_prompt: impl AsyncFn(String) -> Result<Option<String>>,
) -> Result<()> {
    let (mut input, mut history, mut failures) = (Input::new(), Vec::new(), 0);
    while let Some(line) = input.next().await? {
        let outcome = match line.trim() {
            "" => continue,
            "/exit" | "/quit" => break,
            "/clear" => {
                history.clear();
                continue;
            }
            _ => match to_prompt(line).await {
                Ok(Some(prompt)) => take_turn(agent, &mut history, &prompt).await,
                Ok(None) => continue,
                Err(error) => Err(error),
            },
        };
        match outcome {
            Ok(answer) => terminal::print_answer(&answer),
            Err(error) if error.is::<Interrupted>() => terminal::note("Stopped."),
            Err(error) => {
                terminal::warn(format!("{error:#}"));
                failures += 1;
            }
        }
    }
    // A person has seen each failure. A script that pipes lines in sees only the exit status.
    ensure!(failures == 0 || terminal::can_ask(), "{failures} of the chat's tasks failed");
    Ok(())
}

/// One task of a demo: a scripted model, a real toolbox. Returns the history.
pub async fn perform(
    script: Script,
    toolbox: impl Toolbox + 'static,
    prompt: &str,
) -> Result<Vec<Message>> {
    let agent = Agent::new(terminal::scripted(script.vendor(), script), Shown(toolbox));
    let mut history = Vec::new();
    take_turn(&agent, &mut history, prompt).await?;
    Ok(history)
}

async fn take_turn(agent: &Agent, history: &mut Vec<Message>, prompt: &str) -> Result<String> {
    if prompt.trim().is_empty() {
        return Err(terminal::usage(anyhow::anyhow!(
            "the prompt is empty; say what you want done"
        )));
    }
    let turn = Turn::begin(); // Until this is dropped, Ctrl-C stops the turn and not the program.
    terminal::report(Event::Prompt(prompt));
    history.push(Message::User(prompt.into()));
    agent.run(history, turn.stop()).await
}

/// A toolbox that also shows its results, so that the loop need not know about screens.
struct Shown<T>(T);

#[async_trait]
impl<T: Toolbox> Toolbox for Shown<T> {
    async fn list(&self) -> Vec<ToolSpec> {
        self.0.list().await
    }

    async fn run(&self, calls: &[ToolCall], stop: &CancellationToken) -> Vec<ToolResult> {
        let results = self.0.run(calls, stop).await;
        for (call, result) in calls.iter().zip(&results) {
            terminal::report(Event::Result { call, output: &result.output });
        }
        results
    }
}
