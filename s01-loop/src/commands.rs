//! `ask` and `chat`: the loop, with a person at the keyboard.

use anyhow::{Result, anyhow};
use models::{Message, Model, Script};
use terminal::{Flags, Input, Turn};

use crate::{Agent, Conversation, Shown, Toolbox};

/// What `/help` says.
pub const HELP: &str =
    "Ctrl-C stops a turn, /clear starts afresh, and /exit or Ctrl-D ends the chat.";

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
            Self::Chat => chat(agent).await,
        }
    }
}

/// An agent that obeys the command line, and shows its tools' results on the screen.
pub fn agent(flags: &Flags, model: Box<dyn Model>, toolbox: impl Toolbox + 'static) -> Agent {
    Agent::new(model, Shown(toolbox)).max_turns(flags.max_turns)
}

/// One task, from an empty history.
pub async fn ask(agent: &Agent, prompt: &str) -> Result<()> {
    terminal::print_answer(&at_keyboard(&mut Conversation::new(), agent, prompt).await?);
    Ok(())
}

/// Many tasks, in one conversation.
pub async fn chat(agent: &Agent) -> Result<()> {
    let (mut input, mut conversation) = (Input::new(), Conversation::new());
    while let Some(line) = input.next().await? {
        match line.trim() {
            "/exit" | "/quit" => break,
            "/clear" => conversation = Conversation::new(),
            _ => input.report(respond(&mut conversation, agent, &line).await),
        }
    }
    input.finish()
}

async fn respond(conversation: &mut Conversation, agent: &Agent, prompt: &str) -> Result<()> {
    if prompt.split_whitespace().next() == Some("/help") {
        terminal::note(HELP);
        return Ok(());
    }
    let before = conversation.history().len();
    let answer = at_keyboard(conversation, agent, prompt).await;
    if conversation.history().len() == before {
        terminal::note("That prompt got no reply, so it is left out of the history.");
    }
    terminal::print_answer(&answer?);
    Ok(())
}

/// One task of a demo: a scripted model, a real toolbox. Returns the history.
pub async fn perform(
    script: Script,
    toolbox: impl Toolbox + 'static,
    prompt: &str,
) -> Result<Vec<Message>> {
    let agent = Agent::new(terminal::scripted(script.vendor(), script), Shown(toolbox));
    let mut conversation = Conversation::new();
    at_keyboard(&mut conversation, &agent, prompt).await?;
    Ok(conversation.history().to_vec())
}

/// A turn that Ctrl-C can stop.
async fn at_keyboard(
    conversation: &mut Conversation,
    agent: &Agent,
    prompt: &str,
) -> Result<String> {
    if prompt.trim().is_empty() {
        return Err(terminal::usage(anyhow!("the prompt is empty; say what you want done")));
    }
    let turn = Turn::begin(); // Until this is dropped, Ctrl-C stops the turn and not the program.
    conversation.take_turn(agent, prompt, turn.stop()).await
}
