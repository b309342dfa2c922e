//! `/NAME ARGUMENTS`: a skill's body becomes the prompt.
//!
//! The body may ask for a command's output, or for a file. Someone else wrote it, so each of those
//! is an ordinary call, to the same tools that the model has, behind the same gate.

use anyhow::{Context, Result, bail};
use async_trait::async_trait;
use models::{Status, ToolCall};
use plugin_files::{Piece, Skill};
use s02_tools::Dispatch;
use serde_json::{Value, json};
use session::{Command, Extra, Now};
use terminal::Event;

use crate::{Skills, load_skill::whereabouts};

/// Gives a `session::Session` one command for each skill.
pub struct Slash<D> {
    skills: Vec<Skill>,
    project: std::path::PathBuf,
    tools: D,
}

impl<D: Dispatch> Slash<D> {
    /// `tools` must be what the model gets, with the gate round it.
    pub fn new(skills: &Skills, tools: D) -> Self {
        let project = skills.workspace.root().to_owned();
        let skills = skills.all.iter().filter(|skill| skill.for_user).cloned().collect();
        Self { skills, project, tools }
    }

    async fn expand(&self, skill: &Skill, arguments: &str) -> Result<String> {
        let mut prompt = whereabouts(skill);
        for (number, piece) in skill.pieces(arguments, &self.project)?.into_iter().enumerate() {
            prompt += &match piece {
                Piece::Text(text) => text,
                Piece::Run(command) => {
                    self.call(number, "bash", json!({"command": command})).await?
                }
                Piece::Attach(path) => {
                    let content = self.call(number, "read_file", json!({"path": path})).await?;
                    format!("\n\nThe file {path}:\n{content}")
                }
            };
        }
        Ok(prompt)
    }

    /// A command that fails is news for the model. One that is refused ends the matter.
    async fn call(&self, number: usize, name: &str, arguments: Value) -> Result<String> {
        let call = ToolCall { id: format!("piece_{number}"), name: name.into(), arguments };
        terminal::report(Event::Call(&call));
        let output = self.tools.run(&call).await;
        terminal::report(Event::Result { call: &call, output: &output });
        if output.status == Status::Denied {
            bail!("{}", output.text());
        }
        Ok(output.text().trim_end().into())
    }
}

#[async_trait(?Send)]
impl<D: Dispatch> Extra for Slash<D> {
    fn commands(&self) -> Vec<String> {
        let usage = |it: &Skill| format!("/{} {}", it.name, it.hint.as_deref().unwrap_or_default());
        self.skills.iter().map(|skill| usage(skill).trim_end().into()).collect()
    }

    async fn command(&self, name: &str, rest: &str, _: Now<'_>) -> Result<Command> {
        let is_meant = |it: &Skill| it.name == name || it.name.ends_with(&format!(":{name}"));
        if !self.skills.iter().any(is_meant) {
            return Ok(Command::Unknown);
        }
        let skill = plugin_files::choose(&self.skills, name, |skill| &skill.name)?;
        let prompt = self.expand(skill, rest).await;
        Ok(Command::Prompt(prompt.with_context(|| format!("/{name} was not sent to the model"))?))
    }
}
