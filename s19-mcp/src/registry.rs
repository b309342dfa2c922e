//! The registry: one client for each server.

use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use config::{Launch, ServerEntry};
use futures_util::future::join_all;

use crate::{Client, MCPClient, Timeouts};

/// The clients of one host. Dropping it kills their servers; `close` asks them first.
pub struct Registry {
    clients: Vec<Arc<MCPClient>>,
}

impl Registry {
    /// Starts the servers side by side. One that fails costs only itself.
    pub async fn start(entries: &[ServerEntry], timeouts: Timeouts) -> Self {
        let entries: Vec<_> = entries.iter().filter(|entry| !entry.disabled).collect();
        let _spinner = terminal::waiting("starting servers");
        let started = join_all(entries.iter().map(|entry| connect(entry, timeouts))).await;

        let mut clients = Vec::new();
        for (entry, outcome) in entries.iter().zip(started) {
            match outcome {
                Ok(client) if client.tools().await.is_empty() => {
                    terminal::warn(format!("server `{}` offers no tools", entry.name));
                    clients.push(Arc::new(client));
                }
                Ok(client) => clients.push(Arc::new(client)),
                Err(why) => terminal::warn(format!("server `{}` is left out: {why:#}", entry.name)),
            }
        }
        Self { clients }
    }

    /// The clients, in the order that their servers were written down.
    pub fn clients(&self) -> Vec<Arc<dyn Client>> {
        self.clients.iter().map(|client| client.clone() as _).collect()
    }

    /// Shuts every server down.
    pub async fn close(self) {
        join_all(self.clients.iter().map(|client| client.close())).await;
    }
}

async fn connect(entry: &ServerEntry, timeouts: Timeouts) -> Result<MCPClient> {
    entry.secrets.iter().for_each(|secret| terminal::keep_secret(secret));
    match entry.launch.as_ref().map_err(|why| anyhow!("{why}"))? {
        Launch::Stdio(launch) => MCPClient::connect(&entry.name, launch, timeouts).await,
        _ => bail!("it has a URL, and this host only starts servers as child processes"),
    }
}
