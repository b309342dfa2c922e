//! The project of the demo and the payoff, with a user and one real server.

use std::{env::current_exe, path::PathBuf, sync::Arc};

use anyhow::Result;
use instructions::Sources;
use s01_loop::Workspace;
use s02_tools::{Batch, native_tools};
use s07_permissions::{Gate, Mode, Nobody, Policy};
use s19_mcp::{Client, MCPClient, Router, Timeouts};
use terminal::Scratch;

pub(crate) const AGENTS: &str = include_str!("../examples/shop/AGENTS.md");
pub(crate) const STYLE: &str = include_str!("../examples/shop/docs/style.md");
pub(crate) const USERS: &str = "Answer in one line.";
pub(crate) const SERVERS: &str = "Use count before you quote a length.";

pub(crate) struct Shop {
    pub(crate) workspace: Workspace,
    policy: Policy,
    client: Arc<MCPClient>,
    scratch: Scratch,
}

impl Shop {
    pub(crate) async fn open() -> Result<Self> {
        let prices: String =
            (1..=150).map(|it| format!("item {it}: {} cents, ", 25 * it)).collect();
        let scratch = Scratch::with_files(&[
            ("home/AGENTS.md", USERS),
            ("shop/.git", ""),
            ("shop/.env", "STRIPE_KEY=not-for-the-model"),
            ("shop/AGENTS.md", AGENTS),
            ("shop/docs/style.md", STYLE),
            ("shop/prices.txt", &prices),
            ("shop/db/AGENTS.md", "Never edit a migration; add a new one."),
            ("shop/db/001.sql", "create table items (cents integer);"),
        ])?;
        let workspace = Workspace::open(&scratch.path().join("shop"))?;
        let policy = Policy::new(&workspace, Mode::Default).deny("Read(.env)")?;
        let launch = config::Stdio {
            command: current_exe()?.to_string_lossy().into_owned(),
            args: vec!["serve-saying".into(), SERVERS.into()],
            env: Default::default(),
            cwd: workspace.root().into(),
        };
        let client = Arc::new(MCPClient::connect("text", &launch, Timeouts::default()).await?);
        Ok(Self { workspace, policy, client, scratch })
    }

    pub(crate) fn sources(&self) -> Sources {
        let client: Arc<dyn Client> = self.client.clone();
        let sources =
            Sources::new(&self.workspace, &config::Home::apart(&self.home()), self.policy.clone());
        sources.servers(move || vec![client.clone()])
    }

    pub(crate) async fn tools(&self) -> Batch<Gate<Router>> {
        let router = Router::new(native_tools(&self.workspace), vec![self.client.clone()]).await;
        Batch::new(Gate::new(self.policy.clone(), router, Nobody))
    }

    pub(crate) async fn close(self) {
        self.client.close().await;
    }

    fn home(&self) -> PathBuf {
        self.scratch.path().join("home")
    }
}
