//! Resources and prompts, for the user.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use futures_util::future::join_all;
use rmcp::model::{Prompt, ResourceContents};
use serde_json::json;
use terminal::print;

use super::permit::{GET_PROMPT, LIST_PROMPTS, LIST_RESOURCES, READ, Rules};
use crate::{Host, Server};

/// A command that shows what servers offer besides tools.
#[derive(clap::Subcommand)]
pub enum Browse {
    /// List every server's resources and templates
    Resources {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print one resource
    Read {
        /// The server that has it
        server: String,
        /// Its URI
        uri: String,
        /// Print JSON, with any binary data in base64
        #[arg(long)]
        json: bool,
    },
    /// List every server's prompts
    Prompts {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Have a server fill in a prompt, and print it
    Prompt {
        /// The server that has it
        server: String,
        /// The prompt
        name: String,
        /// Its arguments, as a JSON object
        #[arg(value_name = "JSON", default_value = "{}")]
        arguments: String,
    },
}

impl Browse {
    pub(super) async fn run(self, host: &Host, rules: &Rules) -> Result<()> {
        match self {
            Self::Resources { json } => {
                let show = async |server: &Server| {
                    let all = server.resources().await?;
                    let lines =
                        all.lines().into_iter().map(|line| format!("{}  {line}", server.name()));
                    let (resources, templates) = (&all.resources, &all.templates);
                    let listed = json!({"server": server.name(), "resources": resources, "templates": templates});
                    Ok((lines.collect(), listed))
                };
                list(&askable(host, rules, LIST_RESOURCES).await, json, "resources", show).await?;
            }
            Self::Prompts { json } => {
                let show = async |server: &Server| {
                    let prompts = server.prompts().await?;
                    let lines = prompts.iter().map(|prompt| usage_of(server, prompt)).collect();
                    Ok((lines, json!({"server": server.name(), "prompts": prompts})))
                };
                list(&askable(host, rules, LIST_PROMPTS).await, json, "prompts", show).await?;
            }
            Self::Read { server, uri, json } => {
                let server = host.server(&server)?;
                rules.permit(&server, READ, json!({"uri": uri})).await?;
                let contents = server.read(&uri).await?;
                if json {
                    terminal::print_json(&contents);
                } else {
                    contents.iter().map(as_text).for_each(|text| terminal::print_answer(&text));
                }
            }
            Self::Prompt { server, name, arguments } => {
                let arguments = serde_json::from_str(&arguments)
                    .context(r#"the arguments are not a JSON object; write them like '{"code": "1 + 1"}'"#)
                    .map_err(terminal::usage)?;
                let server = host.server(&server)?;
                rules.permit(&server, GET_PROMPT, json!({"name": name})).await?;
                terminal::print_answer(&server.prompt(&name, arguments).await?);
            }
        }
        Ok(())
    }
}

/// The servers that are up, and that the rules let `request` go to.
async fn askable(host: &Host, rules: &Rules, request: &str) -> Vec<Arc<Server>> {
    host.start().await;
    let mut servers = Vec::new();
    for server in host.servers().into_iter().filter(|server| server.state().is_connected()) {
        match rules.permit(&server, request, json!({})).await {
            Ok(()) => servers.push(server),
            Err(why) => terminal::warn(format!("server `{}` is left out. {why}", server.name())),
        }
    }
    servers
}

/// Asks each of `servers`. `show` gives one server's part, as lines and as JSON.
async fn list(
    servers: &[Arc<Server>],
    json: bool,
    what: &str,
    show: impl AsyncFn(&Server) -> Result<(Vec<String>, serde_json::Value)>,
) -> Result<()> {
    let (mut lines, mut listed, mut failures) = (Vec::new(), Vec::new(), 0);
    for outcome in join_all(servers.iter().map(|server| show(server))).await {
        match outcome {
            Ok((more, value)) => {
                lines.extend(more);
                listed.push(value);
            }
            Err(error) => {
                terminal::warn(format!("{error:#}"));
                failures += 1;
            }
        }
    }
    match (json, lines.is_empty()) {
        (true, _) => terminal::print_json(&listed),
        (false, true) => terminal::note(format!("No server has any {what}.")),
        (false, false) => print(lines.join("\n")),
    }
    ensure!(failures == 0, "{failures} of the servers could not list their {what}");
    Ok(())
}

fn as_text(contents: &ResourceContents) -> String {
    match contents {
        ResourceContents::TextResourceContents { text, .. } => text.clone(),
        ResourceContents::BlobResourceContents { mime_type: Some(kind), .. } => {
            format!("[Binary data ({kind}). Add --json to get it.]")
        }
        _ => "[Binary data. Add --json to get it.]".into(),
    }
}

/// How to type a prompt, and what it is for.
pub(super) fn usage_of(server: &Server, prompt: &Prompt) -> String {
    let description = prompt.description.as_deref().unwrap_or_default();
    format!("{}  {description}", signature(server, prompt)).trim_end().replace('\n', " ")
}

pub(super) fn signature(server: &Server, prompt: &Prompt) -> String {
    let arguments = prompt.arguments.iter().flatten().map(|argument| match argument.required {
        Some(true) => format!(" {}=..", argument.name),
        _ => format!(" [{}=..]", argument.name),
    });
    format!("/{}:{}{}", server.name(), prompt.name, arguments.collect::<String>())
}
