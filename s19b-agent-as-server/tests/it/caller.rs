//! A client with no SDK, so that a test sees every byte that the server writes to stdout.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    path::PathBuf,
    process::{Child, ChildStdout, Command, Stdio},
};

use models::{Message, Request, Vendor};
use serde_json::{Value, json};
use testing::Program;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_s19b-agent-as-server");

/// Reads notes.txt, writes RELEASE.txt (where the gate asks), and says what came of that.
pub(crate) fn copier() -> Program {
    let script = include_str!("../../hosts/script.json");
    Program::new(BINARY).file("notes.txt", "pelican-42").file("script.json", script)
}

pub(crate) fn scripted(turns: Value) -> Program {
    copier().file("script.json", json!({"turns": turns}).to_string())
}

pub(crate) fn calls(name: &str, arguments: Value) -> Value {
    json!({"calls": [{"name": name, "arguments": arguments}]})
}

pub(crate) fn journal(program: &Program) -> PathBuf {
    program.home().join("conversations").join("journal.jsonl")
}

pub(crate) struct Caller {
    pub(crate) server: Child,
    stdout: BufReader<ChildStdout>,
    modern: bool,
    last_id: u64,
}

impl Caller {
    pub(crate) fn start(program: &Program, flags: &[&str]) -> Self {
        let args = [&["serve", "agent", "--model", "script:script.json"], flags].concat();
        Self::of(program.command(&args).stderr(Stdio::null()))
    }

