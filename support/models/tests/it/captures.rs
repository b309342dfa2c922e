//! Replies that real servers sent, played back over HTTP one byte at a time.

use models::{Reply, Request, Vendor};
use serde_json::json;

use crate::sample::user;
use crate::server::{Answer, Server};

async fn play(name: &str) -> Server {
    let path = format!("{}/tests/captures/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    Server::start([Answer::ok(std::fs::read_to_string(path).unwrap()).bytewise()]).await
}

async fn decode(name: &str) -> Reply {
    let server = play(name).await;
    let vendor = if name.contains("/ant-") { Vendor::Anthropic } else { Vendor::OpenAi };
    let reply = server.ask(vendor).await.unwrap();
    assert_eq!(server.heard().text.concat(), reply.text, "{name}");
    reply
}

#[tokio::test]
async fn recorded_calls_decode_to_their_id_name_and_arguments() {
    for (name, id, path) in [
        ("llama-server/ant-1", "4247mHI3VBqYy9wrDByzJhEXTildIba0", "notes.txt"),
        ("llama-server/ant-s-1", "XwZaKeXAT1cif7sNtdWhaoqKUcZLsRKV", "notes.txt"),
        ("llama-server/oai-1", "Sw6g55EI5Bfogf2ObC1D48Nn4INU2diT", "notes.txt"),
        ("llama-server/oai-s-1", "ahv2CSHQpuQABarOrhAeMZmRkYCxiWsX", "notes.txt"),
        ("ollama/ant-1", "call_vt49siwz", "AUTHORS"),
        ("ollama/ant-s-1", "call_xkh08ru1", "AUTHORS"),
        ("ollama/oai-1", "call_g4na388v", "./authors.txt"),
        ("ollama/oai-s-1", "call_pbungw65", "AUTHORS"),
    ] {
        let reply = decode(name).await;
        let expected = json!([{ "id": id, "name": "read_file", "arguments": { "path": path } }]);
        assert_eq!((reply.text.as_str(), json!(reply.calls)), ("", expected), "{name}");
    }
}

#[tokio::test]
async fn recorded_usage_counts_what_was_cached_as_input() {
    for (name, input, output, cached) in [
        ("llama-server/ant-2", 291, 15, 265),
        ("llama-server/ant-s-2", 291, 15, 265),
        ("ollama/ant-s-1", 227, 21, 0),
    ] {
        let usage = decode(name).await.usage.unwrap();
        assert_eq!((usage.input, usage.output, usage.cached), (input, output, cached), "{name}");
    }
}

#[tokio::test]
async fn a_recorded_call_in_plain_text_is_neither_run_nor_an_answer() {
    let server = play("llama-server/oai-2").await;
    assert!(server.error(Vendor::OpenAi).await.contains("a call as plain text"));

    let request = Request { system: "", messages: &[user("Go.")], tools: &[] };
    let usage = server.model(Vendor::OpenAi).reply(request).await.unwrap().usage.unwrap();
    assert_eq!((usage.input, usage.output, usage.cached), (291, 18, 265));
}

#[tokio::test]
async fn recorded_answers_decode_to_their_text() {
    for (name, text) in [
        ("llama-server/ant-2", "The release codename in notes.txt is \"pelican-42\"."),
        ("llama-server/ant-s-2", "The release codename in notes.txt is \"pelican-42\"."),
        ("llama-server/oai-s-2", "The release codename in `notes.txt` is \"pelican-42\"."),
        ("ollama/ant-2", "The file AUTHORS contains the following names:\nThe core team"),
        ("ollama/ant-s-2", "The file AUTHORS contains the following names:\nThe core team"),
        ("ollama/oai-2", r#"{"port": 7431}"#),
        ("ollama/oai-s-2", "The core team is listed in the file AUTHORS."),
    ] {
        let reply = decode(name).await;
        assert_eq!((reply.text.as_str(), reply.calls.len()), (text, 0), "{name}");
    }
}
