//! Lines of a chat that begin with a slash. The host acts on them before any model is asked.

use anyhow::{Context, Result, bail, ensure};
use rmcp::model::{JsonObject, Prompt};
use s07_permissions::Policy;
use terminal::{Interrupted, Turn, note, print};

use super::permit::{GET_PROMPT, Rules};
use super::{Browse, table};
use crate::{Host, Reloaded, Server};

const COMMANDS: &str = "/mcp, /reload [SERVER], /login SERVER, /resources, /read SERVER URI, /prompts, \
    /SERVER:PROMPT, /clear and /exit";

/// What to send the model for a line of chat, if anything. No rules apply.
pub async fn to_prompt(host: &Host, line: String) -> Result<Option<String>> {
    act_on(host, &Rules::default(), line).await
}

/// The same, under the user's rules.
pub async fn to_prompt_under(host: &Host, policy: &Policy, line: String) -> Result<Option<String>> {
    act_on(host, &Rules::of(policy.clone()), line).await
}

pub(super) async fn act_on(host: &Host, rules: &Rules, line: String) -> Result<Option<String>> {
    let (word, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
    // "/etc/hosts looks wrong" is for the model.
    let is_command = |word: &&str| !word.split(':').next().unwrap_or_default().contains(['/', '.']);
    let is_prompt =
        |word: &&str| host.servers().iter().any(|it| word.starts_with(&format!("{}:", it.name())));
    let Some(command) = word.strip_prefix('/').filter(|word| is_command(word) || is_prompt(word))
    else {
        return Ok(Some(line));
    };
    let turn = Turn::begin(); // So that Ctrl-C stops the command, and not the chat.
    turn.stop()
        .run_until_cancelled(run(host, rules, command, rest.trim()))
        .await
        .ok_or(Interrupted)?
}

async fn run(host: &Host, rules: &Rules, command: &str, rest: &str) -> Result<Option<String>> {
    match command {
        "help" => note(format!("The commands are {COMMANDS}.")),
        "mcp" => print(table(&host.servers())),
        "reload" => reload(host, rest).await?,
        "login" => {
            host.server(rest)?.log_in().await?;
            note(format!("Logged in to `{rest}`."));
        }
        "resources" => Browse::Resources { json: false }.run(host, rules).await?,
        "prompts" => Browse::Prompts { json: false }.run(host, rules).await?,
        "read" => {
            let (server, uri) = rest.split_once(' ').context("write it as /read SERVER URI")?;
            Browse::Read { server: server.into(), uri: uri.trim().into(), json: false }
                .run(host, rules)
                .await?;
        }
        _ => return prompt(host, rules, command, rest).await.map(Some),
    }
    Ok(None)
}

/// The host cannot see that a server's code has changed, so the user names it.
async fn reload(host: &Host, name: &str) -> Result<()> {
    let reloaded = host.reload().await?;
    note(summary(&reloaded));
    let is_fresh = reloaded.added.iter().chain(&reloaded.changed).any(|it| it == name);
    if !name.is_empty() && !is_fresh {
        host.server(name)?.restart().await?;
        note(format!("Restarted `{name}`. What it held in memory is lost."));
    }
    Ok(())
}

fn summary(Reloaded { added, changed, removed }: &Reloaded) -> String {
    let parts = [("Added", added), ("Changed", changed), ("Removed", removed)];
    let parts = parts.iter().filter(|(_, names)| !names.is_empty());
    let parts: Vec<_> =
        parts.map(|(verb, names)| format!("{verb}: {}.", names.join(", "))).collect();
    if parts.is_empty() { "The config has not changed.".into() } else { parts.join(" ") }
}

/// `/tea:review fn main() {} focus=style`
async fn prompt(host: &Host, rules: &Rules, command: &str, typed: &str) -> Result<String> {
    for server in host.servers() {
        let Some(name) = command.strip_prefix(&format!("{}:", server.name())) else { continue };
        rules.permit(&server, GET_PROMPT, serde_json::json!({"name": name})).await?;
        let prompts = server.prompts().await?;
        let prompt = prompts.iter().find(|prompt| prompt.name == name);
        let prompt =
            prompt.with_context(|| format!("there is no prompt /{command}; see /prompts"))?;
        let arguments = arguments(prompt, typed);
        let arguments =
            arguments.with_context(|| format!("write it as {}", signature(&server, prompt)))?;
        return server.prompt(name, arguments).await;
    }
    bail!("there is no command /{command}; the commands are {COMMANDS}")
}

/// `name=` begins an argument. Whatever comes before any such name is the first argument.
fn arguments(prompt: &Prompt, typed: &str) -> Result<JsonObject> {
    let declared = prompt.arguments.as_deref().unwrap_or_default();
    let mut values = vec![String::new(); declared.len()];
    let mut current = 0;
    for mut word in typed.split_inclusive(char::is_whitespace) {
        if let Some((name, value)) = word.split_once('=')
            && let Some(index) = declared.iter().position(|argument| argument.name == name)
        {
            (current, word) = (index, value);
        }
        values.get_mut(current).context("it takes no arguments")?.push_str(word);
    }

    let mut arguments = JsonObject::new();
    for (argument, value) in declared.iter().zip(&values) {
        match value.trim() {
            "" => ensure!(argument.required != Some(true), "`{}` is missing", argument.name),
            value => drop(arguments.insert(argument.name.clone(), value.into())),
        }
    }
    Ok(arguments)
}

/// How to type a prompt, and what it is for.
pub(super) fn usage_of(server: &Server, prompt: &Prompt) -> String {
    let description = prompt.description.as_deref().unwrap_or_default();
    format!("{}  {description}", signature(server, prompt)).trim_end().replace('\n', " ")
}

fn signature(server: &Server, prompt: &Prompt) -> String {
    let arguments = prompt.arguments.iter().flatten().map(|argument| match argument.required {
        Some(true) => format!(" {}=..", argument.name),
        _ => format!(" [{}=..]", argument.name),
    });
    format!("/{}:{}{}", server.name(), prompt.name, arguments.collect::<String>())
}
