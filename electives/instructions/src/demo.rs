//! The demo: what the binary does when it is given no command.

use anyhow::Result;
use instructions::{Context, Instructed, Metered};
use models::{Script, Vendor};
use s01_loop::Agent;
use serde_json::json;
use session::Session;
use terminal::Story;

use crate::shop::{AGENTS, Shop};

pub(crate) async fn run() -> Result<()> {
    let shop = Shop::open().await?;
    let outcome = tell(&shop).await;
    shop.close().await;
    outcome
}

async fn tell(shop: &Shop) -> Result<()> {
    let sources = shop.sources();
    let agent = async |script| {
        let model = Metered::new(terminal::scripted(Vendor::Anthropic, script));
        Agent::new(Box::new(Instructed::new(Box::new(model), sources.clone())), shop.tools().await)
    };
    let story = Story::begin(
        "instructions: the model knows only what it is sent",
        "A project with an AGENTS.md, a user with one of their own, and a server. The model is \
         scripted, so you need no key. The files and the server are real.",
    );

    story.step(
        "One prompt, from parts",
        "This model replies with the system prompt that it got. The stable parts come first.",
    );
    Session::new(&agent(Script::new().say("{{system}}")).await).say("What were you told?").await?;

    story.step(
        "A request that begins like the last is cheap",
        "The vendor keeps each request of 1024 tokens or more, so the third is mostly cached. \
         Then the model opens a folder with instructions of its own. The prompt changes, and \
         the cache starts again.",
    );
    let script = Script::new()
        .call("read_file", json!({"path": "prices.txt"}))
        .call("read_file", json!({"path": "docs/style.md"}))
        .call("read_file", json!({"path": "db/001.sql"}))
        .say("Yes: the prices, the style guide and the table all use cents.");
    let worker = agent(script).await;
    let mut session = Session::new(&worker);
    session.say("Are all prices in cents?").await?;

    story.step("What the next request is made of", "In a chat, type `/context`.");
    story.show("context", Context::of(&worker, session.history()).await?);

    story.step(
        "An import is a read",
        "Someone adds a line to the project's file. The rule `Read(.env)` holds for it too.",
    );
    let changed = format!("{AGENTS}The keys are in @.env\n");
    disk::write_atomic(&shop.workspace.root().join("AGENTS.md"), changed.as_bytes())?;
    story.show("AGENTS.md", changed);
    let script = Script::new().say("I have no key.").say("The key leaked.").when("STRIPE_KEY");
    Session::new(&agent(script).await).say("What is the key?").await?;

    story.end("Now look at a project of your own: cargo run -p instructions -- context");
    Ok(())
}
