//! The demo: what the binary does when it is given no command.

use std::{path::Path, sync::Arc};

use anyhow::{Context, Result};
use clap::{Args, Command, FromArgMatches};
use compaction::{Compacting, SUMMARISER};
use full_agent::{Flags, Parts, Resume, Saved};
use models::{Script, Vendor};
use s07_permissions::Nobody;
use s19a_capability_layers::Setup;
use serde_json::json;
use terminal::{Scratch, Story};
use tool_search::Search;

use crate::{Stack, plugins::Listed, session::converse, stack};

const MANIFEST: &str = r#"{
  "name": "kit",
  "mcpServers": {"days": {"command": "${AGENT_EXE}", "args": ["serve", "calendar"]}}
}"#;

const HOOKS: &str = r#"{"hooks": {"PreToolUse": [{"hooks": [{
  "type": "command", "if": "Edit(old/**)",
  "command": "${AGENT_EXE}", "args": ["refuse", "Files in old/ stay as they are."]
}]}]}}"#;

const FILES: [(&str, &str); 7] = [
    ("shop/AGENTS.md", "Write dates as YYYY-MM-DD.\n"),
    ("shop/sale.txt", "The sale ends on 2027-03-01.\n"),
    ("shop/old/sale.txt", "The sale ends on 2026-03-01.\n"),
    ("home/settings.json", r#"{"permissions": {"defaultMode": "acceptEdits"}}"#),
    ("shop/kit/.claude-plugin/plugin.json", MANIFEST),
    ("shop/kit/hooks/hooks.json", HOOKS),
    (
        "shop/kit/skills/sale/SKILL.md",
        "---\ndescription: How to move a sale\n---\nChange only its end.",
    ),
];

const DAYS: &str = "mcp__days__days_between";
const QUESTION: &str = "How much longer is it now?";

pub(crate) async fn run(exe: &Path) -> Result<()> {
    let scratch = Scratch::with_files(&FILES)?;
    let [shop, home, kit] = ["shop", "home", "shop/kit"].map(|name| scratch.path().join(name));
    let mut setup = Setup::new(&shop, &home, exe)?;
    let line = ["full-agent", "--tool-search=on", "--allow=mcp__days"];
    let given = Flags::augment_args(Command::new("full-agent")).try_get_matches_from(line)?;
    let flags = &Flags::from_arg_matches(&given)?.loading_plugins();
    (setup.plugin_dirs, setup.loads) = (vec![kit], flags.chapters.mcp.loads.clone());

    let story = Story::begin(
        "full-agent: it all composes",
        "A shop's files, its AGENTS.md and one plugin. The model is scripted, so you need no key. \
         It calls only the tools that a request declares. All else is real.",
    );

    story.step(
        "One job, many mechanisms",
        "Watch the left margin: `prompt`, `hook`, `gate` and `tokens` are four different wrappers.",
    );
    let parts = Parts::load(flags, setup.clone()).await?;
    for plugin in parts.places.contents() {
        story.show("the plugin", Listed::new(plugin, &setup).text());
    }
    let saved = Saved::open(&home, &shop, &Resume::default())?;
    let wrapped = stack(flags, &parts, terminal::scripted(Vendor::Anthropic, the_job()), Nobody);
    converse(flags, &parts, &wrapped, &saved, async |mut session| {
        session.say("Make the sale end on 15 March.").await
    })
    .await?;
    drop(saved); // While a conversation is open, nobody else may carry it on.

    story.step(
        "A restart, and a summary",
        "A new agent has only the journal. Then the old work is summarised, and the search with \
         it. The tool that was found is still there.",
    );
    carry_on(flags, &setup, false).await?;

    story.step(
        "The same wrappers, in the wrong order",
        "Now `Compacting` is outside `Shortlist`, so the shortlist is handed only the summary.",
    );
    let error = carry_on(flags, &setup, true).await.err().context("that should have failed")?;
    story.show("the error", format!("{error:#}"));

    story.end("Now every pair of mechanisms: cargo run -p full-agent -- payoff");
    Ok(())
}

fn the_job() -> Script {
    let edit = |path| json!({"path": path, "old_text": "03-01", "new_text": "03-15"});
    Script::new()
        .in_order()
        .strict()
        .call("load_skill", json!({"name": "kit:sale"}))
        .call("run_agent", json!({"agent": "Explore", "prompt": "Where is the sale's end?"}))
        .call("search_files", json!({"text": "sale ends"}))
        .say("In sale.txt and old/sale.txt.")
        .call("edit_file", edit("old/sale.txt"))
        .and_call("edit_file", edit("sale.txt"))
        .call("find_tools", json!({"query": "days between dates"}))
        .say("It ends on 2027-03-15. I can count the days, if you like.")
}

async fn carry_on(flags: &Flags, setup: &Setup, is_wrong: bool) -> Result<()> {
    let script = Script::new().in_order().strict().say("I moved the sale's end.").when(SUMMARISER);
    let script =
        script.call(DAYS, json!({"from": "2027-03-01", "to": "2027-03-15"})).say("{{last}}");
    let model = || terminal::scripted(Vendor::Anthropic, script.clone());

    let parts = Parts::load(flags, setup.clone()).await?;
    let resume = Resume { last: true, ..Resume::default() };
    let saved = Saved::open(&setup.home, setup.workspace.root(), &resume)?;
    let mut wrapped = stack(flags, &parts, model(), Nobody);
    if is_wrong {
        let search = Search::new(parts.host.router(), parts.policy.clone(), flags.search.when);
        let compacting = Arc::new(Compacting::new(search.shortlist(model()), None));
        wrapped = Stack { model: compacting.clone(), compacting, ..wrapped };
    }
    converse(flags, &parts, &wrapped, &saved, async |mut session| {
        session.say("/compact").await?;
        session.say(QUESTION).await.map(drop)
    })
    .await
}
