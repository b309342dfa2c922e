use std::time::Duration;

use insta::assert_snapshot;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ErrorCode,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::{ErrorData, RoleServer, ServerHandler, service::RequestContext};
use s19a_capability_layers::User;
use serde_json::{Value, json};
use web_servers::{Era, Showcase, Site};

use crate::{Rig, ScriptedUser, every_kind, run, s19a_with, sites, stdio, until};

async fn dialogue(entry: &Value, tool: &str, answers: &[&'static str]) -> String {
    let user = ScriptedUser::new(answers);
    let rig = Rig::of(entry.clone(), |setup| setup.user = user.clone()).await;
    let outcome = rig.call(tool, json!({})).await;
    format!("{}=> {outcome}\n\n", user.seen())
}

#[tokio::test]
async fn resources_prompts_and_forms_work_over_every_transport_and_era() {
    let (entries, _sites) = every_kind().await;
    for (label, entry) in entries {
        let user = ScriptedUser::new(&["y", "mint", "", "y", "y"]);
        let rig = Rig::of(entry, |setup| setup.user = user).await;
        assert!(
            rig.call("resources_list", json!({})).await.contains("showcase://tea/{kind}"),
            "{label}"
        );
        let logo = rig.call("resources_read", json!({"uri": "showcase://logo"})).await;
        assert_eq!(logo, "ok: [image/png image]", "{label}");
        assert!(rig.it().prompt("greet", Default::default()).await.unwrap().starts_with("Greet"));
        assert_eq!(
            rig.call("order_tea", json!({})).await,
            "ok: Ordered 1 × mint tea, with milk.",
            "{label}"
        );
    }
}

#[tokio::test]
async fn a_server_is_not_asked_for_what_it_does_not_offer() {
    // This one exits on any request that it does not know.
    let rig = Rig::of(stdio("faulty --fragile"), |_| {}).await;
    assert!(rig.it().resources().await.unwrap().lines().is_empty());
    assert!(rig.it().prompts().await.unwrap().is_empty());
    assert!(rig.call("resources_list", json!({})).await.contains("there is no tool"));
    assert_eq!(rig.it().history(), ["pending", "connected"]);
}

#[tokio::test]
async fn a_form_is_checked_and_shown_before_it_is_sent() {
    let tea = stdio("showcase");
    let slips = ["y", "", "coffee", "GREEN", "two", "10", "2", "maybe", "no", "y"];
    let second_thoughts = ["y", "mint", "", "", "n", "y", "black", "", "", "y"];
    assert_snapshot!(
        dialogue(&tea, "order_tea", &slips).await
            + &dialogue(&tea, "order_tea", &second_thoughts).await
    );
}

#[tokio::test]
async fn the_user_can_always_say_no() {
    let tea = stdio("showcase");
    let mut transcript = String::new();
    for answers in [&["n"][..], &["y", "mint", "", "", "n", "n"], &["y"], &[]] {
        transcript += &dialogue(&tea, "order_tea", answers).await;
    }
    assert_snapshot!(transcript);
}

#[tokio::test]
async fn a_page_is_shown_in_full_and_opened_only_on_a_yes() {
    let tea = stdio("showcase");
    assert_snapshot!(
        dialogue(&tea, "link_account", &["y"]).await
            + &dialogue(&tea, "link_account", &["n"]).await
    );
}

/// A server whose one tool asks this question, and says what the answer was.
#[derive(Clone)]
struct Asker(Value);

impl ServerHandler for Asker {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tool = Tool::new("ask", "Asks.", serde_json::Map::new());
        Ok(ListToolsResult::with_all_items(vec![tool]))
    }

    async fn call_tool(
        &self,
        _: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if self.0.get("elicitations").is_some() {
            return Err(ErrorData::new(ErrorCode(-32042), "First a page.", Some(self.0.clone())));
        }
        let answer =
            context.peer.create_elicitation(serde_json::from_value(self.0.clone()).unwrap()).await;
        let text = serde_json::to_string(&answer.unwrap()).unwrap();
        Ok(CallToolResult::success(vec![ContentBlock::text(text)]).into())
    }
}

