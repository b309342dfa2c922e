//! The server, with a client in the same process.

use std::{fs, path::Path};

use insta::assert_snapshot;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, GetPromptRequestParams, ReadResourceRequestParams,
};
use rmcp::service::{RequestContext, RunningService};
use rmcp::{ErrorData, RoleClient, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value, json};
use terminal::Scratch;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream};
use write_a_server::Notes;

type Client = RunningService<RoleClient, ()>;

fn start(server: impl ServerHandler) -> DuplexStream {
    let (ours, theirs) = tokio::io::duplex(4096);
    tokio::spawn(async { wire::Answering(server).serve(theirs).await.unwrap().waiting().await });
    ours
}

async fn connect(folder: &Path) -> Client {
    ().serve(start(Notes::new(folder))).await.unwrap()
}

/// Whether the tool worked, and its text.
async fn call(client: &Client, tool: &'static str, arguments: Value) -> (bool, String) {
    let arguments = serde_json::from_value(arguments).unwrap();
    let request = CallToolRequestParams::new(tool).with_arguments(arguments);
    let output = s19_mcp::to_output(client.call_tool(request).await.unwrap());
    (!output.is_error(), output.text())
}

#[tokio::test]
async fn a_title_cannot_lead_out_of_the_folder() {
    let scratch = Scratch::with_files(&[("diary.md", "swordfish")]).unwrap();
    let client = connect(&scratch.path().join("notes")).await;
    let (longest, too_long) = ("é".repeat(60), "a".repeat(61));
    let mut transcript = String::new();
    for title in [
        "Green tea",
        "to-do_2",
        "緑茶",
        &longest,
        &too_long,
        "",
        "../up",
        r"..\up",
        "C:up",
        "a.b",
        "a\nb",
    ] {
        let (saved, _) = call(&client, "add_note", json!({"title": title, "text": "Hot."})).await;
        let is_there = scratch.path().join("notes").join(format!("{title}.md")).exists();
        let outcome = if saved && is_there {
            "saved"
        } else if saved {
            "lost"
        } else {
            "refused"
        };
        transcript += &format!("{outcome:8} {title:?}\n");
    }
    let diary = scratch.path().join("diary");
    for (label, title) in
        [("../diary", "../diary"), ("the whole path of the diary", diary.to_str().unwrap())]
    {
        let (was_read, _) = call(&client, "read_note", json!({"title": title})).await;
        transcript += &format!("{:8} {label}\n", if was_read { "read" } else { "refused" });
    }
    assert_snapshot!(transcript);
}

#[tokio::test]
async fn each_failure_tells_the_model_what_to_do() {
    let long = "a".repeat(100_001);
    let scratch = Scratch::with_files(&[("Mint.md", "Six minutes."), ("Long.md", &long)]).unwrap();
    let client = connect(scratch.path()).await;
    let mut transcript = String::new();
    for (tool, arguments) in [
        ("add_note", json!({"title": "Mint", "text": "Never."})),
        ("add_note", json!({"title": "Longer", "text": long})),
        ("add_note", json!({"title": "Sage"})),
        ("read_note", json!({"title": "Sage"})),
        ("read_note", json!({"title": "Long"})),
    ] {
        let (worked, text) = call(&client, tool, arguments).await;
        assert!(!worked, "{text}");
        transcript += &format!("{tool}: {text}\n");
    }
    assert_snapshot!(transcript);
    assert_eq!(fs::read_to_string(scratch.path().join("Mint.md")).unwrap(), "Six minutes.");
    assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 2);
}

