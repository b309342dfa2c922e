//! The journal has every kind of event, and a conversation in each vendor's format.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};
use testing::Program;

use crate::{assert_holds, parse, s19b, store, stored};

const FILE: &str = "conversations/journal.jsonl";
const JOURNAL: &str = include_str!("0.1.0/home/conversations/journal.jsonl");

struct Served(Child, BufReader<ChildStdout>);

impl Served {
    fn start(s19b: &Program) -> Self {
        store(s19b, FILE, JOURNAL);
        let mut command = s19b.command(&["serve", "agent", "--model", "script:script.json"]);
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        Self(child, stdout)
    }

    fn call(&mut self, tool: &str, arguments: &Value) -> Value {
        let params = json!({"name": tool, "arguments": arguments, "_meta": {
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
        }});
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
        writeln!(self.0.stdin.as_ref().unwrap(), "{request}").unwrap();
        let result = &parse(&(&mut self.1).lines().next().unwrap().unwrap())["result"];
        result.get("structuredContent").unwrap_or(&result["content"]).clone()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

#[test]
fn it_reads_as_it_did_in_the_release() {
    let s19b = s19b().file("script.json", r#"{"turns": [{"say": "Hello."}]}"#);
    let mut served = Served::start(&s19b);
    for answer in include_str!("0.1.0/answers.jsonl").lines().map(parse) {
        let tool = answer["tool"].as_str().unwrap();
        assert_holds(&served.call(tool, &answer["arguments"]), &answer["result"], tool);
    }
}

#[test]
fn each_vendor_takes_up_its_conversation() {
    for vendor in ["anthropic", "openai", "openai-responses", "gemini"] {
        let script = json!({"vendor": vendor, "thinking": true, "repeat": true,
            "turns": [{"say": "Still {{1}}."}]});
        let s19b = s19b().file("script.json", script.to_string());
        let mut served = Served::start(&s19b);
        let sent = served.call("messages_send", &json!({"conversation": vendor, "text": "And?"}));
        let wait = json!({"after": sent["cursor"], "until_pause": true, "timeout_secs": 60});
        let expected = json!([{"text": "Still pelican."}, {"outcome": "done"}]);
        assert_holds(&served.call("events_wait", &wait)["events"], &expected, vendor);
        assert!(stored(&s19b, FILE).starts_with(JOURNAL), "the old lines were changed");
    }
}
