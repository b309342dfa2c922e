use rmcp::handler::server::wrapper::Parameters;
use rmcp::{ServiceExt, tool, tool_router, transport::stdio};
use schemars::JsonSchema;
use serde::Deserialize;

struct Hello;

#[derive(Deserialize, JsonSchema)]
struct Args {
    /// As it will be printed
    title: String,
}

#[tool_router(server_handler)]
impl Hello {
    /// Say hello.
    #[tool]
    fn hello(&self) -> String {
        "Hello from my server.".into()
    }

    /// Count the words in a title.
    #[tool]
    fn count_words(&self, Parameters(args): Parameters<Args>) -> Result<String, String> {
        match args.title.split_whitespace().count() {
            0 => Err("The title is empty. Give one with a word in it.".into()),
            words => Ok(words.to_string()),
        }
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    Hello.serve(stdio()).await?.waiting().await?;
    Ok(())
}
