//! The scripted vendors' cache, as each adapter reports it.

use models::{Message, Reply, Request, Script, ToolSpec, Vendor};
use serde_json::Value;

use crate::sample::{request, stream, tool, user};
use crate::server::{Answer, Server};

#[tokio::test]
async fn only_a_long_beginning_that_was_seen_before_is_cached() {
    let hello = || Message::User("Hello".into());
    let longer = [hello(), Message::Assistant(Reply::new("Hi", Vec::new())), hello()];
    let long = "word".repeat(2000);
    for vendor in Vendor::ALL {
        let model = models::scripted(vendor, Script::new().say("Hi").repeat(), models::silent());
        let usage = async |system, messages| {
            model.reply(Request { system, messages, tools: &[] }).await.unwrap().usage.unwrap()
        };
        let first = usage(&*long, &longer[..1]).await;
        let second = usage(&long, &longer).await;
        assert_eq!(first.cached, 0, "{vendor}");
        assert!(second.input > first.input, "{vendor}");
        assert!((2000..=first.input).contains(&second.cached), "{vendor}: {second:?}");

        let changed = format!("!{long}");
        assert_eq!(usage(&changed, &longer).await.cached, 0, "{vendor}");
        usage("short", &longer[..1]).await;
        assert_eq!(usage("short", &longer).await.cached, 0, "{vendor}");
    }
}

#[tokio::test]
async fn a_new_conversation_reads_the_tools_and_the_system_prompt_from_the_cache() {
    let long = "word".repeat(2000);
    let tools = [tool("a"), ToolSpec { description: long.clone(), ..tool("b") }];
    for vendor in Vendor::ALL {
        let model = models::scripted(vendor, Script::new().say("Hi"), models::silent());
        let cached = async |system: &str, prompt: &str| {
            let request = Request { system, messages: &[user(prompt)], tools: &tools };
            model.reply(request).await.unwrap().usage.unwrap().cached
        };
        assert_eq!(cached(&long, "One").await, 0, "{vendor}");
        assert!(cached(&long, "Two").await > 3800, "{vendor}");
        assert!((1900..2200).contains(&cached("A subagent's", "Three").await), "{vendor}");
    }
}

#[tokio::test]
async fn a_gateway_that_refuses_caching_gets_no_breakpoint_at_all() {
    let refusal = Answer::new(400, "tools.0.cache_control: Extra inputs are not permitted");
    let good = Answer::ok(stream(Vendor::Anthropic, Script::new().say("Fine.")));
    let server = Server::start([refusal, good]).await;
    let tools = [ToolSpec { description: "word".repeat(2000), ..tool("a") }];
    server.model(Vendor::Anthropic).reply(request(&[user("Go.")], &tools)).await.unwrap();
    let count = |(_, body): (_, Value)| body.to_string().matches("cache_control").count();
    assert_eq!(Vec::from_iter(server.requests().into_iter().map(count)), [3, 0]);
}
