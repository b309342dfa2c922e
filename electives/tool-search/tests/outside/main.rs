//! Tool search on eight real servers. Run by `.ci/outside-tests`.
//! To see the figures and each miss, set `RUST_TEST_NOCAPTURE=1`.

use std::sync::{Arc, Mutex};
use std::{path::Path, time::Duration};

use models::{Listener, Message, Progress, Script, ToolSpec, Vendor};
use s01_loop::{Agent, Workspace};
use s02_tools::{Batch, Dispatch, native_tools};
use s07_permissions::{Gate, Mode, Nobody, Policy};
use s19_mcp::{Registry, Router, Timeouts, load_config, variables};
use serde_json::json;
use terminal::Scratch;
use tokio_util::sync::CancellationToken;
use tool_search::{Search, When, rank};

/// One test, since the servers take longer to start than all the rest.
#[tokio::test]
#[ignore = "needs eight real servers"]
async fn requests_shrink_to_a_tenth_and_nine_queries_in_ten_find_their_tool() {
    let scratch = Scratch::with_files(&[("servers.json", include_str!("servers.json"))]).unwrap();
    let workspace = Workspace::open(scratch.path()).unwrap();
    let variables = variables(workspace.root(), Path::new(env!("CARGO_BIN_EXE_tool-search")));
    let servers = load_config(&scratch.path().join("servers.json"), &variables).unwrap();
    let timeouts = Timeouts { connect: Duration::from_secs(120), ..Timeouts::default() };
    let registry = Registry::start(&servers, timeouts).await;
    let router = Arc::new(Router::new(native_tools(&workspace), registry.clients()).await);
    let mut tools = router.list().await;
    tools.retain(|tool| tool.name.starts_with("mcp__"));
    assert_eq!((registry.clients().len(), tools.len()), (8, 125));

    let before = requests(Vendor::Anthropic, When::Off, &router, &workspace).await;
    println!("bytes in each request, with no search: {before:?}");
    for vendor in Vendor::ALL {
        let after = requests(vendor, When::Auto, &router, &workspace).await;
        println!("with search, {vendor}: {after:?}");
        assert!(after.len() == 3 && after.iter().all(|bytes| bytes * 10 <= before[0]));
    }
    registry.close().await;

    for (set, queries) in
        [("tuning", include_str!("tuning.txt")), ("held-out", include_str!("held-out.txt"))]
    {
        let queries: Vec<_> = queries.lines().filter(|line| !line.starts_with('#')).collect();
        let hits = queries.iter().filter(|line| is_hit(line, &tools)).count();
        println!("{set}: {hits} of {}", queries.len());
        assert!(hits * 10 >= queries.len() * 9, "{set}: {hits} of {}", queries.len());
    }
}

/// Whether a right tool is among the first five.
fn is_hit(line: &str, tools: &[ToolSpec]) -> bool {
    let (query, right) = line.split_once(" | ").unwrap();
    let right: Vec<_> = right.split(' ').map(|name| format!("mcp__{name}")).collect();
    assert!(right.iter().all(|name| tools.iter().any(|tool| tool.name == *name)), "{line}");
    let is_hit = rank(query, tools).iter().take(5).any(|tool| right.contains(&tool.name));
    if !is_hit {
        println!("missed: {line}");
    }
    is_hit
}

/// Has the time server convert a time, and gives the size of each body that went to the model.
async fn requests(
    vendor: Vendor,
    when: When,
    router: &Arc<Router>,
    workspace: &Workspace,
) -> Vec<usize> {
    let mut script = Script::new().strict();
    if when != When::Off {
        script = script.call("find_tools", json!({"query": "noon in another time zone"}));
    }
    let noon = json!({"source_timezone": "UTC", "time": "12:00", "target_timezone": "Asia/Tokyo"});
    let script = script.call("mcp__time__convert_time", noon).say("{{last}}");

    let sizes = Arc::new(Mutex::new(Vec::new()));
    let log = sizes.clone();
    let listener: Listener = Arc::new(move |progress| {
        if let Progress::Sent(body) = progress {
            log.lock().unwrap().push(body.to_string().len());
        }
    });
    let policy = Policy::new(workspace, Mode::Default).allow("mcp__time").unwrap();
    let search = Search::new(router.clone(), policy.clone(), when);
    let model = search.shortlist(models::scripted(vendor, script, listener));
    let agent = Agent::new(model, Batch::new(Gate::new(policy, search, Nobody)));

    let mut history = vec![Message::User("What is noon UTC in Tokyo?".into())];
    let answer = agent.run(&mut history, &CancellationToken::new()).await.unwrap();
    assert!(answer.contains("T21:00:00+09:00"), "{answer}");
    sizes.lock().unwrap().clone()
}
