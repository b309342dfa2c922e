//! The whole course in one file: a loop, two tools, a gate, and MCP.
//!
//! It passes the exam, and no more. It has no deadlines, and no limit on a result's size. The
//! chapters show what those take.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, ErrorKind, Lines, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

const MAX_TURNS: usize = 50;

fn main() -> Result<()> {
    let prompt = env::args().nth(1).context("give the prompt as an argument")?;
    println!("{}", run(&prompt, &mut Tools::new()?)?);
    Ok(())
}

// The loop (s01)

fn run(prompt: &str, tools: &mut Tools) -> Result<String> {
    let mut history = vec![json!({"role": "user", "content": prompt})];
    for _ in 0..MAX_TURNS {
        let reply = ask_model(&history, tools)?;
        let calls = items(&reply["tool_calls"]);
        if calls.is_empty() {
            return Ok(text(&reply["content"]).to_owned());
        }
        history.push(reply.clone());
        for call in calls {
            // A failure is a result too. The model can often mend its mistake, if it is told.
            let outcome = gate(&call["function"], tools);
            let result = outcome.unwrap_or_else(|error| format!("Error: {error:#}"));
            history.push(json!({"role": "tool", "tool_call_id": call["id"], "content": result}));
        }
    }
    bail!("the model gave no answer in {MAX_TURNS} turns")
}

fn ask_model(history: &[Value], tools: &Tools) -> Result<Value> {
    let base_url = env::var("OPENAI_BASE_URL").context("set OPENAI_BASE_URL")?;
    let model = env::var("OPENAI_MODEL").unwrap_or("any".into());
    let body = json!({"model": model, "messages": history, "tools": tools.declarations});

    let mut request = ureq::post(format!("{base_url}/chat/completions"));
    if let Ok(key) = env::var("OPENAI_API_KEY") {
        request = request.header("Authorization", format!("Bearer {key}"));
    }
    // A refusal's body says why, so it is wanted too.
    let request = request.config().http_status_as_error(false).build();
    let mut response = request.content_type("application/json").send(body.to_string())?;
    let reply = response.body_mut().read_to_string()?;
    ensure!(response.status().is_success(), "the vendor said {}: {reply}", response.status());
    let reply: Value = serde_json::from_str(&reply)?;
    reply.pointer("/choices/0/message").cloned().context("the reply has no message")
}

// The gate (s07)

/// Every call comes through here, whoever owns the tool.
fn gate(function: &Value, tools: &mut Tools) -> Result<String> {
    let name = text(&function["name"]);
    let denied = env::var("AGENT_DENY").unwrap_or_default();
    ensure!(!denied.split(',').any(|tool| tool.trim() == name), "{name} is not allowed");
    tools.call(name, serde_json::from_str(text(&function["arguments"]))?)
}

// The tools (s02), and the router (s19)

#[derive(Default)]
struct Tools {
    /// What the model is shown.
    declarations: Vec<Value>,
    /// Who runs each tool, by the name that the model knows.
    owners: BTreeMap<String, Owner>,
    clients: Vec<Client>,
}

enum Owner {
    Native(fn(&Value) -> Result<String>),
    Server { client: usize, own_name: String },
}

impl Tools {
    fn new() -> Result<Self> {
        let mut tools = Self::default();
        tools.add("read_file", "Read a file.", schema(&["path"]), Owner::Native(read_file));
        let both = schema(&["path", "content"]);
        tools.add("write_file", "Write a file.", both, Owner::Native(write_file));

        let config: Value = match fs::read_to_string(".mcp.json") {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(tools),
            read => serde_json::from_str(&read?).context("cannot read .mcp.json")?,
        };
        for (server, entry) in config["mcpServers"].as_object().into_iter().flatten() {
            let mut client = Client::connect(entry).with_context(|| format!("server {server}"))?;
            for tool in client.list_tools()? {
                let own_name = text(&tool["name"]).to_owned();
                let name = format!("mcp__{server}__{own_name}");
                let owner = Owner::Server { client: tools.clients.len(), own_name };
                tools.add(&name, text(&tool["description"]), tool["inputSchema"].clone(), owner);
            }
            tools.clients.push(client);
        }
        Ok(tools)
    }

    fn add(&mut self, name: &str, description: &str, parameters: Value, owner: Owner) {
        let function = json!({"name": name, "description": description, "parameters": parameters});
        self.declarations.push(json!({"type": "function", "function": function}));
        self.owners.insert(name.to_owned(), owner);
    }

