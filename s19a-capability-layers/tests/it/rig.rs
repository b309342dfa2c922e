//! A host in folders of its own, and a user who follows a script.

use std::{collections::VecDeque, sync::Arc, sync::Mutex};

use async_trait::async_trait;
use models::ToolCall;
use reqwest::Url;
use s02_tools::Dispatch;
use s19a_capability_layers::{Host, Server, Setup, User};
use serde_json::{Value, json};
use testing::Program;

pub(crate) const EXE: &str = env!("CARGO_BIN_EXE_s19a-capability-layers");

/// The entry for a bundled server: `stdio("faulty --crash")`.
pub(crate) fn stdio(server: &str) -> Value {
    let args: Vec<_> = ["serve"].into_iter().chain(server.split(' ')).collect();
    json!({"command": "${AGENT_EXE}", "args": args})
}

pub(crate) struct Rig {
    pub(crate) host: Host,
    pub(crate) folders: Program,
}

impl Rig {
    /// A started host with one server, called `it`.
    pub(crate) async fn of(entry: Value, adjust: impl FnOnce(&mut Setup)) -> Self {
        Self::with(json!({"it": entry}), adjust).await
    }

    pub(crate) async fn with(servers: Value, adjust: impl FnOnce(&mut Setup)) -> Self {
        let folders = Program::new(EXE).env("BROWSER", "");
        std::fs::write(folders.home().join("mcp.json"), json!({"mcpServers": servers}).to_string())
            .unwrap();
        let mut setup = Setup::new(&folders.workspace(), &folders.home(), EXE.as_ref()).unwrap();
        setup.user = ScriptedUser::new(&[]);
        adjust(&mut setup);
        let host = Host::new(setup).await.unwrap();
        host.start().await;
        Self { host, folders }
    }

    pub(crate) fn it(&self) -> Arc<Server> {
        self.host.server("it").unwrap()
    }

    /// Calls a tool of `it`, and gives `status: text`.
    pub(crate) async fn call(&self, tool: &str, arguments: Value) -> String {
        self.call_on("it", tool, arguments).await
    }

    pub(crate) async fn call_on(&self, server: &str, tool: &str, arguments: Value) -> String {
        let (router, name) = (self.host.router(), format!("mcp__{server}__{tool}"));
        router.list().await;
        let output = router.run(&ToolCall { id: "call_1".into(), name, arguments }).await;
        format!("{}: {}", output.status, output.text())
    }
}

/// What the model is told of `it` at its first call after a restart.
pub(crate) const STATE_LOST: &str =
    "[Before this call: server `it` has restarted or reconnected; its state may be lost.]";

/// Gives these answers in turn, and then is not there. "..." is an answer that never comes.
pub(crate) struct ScriptedUser {
    answers: Mutex<VecDeque<&'static str>>,
    seen: Mutex<String>,
}

impl ScriptedUser {
    pub(crate) fn new(answers: &[&'static str]) -> Arc<Self> {
        Arc::new(Self {
            answers: Mutex::new(answers.iter().copied().collect()),
            seen: Mutex::default(),
        })
    }

    /// What the user was asked, and what they answered.
    pub(crate) fn seen(&self) -> String {
        self.seen.lock().unwrap().clone()
    }
}

#[async_trait]
impl User for ScriptedUser {
    async fn agrees(&self, question: &str, details: &str) -> bool {
        self.types(&format!("{details}\n{question}")).await.is_some_and(|answer| answer == "y")
    }

    async fn types(&self, prompt: &str) -> Option<String> {
        let answer = self.answers.lock().unwrap().pop_front();
        *self.seen.lock().unwrap() += &format!("{prompt} <{}>\n", answer.unwrap_or("nobody"));
        if answer == Some("...") {
            std::future::pending::<()>().await;
        }
        answer.map(String::from)
    }

    /// Visits only what this test has started.
    async fn open(&self, page: &Url) -> anyhow::Result<()> {
        *self.seen.lock().unwrap() += &format!("[opens {}]\n", page.path());
        if page.host_str() == Some("127.0.0.1") {
            let browser = reqwest::Client::builder().no_proxy().tls_certs_only([]).build()?;
            browser.get(page.clone()).send().await?;
        }
        Ok(())
    }
}
