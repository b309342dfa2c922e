//! s19a's slash commands, such as `/mcp` and `/SERVER:PROMPT`, beside everyone else's.

use anyhow::{Result, bail};
use async_trait::async_trait;
use s19a_capability_layers::commands::to_prompt_under;
use session::{Command, Extra, Now};

use crate::Parts;

const COMMANDS: [&str; 7] = [
    "/mcp",
    "/reload [SERVER]",
    "/login SERVER",
    "/resources",
    "/read SERVER URI",
    "/prompts",
    "/SERVER:PROMPT",
];

/// Add this to a session last, since it refuses a command that nobody knows.
pub struct ServerCommands<'a>(pub &'a Parts);

#[async_trait(?Send)]
impl Extra for ServerCommands<'_> {
    fn commands(&self) -> Vec<String> {
        let newline = "and a \\ at the end of a line, to go on in the next";
        COMMANDS.into_iter().chain([newline]).map(Into::into).collect()
    }

    async fn command(&self, name: &str, rest: &str, _: Now<'_>) -> Result<Command> {
        let Parts { host, policy, .. } = self.0;
        let is_fixed = COMMANDS.iter().any(|usage| usage[1..].split(' ').next() == Some(name));
        let is_prompt =
            host.servers().iter().any(|it| name.starts_with(&format!("{}:", it.name())));
        if is_fixed || is_prompt {
            let prompt = to_prompt_under(host, policy, format!("/{name} {rest}")).await?;
            return Ok(prompt.map_or(Command::Done, Command::Prompt));
        }
        // "/etc/hosts looks wrong" is for the model.
        if name.contains(['/', '.']) {
            return Ok(Command::Unknown);
        }
        bail!("there is no command /{}; /help lists them", disk::head(name, 100))
    }
}