    /// A server whose files cannot grow past `blocks` of 512 bytes, as on a disk that fills up.
    #[cfg(unix)]
    pub(crate) fn on_a_full_disk(program: &Program, blocks: usize, flags: &str) -> Self {
        let line =
            r#"trap '' XFSZ; ulimit -f $1; exec "$0" serve agent --model script:script.json $2"#;
        let mut command = Command::new("sh");
        command.args(["-c", line, BINARY, &blocks.to_string(), flags]);
        command.current_dir(program.workspace()).env("AGENT_HOME", program.home());
        Self::of(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()))
    }

    pub(crate) fn of(command: &mut Command) -> Self {
        let mut server = command.spawn().unwrap();
        let stdout = BufReader::new(server.stdout.take().unwrap());
        Self { server, stdout, modern: true, last_id: 0 }
    }

    /// Makes this a session of the old era.
    pub(crate) fn handshake(&mut self) -> Value {
        self.modern = false;
        let me = json!({"name": "test", "version": "1"});
        let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": me});
        let reply = self.request("initialize", hello);
        self.write(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        reply
    }

    pub(crate) fn begin(&mut self, method: &str, mut params: Value) {
        if self.modern {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": "2026-07-28",
                "io.modelcontextprotocol/clientCapabilities": {},
            });
        }
        self.last_id += 1;
        self.write(
            &json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}),
        );
    }

    pub(crate) fn next_reply(&mut self) -> Value {
        let mut line = String::new();
        self.stdout.read_line(&mut line).unwrap();
        let reply: Value = serde_json::from_str(&line).expect("stdout holds only protocol");
        assert_eq!(reply["jsonrpc"], "2.0");
        reply
    }

    pub(crate) fn request(&mut self, method: &str, params: Value) -> Value {
        self.begin(method, params);
        let reply = self.next_reply();
        assert_eq!(reply["id"], self.last_id, "{reply}");
        reply
    }

    pub(crate) fn try_call(&mut self, tool: &str, arguments: Value) -> Result<Value, String> {
        let reply = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        let result = &reply["result"];
        let error = (result["isError"] == true).then(|| &result["content"][0]["text"]);
        match error.or(reply.pointer("/error/message")) {
            Some(error) => Err(error.as_str().unwrap().into()),
            None => Ok(result.get("structuredContent").unwrap_or(&result["content"]).clone()),
        }
    }

    pub(crate) fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.try_call(tool, arguments).unwrap()
    }

    /// Returns the cursor.
    pub(crate) fn send(&mut self, conversation: &str, text: &str) -> Value {
        self.call("messages_send", json!({"conversation": conversation, "text": text}))["cursor"]
            .take()
    }

    /// Follows the events after `cursor` to the first one that needs the caller, and returns it.
    pub(crate) fn pause(&mut self, cursor: &Value) -> Value {
        let mut cursor = cursor.clone();
        loop {
            let page = self.call("events_wait", json!({"after": cursor, "timeout_secs": 60}));
            let events = page["events"].as_array().unwrap();
            assert!(!events.is_empty(), "nothing happened after event {cursor}");
            let pauses =
                |e: &&Value| e["type"] == "turn_ended" || e["type"] == "permission_requested";
            match events.iter().find(pauses) {
                Some(event) => return event.clone(),
                None => cursor = page["cursor"].clone(),
            }
        }
    }

    pub(crate) fn send_and_pause(&mut self, conversation: &str, text: &str) -> Value {
        let cursor = self.send(conversation, text);
        self.pause(&cursor)
    }

    pub(crate) fn respond_and_pause(&mut self, request: &Value, decision: &str) -> Value {
        self.call("permissions_respond", json!({"request": request["id"], "decision": decision}));
        self.pause(&request["id"])
    }

    pub(crate) fn state(&mut self, conversation: &str) -> Value {
        self.call("conversation_get", json!({"conversation": conversation}))["state"].take()
    }

    pub(crate) fn messages(&mut self, conversation: &str) -> Vec<Value> {
        self.every_page("messages_read", json!({"conversation": conversation}), "messages")
    }

    pub(crate) fn last_words(&mut self, conversation: &str) -> String {
        self.messages(conversation).last().unwrap()["text"].as_str().unwrap().into()
    }

    pub(crate) fn events(&mut self) -> Vec<Value> {
        self.every_page("events_poll", json!({}), "events")
    }

    /// Every event, one a line, for a snapshot.
    pub(crate) fn log(&mut self) -> String {
        self.events().iter().map(|event| format!("{event}\n")).collect()
    }

    /// Closes stdin, as a host does when it has finished. Returns the exit status.
    pub(crate) fn hang_up(mut self) -> Option<i32> {
        self.server.wait().unwrap().code()
    }

    pub(crate) fn every_page(
        &mut self,
        tool: &str,
        mut arguments: Value,
        items: &str,
    ) -> Vec<Value> {
        let mut all = Vec::new();
        loop {
            let page = self.call(tool, arguments.clone());
            assert!(page["more"].is_boolean(), "{tool} gives no pages");
            all.extend(page[items].as_array().unwrap().iter().cloned());
            if page["more"] == false {
                return all;
            }
            arguments["after"] = page["cursor"].clone();
        }
    }

    fn write(&mut self, message: &Value) {
        let line = format!("{message}\n");
        self.server.stdin.as_mut().unwrap().write_all(line.as_bytes()).unwrap();
    }
}

/// Dropping a caller kills its server, with no chance to tidy up.
impl Drop for Caller {
    fn drop(&mut self) {
        self.server.kill().ok();
        self.server.wait().ok();
    }
}

/// Checks the history as it is on the disk, with no repair, against each vendor's rules.
pub(crate) fn assert_every_vendor_accepts(program: &Program, conversation: &str) {
    let lines = fs::read(journal(program)).unwrap();
    let mut messages: Vec<Message> = (lines.split(|&byte| byte == b'\n'))
        .filter_map(|line| serde_json::from_slice::<Value>(line).ok())
        .filter(|entry| entry["conversation"] == conversation)
        .filter_map(|entry| {
            Some(serde_json::from_value(entry["event"].get("message")?.clone()).unwrap())
        })
        .collect();
    assert!(!messages.is_empty());
    messages.push(Message::User("Go on.".into()));
    for vendor in Vendor::ALL {
        let body = vendor.encode(Request { system: "", messages: &messages, tools: &[] });
        vendor.check(&body).unwrap_or_else(|why| panic!("{vendor} refuses: {why}\n{messages:#?}"));
    }
}
