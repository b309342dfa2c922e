//! The official clients, as `.ci/install-outside` installs them.

use anyhow::Result;

use crate::{builds::repository, echo};

/// Each client's name, and the command that makes `calls` echo calls with it.
/// With none installed there is nothing to compare with, and this says so.
pub(crate) fn clients(calls: usize) -> Result<Vec<(&'static str, Vec<String>)>> {
    let Ok(outside) = std::env::var("OUTSIDE") else {
        println!("  (The official clients are left out. First: source .ci/outside/env)");
        return Ok(Vec::new());
    };
    let script = |name| repository().join("tooling/bench/clients").join(name).display().to_string();
    let (cjs, modules) = (script("echo.cjs"), format!("NODE_PATH={outside}/node_modules"));
    let server = echo::command(&[])?;
    let line = |start: &[&str]| {
        let start = start.iter().map(|word| word.to_string());
        start.chain([calls.to_string()]).chain(server.clone()).collect()
    };
    Ok(vec![
        ("TypeScript SDK 1", line(&["env", &modules, "node", &cjs, "1"])),
        ("TypeScript client 2", line(&["env", &modules, "node", &cjs, "2"])),
        ("Python mcp 2", line(&["python", &script("echo.py")])),
    ])
}
