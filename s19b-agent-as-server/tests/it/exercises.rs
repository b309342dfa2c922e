//! Checkpoints that only the exercises need.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::caller::{Caller, calls, copier, scripted};

/// Each event's id, type and gist.
fn outline(events: &[Value]) -> String {
    let line = |event: &Value| {
        let gist =
            ["/calls/0/name", "/tool", "/decision", "/results/0/status", "/text", "/outcome"];
        let gist = gist.iter().find_map(|key| event.pointer(key)?.as_str()).unwrap_or("");
        format!("{} {} {gist}\n", event["id"], event["type"].as_str().unwrap())
    };
    events.iter().map(line).collect()
}

#[test]
fn each_reply_of_the_model_is_an_event() {
    let read = calls("read_file", json!({"path": "notes.txt"}));
    let program = scripted(json!([read, {"say": "I have read it."}, {"say": "It said {{1}}"}]));
    let mut caller = Caller::start(&program, &[]);
    caller.send_and_pause("a", "Read the notes.");
    caller.send_and_pause("a", "What did they say?");
    assert_snapshot!(outline(&caller.events()));

    #[cfg(unix)]
    {
        let mut too_long = calls("write_file", json!({"path": "ran.txt", "content": "It ran."}));
        too_long["say"] = "x".repeat(20_000).into();
        let program = scripted(json!([too_long, {"say": "Done."}]));
        let mut caller = Caller::on_a_full_disk(&program, 8, "--allow write_file");
        caller.send("a", "Write the file.");
        while caller.state("a") != "idle" {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        let ran = program.workspace().join("ran.txt").exists();
        assert!(!ran, "on a full disk, a call ran that is not in the journal");
    }
}

#[test]
fn the_caller_is_shown_the_whole_question() {
    let program = copier();
    let mut caller = Caller::start(&program, &["--remote-approvals", "--ask", "Edit(RELEASE.txt)"]);
    let request = caller.send_and_pause("a", "Copy it.");
    let line = |key: &str| match &request[key] {
        Value::String(text) => format!("{key:10} {}\n", text.replace('\n', "\n           ")),
        other => format!("{key:10} {other}\n"),
    };
    assert_snapshot!(["type", "tool", "arguments", "reason", "details"].map(line).concat());
}

#[test]
fn a_yes_runs_the_call_and_a_no_does_not() {
    let program = copier();
    let mut caller = Caller::start(&program, &["--remote-approvals"]);
    for decision in ["deny", "allow"] {
        let request = caller.send_and_pause(decision, "Copy it.");
        if request["type"] == "permission_requested" {
            let respond = json!({"request": request["id"], "decision": decision});
            if caller.try_call("permissions_respond", respond).is_ok() {
                caller.pause(&request["id"]);
            }
        }
    }
    assert_snapshot!(outline(&caller.events()));
}

#[test]
fn each_page_begins_where_the_last_one_ended() {
    let program = scripted(json!([{"say": "2"}, {"say": "4"}, {"say": "6"}]));
    let mut caller = Caller::start(&program, &[]);
    for text in ["1", "3", "5"] {
        caller.send_and_pause("a", text);
    }
    let (mut pages, mut after) = (String::new(), json!(0));
    for number in 1..=4 {
        let page =
            caller.call("messages_read", json!({"conversation": "a", "after": after, "limit": 2}));
        let messages = page["messages"].as_array().unwrap().iter();
        let texts: String =
            messages.map(|it| format!("message {}, ", it["text"].as_str().unwrap())).collect();
        let ending = if page["more"] == true { "and there is more" } else { "no more" };
        pages += &format!("page {number}: {texts}{ending}\n");
        after = page["cursor"].clone();
    }
    assert_snapshot!(pages);
}

#[test]
fn only_a_caller_with_the_flag_can_answer_the_gate() {
    let program = copier();
    let mut with_flag = Caller::start(&program, &["--remote-approvals"]);
    let request = with_flag.send_and_pause("a", "Copy it.");
    let allow = json!({"request": request["id"], "decision": "allow"});
    let answer = |caller: &mut Caller| match caller.try_call("permissions_respond", allow.clone()) {
        Ok(_) => "accepted",
        Err(_) => "refused",
    };
    let without = answer(&mut Caller::start(&program, &[]));
    assert_snapshot!(format!(
        "without the flag: {without}\nwith the flag: {}",
        answer(&mut with_flag)
    ));
}
