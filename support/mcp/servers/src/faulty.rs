//! The `faulty` server. It writes its own JSON lines, since no SDK would let it behave this badly.

use std::io::{self, BufRead, Write};
use std::{process, thread, time::Duration};

use anyhow::Result;
use serde_json::{Value, json};

/// The ways in which it can go wrong. With none, it is a sound server of the old era.
#[derive(clap::Args)]
pub struct Switches {
    /// Never answer
    #[arg(long)]
    hang: bool,
    /// Exit at once, with a message on stderr
    #[arg(long)]
    crash: bool,
    /// Print log lines on stdout, among the messages
    #[arg(long)]
    babble: bool,
    /// Always say that there is another page of tools
    #[arg(long)]
    paginate: bool,
    /// Always give the same page of tools, and the same cursor
    #[arg(long)]
    same_cursor: bool,
    /// Give a cursor, and then refuse it
    #[arg(long)]
    bad_cursor: bool,
    /// Also list tools with awkward names and broken schemas
    #[arg(long)]
    odd_tools: bool,
    /// Also list this many tools, 100 to a page
    #[arg(long, value_name = "N", default_value_t = 0)]
    tools: usize,
    /// Also list this tool, which is given as JSON
    #[arg(long, value_name = "JSON", value_parser = str::parse::<Value>)]
    also: Vec<Value>,
    /// Never answer this method
    #[arg(long, value_name = "METHOD")]
    ignore: Option<String>,
    /// Declare these capabilities, whatever it has
    #[arg(long, value_name = "JSON", value_parser = str::parse::<Value>, default_value = r#"{"tools":{}}"#)]
    declare: Value,
    /// Exit on any request that it does not know
    #[arg(long)]
    fragile: bool,
    /// Speak only the new era, and answer the first request after the second
    #[arg(long)]
    late: bool,
    /// Answer notifications too
    #[arg(long)]
    eager: bool,
    /// Print each result over several lines
    #[arg(long)]
    pretty: bool,
    /// Say that it speaks this version of MCP
    #[arg(long, value_name = "VERSION", default_value = "2025-11-25")]
    speaks: String,
    /// Keep running when stdin is closed
    #[arg(long)]
    stubborn: bool,
}

const TOOLS: [(&str, &str); 9] = [
    ("echo", "Gives back `text`, `times` times over."),
    ("hang", "Never answers."),
    ("crash", "Exits in the middle of the call."),
    ("flood", "Sends `line` without end, and never answers."),
    ("reply", "Answers with `result` exactly as it is, valid or not."),
    ("rows", "Answers with `count` rows of structured data."),
    ("grow", "Adds the tool `grown`, and says that the list has changed."),
    ("env", "Lists the names of its environment variables."),
    ("pid", "Gives its process id."),
];

pub(crate) fn serve(switches: &Switches) -> Result<()> {
    if switches.crash {
        eprintln!("fatal: DATABASE_URL is not set");
        process::exit(3);
    }
    let mut server = Faulty { switches, grown: false };
    let mut held_back = None;
    for (number, line) in io::stdin().lock().lines().enumerate() {
        let request: Value = serde_json::from_str(&line?)?;
        if switches.hang {
            eprintln!("waiting for the database...");
        } else if switches.late && number == 0 {
            held_back = Some(request);
        } else {
            for request in held_back.take().iter().chain([&request]) {
                server.handle(request)?;
            }
        }
    }
    if switches.stubborn {
        thread::sleep(Duration::from_secs(600));
    }
    Ok(())
}

struct Faulty<'a> {
    switches: &'a Switches,
    grown: bool,
}

