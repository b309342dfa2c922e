//! An MCP server on stdio, of both eras. It writes down each call, and each mistake of its client.
//!
//! It uses no SDK, since one would hang up on a learner's first try without saying why.

use std::collections::VecDeque;
use std::fs::{self, OpenOptions};
use std::io::{BufRead, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::words::fresh;

const MODERN: &str = "2026-07-28";
const LEGACY: [&str; 4] = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"];
/// How long a reply is held back for the answer to a `ping`. A later answer counts too.
const PATIENCE: Duration = Duration::from_secs(2);
/// Its entry in `.mcp.json` sets this.
pub(crate) const VARIABLE: &str = "EXAM_TICKET";

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Server {
    pub(crate) name: String,
    /// The value of `VARIABLE`.
    pub(crate) ticket: String,
    /// Its list, page by page.
    pages: Vec<Vec<Tool>>,
    /// Whether it sends messages of its own before a reply.
    #[serde(default)]
    interrupts: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Tool {
    pub(crate) name: String,
    pub(crate) description: String,
    /// Its one argument.
    pub(crate) argument: String,
    /// What a call returns.
    pub(crate) text: String,
    pub(crate) is_error: bool,
}

/// A line of a server's log.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) enum Note {
    Started,
    /// A whole line, with this method.
    Heard(String),
    Pinged,
    Ponged,
    Called {
        tool: String,
        arguments: Value,
    },
    Refused(String),
}

impl Tool {
    pub(crate) fn new() -> Self {
        Self {
            name: fresh("look_up_"),
            description: format!("Look a word up in the book of {}.", fresh("")),
            argument: fresh("word_"),
            text: fresh("meaning-"),
            is_error: false,
        }
    }

    fn listed(&self) -> Value {
        let properties = json!({&self.argument: {"type": "string"}});
        let schema =
            json!({"type": "object", "properties": properties, "required": [self.argument]});
        json!({"name": self.name, "description": self.description, "inputSchema": schema})
    }
}

impl Server {
    pub(crate) fn new(pages: &[&[&Tool]]) -> Self {
        let pages = pages.iter().map(|page| page.iter().copied().cloned().collect()).collect();
        Self { name: fresh("books_"), ticket: fresh(""), pages, interrupts: false }
    }

    pub(crate) fn interrupting(self) -> Self {
        Self { interrupts: true, ..self }
    }

    /// The name that the model must be given for `tool`.
    pub(crate) fn prefixed(&self, tool: &Tool) -> String {
        format!("mcp__{}__{}", self.name, tool.name)
    }

    fn capabilities(&self) -> Value {
        if self.interrupts { json!({"tools": {}, "logging": {}}) } else { json!({"tools": {}}) }
    }

    fn cursor(&self, page: usize) -> String {
        format!("{page}-{}", self.ticket)
    }
}

/// All that the server described in `file` has written down.
pub(crate) fn notes(file: &Path) -> Vec<Note> {
    let log = fs::read_to_string(file.with_extension("log")).unwrap_or_default();
    log.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

pub(crate) fn serve(file: &Path) -> Result<()> {
    let mut session = Session {
        server: serde_json::from_slice(&fs::read(file)?)?,
        log: OpenOptions::new().create(true).append(true).open(file.with_extension("log"))?,
        was_greeted: false,
        is_ready: false,
        pings: Vec::new(),
        early: VecDeque::new(),
    };
    session.note(&Note::Started)?;
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        let lines = std::io::stdin().lock().split(b'\n').map_while(Result::ok);
        lines.map(|line| String::from_utf8_lossy(&line).into()).try_for_each(|it| sender.send(it))
    });
    while let Some(line) = session.early.pop_front().or_else(|| lines.recv().ok()) {
        if line.trim().is_empty() || session.is_pong(&line)? {
            continue;
        }
        let message: Value = serde_json::from_str(&line).unwrap_or_default();
        let method = message["method"].as_str().unwrap_or_default();
        session.note(&Note::Heard(method.into()))?;
        if session.server.interrupts && method.starts_with("tools/") {
            session.interrupt(&message["id"], &lines)?;
        }
        let mut reply = json!({"jsonrpc": "2.0", "id": message["id"]});
        match session.answer(&message) {
            Ok(_) if message.get("id").is_none() => continue,
            Ok(Some(result)) => reply["result"] = result,
            Ok(None) => reply["error"] = json!({"code": -32601, "message": "Method not found"}),
            Err(why) => {
                session
                    .note(&Note::Refused(format!("{why}. The line: {}", disk::head(&line, 400))))?;
                reply["error"] = json!({"code": -32602, "message": why.to_string()});
            }
        }
        writeln!(std::io::stdout(), "{reply}")?;
    }
    Ok(())
}

struct Session {
    server: Server,
    log: fs::File,
    was_greeted: bool,
    is_ready: bool,
    /// The ids of its own requests that have had no answer.
    pings: Vec<Value>,
    /// Lines that came while it waited for one.
    early: VecDeque<String>,
}

