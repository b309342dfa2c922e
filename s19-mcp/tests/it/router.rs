use std::sync::Arc;

use insta::assert_snapshot;
use models::{Message, Request, Vendor};
use s01_loop::Workspace;
use s02_tools::{Dispatch, Pool, native_tools};
use s07_permissions::{Gate, Mode, Nobody, Policy};
use s19_mcp::{Client, Router};
use serde_json::json;
use terminal::Scratch;

use crate::{connect, run};

async fn router(native: Pool, servers: &[(&str, &str)]) -> Arc<Router> {
    let mut clients: Vec<Arc<dyn Client>> = Vec::new();
    for (name, server) in servers {
        clients.push(connect(name, server).await);
    }
    Arc::new(Router::new(native, clients).await)
}

async fn names(router: &Router) -> Vec<String> {
    router.list().await.into_iter().map(|tool| tool.name).collect()
}

#[tokio::test]
async fn each_name_reaches_its_owner() {
    let scratch = Scratch::with_files(&[("a.txt", "native")]).unwrap();
    let native = native_tools(&Workspace::open(scratch.path()).unwrap());
    let router = router(native, &[("text", "text"), ("my__db", "faulty --odd-tools")]).await;
    let transcript = [
        run(&router, "read_file", json!({"path": "a.txt"})).await,
        run(&router, "mcp__text__count", json!({"text": "one two"})).await,
        run(&router, "mcp__my__db__echo", json!({"text": "hello"})).await,
        run(&router, "mcp__my__db__b__c", json!({})).await,
        run(&router, "mcp__my__db__a_b", json!({})).await,
        run(&router, &s19_mcp::prefixed(&[("my__db", "a.b"), ("my__db", "a_b")])[0], json!({}))
            .await,
    ];
    assert_snapshot!(transcript.concat());
}

#[tokio::test]
async fn the_gate_judges_an_mcp_call_by_its_server_and_tool() {
    let scratch = Scratch::with_files(&[]).unwrap();
    let workspace = Workspace::open(scratch.path()).unwrap();
    let router = router(Pool::default(), &[("s", "faulty --odd-tools"), ("s2", "faulty")]).await;
    let gate = |policy| Gate::new(policy, router.clone(), Nobody);

    let rules = Policy::new(&workspace, Mode::Default).allow("mcp__s__*").unwrap();
    let rules = gate(rules.deny("mcp__s__crash").unwrap());
    let plan = gate(Policy::new(&workspace, Mode::Plan));
    let transcript = [
        "# allow mcp__s__*, deny mcp__s__crash\n".into(),
        run(&rules, "mcp__s__crash", json!({})).await,
        run(&rules, "mcp__s__echo", json!({"text": "alive"})).await,
        run(&rules, "mcp__s2__echo", json!({"text": "alive"})).await,
        "\n# plan mode; this tool's server says that it only reads\n".into(),
        run(&plan, "mcp__s__get_and_delete", json!({})).await,
    ];
    assert_snapshot!(transcript.concat());
}

#[tokio::test]
async fn a_changed_list_reaches_the_next_request() {
    let router = router(Pool::default(), &[("s", "faulty")]).await;
    let before = names(&router).await;
    run(&router, "mcp__s__grow", json!({})).await;
    assert_eq!(names(&router).await, [before, vec!["mcp__s__grown".into()]].concat());
}

#[tokio::test]
async fn no_list_can_make_a_vendor_refuse_the_request() {
    let router =
        router(Pool::default(), &[("big", "faulty --odd-tools --tools 1000"), ("text", "text")])
            .await;
    for vendor in Vendor::ALL {
        router.set_max_tools(vendor.max_tools()).await;
        let (tools, messages) = (router.list().await, [Message::User("Hi.".into())]);
        vendor
            .check(&vendor.encode(Request { system: "", messages: &messages, tools: &tools }))
            .unwrap();

        assert_eq!(tools.iter().filter(|tool| tool.name.starts_with("mcp__text__")).count(), 5);
        // One place goes to the odd tool whose schema cannot be used.
        assert!(
            tools.len() > 1000 || tools.len() == vendor.max_tools() - 1,
            "{vendor}: {}",
            tools.len()
        );
    }
}
