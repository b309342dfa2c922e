use anyhow::Context;
use notes::Notes;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let folder = std::env::args_os().nth(1).context("usage: notes-http FOLDER")?;
    let notes = Notes::new(folder);

    // Loopback only, on any free port.
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    let origin = format!("http://{}", listener.local_addr()?);

    // By default `rmcp` checks `Host`, but lets every `Origin` in.
    let config = StreamableHttpServerConfig::default().with_allowed_origins([&origin]);
    let sessions = LocalSessionManager::default().into();
    let service = StreamableHttpService::new(move || Ok(notes.clone()), sessions, config);

    println!("{origin}/mcp"); // Here stdout carries no messages, so it is yours again.
    axum::serve(listener, axum::Router::new().route_service("/mcp", service)).await?;
    Ok(())
}
