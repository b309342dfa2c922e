//! A whole MCP server, with no MCP library. `extensions words` runs it.

use std::io::Write;

use serde_json::{Value, json};

pub(crate) fn main() -> anyhow::Result<()> {
    for line in std::io::stdin().lines() {
        let Ok(request) = serde_json::from_str::<Value>(&line?) else { continue };
        // A notification has no id, and gets no answer.
        let Some(id) = request.get("id") else { continue };
        let response = match answer(request["method"].as_str().unwrap_or(""), &request["params"]) {
            Ok(result) => json!({"jsonrpc": "2.0", "id": id, "result": result}),
            Err((code, message)) => {
                json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
            }
        };
        // Rust flushes stdout at the end of each line. Many languages do not.
        writeln!(std::io::stdout(), "{response}")?;
    }
    Ok(())
}

fn answer(method: &str, params: &Value) -> Result<Value, (i32, &'static str)> {
    match method {
        "initialize" => Ok(json!({
            "protocolVersion": "2025-11-25",
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "words", "version": "1.0.0"},
        })),
        "ping" => Ok(json!({})),
        "tools/list" => Ok(json!({"tools": [{
            "name": "reverse",
            "description": "Put the words of a text in the opposite order.",
            "inputSchema": {
                "type": "object",
                "properties": {"text": {"type": "string"}},
                "required": ["text"],
            },
        }]})),
        "tools/call" if params["name"] == "reverse" => Ok(reverse(&params["arguments"])),
        "tools/call" => Err((-32602, "no such tool")),
        _ => Err((-32601, "no such method")),
    }
}

fn reverse(arguments: &Value) -> Value {
    let words: Vec<&str> =
        arguments["text"].as_str().unwrap_or("").split_whitespace().rev().collect();
    let text = if words.is_empty() { "`text` has no words".into() } else { words.join(" ") };
    json!({"content": [{"type": "text", "text": text}], "isError": words.is_empty()})
}
