//! The router: s02's pool, grown. An MCP tool is one more `Tool`, and from then on nothing
//! (not the loop, the batch, the gate or the model) treats it differently.

use std::{collections::HashMap, sync::Arc};

use anyhow::{Result, anyhow};
use async_trait::async_trait;
use models::{Output, ToolCall, ToolSpec};
use s02_tools::{Dispatch, Effect, Pool};
use tokio::sync::{Mutex, watch};

use crate::{Client, Source, edges::lineup::Lineup, mcp_tool::McpTool, prefixed, result};

/// The one table from a name to a tool.
#[derive(Default)]
struct Table {
    pool: Pool,
    sources: HashMap<String, Source>,
    built_from: Vec<Arc<[ToolSpec]>>,
}

impl Table {
    /// The native tools, and after them each client's list.
    fn build(native: &Pool, clients: &[Arc<dyn Client>], lists: &[&[ToolSpec]]) -> Self {
        let (mut tools, mut pairs) = (Vec::new(), Vec::new());
        for (client, list) in clients.iter().zip(lists) {
            for tool in *list {
                tools.push((client.clone(), tool.clone()));
                pairs.push((client.name(), tool.name.as_str()));
            }
        }

        let mut table = Self { pool: native.clone(), ..Self::default() };
        for (name, (client, original)) in prefixed(&pairs).into_iter().zip(tools) {
            let source = Source::mcp(client.name(), &original.name);
            match table.pool.add(McpTool { name: name.clone(), client, original }) {
                Ok(()) => drop(table.sources.insert(name, source)),
                Err(why) => terminal::warn(format!("a tool is left out: {why:#}")),
            }
        }
        table
    }
}

/// Native tools and MCP tools, behind one `Dispatch`.
pub struct Router {
    native: Pool,
    lineup: Mutex<Lineup>,
    /// It is replaced whole, so a call that is running keeps the table that it began with.
    table: watch::Sender<Arc<Table>>,
}

#[async_trait]
impl Dispatch for Router {
    /// The loop calls this before each request, so a list that has changed reaches the next one.
    async fn list(&self) -> Vec<ToolSpec> {
        let lineup = self.lineup.lock().await;
        let lists = lineup.lists().await;
        if lists != self.table().built_from {
            self.rebuild(&lineup, lists);
        }
        self.table().pool.list().await
    }

    fn effect(&self, call: &ToolCall) -> Result<Effect> {
        let table = self.table();
        table.pool.effect(call).map_err(|error| {
            let ours = config::plugin_tool_meant(&call.name, table.sources.keys());
            ours.map_or(error, |ours| anyhow!("here that tool is called `{ours}`; use that name"))
        })
    }

    async fn run(&self, call: &ToolCall) -> Output {
        let output = self.table().pool.run(call).await;
        result::trace(self.source(&call.name), &output);
        output
    }
}

impl Router {
    /// A router for these native tools and for whatever these clients offer.
    pub async fn new(native: Pool, clients: Vec<Arc<dyn Client>>) -> Self {
        let router = Self { native, lineup: Mutex::default(), table: watch::Sender::default() };
        router.set_clients(clients).await;
        router
    }

    /// Replaces the clients.
    pub async fn set_clients(&self, clients: Vec<Arc<dyn Client>>) {
        let mut lineup = self.lineup.lock().await;
        lineup.clients = clients;
        self.rebuild(&lineup, lineup.lists().await);
    }

    /// Keeps the list as short as a model needs it to be.
    pub async fn set_max_tools(&self, max_tools: usize) {
        let mut lineup = self.lineup.lock().await;
        if lineup.limit(max_tools, self.table().pool.count()) {
            self.rebuild(&lineup, lineup.lists().await);
        }
    }

    /// Who owns the tool that the model calls `name`.
    pub fn source(&self, name: &str) -> Source {
        self.table().sources.get(name).cloned().unwrap_or_else(|| Source::native(name))
    }

    fn rebuild(&self, lineup: &Lineup, lists: Vec<Arc<[ToolSpec]>>) {
        let table = Table::build(&self.native, &lineup.clients, &lineup.fit(&self.native, &lists));
        self.table.send_replace(Arc::new(Table { built_from: lists, ..table }));
    }

    fn table(&self) -> Arc<Table> {
        self.table.borrow().clone()
    }
}
