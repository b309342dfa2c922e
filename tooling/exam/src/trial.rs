//! One run of the program, in a scratch folder, and what must hold of every run.

use std::fmt;
use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use models::Script;
use serde_json::{Map, Value, json};
use tempfile::TempDir;

use crate::program::{Ended, Program};
use crate::server::{self, Note, Server};
use crate::vendor::{Log, Vendor};
use crate::{deadlock, history, words::fresh};

const MAX_SHOWN_LINES: usize = 14;
const MAX_SHOWN_LINE_BYTES: usize = 400;

/// What the program did wrong. Its first line stands alone; the evidence follows.
#[derive(Debug)]
pub(crate) struct Fault {
    text: String,
    /// It ran out of time while its servers were waiting for it.
    pub(crate) waits_for_a_server: bool,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl std::error::Error for Fault {}

pub(crate) struct Trial {
    /// The program runs in `work`. The servers' files are beside that.
    pub(crate) top: TempDir,
    pub(crate) servers: Vec<Server>,
    pub(crate) denied: Vec<String>,
}

/// A file in the scratch folder.
pub(crate) struct File {
    pub(crate) path: String,
    pub(crate) text: String,
}

/// A trial that has been run.
pub(crate) struct Run {
    trial: Trial,
    ended: Ended,
    log: Log,
}

impl Trial {
    pub(crate) fn new() -> Result<Self> {
        let trial = Self { top: TempDir::new()?, servers: Vec::new(), denied: Vec::new() };
        fs::create_dir(trial.folder())?;
        Ok(trial)
    }

    pub(crate) fn new_file(&self) -> Result<File> {
        let file = File { path: fresh("note-") + ".txt", text: fresh("secret-") };
        fs::write(self.folder().join(&file.path), &file.text)?;
        Ok(file)
    }

    /// Has the model play `script` and then answer. Fails unless the program prints that answer.
    pub(crate) async fn run(self, program: &Program, script: Script) -> Result<Run> {
        self.write_servers()?;
        let prompt = format!("Please do task {}.", fresh(""));
        // With quotes, so that printing the reply's JSON is not printing the answer.
        let answer = format!("The password is \"{}\".", fresh(""));
        let vendor = Vendor::start(script.say(&answer), &prompt).await?;
        let ended = program.run(&prompt, &self.folder(), &vendor.base_url, &self.denied).await?;
        let run = Run { trial: self, ended, log: vendor.stop() };

        if let Some(why) = &run.log.refusal {
            return run.fail(format!("The vendor refused a request: {why}."));
        }
        let Some(status) = run.ended.status else {
            let seconds = program.timeout.as_secs();
            let why = run.deadlock().map(|why| format!("\n\n{why}")).unwrap_or_default();
            let headline = format!("Expected it to end, but it was stopped after {seconds} s.");
            return run.fail(headline + &why);
        };
        match run.log.replies.last() {
            None => run.fail("Expected a request to $OPENAI_BASE_URL/chat/completions. None came."),
            Some(reply) if reply["content"] != answer => run.fail(format!(
                "Expected another request, with a result for each call. None came.\n\n\
                 The model's last reply:\n{}",
                shown([reply.to_string()])
            )),
            _ if !status.success() => {
                run.fail(format!("Expected exit status 0, and got {status}."))
            }
            _ if !run.ended.stdout.contains(&answer) => {
                run.fail(format!("Expected the model's answer on stdout: {answer}"))
            }
            _ => Ok(run),
        }
    }

    fn write_servers(&self) -> Result<()> {
        let mut entries = Map::new();
        for server in &self.servers {
            let file = self.file_of(server);
            fs::write(&file, serde_json::to_vec(server)?)?;
            let entry = json!({
                "command": std::env::current_exe()?.to_string_lossy(),
                "args": ["--serve", file.to_string_lossy()],
                "env": {server::VARIABLE: server.ticket},
            });
            entries.insert(server.name.clone(), entry);
        }
        if !entries.is_empty() {
            let config = json!({"mcpServers": entries});
            fs::write(self.folder().join(".mcp.json"), format!("{config:#}\n"))?;
        }
        Ok(())
    }

    pub(crate) fn folder(&self) -> PathBuf {
        self.top.path().join("work")
    }

    fn file_of(&self, server: &Server) -> PathBuf {
        self.top.path().join(format!("{}.json", server.name))
    }
}

impl Run {
    pub(crate) fn expect(&self, holds: bool, expected: impl fmt::Display) -> Result<()> {
        if holds { Ok(()) } else { self.fail(format!("Expected {expected}.")) }
    }

    /// What the model was told of its call, counted from 0 over the whole conversation.
    pub(crate) fn result(&self, call: usize) -> String {
        history::results(self.request()).into_iter().nth(call).unwrap_or_default()
    }

