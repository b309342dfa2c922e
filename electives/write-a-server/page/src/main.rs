use anyhow::Context;
use notes::Notes;
use rmcp::{ServiceExt, transport::stdio};

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let folder = std::env::args_os().nth(1).context("usage: notes FOLDER")?;
    Notes::new(folder).serve(stdio()).await?.waiting().await?;
    Ok(())
}