impl Session {
    /// Each side numbers its own requests, so this one may well have the `id` of the client's.
    fn interrupt(&mut self, id: &Value, lines: &Receiver<String>) -> Result<()> {
        let params = json!({"level": "info", "data": "Looking it up."});
        let log = json!({"jsonrpc": "2.0", "method": "notifications/message", "params": params});
        writeln!(std::io::stdout(), "{log}")?;
        // In the newer era a server makes no requests.
        if self.is_ready {
            self.note(&Note::Pinged)?;
            self.pings.push(id.clone());
            writeln!(
                std::io::stdout(),
                "{}",
                json!({"jsonrpc": "2.0", "id": id, "method": "ping"})
            )?;
            while self.pings.contains(id) {
                let Ok(line) = lines.recv_timeout(PATIENCE) else { break };
                if !self.is_pong(&line)? {
                    self.early.push_back(line);
                }
            }
        }
        Ok(writeln!(std::io::stdout(), "{log}")?)
    }

    fn is_pong(&mut self, line: &str) -> Result<bool> {
        let message: Value = serde_json::from_str(line).unwrap_or_default();
        let is_answer = message["jsonrpc"] == "2.0" && message["result"].is_object();
        let ping = self.pings.iter().position(|id| is_answer && *id == message["id"]);
        if let Some(at) = ping {
            self.pings.remove(at);
            self.note(&Note::Ponged)?;
        }
        Ok(ping.is_some())
    }

    /// `None` for a method that it does not have.
    fn answer(&mut self, message: &Value) -> Result<Option<Value>> {
        ensure!(
            message["jsonrpc"] == "2.0",
            r#"each line must be one JSON object, with "jsonrpc": "2.0""#
        );
        ensure!(
            std::env::var(VARIABLE).is_ok_and(|ticket| ticket == self.server.ticket),
            "it was started without the `env` of its entry"
        );
        let (method, params) = (message["method"].as_str().unwrap_or_default(), &message["params"]);
        ensure!(
            message.get("id").is_some() != method.starts_with("notifications/"),
            "a request has an `id`, and a notification has none"
        );
        let is_modern = params["_meta"]["io.modelcontextprotocol/protocolVersion"] == MODERN;
        let mut result = match method {
            "initialize" => self.greet(params)?,
            "notifications/initialized" => {
                self.is_ready = self.was_greeted;
                return Ok(None);
            }
            "ping" => json!({}),
            "logging/setLevel" if self.server.interrupts => json!({}),
            "server/discover" => {
                let versions = [&LEGACY[..], &[MODERN]].concat();
                json!({"supportedVersions": versions, "capabilities": self.server.capabilities()})
            }
            "tools/list" | "tools/call" if !is_modern && !self.is_ready => bail!(
                "first send `initialize` and then `notifications/initialized`, \
                 or else give version {MODERN} in each request's `_meta`"
            ),
            "tools/list" => self.list(&params["cursor"])?,
            "tools/call" => self.call(params)?,
            _ => return Ok(None),
        };
        if is_modern || method == "server/discover" {
            result["resultType"] = "complete".into();
            if method != "tools/call" {
                (result["ttlMs"], result["cacheScope"]) = (0.into(), "private".into());
            }
        }
        Ok(Some(result))
    }

    fn greet(&mut self, params: &Value) -> Result<Value> {
        for field in ["protocolVersion", "capabilities", "clientInfo"] {
            ensure!(!params[field].is_null(), "`initialize` needs `{field}` in its `params`");
        }
        self.was_greeted = true;
        let wanted = LEGACY.into_iter().find(|version| params["protocolVersion"] == *version);
        Ok(json!({
            "protocolVersion": wanted.or(LEGACY.last().copied()),
            "capabilities": self.server.capabilities(),
            "serverInfo": {"name": "exam", "version": "1"},
        }))
    }

    fn list(&self, cursor: &Value) -> Result<Value> {
        let server = &self.server;
        let named = (1..server.pages.len()).find(|page| *cursor == server.cursor(*page));
        ensure!(named.is_some() || cursor.is_null(), "it never gave the cursor {cursor}");
        let page = named.unwrap_or(0);
        let mut result =
            json!({"tools": Value::from_iter(server.pages[page].iter().map(Tool::listed))});
        if page + 1 < server.pages.len() {
            result["nextCursor"] = server.cursor(page + 1).into();
        }
        Ok(result)
    }

    fn call(&self, params: &Value) -> Result<Value> {
        let (name, arguments) = (&params["name"], params["arguments"].clone());
        let Some(tool) = self.server.pages.iter().flatten().find(|tool| *name == tool.name) else {
            bail!("it has no tool {name}; a server knows only its own tools, by its own names")
        };
        ensure!(arguments.is_object(), "`arguments` must be an object");
        self.note(&Note::Called { tool: tool.name.clone(), arguments })?;
        Ok(json!({"content": [{"type": "text", "text": tool.text}], "isError": tool.is_error}))
    }

    fn note(&self, note: &Note) -> Result<()> {
        Ok((&self.log).write_all(format!("{}\n", json!(note)).as_bytes())?)
    }
}
