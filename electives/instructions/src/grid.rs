//! The payoff: one `AGENTS.md` for every vendor, and what one clock does to the cache.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};
use async_trait::async_trait;
use instructions::{Instructed, Metered};
use models::{Listener, Model, Progress, Reply, Request, Script, Vendor};
use s01_loop::Agent;
use serde_json::json;
use session::Session;
use terminal::{Cell, Grid, Story};

use crate::shop::{SERVERS, STYLE, Shop, USERS};

const PROMPTS: usize = 10;

pub(crate) async fn run() -> Result<()> {
    let story = Story::begin(
        "instructions: one file, and one cache",
        "The models are scripted. Each reads a real request body in its vendor's format.",
    );
    let shop = Shop::open().await?;
    let outcome = async { reach(&story, &shop).await.and(cache(&story, &shop).await) }.await;
    shop.close().await;
    outcome
}

async fn reach(story: &Story, shop: &Shop) -> Result<()> {
    story.step(
        "One AGENTS.md for every vendor",
        "Each model replies with its system prompt. A cell passes if the instruction is missing \
         from it without `Instructed`, and is there with it.",
    );
    let mut rows = [
        ("--system", "Be brief."),
        ("the user's file", USERS),
        ("AGENTS.md", "make check"),
        ("its import", STYLE.trim()),
        ("a server", SERVERS),
    ]
    .map(|(name, text)| (name, text, Vec::new()));
    for vendor in Vendor::ALL {
        let _quiet = terminal::quietly();
        let echo = || models::scripted(vendor, Script::new().say("{{system}}"), models::silent());
        let told = async |model: Box<dyn Model>| {
            let agent = Agent::new(model, shop.tools().await);
            Session::new(&agent).say("Hello").await.map(Option::unwrap_or_default)
        };
        let instructed = Instructed::new(echo(), shop.sources().system(&["Be brief.".into()]));
        let (before, after) = (told(echo()).await?, told(Box::new(instructed)).await?);
        for (_, text, cells) in &mut rows {
            cells.push(match (before.contains(*text), after.contains(*text)) {
                (false, true) => Cell::Passed,
                (before, after) => Cell::Failed(format!("sent before: {before}; after: {after}")),
            });
        }
    }
    let all_passed = rows.iter().flat_map(|(.., cells)| cells).all(|cell| *cell == Cell::Passed);
    let columns = Vendor::ALL.map(|vendor| vendor.to_string()).into();
    let rows = rows.map(|(name, _, cells)| (name.to_owned(), cells)).into();
    Grid { title: "What reaches the model".into(), columns, rows }.draw("ok");
    ensure!(all_passed, "some instructions did not reach a model");
    Ok(())
}

async fn cache(story: &Story, shop: &Shop) -> Result<()> {
    story.step(
        "One clock spoils the cache",
        format!(
            "A chat of {PROMPTS} prompts, each with one call. Then the same chat, with the time as \
             the last line of the system prompt. A request *extends* the one before if its body \
             begins with all of that one's bytes, but for the closing brackets."
        ),
    );
    let mut holds = true;
    for (label, has_clock) in [("as it is", false), ("with a clock", true)] {
        let mut table = format!("{:17}  extend  tokens in  cached  paid in full", "");
        for vendor in Vendor::ALL {
            let (bodies, usage) = chat(shop, vendor, has_clock).await?;
            let extends = |pair: &&[String]| {
                pair[0].strip_suffix("]}").is_some_and(|start| pair[1].starts_with(start))
            };
            let (extend, of) = (bodies.windows(2).filter(extends).count(), bodies.len() - 1);
            let (input, share) = (usage.input, 100 * usage.cached / usage.input.max(1));
            let full = input - usage.cached;
            table += &format!("\n{vendor:17} {extend:4}/{of}  {input:9}  {share:5}%  {full:12}");
            holds &= if has_clock { extend == 0 && share < 25 } else { extend == of && share > 75 };
        }
        story.show(label, table);
    }
    ensure!(holds, "the cache did not behave as expected");
    story.end("These vendors count four bytes as a token, so the tokens are estimates.");
    Ok(())
}

/// Returns each body that was sent, and the sum of what the vendor reported.
async fn chat(
    shop: &Shop,
    vendor: Vendor,
    has_clock: bool,
) -> Result<(Vec<String>, models::Usage)> {
    let _quiet = terminal::quietly();
    let bodies = Arc::new(Mutex::new(Vec::new()));
    let sent = bodies.clone();
    let listener: Listener = Arc::new(move |progress| {
        if let Progress::Sent(body) = progress {
            sent.lock().expect("nothing panics with the lock").push(body.to_string());
        }
    });
    let script = (0..PROMPTS).fold(Script::new().thinking(), |script, _| {
        script.call("read_file", json!({"path": "prices.txt"})).say("No change.")
    });
    let metered = Arc::new(Metered::new(models::scripted(vendor, script, listener)));
    let mut model: Box<dyn Model> = Box::new(metered.clone());
    if has_clock {
        model = Box::new(Clock { model, seconds: AtomicUsize::new(0) });
    }
    let agent = Agent::new(Box::new(Instructed::new(model, shop.sources())), shop.tools().await);
    let mut session = Session::new(&agent);
    for _ in 0..PROMPTS {
        session.say("Have the prices changed?").await?;
    }
    let bodies = bodies.lock().expect("nothing panics with the lock").clone();
    Ok((bodies, metered.total()))
}

/// The mistake. So that the output is always the same, each request takes one second.
struct Clock {
    model: Box<dyn Model>,
    seconds: AtomicUsize,
}

#[async_trait]
impl Model for Clock {
    fn name(&self) -> String {
        self.model.name()
    }

    async fn reply(&self, request: Request<'_>) -> Result<Reply> {
        let seconds = self.seconds.fetch_add(1, Ordering::Relaxed);
        let system = format!("{}\nTime: 09:00:{seconds:02}", request.system);
        self.model.reply(Request { system: &system, ..request }).await
    }
}
