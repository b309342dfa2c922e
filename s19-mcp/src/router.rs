//! The router: s02's pool, grown. An MCP tool is one more `Tool`, and from then on nothing
//! (not the loop, the batch, the gate or the model) treats it differently.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::Result;
use async_trait::async_trait;
use futures_util::future::join_all;
use models::{Output, ToolCall, ToolSpec};
use s02_tools::{Dispatch, Effect, Pool};

use crate::{Client, Source, edges::crowding, mcp_tool::McpTool, prefixed};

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
        let each = clients.iter().zip(lists);
        let tools: Vec<_> =
            each.flat_map(|(client, list)| list.iter().map(move |tool| (client, tool))).collect();
        let pairs: Vec<_> =
            tools.iter().map(|(client, tool)| (client.name(), &*tool.name)).collect();

        let mut table = Self { pool: native.clone(), ..Self::default() };
        for (name, (client, original)) in prefixed(&pairs).into_iter().zip(tools) {
            let source = Source::mcp(client.name(), &original.name);
            let tool =
                McpTool { name: name.clone(), client: client.clone(), original: original.clone() };
            match table.pool.add(tool) {
                Ok(()) => drop(table.sources.insert(name, source)),
                Err(why) => {
                    terminal::warn(format!("a tool of `{}` is left out: {why:#}", client.name()))
                }
            }
        }
        table
    }
}

/// Native tools and MCP tools, behind one `Dispatch`.
pub struct Router {
    native: Pool,
    state: Mutex<State>,
}

struct State {
    clients: Vec<Arc<dyn Client>>,
    max_tools: usize,
    table: Arc<Table>,
}

#[derive(PartialEq)]
enum When {
    Always,
    AListHasChanged,
}

#[async_trait]
impl Dispatch for Router {
    /// The loop calls this before each request, so a list that has changed reaches the next one.
    async fn list(&self) -> Vec<ToolSpec> {
        self.rebuild(When::AListHasChanged).await;
        self.table().pool.list().await
    }

    fn effect(&self, call: &ToolCall) -> Result<Effect> {
        self.table().pool.effect(call)
    }

    async fn run(&self, call: &ToolCall) -> Output {
        self.table().pool.run(call).await
    }
}

impl Router {
    /// A router for these native tools and for whatever these clients offer.
    pub async fn new(native: Pool, clients: Vec<Arc<dyn Client>>) -> Self {
        let state = State { clients: Vec::new(), max_tools: usize::MAX, table: Arc::default() };
        let router = Self { native, state: Mutex::new(state) };
        router.set_clients(clients).await;
        router
    }

    /// Replaces the clients.
    pub async fn set_clients(&self, clients: Vec<Arc<dyn Client>>) {
        self.state().clients = clients;
        self.rebuild(When::Always).await;
    }

    /// Keeps the list as short as a model needs it to be.
    pub async fn set_max_tools(&self, max_tools: usize) {
        let before = std::mem::replace(&mut self.state().max_tools, max_tools);
        if before < max_tools || self.table().pool.count() > max_tools {
            self.rebuild(When::Always).await;
        }
    }

    /// Who owns the tool that the model calls `name`.
    pub fn source(&self, name: &str) -> Source {
        self.table().sources.get(name).cloned().unwrap_or_else(|| Source::native(name))
    }

    async fn rebuild(&self, when: When) {
        let clients = self.state().clients.clone();
        let lists = join_all(clients.iter().map(|client| client.tools())).await;

        let mut state = self.state();
        let unchanged =
            lists.iter().map(Arc::as_ptr).eq(state.table.built_from.iter().map(Arc::as_ptr));
        if when == When::Always || !unchanged {
            let kept = crowding::fit(&clients, &lists, self.native.count(), state.max_tools);
            let table = Table::build(&self.native, &clients, &kept);
            state.table = Arc::new(Table { built_from: lists, ..table });
        }
    }

    fn table(&self) -> Arc<Table> {
        self.state().table.clone()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }
}