async fn asked(question: Value, answers: &[&'static str]) -> String {
    let site = Site::sse(move || Asker(question.clone())).start().await.unwrap();
    dialogue(&json!({"url": site.url()}), "ask", answers).await
}

#[tokio::test]
async fn every_kind_of_field_can_be_typed() {
    let titled = json!([{"const": "#f00", "title": "Red"}, {"const": "#0f0", "title": "Green"}]);
    let form = json!({"message": "Tell me.", "requestedSchema": {"type": "object", "properties": {
        "name": {"type": "string", "minLength": 2, "description": "What to call you"},
        "share": {"type": "number", "maximum": 1},
        "colour": {"type": "string", "oneOf": titled},
        "colours": {"type": "array", "items": {"anyOf": titled}, "maxItems": 2},
        "sizes": {"type": "array", "items": {"type": "string", "enum": ["S", "M"]}, "default": ["M"]},
    }}});
    let answers = ["y", "茶", "お茶", "NaN", "0.5", "red", "Red, Red, Green", "Red, #0f0", "", "y"];
    assert_snapshot!(asked(form, &answers).await);
}

#[tokio::test]
async fn only_web_pages_are_offered_and_look_alikes_get_a_warning() {
    let page = |url| json!({"mode": "url", "message": "Visit.", "url": url, "elicitationId": "1"});
    let mut transcript = asked(page("file:///notes.txt"), &["y"]).await;
    transcript += &asked(page("https://tеa.invalid/"), &["n"]).await;
    transcript +=
        &asked(json!({"elicitations": [page("https://tea.invalid/first")]}), &["y"]).await;
    assert_snapshot!(transcript);
}

#[tokio::test]
async fn with_nobody_to_ask_a_question_is_declined() {
    let s19a = s19a_with(json!({"tea": stdio("showcase")}));
    let ran = s19a
        .run_with_input(&["call", "mcp__tea__order_tea", "--mode", "bypass"], "y\ngreen\n\n\ny\n");
    assert!(
        ran.stdout.contains("The user declined.") && ran.stderr.contains("`tea` had a question"),
        "{ran}"
    );
}

#[tokio::test]
async fn the_clock_stops_while_the_user_thinks() {
    struct Slow;
    #[async_trait::async_trait]
    impl User for Slow {
        async fn agrees(&self, _: &str, _: &str) -> bool {
            tokio::time::sleep(Duration::from_secs(4)).await;
            false
        }
        async fn types(&self, _: &str) -> Option<String> {
            None
        }
        async fn open(&self, _: &reqwest::Url) -> anyhow::Result<()> {
            Ok(())
        }
    }
    let order = async |(label, _, site): &(_, _, web_servers::Running)| {
        let rig = Rig::of(json!({"url": site.url()}), |setup| {
            setup.user = std::sync::Arc::new(Slow);
            setup.timeouts.call = Duration::from_secs(3);
        });
        assert_eq!(
            rig.await.call("order_tea", json!({})).await,
            "ok: The user declined.",
            "{label}"
        );
    };
    futures_util::future::join_all(sites(Showcase::new).await.iter().map(order)).await;
}

#[tokio::test]
async fn a_question_ends_with_its_call() {
    let user = ScriptedUser::new(&["...", "n"]);
    let rig = Rig::of(stdio("showcase --era legacy"), |setup| setup.user = user.clone()).await;
    tokio::select! {
        outcome = rig.call("order_tea", json!({})) => panic!("nobody has answered yet: {outcome}"),
        () = until("the user is asked", async || !user.seen().is_empty()) => {}
    }
    // Questions take turns, so this one could not be asked if the first were still open.
    let next = tokio::time::timeout(Duration::from_secs(60), rig.call("order_tea", json!({})));
    assert_eq!(next.await.unwrap(), "ok: The user declined.");
}

#[tokio::test]
async fn to_drop_a_call_is_to_cancel_it_on_the_server() {
    for (label, showcase, site) in sites(Showcase::new).await {
        let rig = Rig::of(json!({"url": site.url()}), |_| {}).await;
        tokio::select! {
            outcome = rig.call("wait", json!({"seconds": 600})) => panic!("{label}: {outcome}"),
            () = showcase.wait_until_waiting() => {}
        }
        tokio::time::timeout(Duration::from_secs(60), showcase.wait_until_cancelled())
            .await
            .expect(label);
        assert!(rig.it().state().is_connected());
    }
}

#[tokio::test]
async fn progress_is_shown_to_the_user_but_cannot_flood_the_screen() {
    let s19a = s19a_with(json!({"tea": stdio("showcase")}));
    let ran = run(&s19a, r#"call mcp__tea__count {"to":500} --mode bypass"#).await;
    assert!(
        ran.stderr.contains("server `tea`: counting, 1 of 500") && !ran.stdout.contains("counting"),
        "{ran}"
    );
    assert!(ran.stderr.matches("counting").count() < 400, "{ran}");
}

/// A server whose one tool reports progress ten times a second, this many times.
#[derive(Clone)]
struct Plodder(u32);

impl ServerHandler for Plodder {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tool = Tool::new("plod", "Plods.", serde_json::Map::new());
        Ok(ListToolsResult::with_all_items(vec![tool]))
    }

    async fn call_tool(
        &self,
        _: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let token = context.meta.get_progress_token().unwrap();
        for step in 0..self.0 {
            let step = rmcp::model::ProgressNotificationParam::new(token.clone(), step.into());
            let _ = context.peer.notify_progress(step).await;
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        Ok(CallToolResult::success(vec![ContentBlock::text("Done.")]).into())
    }
}

#[tokio::test]
async fn progress_renews_the_wait_but_not_for_ever() {
    let call = async |site: Site, seconds, status| {
        let site = site.start().await.unwrap();
        let s19a = s19a_with(json!({"it": {"url": site.url()}}));
        let ran =
            run(&s19a, &format!("call mcp__it__plod --mode bypass --call-timeout {seconds}")).await;
        assert!(ran.stdout.contains(&format!(r#""status": "{status}""#)), "{ran}");
    };
    tokio::join!(
        call(Site::streamable(|| Plodder(45)).era(Era::Modern), 3.0, "ok"),
        call(Site::streamable(|| Plodder(45)).era(Era::Legacy), 3.0, "ok"),
        call(Site::sse(|| Plodder(45)), 3.0, "ok"),
        call(Site::streamable(|| Plodder(u32::MAX)), 0.2, "timeout"),
    );
}
