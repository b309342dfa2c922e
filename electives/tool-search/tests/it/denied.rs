use insta::assert_snapshot;
use s02_tools::Dispatch;
use s07_permissions::Mode;
use serde_json::json;
use tool_search::When;

use crate::{Host, call, find, mail, names};

#[tokio::test]
async fn only_a_tool_that_could_never_run_is_left_out() {
    let mut host = Host::with(vec![mail()]).await;
    let (no_rules, all) = (host.policy.clone(), host.router.list().await);
    let mut transcript = String::new();
    for rule in [
        "mcp__acme__delete",
        "mcp__acme",
        "mcp__acme__send(to:boss)",
        "write_file",
        "Edit",
        "Edit(./**)",
        "Bash",
        "Bash(rm *)",
        "Read(.env)",
    ] {
        host.policy = no_rules.clone().deny(rule).unwrap();
        let offered = host.search(When::Off).list().await;
        let mut left_out = names(&all);
        left_out.retain(|name| !names(&offered).contains(name));
        transcript += &format!("deny {rule:25} leaves out [{}]\n", left_out.join(", "));
    }
    assert_snapshot!(transcript);
}

#[tokio::test]
async fn a_denied_tool_is_not_counted_found_or_suggested() {
    let mut host = Host::with(vec![mail()]).await;
    host.policy = host.policy.deny("mcp__acme__delete").unwrap();
    let search = host.search(When::On);
    let description = search.list().await.remove(4).description;
    let mut transcript = format!("{}\n", description.rsplit(". ").next().unwrap());
    for query in ["delete an email", "mcp__acme__delete"] {
        transcript += &format!("\n> {query}\n{}\n", search.run(&find(query)).await.text());
    }
    assert_snapshot!(transcript);

    let miss = search.effect(&call("erase", json!({}))).unwrap_err().to_string();
    assert_eq!(
        miss,
        "there is no tool `erase`; use one that is declared, or search with find_tools"
    );
}

#[tokio::test]
async fn neither_plan_mode_nor_an_ask_rule_hides_a_tool() {
    let mut host = Host::with(vec![mail()]).await;
    host.policy = host.policy.in_mode(Mode::Plan).ask("mcp__acme").unwrap();
    assert_eq!(host.search(When::Off).list().await, host.router.list().await);
}
