//! What a request is made of. We do not work that out a second time: the real loop makes a real
//! request, through every wrapper, and `Metered` stops it just short of the model.

use std::fmt;

use anyhow::{Result, bail};
use models::{Message, Request, estimate_tokens};
use s01_loop::Agent;
use serde::Serialize;
use terminal::{Event, Turn};

use crate::sources::Section;

const BAR: u64 = 30;

// These travel with the future, so that no wrapper in between has to pass them on.
tokio::task_local! {
    static ONLY_LOOKING: ();
    static SYSTEM: (String, Vec<Part>);
}

/// What a request is made of.
#[derive(Clone, Debug, Serialize)]
pub struct Context {
    /// Always true: only a vendor can count tokens.
    pub estimated: bool,
    /// All the parts together.
    pub tokens: u64,
    /// In the order in which a vendor caches them.
    pub parts: Vec<Part>,
}

/// One part of a request.
#[derive(Clone, Debug, Serialize)]
pub struct Part {
    /// `tools`, a section of the system prompt, `prompts`, `replies` or `results`.
    pub name: String,
    /// An estimate, at four bytes to a token.
    pub tokens: u64,
}

impl Context {
    /// The next request that `agent` would make. Its model must have a `Metered` in it.
    pub async fn of(agent: &Agent, history: &[Message]) -> Result<Self> {
        let (turn, mut history) = (Turn::begin(), history.to_vec());
        match ONLY_LOOKING.scope((), agent.run(&mut history, turn.stop())).await {
            Err(error) => error.downcast(),
            Ok(_) => bail!("this agent has no meter"),
        }
    }
}

/// Runs `reply`, and lets the trace and `context` know the sections of its `system` prompt.
pub(crate) async fn made_of<T>(
    system: &str,
    sections: &[Section],
    reply: impl Future<Output = T>,
) -> T {
    let sizes: Vec<_> = sections.iter().map(|it| (&*it.name, estimate_tokens(&it.text))).collect();
    terminal::report(Event::Sections { system, parts: &sizes });
    let parts = sizes.iter().map(|&(name, tokens)| Part { name: name.into(), tokens }).collect();
    SYSTEM.scope((system.into(), parts), reply).await
}

/// Fails with the request's `Context`, which `Context::of` is waiting for.
pub(crate) fn stop_if_only_looking(request: Request<'_>) -> Result<()> {
    if ONLY_LOOKING.try_with(|()| ()).is_err() {
        return Ok(());
    }
    let mut sections = match SYSTEM.try_with(Clone::clone) {
        Ok((system, sections)) if system == request.system => sections,
        // Some wrapper's own request, such as for a summary that was due anyway.
        Ok((system, _)) if !request.system.contains(&system) => return Ok(()),
        _ => Vec::new(),
    };
    let mut parts = Vec::new();
    for (name, tokens) in request.parts() {
        match name {
            "system" if !sections.is_empty() => parts.append(&mut sections),
            _ => parts.push(Part { name: name.into(), tokens }),
        }
    }
    parts.retain(|part| part.tokens > 0);
    bail!(Context { estimated: true, tokens: parts.iter().map(|part| part.tokens).sum(), parts })
}

impl fmt::Display for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.parts.iter().map(|part| part.name.chars().count()).fold(5, usize::max);
        for Part { name, tokens } in &self.parts {
            let bar = "█".repeat((tokens * BAR).div_ceil(self.tokens.max(1)) as usize);
            writeln!(f, "{name:width$} {tokens:7}  {bar}")?;
        }
        write!(
            f,
            "{:width$} {:7}  tokens, estimated at four bytes to a token",
            "total", self.tokens
        )
    }
}

/// The arguments of `context`.
#[derive(Clone, Debug, clap::Args)]
pub struct ContextCommand {
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}

impl ContextCommand {
    /// Prints what a conversation's first request holds besides its prompt.
    pub async fn run(&self, agent: &Agent) -> Result<()> {
        self.show(agent, &[]).await
    }

    pub(crate) async fn show(&self, agent: &Agent, history: &[Message]) -> Result<()> {
        let context = Context::of(agent, history).await?;
        if self.json {
            terminal::print_json(&context)
        } else {
            terminal::print(context)
        }
        Ok(())
    }
}
