//! One conversation, with its extras. They are asked in the order in which they were added.

use anyhow::{Result, anyhow};
use models::{Message, Origin, Prompt};
use s01_loop::commands::{HELP, Talk};
use s01_loop::{Agent, Conversation};
use terminal::{Input, Interrupted, Turn};
use tokio_util::sync::CancellationToken;

use crate::{Command, Extra, Now, Start};

/// `Session::new(&agent).with(&extra).run(talk)` is `talk.run(&agent)`, with an [`Extra`].
pub struct Session<'a> {
    agent: &'a Agent,
    extras: Vec<&'a dyn Extra>,
    conversation: Conversation,
    name: Option<String>,
    /// Until the extras have been told.
    starting: Option<Start>,
}

impl<'a> Session<'a> {
    /// One in which nothing has been said.
    pub fn new(agent: &'a Agent) -> Self {
        let (extras, conversation) = Default::default();
        Self { agent, extras, conversation, name: None, starting: Some(Start::Fresh) }
    }

    /// Adds an extra, after the others.
    pub fn with(mut self, extra: &'a dyn Extra) -> Self {
        self.extras.push(extra);
        self
    }

    /// Carries on from `history`.
    pub fn resume(self, history: Vec<Message>) -> Self {
        Self { conversation: Conversation::resume(history), starting: Some(Start::Resumed), ..self }
    }

    /// The messages, oldest first.
    pub fn history(&self) -> &[Message] {
        self.conversation.history()
    }

    /// Runs `ask` or `chat`, and ends the session.
    pub async fn run(mut self, talk: Talk) -> Result<()> {
        let outcome = match talk {
            Talk::Ask { prompt } => self.respond(&prompt).await,
            Talk::Chat => self.chat().await,
        };
        self.end().await;
        outcome
    }

    /// Acts on one line, and returns the model's answer. A command may have none.
    pub async fn say(&mut self, line: &str) -> Result<Option<String>> {
        if line.trim().is_empty() {
            return Err(terminal::usage(anyhow!("the prompt is empty; say what you want done")));
        }
        self.start().await?;
        let turn = Turn::begin();
        let stop = turn.stop();
        let prompt = stop.run_until_cancelled(self.to_prompt(line, stop)).await;
        let Some(prompt) = prompt.ok_or(Interrupted)?? else { return Ok(None) };

        let mut outcome = self.work(prompt, stop).await;
        for extra in &self.extras {
            match extra.after_turn(self.history()).await {
                Err(error) if outcome.is_ok() => outcome = Err(error),
                Err(error) => terminal::warn(error),
                Ok(()) => {}
            }
        }
        outcome.map(Some)
    }

    /// Tells the extras that it is over. Only for those who use `say` and not `run`.
    pub async fn end(self) {
        for extra in &self.extras {
            extra.end().await;
        }
    }

    async fn chat(&mut self) -> Result<()> {
        let mut input = Input::new();
        input.report(self.start().await);
        while let Some(line) = next_prompt(&mut input).await? {
            match line.trim() {
                "/exit" | "/quit" => break,
                "/clear" => {
                    (self.conversation, self.starting) =
                        (Conversation::new(), Some(Start::Cleared));
                    input.report(self.start().await);
                }
                _ => input.report(self.respond(&line).await),
            }
        }
        input.finish()
    }

    async fn respond(&mut self, line: &str) -> Result<()> {
        if let Some(answer) = self.say(line).await? {
            terminal::print_answer(&answer);
        }
        Ok(())
    }

    /// If one extra fails, the others are still told.
    async fn start(&mut self) -> Result<()> {
        let Some(how) = self.starting.take() else { return Ok(()) };
        let (turn, mut outcome) = (Turn::begin(), Ok(()));
        self.name = None;
        for extra in &self.extras {
            let started = extra.start(how, self.now(turn.stop()));
            let started = turn.stop().run_until_cancelled(started).await.ok_or(Interrupted)?;
            self.name = self.name.take().or_else(|| extra.conversation());
            match started {
                Err(error) if outcome.is_err() => terminal::warn(error),
                started => outcome = outcome.and(started),
            }
        }
        outcome
    }

    async fn to_prompt(&self, line: &str, stop: &CancellationToken) -> Result<Option<Prompt>> {
        let mut prompt = match self.command(line, stop).await? {
            Command::Unknown => Prompt::from(line),
            Command::Done => return Ok(None),
            Command::Prompt(text) => Prompt::new(Origin::Skill, text),
        };
        for extra in &self.extras {
            prompt = extra.before_turn(prompt, self.now(stop)).await?;
        }
        Ok(Some(prompt))
    }

    async fn command(&self, line: &str, stop: &CancellationToken) -> Result<Command> {
        let slash = line.trim().strip_prefix('/');
        let slash = slash.map(|it| it.split_once(char::is_whitespace).unwrap_or((it, "")));
        if matches!(slash, Some(("help", _))) {
            terminal::note(HELP);
            let more: Vec<_> = self.extras.iter().flat_map(|extra| extra.commands()).collect();
            if !more.is_empty() {
                terminal::note(format!("Also: {}.", more.join(", ")));
            }
            return Ok(Command::Done);
        }
        let mut command = Command::Unknown;
        for extra in &self.extras {
            extra.typed(line, self.now(stop)).await?;
            if let (Command::Unknown, Some((name, rest))) = (&command, slash) {
                command = extra.command(name, rest.trim(), self.now(stop)).await?;
            }
            if command == Command::Done {
                break;
            }
        }
        Ok(command)
    }

    async fn work(&mut self, mut prompt: Prompt, stop: &CancellationToken) -> Result<String> {
        loop {
            let before = self.history().len();
            let answer = self.conversation.take_turn(self.agent, prompt, stop).await;
            if before > 0 && self.history().len() == before {
                terminal::note("That prompt got no reply, so it is left out of the history.");
            }
            let answer = answer?;
            match stop.run_until_cancelled(self.more(&answer, stop)).await.ok_or(Interrupted)?? {
                Some(more) => prompt = Prompt::new(Origin::Hook, more),
                None => return Ok(answer),
            }
        }
    }

    async fn more(&self, answer: &str, stop: &CancellationToken) -> Result<Option<String>> {
        for extra in &self.extras {
            if let Some(prompt) = extra.answered(answer, self.now(stop)).await? {
                return Ok(Some(prompt));
            }
        }
        Ok(None)
    }

    fn now<'n>(&'n self, stop: &'n CancellationToken) -> Now<'n> {
        Now { agent: self.agent, history: self.history(), conversation: self.name.as_deref(), stop }
    }
}

/// A line that ends in a backslash goes on in the next.
async fn next_prompt(input: &mut Input) -> Result<Option<String>> {
    let Some(mut prompt) = input.next().await? else { return Ok(None) };
    while prompt.ends_with('\\') {
        prompt.pop();
        let Some(line) = input.next().await? else { break };
        prompt.extend(["\n", &line]);
    }
    Ok(Some(prompt))
}
