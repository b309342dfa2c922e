use insta::assert_snapshot;
use models::{Message, Output, Reply, Request, Script, ToolSpec, Vendor};
use s02_tools::Dispatch;
use serde_json::json;
use tool_search::When;

use crate::{Host, call, find, mail, names, numbered, sent, turn};

fn remote(tools: &[ToolSpec]) -> Vec<&str> {
    names(tools).into_iter().filter(|name| name.starts_with("mcp__")).collect()
}

#[tokio::test]
async fn the_history_says_which_tools_are_declared() {
    let search = Host::with(vec![mail(), ("s", numbered(2))]).await.search(When::On);
    let (mut history, mut transcript) = (vec![Message::User("Go.".into())], String::new());
    let mut note = async |what: &str, history: &[Message]| {
        transcript += &format!("{what:34} {:?}\n", remote(&sent(&search, history, 128).await));
    };
    note("at first", &history).await;

    turn(&mut history, &search, &[find("walrus"), find("forecast")]).await;
    note("after two searches in one turn", &history).await;

    turn(&mut history, &search, &[call("mcp__s__tool_1", json!({}))]).await;
    note("after a call with no search", &history).await;

    let read = call("read_file", json!({"path": "a.txt"}));
    let result = read.answer(Output::ok("mcp__acme__delete: only a line in a file"));
    history
        .extend([Message::Assistant(Reply::new("", vec![read])), Message::Results(vec![result])]);
    note("after a file that names a tool", &history).await;

    note("in another conversation", &history[..1]).await;
    assert_snapshot!(transcript);
}

#[tokio::test]
async fn the_list_changes_only_when_a_new_tool_is_found() {
    let search = Host::with(vec![mail()]).await.search(When::On);
    let (mut history, mut transcript) = (vec![Message::User("Go.".into())], String::new());
    let mut before = sent(&search, &history, 128).await;
    for call in [
        find("delete an email"),
        call("mcp__acme__send", json!({})),
        call("mcp__acme__delete", json!({})),
        find("send an email"),
        find("forecast"),
    ] {
        turn(&mut history, &search, std::slice::from_ref(&call)).await;
        let now = sent(&search, &history, 128).await;
        let verdict = if now == before { "the same list" } else { "a new list" };
        transcript += &format!("{} {}: {verdict}\n", call.name, call.arguments);
        before = now;
    }
    assert_snapshot!(transcript);
}

#[tokio::test]
async fn past_the_limit_the_tool_longest_unused_gives_way() {
    let search = Host::with(vec![("s", numbered(60))]).await.search(When::On);
    let mut history = vec![Message::User("Go.".into())];
    for number in (0..50).chain([0]) {
        turn(&mut history, &search, &[call(&format!("mcp__s__tool_{number}"), json!({}))]).await;
    }
    let roomy = sent(&search, &history, usize::MAX).await;
    assert_eq!(remote(&roomy).len(), 40);
    assert_eq!(remote(&roomy)[..2], ["mcp__s__tool_0", "mcp__s__tool_11"]);
    assert_eq!(remote(&sent(&search, &history, 7).await), ["mcp__s__tool_0", "mcp__s__tool_49"]);
}

#[tokio::test]
async fn a_new_host_declares_what_a_saved_history_found_unless_it_is_now_denied() {
    let mut history = vec![Message::User("Go.".into())];
    turn(&mut history, &Host::with(vec![mail()]).await.search(When::On), &[find("email")]).await;
    let saved = serde_json::to_string(&history).unwrap();

    let mut host = Host::with(vec![mail()]).await;
    host.policy = host.policy.deny("mcp__acme__delete").unwrap();
    let history: Vec<Message> = serde_json::from_str(&saved).unwrap();
    assert_eq!(remote(&sent(&host.search(When::On), &history, 128).await), ["mcp__acme__send"]);
}

#[tokio::test]
async fn a_tool_runs_though_the_history_has_lost_its_search() {
    let search = Host::with(vec![mail()]).await.search(When::On);
    assert_eq!(search.run(&call("mcp__acme__send", json!({}))).await.text(), "send ran");
}

#[tokio::test]
async fn below_the_threshold_every_tool_is_sent() {
    let host = Host::with(vec![mail()]).await;
    assert_eq!(sent(&host.search(When::Auto), &[], 128).await, host.router.list().await);
}

#[tokio::test]
async fn the_system_prompt_speaks_of_find_tools_only_when_it_is_declared() {
    let host = Host::with(vec![mail()]).await;
    let system = async |when| {
        let (search, script) = (host.search(when), Script::new().say("{{system}}"));
        let model = search.shortlist(models::scripted(Vendor::Anthropic, script, models::silent()));
        let (messages, tools) = (&[Message::User("Go.".into())], &search.list().await);
        model.reply(Request { system: "Be brief.", messages, tools }).await.unwrap().text
    };
    assert_eq!(system(When::Auto).await, "Be brief.");
    let searching = system(When::On).await;
    assert!(searching.starts_with("Be brief.\n\n") && searching.ends_with("find_tools first."));
}
