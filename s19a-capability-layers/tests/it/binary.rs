use insta::assert_snapshot;
use serde_json::json;
use testing::Program;

use crate::{EXE, run, s19a_with, stdio};

#[test]
fn demo() {
    // As in a bare container, which has no certificates.
    let s19a = Program::new(EXE).env("SSL_CERT_FILE", "none").env("SSL_CERT_DIR", "none");
    assert_snapshot!(s19a.run(&[]));
    assert!(s19a.left_nothing());
}

#[test]
fn payoff() {
    assert_snapshot!(Program::new(EXE).run(&["payoff"]));
}

#[test]
fn list_shows_each_servers_scope_and_state() {
    let s19a = s19a_with(json!({
        "tea": stdio("showcase"),
        "broken": stdio("faulty --crash"),
        "off": {"command": "anything", "disabled": true},
    }));
    assert_snapshot!(format!(
        "{}{}",
        s19a.run(&["mcp", "list"]),
        s19a.run(&["mcp", "list", "--json"])
    ));
}

#[test]
fn probe_shows_what_one_server_offers() {
    let s19a = s19a_with(json!({"tea": stdio("showcase"), "broken": stdio("faulty --crash")}));
    let probe = |name| s19a.run(&["mcp", "probe", name]).to_string();
    assert_snapshot!(
        ["tea", "broken", "missing"]
            .map(probe)
            .concat()
            .replace(env!("CARGO_PKG_VERSION"), "VERSION")
    );
}

#[tokio::test]
async fn resources_and_prompts_are_there_for_the_user() {
    let s19a = s19a_with(json!({"tea": stdio("showcase"), "plain": stdio("text")}));
    let mut transcript = String::new();
    for line in [
        "resources",
        "read tea showcase://tea/mint",
        "read tea showcase://logo",
        "read tea showcase://cake",
        "prompts",
        r#"prompt tea review {"code":42}"#,
        "prompt tea review [1]",
    ] {
        transcript += &run(&s19a, line).await.to_string();
    }
    assert_snapshot!(transcript);
}

#[test]
fn in_chat_a_prompt_is_a_slash_command() {
    let script = json!({"turns": [{"say": "First answer."}, {"say": "Second answer."}]});
    let s19a = s19a_with(json!({"tea": stdio("showcase")})).file("script.json", script.to_string());
    let typed = "/prompts\n/tea:review focus=style\n/tea:review a = b focus=style\n/nope\n\
        /etc/hosts looks wrong\n/read tea showcase://menu\n/reload\n/mcp\n";
    assert_snapshot!(s19a.run_with_input(&["chat", "--model", "script:script.json"], typed));
}