#[tokio::test]
async fn a_search_reports_progress_to_whoever_asks() {
    let notes = [
        ("Green.md", "Steep briefly."),
        ("Mint.md", "STEEP long."),
        ("Water.md", "Boil."),
        ("v1.2.md", "Steep."),
    ];
    let scratch = Scratch::with_files(&notes).unwrap();
    let (replies, mut requests) = tokio::io::split(start(Notes::new(scratch.path())));
    let mut replies = BufReader::new(replies).lines();

    let mut transcript = String::new();
    for (text, token) in [("steep", Some("mine")), ("water", None)] {
        let mut meta = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
        });
        if let Some(token) = token {
            meta["progressToken"] = token.into();
        }
        let params = json!({"name": "search_notes", "arguments": {"text": text}, "_meta": meta});
        let request =
            json!({"jsonrpc": "2.0", "id": text, "method": "tools/call", "params": params});
        requests.write_all(format!("{request}\n").as_bytes()).await.unwrap();
        transcript += &format!("search for {text:?}, with the token {token:?}\n");
        loop {
            let line =
                tokio::time::timeout(std::time::Duration::from_secs(10), replies.next_line());
            let line = line.await.expect("the tool answers").unwrap().unwrap();
            let message: Value = serde_json::from_str(&line).unwrap();
            let Some(step) = message.get("params") else {
                let data = &message["result"]["structuredContent"];
                let skipped = data["skipped"].as_array().map_or(0, Vec::len);
                transcript += &format!("    found {}, and skipped {skipped}\n", data["titles"]);
                break;
            };
            transcript += &format!("    {} of {}\n", step["progress"], step["total"]);
        }
    }
    assert_snapshot!(transcript);
}

/// Each call is cancelled by the time that it starts.
struct Cancelled(Notes);

impl ServerHandler for Cancelled {
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        mut context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        // A token of its own, so that the reply is still sent.
        context.ct = context.ct.child_token();
        context.ct.cancel();
        self.0.call_tool(request, context).await
    }
}

#[tokio::test]
async fn a_cancelled_search_stops() {
    let scratch = Scratch::with_files(&[("Mint.md", "Six minutes.")]).unwrap();
    let mut transcript = String::new();
    for (label, pipe) in [
        ("left alone", start(Notes::new(scratch.path()))),
        ("cancelled", start(Cancelled(Notes::new(scratch.path())))),
    ] {
        let (worked, _) =
            call(&().serve(pipe).await.unwrap(), "search_notes", json!({"text": "six"})).await;
        transcript += &format!("{label}: {}\n", if worked { "ran to its end" } else { "stopped" });
    }
    assert_snapshot!(transcript);
}

#[tokio::test]
async fn a_long_list_is_capped_and_says_so() {
    let scratch = Scratch::with_files(&[]).unwrap();
    for number in 0..25 {
        fs::write(scratch.path().join(format!("{number}.md")), "tea").unwrap();
    }
    fs::write(scratch.path().join("UTF-16.md"), b"\xff\xfet\0e\0a\0").unwrap();
    let (_, text) =
        call(&connect(scratch.path()).await, "search_notes", json!({"text": "tea"})).await;
    let found: Value = serde_json::from_str(&text).unwrap();
    assert_eq!((found["titles"].as_array().unwrap().len(), &found["total"]), (20, &json!(25)));
    assert!(found["skipped"][0].as_str().unwrap().contains("valid UTF-8"), "{found}");
}

#[tokio::test]
async fn what_a_host_is_offered() {
    let scratch =
        Scratch::with_files(&[("Mint.md", ""), ("Green.md", ""), ("logo.png", "")]).unwrap();
    let client = connect(scratch.path()).await;
    let topic = serde_json::from_value(json!({"topic": "tea"})).unwrap();
    let recap = GetPromptRequestParams::new("recap").with_arguments(topic);
    let read = |uri| client.read_resource(ReadResourceRequestParams::new(uri));
    assert_snapshot!(terminal::pretty_json(&json!({
        "instructions": client.peer_info().unwrap().instructions,
        "tools": client.list_all_tools().await.unwrap(),
        "resources": client.list_all_resources().await.unwrap(),
        "notes://titles": read("notes://titles").await.unwrap().contents,
        "notes://other": read("notes://other").await.unwrap_err().to_string(),
        "prompts": client.list_all_prompts().await.unwrap(),
        "recap": client.get_prompt(recap).await.unwrap().messages,
    })));
}

struct Blank;

impl ServerHandler for Blank {
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        todo!("exercise {}", request.name)
    }
}

#[tokio::test]
async fn a_panic_is_answered_and_the_server_goes_on() {
    let client = ().serve(start(Blank)).await.unwrap();
    for name in ["one", "two"] {
        let why = client.call_tool(CallToolRequestParams::new(name)).await.unwrap_err().to_string();
        assert!(why.contains(&format!("panicked: not yet implemented: exercise {name}")), "{why}");
    }
}
