//! The demo: what the binary does when it is given no command.

use std::{path::Path, sync::Arc, sync::Mutex};

use anyhow::Result;
use async_trait::async_trait;
use models::{Script, ToolCall};
use reqwest::Url;
use s01_loop::commands::perform;
use s02_tools::{Batch, Dispatch};
use s07_permissions::{Gate, Mode, Nobody, Policy};
use s19_mcp::StandardResult;
use s19a_capability_layers::{Host, Setup, User, commands};
use serde_json::json;
use session::Command;
use terminal::{Scratch, Story};
use web_servers::{Authority, Showcase, Site};

const PROJECT: &str = r#"{"mcpServers": {
  "tea": {"command": "${AGENT_EXE}", "args": ["serve", "faulty", "--hang"]},
  "helper": {"command": "./helper.sh"}
}}"#;

const USER: &str = r#"{"mcpServers": {
  "tea": {"command": "${AGENT_EXE}", "args": ["serve", "showcase"]},
  "web": {"type": "http", "url": "WEB"},
  "old": {"type": "sse", "url": "OLD"},
  "club": {"type": "http", "url": "CLUB"},
  "broken": {"command": "${AGENT_EXE}", "args": ["serve", "faulty", "--crash"]}
}}"#;

pub(crate) async fn run(exe: &Path) -> Result<()> {
    let issuer = Authority::start().await?;
    let web = Site::streamable(Showcase::new).start().await?;
    let old = Site::sse(Showcase::new).start().await?;
    let club = Site::streamable(Showcase::new).oauth(&issuer).scope_for("echo", "speak");
    let club = club.start().await?;
    let user = USER.replace("WEB", web.url()).replace("OLD", old.url()).replace("CLUB", club.url());
    let scratch = Scratch::with_files(&[("project/.mcp.json", PROJECT), ("home/mcp.json", &user)])?;

    let mut setup = Setup::new(&scratch.path().join("project"), &scratch.path().join("home"), exe)?;
    setup.user = Arc::new(ScriptedUser(Mutex::new(vec!["oolong", "green", "2", ""])));
    let mut policy =
        Policy::new(&setup.workspace, Mode::Default).deny("mcp__old__resources_read")?;
    for server in ["tea", "web", "old", "club"] {
        policy = policy.allow(&format!("mcp__{server}"))?;
    }
    let host = Host::new(setup).await?;
    let slash = commands::ServerCommands::new(&host, &policy);
    let gate = Arc::new(Gate::new(policy, host.router(), Nobody));
    let task = async |prompt: &str, script| perform(script, Batch::new(gate.clone()), prompt).await;

    let story = Story::begin(
        "s19a: the six layers",
        "From a line in a config file to a result in the loop. The model is scripted, and so is \
         the user. The servers, the protocol and the login are real, and stay on this machine.",
    );

    story.step(
        "Config: which servers are there?",
        "Both files name `tea`. The project's entry would win, but the user has not agreed to run \
         it, nor `helper`. Nothing has been started yet.",
    );
    story.show("the project's .mcp.json", PROJECT);
    story.show("the user's mcp.json, with three URLs on loopback", USER);
    story.show("servers", commands::table(&host.servers()));

    story.step("Transport: how do the messages travel?", "Three ways, and the model cannot tell.");
    let script = Script::new()
        .call("mcp__tea__echo", json!({"text": "a pipe"}))
        .and_call("mcp__web__echo", json!({"text": "HTTP"}))
        .and_call("mcp__old__echo", json!({"text": "a stream of events"}))
        .say("I was heard over {{1}}, {{2}} and {{3}}.");
    host.start().await;
    task("Say something to each server.", script).await?;

    story.step(
        "State: is it up?",
        "`tea` dies in the middle of a call. The call is not sent again, but the server is started \
         again. Then its tool list grows, and the model's very next request has the new tool.",
    );
    let script = Script::new()
        .call("mcp__tea__crash", json!({}))
        .call("mcp__tea__unlock", json!({}))
        .call("mcp__tea__shout", json!({"text": "back again"}))
        .say("It says: {{3}}");
    task("Crash the tea server, then see what it can do.", script).await?;
    let mut lines = Vec::new();
    for name in ["tea", "club", "helper"] {
        lines.push(format!("{name:7} {}", host.server(name)?.history().join(" → ")));
    }
    story.show("the states so far", lines.join("\n"));

    story.step(
        "Capabilities: what is there besides tools?",
        "A resource is something to read. And a server may have a question for the user, which \
         the model never sees.",
    );
    story.show("resources of `tea`", host.server("tea")?.resources().await?.lines().join("\n"));
    let script = Script::new()
        .call("mcp__tea__order_tea", json!({}))
        .call("mcp__tea__resources_read", json!({"uri": "showcase://tea/green"}))
        .say("{{1}} Here is how it is made: {{2}}");
    task("Order me some tea.", script).await?;
    let (name, rest) = ("tea:review", "let x = 1; focus=naming");
    if let Command::Prompt(filled) = slash.to_prompt(name, rest).await? {
        story.show(format!("a prompt: type `/{name} {rest}`, and the model gets"), filled);
    }

    story.step(
        "Auth: how does it know that it is you?",
        "`club` wants a login. Its token then runs out and is refreshed with no fuss. One tool \
         needs a scope that the user has not agreed to, so that takes a second login.",
    );
    host.server("club")?.log_in().await?;
    issuer.expire_tokens();
    let script = Script::new()
        .call("mcp__club__echo", json!({"text": "Members only."}))
        .say("The club says: {{1}}");
    task("Say something in the club.", script).await?;
    story.show("what the issuer granted, and for which scopes", issuer.grants().join("\n"));

    story.step(
        "Integration: one path",
        "None of that changed the loop, the gate or the result. A rule denies \
         mcp__old__resources_read, and a resource is no way round it.",
    );
    let arguments = json!({"uri": "showcase://menu"});
    let call = ToolCall { id: "call_1".into(), name: "mcp__old__resources_read".into(), arguments };
    terminal::report(terminal::Event::Call(&call));
    let output = gate.run(&call).await;
    terminal::report(terminal::Event::Result { call: &call, output: &output });
    let result = StandardResult::new(host.router().source(&call.name), output);
    story.show("the standard result", terminal::pretty_json(&serde_json::to_value(result)?));

    host.close().await;
    story
        .end("Now try a server of your own: cargo run -p s19a-capability-layers -- mcp add --help");
    Ok(())
}

/// Says yes to everything, and types these lines in turn.
struct ScriptedUser(Mutex<Vec<&'static str>>);

#[async_trait]
impl User for ScriptedUser {
    async fn agrees(&self, question: &str, details: &str) -> bool {
        terminal::note(format!("{details}\n{question} yes"));
        true
    }

    async fn types(&self, prompt: &str) -> Option<String> {
        let line = self.0.lock().ok().filter(|lines| !lines.is_empty())?.remove(0);
        terminal::note(format!("{prompt}: {line}").trim_end());
        Some(line.into())
    }

    /// The demo issuer asks for no password, so all that a browser need do is follow a redirect.
    async fn open(&self, page: &Url) -> Result<()> {
        terminal::note(format!(
            "The browser opens {} at the issuer, and is sent back.",
            page.path()
        ));
        let browser = reqwest::Client::builder().no_proxy().tls_certs_only([]).build()?;
        browser.get(page.clone()).send().await?;
        Ok(())
    }
}
