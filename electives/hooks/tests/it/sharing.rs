use std::sync::Arc;

use hooks::Hooks;
use models::{Status, ToolCall};
use plugin_files::{Part, Places};
use s01_loop::Workspace;
use s02_tools::{Dispatch, native_tools};
use s07_permissions::{Gate, Mode, Nobody, Policy};
use serde_json::json;

use crate::{EXE, bundled, heard, recorder, with_hooks};

#[tokio::test]
async fn a_subagent_meets_its_parents_hooks_under_its_own_name() {
    let hooks = [recorder(), bundled(&["no-passwords"])].map(|mut hook| {
        hook["command"] = EXE.into(); // Here `${AGENT_EXE}` would be this test.
        ("PreToolUse", hook)
    });
    let program = with_hooks(&hooks);
    let workspace = Workspace::open(&program.workspace()).unwrap();
    let places =
        Places::find(workspace.root(), &config::Home::apart(&program.home()), &[], &[Part::Hooks])
            .unwrap();
    let named = [workspace.root().join("settings.json")];
    let runner =
        Arc::new(hooks::Flags::default().load(&places.with_settings(&named)).await.unwrap());

    let gate = Gate::new(Policy::new(&workspace, Mode::Bypass), native_tools(&workspace), Nobody);
    let child = Hooks::new(runner.clone(), gate.share(native_tools(&workspace)))
        .naming_agents(|| Some(("explorer".into(), 1)));
    let parent = Hooks::new(runner, gate);

    let arguments = json!({"path": "a.txt", "content": "password=otter"});
    let call = ToolCall { id: "call_1".into(), name: "write_file".into(), arguments };
    assert_eq!(parent.run(&call).await.status, Status::Denied);
    assert_eq!(child.run(&call).await.status, Status::Denied);
    assert_eq!(heard(&program)[1]["agent_id"], "agent-1");
    let names = heard(&program).into_iter().map(|moment| moment.get("agent_type").cloned());
    assert_eq!(Vec::from_iter(names), [None, Some(json!("explorer"))]);
}
