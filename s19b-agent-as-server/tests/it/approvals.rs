use std::fs;

use serde_json::json;
use testing::Program;

use crate::caller::{Caller, copier};

fn release(program: &Program) -> Option<String> {
    fs::read_to_string(program.workspace().join("RELEASE.txt")).ok()
}

#[test]
fn a_call_waits_at_the_gate_until_the_caller_allows_it() {
    let program = copier();
    let mut caller = Caller::start(&program, &["--remote-approvals"]);
    let request = caller.send_and_pause("release", "Copy the release name.");
    assert_eq!(caller.call("permissions_list_open", json!({}))["requests"], json!([request]));
    assert_eq!((caller.state("release"), release(&program)), (json!("waiting"), None));

    caller.respond_and_pause(&request, "allow");
    assert_eq!(release(&program).as_deref(), Some("pelican-42"));
    assert_eq!(caller.call("permissions_list_open", json!({}))["requests"], json!([]));
    insta::assert_snapshot!("an_approval", caller.log());
}

#[test]
fn a_no_is_a_result_and_cannot_be_taken_back() {
    let program = copier();
    let mut caller = Caller::start(&program, &["--remote-approvals"]);
    let request = caller.send_and_pause("a", "Copy it.");
    assert_eq!(caller.respond_and_pause(&request, "deny")["outcome"], "done");
    assert_eq!(caller.messages("a")[4]["results"][0]["status"], "denied");

    let again = json!({"request": request["id"], "decision": "allow"});
    assert!(
        caller.try_call("permissions_respond", again).unwrap_err().contains("no request 5 is open")
    );
    assert_eq!(release(&program), None);
}

#[test]
fn an_approval_is_for_one_call() {
    let program = copier();
    let mut caller = Caller::start(&program, &["--remote-approvals"]);
    let request = caller.send_and_pause("a", "Copy it.");
    caller.respond_and_pause(&request, "allow");
    assert_eq!(caller.send_and_pause("b", "Copy it.")["type"], "permission_requested");
}

#[test]
fn without_the_flag_ask_is_a_refusal() {
    let program = copier();
    let mut caller = Caller::start(&program, &[]);
    assert_eq!(caller.send_and_pause("a", "Copy it.")["type"], "turn_ended");
    assert!(caller.last_words("a").contains("Edit("), "the refusal names the rule to add");
    assert_eq!(release(&program), None);
}

#[test]
fn without_the_flag_the_tool_is_neither_listed_nor_callable() {
    let program = copier();
    let mut asking = Caller::start(&program, &["--remote-approvals"]);
    let request = asking.send_and_pause("a", "Copy it.");

    let mut caller = Caller::start(&program, &[]);
    let tools = caller.request("tools/list", json!({}))["result"]["tools"].take();
    assert!(tools.as_array().unwrap().iter().all(|tool| tool["name"] != "permissions_respond"));
    let allow = json!({"request": request["id"], "decision": "allow"});
    assert_eq!(
        caller.try_call("permissions_respond", allow).unwrap_err(),
        "no tool `permissions_respond`"
    );
    assert_eq!(asking.state("a"), "waiting");
}

#[test]
fn a_deny_rule_is_never_put_to_the_caller() {
    let program = copier();
    let mut caller =
        Caller::start(&program, &["--remote-approvals", "--deny", "Edit(RELEASE.txt)"]);
    assert_eq!(caller.send_and_pause("a", "Copy it.")["type"], "turn_ended");
    assert_eq!(caller.messages("a")[4]["results"][0]["status"], "denied");
    assert_eq!(release(&program), None);
}

#[test]
fn another_process_on_the_same_home_can_answer() {
    let program = copier();
    let mut first = Caller::start(&program, &["--remote-approvals"]);
    let mut second = Caller::start(&program, &["--remote-approvals"]);
    let request = first.send_and_pause("a", "Copy it.");

    let barge_in = second.try_call("messages_send", json!({"conversation": "a", "text": "Stop."}));
    assert!(barge_in.unwrap_err().contains("in the middle of a turn"));
    assert_eq!(second.respond_and_pause(&request, "allow")["outcome"], "done");
    assert_eq!(release(&program).as_deref(), Some("pelican-42"));
}
