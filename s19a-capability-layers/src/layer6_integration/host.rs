//! The host: every server in the config, behind one router.

use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow};
use futures_util::future::join_all;
use s02_tools::native_tools;
use s07_permissions::Policy;
use s19_mcp::{Client, Router};

use crate::layer1_config::{self, own_file, winners};
use crate::{Entry, Event, Scope, Server, Setup};

/// The servers, and the router that their tools are in. Put a gate in front of that router.
pub struct Host {
    setup: Arc<Setup>,
    servers: Mutex<Vec<Arc<Server>>>,
    hidden: Mutex<Vec<Entry>>,
    router: Arc<Router>,
}

/// What a reload did, by server name.
#[derive(Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reloaded {
    /// New in the config.
    pub added: Vec<String>,
    /// Stopped, and replaced by their new entry.
    pub changed: Vec<String>,
    /// Stopped.
    pub removed: Vec<String>,
}

impl Host {
    /// Reads the config. Starts nothing.
    pub async fn new(setup: Setup) -> Result<Self> {
        let router = Arc::new(Router::new(native_tools(&setup.workspace), Vec::new()).await);
        let (servers, hidden) = Default::default();
        let host = Self { setup: Arc::new(setup), servers, hidden, router };
        host.read_config().await?;
        Ok(host)
    }

    /// Starts the servers side by side, and warns of each that does not connect.
    pub async fn start(&self) {
        let (servers, spinner) = (self.servers(), terminal::waiting("starting servers"));
        let states = join_all(servers.iter().map(|server| server.start())).await;
        drop(spinner);
        for (server, state) in servers.iter().zip(states) {
            if server.problem(&state).is_some() {
                terminal::warn(server.complaint(&state));
            }
        }
        self.route().await;
    }

    /// Reads the config again. A connected server whose entry is the same is not touched.
    /// If the config cannot be read, none is.
    pub async fn reload(&self) -> Result<Reloaded> {
        let reloaded = self.read_config().await?;
        // The user may have mended what kept these down, so they need not sit out their pause.
        for server in self.servers().iter().filter(|server| !server.state().is_connected()) {
            server.apply(Event::Reset);
        }
        self.start().await;
        Ok(reloaded)
    }

    async fn read_config(&self) -> Result<Reloaded> {
        let mut old = self.servers();
        let known: Vec<&Entry> = old.iter().map(|server| server.entry()).collect();
        let mut hidden = layer1_config::load(&self.setup, &known).await?;
        let entries = winners(hidden.clone());
        hidden.retain(|entry| !entries.contains(entry));
        *self.hidden.lock().expect("never held over a panic") = hidden;

        let (mut servers, mut reloaded) = (Vec::new(), Reloaded::default());
        for entry in entries {
            if let Some(same) = old.iter().position(|server| *server.entry() == entry) {
                servers.push(old.remove(same));
                continue;
            }
            let name = entry.config.name.clone();
            let is_new = old.iter().all(|server| server.name() != name);
            if is_new { &mut reloaded.added } else { &mut reloaded.changed }.push(name);
            servers.push(Server::new(entry, self.setup.clone()));
        }
        let left = old.iter().map(|server| server.name().to_owned());
        reloaded.removed = left.filter(|name| !reloaded.changed.contains(name)).collect();

        *self.servers.lock().expect("never held over a panic") = servers;
        tokio::join!(self.route(), join_all(old.iter().map(|server| server.stop())));
        Ok(reloaded)
    }

    async fn route(&self) {
        let clients = self.servers().into_iter().map(|server| server as Arc<dyn Client>);
        self.router.set_clients(clients.collect()).await;
    }

    /// The native tools and the servers' tools. It stays the same router across reloads.
    pub fn router(&self) -> Arc<Router> {
        self.router.clone()
    }

    /// Makes every write to a config file ask. Whoever can write one can run any command.
    pub fn protect(&self, policy: Policy) -> Policy {
        let scopes = [Scope::Local, Scope::Project, Scope::User];
        let mut files = self.setup.mcp_configs.clone();
        files.extend(scopes.into_iter().filter_map(|scope| own_file(&self.setup, scope)));
        for plugin in &self.setup.plugin_dirs {
            files.extend([".mcp.json", ".claude-plugin/plugin.json"].map(|file| plugin.join(file)));
        }
        files.extend(self.servers().iter().map(|server| server.entry().config.file.clone()));
        files.iter().fold(policy, |policy, file| policy.protect(file))
    }

    /// Every server, in the order of their scopes.
    pub fn servers(&self) -> Vec<Arc<Server>> {
        self.servers.lock().expect("never held over a panic").clone()
    }

    /// The entries that lost to another of the same name.
    pub(crate) fn hidden(&self) -> Vec<Entry> {
        self.hidden.lock().expect("never held over a panic").clone()
    }

    /// The server of this name.
    pub fn server(&self, name: &str) -> Result<Arc<Server>> {
        let server = self.servers().into_iter().find(|server| server.name() == name);
        server
            .ok_or_else(|| terminal::usage(anyhow!("there is no server `{name}`; see `mcp list`")))
    }

    /// Stops every server, and waits until their processes have gone.
    pub async fn close(&self) {
        join_all(self.servers().iter().map(|server| server.stop())).await;
    }
}

/// Each supervisor holds on to its server, so they have to be told.
impl Drop for Host {
    fn drop(&mut self) {
        self.servers().iter().for_each(|server| server.apply(Event::Stop));
    }
}
