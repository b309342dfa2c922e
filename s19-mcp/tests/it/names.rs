use std::collections::HashSet;
use std::sync::Arc;

use async_trait::async_trait;
use insta::assert_snapshot;
use models::{Output, ToolSpec};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use s02_tools::{Dispatch, Pool};
use s19_mcp::{Client, Router, prefixed};
use serde_json::{Map, Value, json};

#[test]
fn every_tool_gets_a_legal_name_of_its_own() {
    let pairs = [
        ("postgres", "query"),
        ("sqlite", "query"),
        ("My Server", "files.read"),
        ("s", "a.b"),
        ("s", "a_b"),
        ("a__b", "c"),
        ("a", "b__c"),
        ("weather", "天気"),
        ("a-server-with-quite-a-long-name", "and_a_tool_with_a_long_name_too"),
    ];
    let line = |((server, tool), name)| format!("{server} + {tool}\n    {name}\n");
    assert_snapshot!(pairs.into_iter().zip(prefixed(&pairs)).map(line).collect::<String>());
}

#[test]
fn a_tool_cannot_take_anothers_name_by_copying_its_hash() {
    let hashed = prefixed(&[("s", "a.b"), ("s", "a_b")]).remove(0);
    let copy = hashed.strip_prefix("mcp__s__").unwrap();
    let names = prefixed(&[("s", "a.b"), ("s", "a_b"), ("s", copy)]);
    assert_eq!(names.iter().collect::<HashSet<_>>().len(), 3);
}

/// Answers each call with the (server, tool) pair that it reached. Thousands are needed here,
/// so these have no process behind them.
struct Mirror(String, Arc<[ToolSpec]>);

#[async_trait]
impl Client for Mirror {
    fn name(&self) -> &str {
        &self.0
    }

    async fn tools(&self) -> Arc<[ToolSpec]> {
        self.1.clone()
    }

    async fn call_tool(&self, tool: &str, _: Map<String, Value>) -> Output {
        Output::ok(json!([self.0, tool]).to_string())
    }
}

fn mirror((server, tool): &(String, String)) -> Arc<dyn Client> {
    let spec = ToolSpec { name: tool.clone(), description: String::new(), input_schema: json!({}) };
    Arc::new(Mirror(server.clone(), [spec].into()))
}

type Pairs = Vec<(String, String)>;

/// Two orders of one set of pairs. Few letters, so that names often collide.
fn pairs() -> impl Strategy<Value = (Pairs, Pairs)> {
    let name = || prop_oneof![4 => "[a_.]{0,3}", 1 => "a{28,66}[a_.]", 1 => "\\PC{0,6}"];
    let sets = prop::collection::btree_set((name(), name()), 0..24).prop_map(Vec::from_iter);
    sets.prop_flat_map(|pairs| (Just(pairs.clone()), Just(pairs).prop_shuffle()))
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(19), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_names_in_any_order_route_back((pairs, shuffled) in pairs()) {
        let names = prefixed(&pairs.iter().map(|(s, t)| (&**s, &**t)).collect::<Vec<_>>());
        prop_assert!(names.iter().all(|name| models::is_portable_name(name)));
        prop_assert_eq!(names.iter().collect::<HashSet<_>>().len(), pairs.len());

        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        let router = runtime.block_on(Router::new(Pool::default(), shuffled.iter().map(mirror).collect()));
        for (pair, name) in pairs.iter().zip(&names) {
            let output = runtime.block_on(router.run(&crate::call(name, json!({}))));
            prop_assert_eq!(output.text(), json!(pair).to_string());
        }
    }
}

#[test]
fn a_deny_rule_holds_under_the_name_that_the_model_sees() {
    use s07_permissions::{Mode, Policy, Verdict};

    let (long_server, long_tool) = ("s.".repeat(40), "t.".repeat(40));
    let pairs =
        [("a.b", "c"), ("a_b", "c"), ("数据", "查"), (&long_server, "t"), ("s", &long_tool)];
    let scratch = terminal::Scratch::with_files(&[]).unwrap();
    let policy = Policy::new(&s01_loop::Workspace::open(scratch.path()).unwrap(), Mode::Bypass);
    for (name, (server, tool)) in s19_mcp::prefixed(&pairs).into_iter().zip(pairs) {
        let effect = s02_tools::Effect::Remote { server: server.into(), tool: tool.into() };
        let start = format!("{}*", &name[..name.len() - 1]);
        for rule in [&name, &start, &format!("mcp__{server}"), &format!("mcp__{server}__{tool}")] {
            let verdict = policy.clone().deny(rule).unwrap().judge(&name, &effect).verdict;
            assert_eq!(verdict, Verdict::Deny, "{rule} for {name}");
        }
    }
}
