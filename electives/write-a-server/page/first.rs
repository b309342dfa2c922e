use rmcp::{ServiceExt, tool, tool_router, transport::stdio};

struct Hello;

#[tool_router(server_handler)]
impl Hello {
    /// Say hello.
    #[tool]
    fn hello(&self) -> String {
        "Hello from my server.".into()
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let running = Hello.serve(stdio()).await?; // Returns once a host has said hello.
    running.waiting().await?; // Without this, the server would exit right here.
    Ok(())
}
