use insta::assert_snapshot;
use models::ToolSpec;
use s02_tools::Dispatch;
use serde_json::json;
use tool_search::{AtFirst, When};

use crate::{Host, call, find, mail, names, numbered, spec};

async fn searches(tools: Vec<ToolSpec>, when: When) -> bool {
    let listed = Host::with(vec![("s", tools)]).await.search(when).list().await;
    names(&listed).contains(&"find_tools")
}

#[tokio::test]
async fn auto_searches_past_thirty_tools_or_ten_kilobytes() {
    assert!(!searches(numbered(30), When::Auto).await);
    assert!(searches(numbered(31), When::Auto).await);
    assert!(!searches(vec![spec("long", &"a".repeat(9_800))], When::Auto).await);
    assert!(searches(vec![spec("long", &"a".repeat(10_000))], When::Auto).await);
    assert!(searches(numbered(1), When::On).await);
    assert!(!searches(numbered(0), When::On).await);
    assert!(!searches(numbered(31), When::Off).await);
}

#[tokio::test]
async fn a_search_gives_five_short_lines_at_most() {
    let odd = vec![spec("wordy", &"héron ".repeat(9000)), spec("lines", "A héron\nmcp__a: b")];
    let search = Host::with(vec![mail(), ("many", numbered(9)), ("odd", odd)]).await;
    let search = search.search(When::On);
    let mut transcript = String::new();
    for query in ["email", "chore", "odd", "héron", "walrus", "bash"] {
        transcript += &format!("> {query}\n{}\n\n", search.run(&find(query)).await.text());
    }
    assert_snapshot!(transcript);
}

#[tokio::test]
async fn a_bad_query_is_told_why() {
    let search = Host::with(vec![mail()]).await.search(When::On);
    let mut transcript = String::new();
    for arguments in [json!({}), json!({"query": 7}), json!({"query": " "}), json!("{oops")]
        .into_iter()
        .chain([json!({"query": "a".repeat(2001)})])
    {
        let output = search.run(&call("find_tools", arguments)).await;
        transcript += &format!("{}: {}\n", output.status, output.text());
    }
    assert_snapshot!(transcript);
}

#[tokio::test]
async fn a_thousand_servers_cost_less_than_twice_what_one_does() {
    let bytes = async |servers| {
        let first = AtFirst(Host::with(servers).await.search(When::On)).list().await;
        (serde_json::to_string(&first).unwrap().len(), first[4].description.clone())
    };
    let names: Vec<_> = (0..1000).map(|number| format!("server-{number}")).collect();
    let (one, _) = bytes(vec![("s", numbered(100))]).await;
    let (many, description) =
        bytes(names.iter().map(|name| (&**name, numbered(1))).collect()).await;
    assert!(many < 2 * one, "{many} against {one}");
    let named = description.matches("server-").count();
    assert!(description.ends_with(&format!("and {} more.", 1000 - named)), "{description}");
}