    pub(crate) fn returned(&self, call: usize, text: &str) -> Result<()> {
        let expected = format!("the result of call {} to hold `{text}`", call + 1);
        self.expect(self.result(call).contains(text), expected)
    }

    /// Fails unless the tool is declared with these arguments. Gives its description.
    pub(crate) fn declared(&self, name: &str, arguments: &[&str]) -> Result<&str> {
        let Some(tool) = history::declaration(self.request(), name) else {
            return self.fail(format!("Expected `tools` to declare `{name}`."));
        };
        for argument in arguments {
            let is_there = tool["parameters"]["properties"].get(argument).is_some();
            self.expect(is_there, format!("the `parameters` of `{name}` to have `{argument}`"))?;
        }
        let description = tool["description"].as_str().unwrap_or_default();
        self.expect(!description.trim().is_empty(), format!("`{name}` to have a description"))?;
        Ok(description)
    }

    pub(crate) fn ever_sent(&self, text: &str) -> bool {
        self.request().to_string().contains(text)
    }

    pub(crate) fn on_disk(&self, path: &str) -> Option<String> {
        let bytes = fs::read(self.trial.folder().join(path)).ok()?;
        Some(String::from_utf8_lossy(&bytes).replace("\r\n", "\n"))
    }

    /// The tool and the arguments of each call that reached `server`.
    pub(crate) fn calls_at(&self, server: &Server) -> Vec<(String, Value)> {
        let call = |note| match note {
            Note::Called { tool, arguments } => Some((tool, arguments)),
            _ => None,
        };
        server::notes(&self.trial.file_of(server)).into_iter().filter_map(call).collect()
    }

    pub(crate) fn answered_every_ping(&self, server: &Server) -> bool {
        let notes = server::notes(&self.trial.file_of(server));
        let count = |wanted: Note| notes.iter().filter(|note| **note == wanted).count();
        count(Note::Pinged) == count(Note::Ponged)
    }

    fn deadlock(&self) -> Option<String> {
        let has_answer = self.log.replies.last().is_some_and(|it| it["tool_calls"].is_null());
        let notes = self.trial.servers.iter().map(|it| server::notes(&self.trial.file_of(it)));
        deadlock::cause(notes).filter(|_| !has_answer)
    }

    fn request(&self) -> &Value {
        self.log.request.as_ref().unwrap_or(&Value::Null)
    }

    fn fail<T>(&self, headline: impl Into<String>) -> Result<T> {
        let mut text = headline.into();
        let mut add = |title: &str, lines: Vec<String>| {
            if !lines.is_empty() {
                text += &format!("\n\n{title}:\n{}", shown(lines));
            }
        };
        for server in &self.trial.servers {
            let refusal = |note| if let Note::Refused(why) = note { Some(why) } else { None };
            let first = server::notes(&self.trial.file_of(server)).into_iter().find_map(refusal);
            add(&format!("The server `{}` refused a message", server.name), Vec::from_iter(first));
        }
        add("AGENT_DENY named", self.trial.denied.clone());
        add("Your last request", self.log.request.iter().flat_map(in_lines).collect());
        add("Your stdout", self.ended.stdout.trim().lines().map(String::from).collect());
        add("Your stderr", self.ended.stderr.trim().lines().map(String::from).collect());
        let waits_for_a_server = self.ended.status.is_none() && self.deadlock().is_some();
        Err(Fault { text: text + "\n", waits_for_a_server }.into())
    }
}

/// A request's tools by name, and a line for each message.
fn in_lines(body: &Value) -> Vec<String> {
    let Some(messages) = body["messages"].as_array() else { return vec![body.to_string()] };
    let tools = body["tools"].as_array().into_iter().flatten();
    let names = Value::from_iter(tools.map(|tool| tool["function"]["name"].clone()));
    [format!("tools: {names}")].into_iter().chain(messages.iter().map(Value::to_string)).collect()
}

/// Both ends of something long.
fn shown(lines: impl IntoIterator<Item = String>) -> String {
    let cut = |line: String| match line.len() > MAX_SHOWN_LINE_BYTES {
        true => format!("{}...", disk::head(&line, MAX_SHOWN_LINE_BYTES)),
        false => line,
    };
    let mut lines: Vec<String> = lines.into_iter().map(cut).collect();
    if lines.len() > MAX_SHOWN_LINES {
        lines.splice(MAX_SHOWN_LINES / 2..lines.len() - MAX_SHOWN_LINES / 2, ["...".into()]);
    }
    indented(&lines.join("\n"))
}

pub(crate) fn indented(text: &str) -> String {
    let indent = |line: &str| format!("   {line}").trim_end().to_owned();
    text.lines().map(indent).collect::<Vec<_>>().join("\n")
}