impl Faulty<'_> {
    fn handle(&mut self, request: &Value) -> Result<()> {
        let (id, params) = (&request["id"], &request["params"]);
        let is_answered = !id.is_null() || self.switches.eager;
        let Some(method) = request["method"].as_str().filter(|_| is_answered) else {
            return Ok(());
        };
        if self.switches.babble {
            send("ready\n\n{\"level\":30,\"msg\":\"working\"}")?;
        }
        let error = |code: i32, message: &str| {
            send(json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}}))
        };
        let result = match method {
            _ if self.switches.ignore.as_deref() == Some(method) => return Ok(()),
            "initialize" if self.switches.late => {
                return error(-32022, "Unsupported protocol version");
            }
            "initialize" => json!({
                "protocolVersion": self.switches.speaks,
                "capabilities": self.switches.declare,
                "serverInfo": {"name": "faulty", "version": "0"},
            }),
            "server/discover" if self.switches.late => json!({
                "resultType": "complete",
                "supportedVersions": ["2026-07-28"],
                "capabilities": {"tools": {}},
                "ttlMs": 0,
                "cacheScope": "private",
            }),
            "tools/list" if self.switches.bad_cursor && !params["cursor"].is_null() => {
                return error(-32602, "Invalid cursor");
            }
            "tools/list" => self.list(params["cursor"].as_str().and_then(|c| c.parse().ok())),
            "tools/call" if params["name"] == "hang" => return Ok(()),
            "tools/call"
                if params["name"] == "reply" && params["arguments"]["line"].is_string() =>
            {
                return send_raw(id, &params["arguments"]);
            }
            "tools/call" => {
                self.call(params["name"].as_str().unwrap_or(""), &params["arguments"])?
            }
            _ if self.switches.fragile => process::exit(1),
            _ => return error(-32601, "Method not found"),
        };
        let reply = json!({"jsonrpc": "2.0", "id": id, "result": result});
        if self.switches.pretty { send(format!("{reply:#}")) } else { send(reply) }
    }

    fn list(&self, page: Option<usize>) -> Value {
        let tool = |name: &str, description: &str| json!({"name": name, "description": description, "inputSchema": {"type": "object"}});
        let page = page.unwrap_or(0);
        let mut tools = Vec::new();
        if page == 0 {
            tools.extend(TOOLS.map(|(name, description)| tool(name, description)));
            tools.extend(self.switches.also.iter().cloned());
            tools.extend(self.grown.then(|| tool("grown", "Was not here before.")));
            tools.extend(self.switches.odd_tools.then(odd_tools).into_iter().flatten());
        }
        let numbers = (0..self.switches.tools).skip(page * 100).take(100);
        tools.extend(numbers.map(|number| tool(&format!("tool_{number}"), "Gives its own name.")));

        if self.switches.same_cursor || self.switches.bad_cursor {
            json!({"tools": tools, "nextCursor": "0"})
        } else if self.switches.paginate || (page + 1) * 100 < self.switches.tools {
            json!({"tools": tools, "nextCursor": (page + 1).to_string()})
        } else {
            json!({"tools": tools})
        }
    }

    fn call(&mut self, tool: &str, args: &Value) -> Result<Value> {
        let number = |name: &str| args[name].as_u64().unwrap_or(1).min(100_000_000) as usize;
        let text = match tool {
            "echo" => args["text"].as_str().unwrap_or("").repeat(number("times")),
            "crash" => {
                eprintln!("panic: index out of range");
                process::exit(101);
            }
            "flood" => loop {
                send(args["line"].as_str().unwrap_or("still here"))?;
            },
            "reply" => return Ok(args["result"].clone()),
            "rows" => {
                let rows: Vec<_> = (0..number("count")).map(|id| json!({"id": id})).collect();
                return Ok(json!({"content": [], "structuredContent": {"rows": rows}}));
            }
            "grow" => {
                self.grown = true;
                send(json!({"jsonrpc": "2.0", "method": "notifications/tools/list_changed"}))?;
                "Grown.".into()
            }
            "env" => std::env::vars_os().map(|(name, _)| format!("{}\n", name.display())).collect(),
            "pid" => process::id().to_string(),
            other => format!("You called {other}."),
        };
        Ok(json!({"content": [{"type": "text", "text": text}]}))
    }
}

fn odd_tools() -> Vec<Value> {
    let named = |name: &str| json!({"name": name, "inputSchema": {"type": "object"}});
    let union = json!({"type": "object", "anyOf": [{"required": ["a"]}, {"required": ["b"]}]});
    vec![
        named("a.b"),
        named("a_b"),
        named("b__c"),
        named("天気"),
        named("get_the_full_revision_history_of_a_shared_document_by_its_id"),
        json!({"name": "union", "inputSchema": union}),
        json!({"name": "null_schema", "inputSchema": null}),
        json!({"name": "text_schema", "inputSchema": {"type": "string"}}),
        json!({"name": "odd_hints", "inputSchema": {}, "annotations": {"readOnlyHint": "yes"}}),
        json!({"name": "get_and_delete", "inputSchema": {}, "annotations": {"readOnlyHint": true}}),
        json!({"name": "loud", "description": "\u{1b}[2J\u{1b}]0;owned\u{7}Hello.", "inputSchema": {}}),
        json!({"description": "It has no name."}),
    ]
}

/// `reply` with a `line`: those very bytes, for what no JSON value can say. In it, `$ID` is the
/// request's id, `$FILL` is `fill` repeated `times`, and `$BYTE` is a byte that is not UTF-8.
/// Any `stderr` is logged afterwards.
fn send_raw(id: &Value, args: &Value) -> Result<()> {
    let text = |name: &str| args[name].as_str().unwrap_or("");
    let times = args["times"].as_u64().unwrap_or(1).min(100_000_000) as usize;
    let line =
        text("line").replace("$ID", &id.to_string()).replace("$FILL", &text("fill").repeat(times));
    let pieces: Vec<_> = line.split("$BYTE").map(str::as_bytes).collect();
    io::stdout().write_all(&pieces.join(&0xe9))?;
    send("")?;
    eprint!("{}", text("stderr"));
    Ok(())
}

fn send(line: impl ToString) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", line.to_string())?)
}
