//! An agent of your own, made of the course's crates. It passes the exam.

use std::{env, path::Path};

use anyhow::{Context, Result};
use s01_loop::{Agent, Conversation, Workspace};
use s02_tools::{Batch, native_tools};
use s07_permissions::{Gate, Mode, Nobody, Policy};
use s19_mcp::{Registry, Router, Timeouts, load_config, variables};
use tokio_util::sync::CancellationToken;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let prompt = env::args().nth(1).context("give the prompt as an argument")?;
    let workspace = Workspace::open(&env::current_dir()?)?;

    // This reads OPENAI_BASE_URL and OPENAI_API_KEY. "anthropic" or "gemini" would do as well.
    let model = models::live("openai:any", models::silent())?;

    // This starts whatever the folder's file names. The chapters' binaries ask you first.
    let config = Path::new(".mcp.json");
    let servers = match config.exists() {
        true => load_config(config, &variables(workspace.root(), &env::current_exe()?))?,
        false => Vec::new(),
    };
    let registry = Registry::start(&servers, Timeouts::default()).await;
    let router = Router::new(native_tools(&workspace), registry.clients()).await;

    // Files in the workspace may be read and written, and those servers called.
    let mut policy = Policy::new(&workspace, Mode::AcceptEdits);
    for server in &servers {
        policy = policy.allow(&format!("mcp__{}", server.name))?;
    }
    for tool in env::var("AGENT_DENY").unwrap_or_default().split_terminator(',') {
        policy = policy.deny(tool.trim())?;
    }

    // There is nobody to ask, so all that the policy leaves open is refused.
    let agent = Agent::new(model, Batch::new(Gate::new(policy, router, Nobody)));

    // Cancel this token to stop the turn.
    let stop = CancellationToken::new();
    let answer = Conversation::new().take_turn(&agent, &prompt, &stop).await;
    registry.close().await;
    println!("{}", answer?);
    Ok(())
}
