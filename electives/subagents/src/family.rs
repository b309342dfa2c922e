//! There is one `run_agent`, and a child may call it too. The tool must then know who is calling,
//! or a grandchild would get back the tools that its parent lost. That travels with the future.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, Weak};

use anyhow::{Context, Result, ensure};
use plugin_files::Definition;
use s01_loop::Workspace;
use s02_tools::Dispatch;

use crate::narrowed::Narrowed;

/// The most agents that one call may start, at all depths together. A depth limit alone would
/// still allow thousands.
const MAX_AGENTS: usize = 32;

tokio::task_local! {
    static CALLER: Child;
}

/// The subagent that the calling code works for, if any: its definition's name, and its number.
pub fn current() -> Option<(String, usize)> {
    CALLER.try_with(|child| (child.kind.clone(), child.number)).ok()
}

pub(crate) struct Family {
    /// The first agent's tools. They hold `run_agent`, which holds this, so it must be weak.
    pub(crate) tools: OnceLock<Weak<dyn Dispatch>>,
    workspace: Workspace,
    max_depth: u8,
    born: AtomicUsize,
}

#[derive(Clone)]
pub(crate) struct Child {
    kind: String,
    number: usize,
    tools: Arc<dyn Dispatch>,
    depth: u8,
    /// How many agents have come of the first agent's call.
    line: Arc<AtomicUsize>,
}

impl Family {
    pub(crate) fn new(workspace: Workspace, max_depth: u8) -> Self {
        Self { tools: OnceLock::new(), workspace, max_depth, born: AtomicUsize::new(0) }
    }

    /// A child of whoever is calling.
    pub(crate) fn child(&self, definition: &Definition) -> Result<Child> {
        let (parents, depth, line) = match CALLER.try_with(Child::clone) {
            Ok(parent) => (parent.tools, parent.depth + 1, parent.line),
            Err(_) => {
                let tools = self.tools.get().and_then(Weak::upgrade);
                (tools.context("the host has shared no tools with its agents")?, 1, Arc::default())
            }
        };
        ensure!(
            line.fetch_add(1, Relaxed) < MAX_AGENTS,
            "this task has started {MAX_AGENTS} agents, which is the limit; do the work yourself"
        );
        let may_delegate = depth < self.max_depth;
        let tools = Narrowed::new(parents, &definition.tools, may_delegate, &self.workspace)?;
        let (kind, number) = (definition.name.clone(), self.born.fetch_add(1, Relaxed) + 1);
        Ok(Child { kind, number, tools: Arc::new(tools), depth, line })
    }
}

impl Child {
    pub(crate) fn tools(&self) -> Arc<dyn Dispatch> {
        self.tools.clone()
    }

    /// Does `work` as this child. Its number gives it a lane of its own in the trace.
    pub(crate) async fn at_work<T>(self, work: impl Future<Output = T>) -> T {
        let name = format!("{} {}", self.kind, self.number);
        terminal::as_agent(&name, CALLER.scope(self, work)).await
    }
}
