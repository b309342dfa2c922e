//! What the demo and the payoff share: a scratch project, with s19's `files` server.

use std::{env::current_exe, fs, sync::Arc};

use anyhow::Result;
use hooks::{Hooks, Runner};
use plugin_files::{Part, Places};
use s01_loop::Workspace;
use s02_tools::{Batch, native_tools};
use s07_permissions::{Gate, Nobody, Policy};
use s19_mcp::{Plugin, Registry, Router, Timeouts, roster::MANIFEST, variables};
use terminal::Scratch;

/// One hook, for every tool.
pub(crate) const NO_PASSWORDS: &str = r#"{"hooks": {"PreToolUse": [{"matcher": "*", "hooks": [
  {"type": "command", "command": "${AGENT_EXE}", "args": ["hook", "no-passwords"]}
]}]}}"#;

pub(crate) type Tools = Batch<Hooks<Arc<Router>>>;

pub(crate) struct Stage {
    pub(crate) workspace: Workspace,
    router: Arc<Router>,
    registry: Registry,
    scratch: Scratch,
}

impl Stage {
    pub(crate) async fn new() -> Result<Self> {
        let files =
            [("plugin/.claude-plugin/plugin.json", MANIFEST), ("project/settings.json", "")];
        let scratch = Scratch::with_files(&files)?;
        let workspace = Workspace::open(&scratch.path().join("project"))?;
        let variables = variables(workspace.root(), &current_exe()?);
        let mut servers = Plugin::load(&scratch.path().join("plugin"), &variables)?.servers;
        servers.retain(|server| server.name == "files");
        let registry = Registry::start(&servers, Timeouts::default()).await;
        let router = Arc::new(Router::new(native_tools(&workspace), registry.clients()).await);
        Ok(Self { workspace, router, registry, scratch })
    }

    /// The tools under `policy`, as if with `--settings settings.json`.
    pub(crate) async fn with(
        &self,
        settings: &str,
        policy: Policy,
    ) -> Result<(Tools, Arc<Runner>)> {
        let (project, home) = (self.workspace.root(), self.scratch.path().join("home"));
        let file = project.join("settings.json");
        fs::write(&file, settings)?;
        let places = Places::find(project, &config::Home::apart(&home), &[], &[Part::Hooks])?;
        let runner = Arc::new(hooks::Flags::default().load(&places.with_settings(&[file])).await?);
        let gate = Gate::new(runner.protect(policy), self.router.clone(), Nobody);
        Ok((Batch::new(Hooks::new(runner.clone(), gate)), runner))
    }

    pub(crate) async fn close(self) {
        self.registry.close().await;
    }
}
