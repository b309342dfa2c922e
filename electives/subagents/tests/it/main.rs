//! Parents and children, in this process and in the real binary.

mod binary;
mod exercises;
mod family;

use std::sync::Arc;

use models::{Model, Output, Script, ToolCall, Vendor};
use plugin_files::Places;
use s01_loop::Workspace;
use s02_tools::{Dispatch, Pool, native_tools};
use s07_permissions::{Gate, Mode, Nobody, Policy};
use serde_json::json;
use subagents::{Flags, Subagents};
use terminal::Scratch;

/// A project in which the gate allows everything but to read `.env`.
struct Rig {
    scratch: Scratch,
    gate: Arc<Gate<Pool>>,
}

impl Rig {
    /// Each of `agents` is a name and the rest of its front matter.
    async fn new(
        agents: &[(&str, &str)],
        model: impl Fn(&str) -> Box<dyn Model> + Send + Sync + 'static,
    ) -> Self {
        let scratch = Scratch::with_files(&[("a.txt", "pelican"), (".env", "swordfish")]).unwrap();
        for (name, keys) in agents {
            let text = format!("---\nname: {name}\ndescription: d\n{keys}\n---\nYou are {name}.");
            let file = scratch.path().join(format!(".claude/agents/{name}.md"));
            disk::write_atomic(&file, text.as_bytes()).unwrap();
        }
        let workspace = Workspace::open(scratch.path()).unwrap();
        let places = Places::find(
            scratch.path(),
            &config::Home::apart(&scratch.path().join("home")),
            &[],
            &[],
        )
        .unwrap();
        let subagents =
            Subagents::load(&places, &Flags::default(), 4, move |it| Ok(model(it))).unwrap();
        let policy = Policy::new(&workspace, Mode::Bypass).deny("Read(.env)").unwrap();
        let pool = subagents.add_to(native_tools(&workspace)).unwrap();
        let gate = Arc::new(Gate::new(policy, pool, Nobody));
        subagents.share(gate.clone()).await;
        Self { scratch, gate }
    }

    async fn run(&self, agent: &str, prompt: &str) -> Output {
        self.gate.run(&call(agent, prompt)).await
    }

    fn has(&self, file: &str) -> bool {
        self.scratch.path().join(file).exists()
    }
}

fn call(agent: &str, prompt: &str) -> ToolCall {
    let arguments = json!({"agent": agent, "prompt": prompt});
    ToolCall { id: prompt.into(), name: "run_agent".into(), arguments }
}

fn plays(script: Script) -> Box<dyn Model> {
    models::scripted(Vendor::Anthropic, script, models::silent())
}

/// Writes the file that its prompt names, and says what came of that.
fn writer() -> Box<dyn Model> {
    plays(
        Script::new().call("write_file", json!({"path": "{{prompt}}", "content": ""})).say("{{1}}"),
    )
}