    fn call(&mut self, name: &str, arguments: Value) -> Result<String> {
        match self.owners.get(name) {
            Some(Owner::Native(tool)) => tool(&arguments),
            Some(Owner::Server { client, own_name }) => {
                self.clients[*client].call_tool(own_name, arguments)
            }
            None => bail!("there is no tool {name}"),
        }
    }
}

/// A schema for these arguments, each a string.
fn schema(arguments: &[&str]) -> Value {
    let properties = arguments.iter().map(|name| (*name, json!({"type": "string"})));
    json!({"type": "object", "properties": Value::from_iter(properties), "required": arguments})
}

fn read_file(arguments: &Value) -> Result<String> {
    let path = arguments["path"].as_str().context("give a path")?;
    fs::read_to_string(inside(path)?).with_context(|| format!("cannot read {path}"))
}

fn write_file(arguments: &Value) -> Result<String> {
    let path = arguments["path"].as_str().context("give a path")?;
    fs::write(inside(path)?, arguments["content"].as_str().context("give the content")?)?;
    Ok(format!("Wrote {path}."))
}

/// Stage 10. Only the system knows where `..` and links lead, so ask it, and then compare.
fn inside(path: &str) -> Result<PathBuf> {
    let (here, whole) = (env::current_dir()?.canonicalize()?, env::current_dir()?.join(path));
    let real = match (whole.symlink_metadata(), whole.parent(), whole.file_name()) {
        // A new file has no real path yet, but its folder has.
        (Err(_), Some(folder), Some(name)) => folder.canonicalize()?.join(name),
        _ => whole.canonicalize()?,
    };
    ensure!(real.starts_with(&here), "{path} is outside the folder");
    Ok(real)
}

// The MCP client (s19)

/// It talks to one server. Dropping it closes the server's stdin, which is how to say goodbye.
struct Client {
    server: Child,
    replies: Lines<BufReader<ChildStdout>>,
    last_id: u64,
}

impl Client {
    fn connect(entry: &Value) -> Result<Self> {
        let mut command = Command::new(text(&entry["command"]));
        command.args(items(&entry["args"]).iter().map(text)).env_remove("OPENAI_API_KEY");
        for (name, value) in entry["env"].as_object().into_iter().flatten() {
            command.env(name, text(value));
        }
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let replies = BufReader::new(server.stdout.take().context("no stdout")?).lines();
        let mut client = Self { server, replies, last_id: 0 };

        let us = json!({"name": "answer", "version": "1"});
        let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": us});
        client.request("initialize", hello)?;
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))?;
        Ok(client)
    }

    fn list_tools(&mut self) -> Result<Vec<Value>> {
        let (mut tools, mut params) = (Vec::new(), json!({}));
        loop {
            let page = self.request("tools/list", params)?;
            tools.extend_from_slice(items(&page["tools"]));
            let Some(cursor) = page["nextCursor"].as_str() else { return Ok(tools) };
            params = json!({"cursor": cursor});
        }
    }

    fn call_tool(&mut self, name: &str, arguments: Value) -> Result<String> {
        let result = self.request("tools/call", json!({"name": name, "arguments": arguments}))?;
        let parts = items(&result["content"]).iter().filter_map(|part| part["text"].as_str());
        let words = parts.collect::<Vec<_>>().join("\n");
        ensure!(result["isError"] != true, "{words}");
        Ok(words)
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        self.last_id += 1;
        let id = self.last_id;
        self.send(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}))?;
        while let Some(line) = self.replies.next() {
            let message: Value = serde_json::from_str(&line?)?;
            // Stage 9. A server's own messages have a method, and its requests want an answer.
            if message["method"].is_string() && !message["id"].is_null() {
                let (key, answer) = match text(&message["method"]) {
                    "ping" => ("result", json!({})),
                    _ => ("error", json!({"code": -32601, "message": "Method not found"})),
                };
                self.send(json!({"jsonrpc": "2.0", "id": message["id"], key: answer}))?;
            } else if message["id"] == id {
                ensure!(message["error"].is_null(), "{method} failed: {}", message["error"]);
                return Ok(message["result"].clone());
            }
        }
        bail!("the server stopped before it answered {method}")
    }

    fn send(&mut self, message: Value) -> Result<()> {
        Ok(writeln!(self.server.stdin.as_mut().context("no stdin")?, "{message}")?)
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
