use std::fs;

use serde_json::{Value, json};

use crate::caller::{Caller, calls, copier, journal, scripted};

#[test]
fn a_whole_turn_is_the_same_in_both_eras_with_nothing_but_protocol_on_stdout() {
    let logs = [false, true].map(|old_era| {
        let program = copier();
        let mut caller = Caller::start(&program, &["--wire", "--mode", "accept-edits"]);
        let hello = match old_era {
            true => caller.handshake(),
            false => caller.request("server/discover", json!({})),
        };
        assert!(hello["result"]["instructions"].as_str().unwrap().contains("(scripted)"));
        caller.send_and_pause("release", "Copy the release name.");
        let log = caller.log();
        assert_eq!(caller.hang_up(), Some(0));
        log
    });
    assert_eq!(logs[0], logs[1]);
    insta::assert_snapshot!("a_whole_turn", logs[0]);
}

#[test]
fn the_next_message_carries_on_from_the_history_even_after_a_restart() {
    let read = calls("read_file", json!({"path": "notes.txt"}));
    let program = scripted(json!([read, {"say": "Read it."}, {"say": "It said {{1}}"}]));
    Caller::start(&program, &[]).send_and_pause("a", "Read the notes.");
    fs::remove_file(program.workspace().join("notes.txt")).unwrap();

    let mut caller = Caller::start(&program, &[]);
    caller.send_and_pause("a", "What did it say?");
    assert_eq!(caller.last_words("a"), "It said pelican-42");
}

#[test]
fn conversations_run_side_by_side_with_one_turn_at_a_time_in_each() {
    let program = copier();
    let mut caller = Caller::start(&program, &["--remote-approvals"]);
    caller.send_and_pause("a", "Copy it.");
    let second = caller.send_and_pause("b", "Copy it.");
    assert_eq!(caller.respond_and_pause(&second, "allow")["outcome"], "done");

    let again = caller.try_call("messages_send", json!({"conversation": "a", "text": "Hurry."}));
    assert!(again.unwrap_err().contains("in the middle of a turn"));
    assert_eq!(
        caller.call("conversations_list", json!({}))["conversations"],
        json!([
            {"conversation": "a", "state": "waiting", "messages": 4, "last_turn": null},
            {"conversation": "b", "state": "idle", "messages": 6, "last_turn": {"outcome": "done"}},
        ])
    );
}

#[test]
fn a_cursor_misses_nothing_and_repeats_nothing() {
    let read = calls("read_file", json!({"path": "notes.txt"}));
    let program = scripted(json!([read, {"say": "{{1}}"}])).file("notes.txt", "é".repeat(6000));
    let mut caller = Caller::start(&program, &[]);
    for name in 0..8 {
        caller.send(&name.to_string(), "Read it.");
    }

    let (mut ids, mut cursor, mut pages) = (Vec::new(), json!(0), 0);
    while ids.len() < 8 * 5 {
        let page = caller.call("events_wait", json!({"after": cursor, "timeout_secs": 60}));
        assert_ne!(page["cursor"], cursor, "the cursor must move on");
        ids.extend(page["events"].as_array().unwrap().iter().map(|event| event["id"].clone()));
        assert!(page.to_string().len() < s01_loop::OUTPUT_LIMIT, "our own host would cut this");
        (cursor, pages) = (page["cursor"].clone(), pages + 1);
    }
    assert_eq!(ids, (1..=40).map(Value::from).collect::<Vec<_>>());
    assert!(pages > 8);

    let quiet = caller.call("events_wait", json!({"after": cursor, "timeout_secs": 0.01}));
    assert_eq!(quiet, json!({"events": [], "cursor": 40, "more": false}));
}

#[test]
fn a_wait_does_not_hold_up_the_call_that_ends_it() {
    let program = copier();
    let mut caller = Caller::start(&program, &[]);
    let wait = json!({"timeout_secs": 60, "until_pause": true});
    caller.begin("tools/call", json!({"name": "events_wait", "arguments": wait}));
    let say = json!({"conversation": "a", "text": "Copy it."});
    caller.begin("tools/call", json!({"name": "messages_send", "arguments": say}));

    let replies = [caller.next_reply(), caller.next_reply()];
    let waited = replies.iter().find(|reply| reply["id"] == 1).unwrap();
    let events = waited["result"]["structuredContent"]["events"].as_array().unwrap();
    assert_eq!((events.len(), &events[6]["type"]), (7, &json!("turn_ended")));
}

#[test]
fn a_history_is_read_in_pages_and_a_long_message_is_never_cut() {
    let program = scripted(json!([{"say": "One."}, {"say": "Two."}]));
    let mut caller = Caller::start(&program, &[]);
    let long = "line\n".repeat(100_000);
    caller.send_and_pause("a", "Hello.");
    caller.send_and_pause("a", &long);

    let page = caller.call("messages_read", json!({"conversation": "a", "limit": 1}));
    assert_eq!((&page["messages"][0]["text"], &page["more"]), (&json!("Hello."), &json!(true)));
    let texts: Vec<_> =
        caller.messages("a").iter().map(|message| message["text"].clone()).collect();
    assert_eq!(texts, ["Hello.", "One.", &long, "Two."]);
}

#[test]
fn a_name_is_never_a_path() {
    let program = scripted(json!([{"say": "Hello."}]));
    let outside = program.workspace().join("escaped");
    let names =
        ["../../workspace/escaped", outside.to_str().unwrap(), "..", "CON", "a", "A", "a\n\0é"];
    let mut caller = Caller::start(&program, &[]);
    for name in names {
        caller.send_and_pause(name, name);
        assert_eq!(caller.messages(name)[0]["text"], name);
    }
    drop(caller);

    let count = |folder: &std::path::Path| fs::read_dir(folder).unwrap().count();
    assert_eq!(count(&program.workspace()), 2, "the notes and the script");
    assert_eq!(count(&program.home()), 1, "the folder of conversations");
    assert_eq!(count(journal(&program).parent().unwrap()), 2, "the journal and its lock");
}

#[test]
fn a_turn_that_fails_says_why_and_the_conversation_goes_on() {
    let program = copier();
    let mut caller = Caller::start(&program, &["--max-turns", "2"]);
    let ending = caller.send_and_pause("a", "Copy it.");
    assert_eq!(ending["outcome"], "failed");
    assert!(ending["error"].as_str().unwrap().contains("no answer after 2 turns"));
    assert_eq!(caller.send_and_pause("a", "Go on.")["outcome"], "done");
}

#[test]
fn only_so_many_turns_are_under_way_at_once() {
    let program = scripted(json!([calls("write_file", json!({"path": "a", "content": ""}))]));
    let mut caller = Caller::start(&program, &["--remote-approvals"]);
    for name in 0..64 {
        caller.send(&name.to_string(), "Write.");
    }
    let refused = caller.try_call("messages_send", json!({"conversation": "64", "text": "Write."}));
    assert!(refused.unwrap_err().contains("64 turns are under way, which is the limit"));
}

#[test]
fn a_bad_call_is_told_what_is_wrong_and_changes_nothing() {
    let program = scripted(json!([{"say": "Hello."}]));
    let mut caller = Caller::start(&program, &["--remote-approvals"]);
    caller.send_and_pause("a", "Hello.");
    let before = caller.events();

    let mut errors = String::new();
    for (tool, arguments) in [
        ("messages_send", json!({"conversation": "b"})),
        ("messages_send", json!({"conversation": "", "text": "Hello."})),
        ("messages_send", json!({"conversation": "b".repeat(201), "text": "Hello."})),
        ("messages_send", json!({"conversation": "b", "text": " \n"})),
        ("messages_send", json!({"conversation": "b", "text": "x".repeat((1 << 20) + 1)})),
        ("conversation_get", json!({"conversation": "b"})),
        ("messages_read", json!({"conversation": "a", "limit": 0})),
        ("attachments_fetch", json!({"conversation": "a", "message": 0})),
        ("attachments_fetch", json!({"conversation": "a", "message": 1})),
        ("events_poll", json!({"after": -1})),
        ("events_poll", json!({"cursor": 1})),
        ("events_wait", json!({"after": u64::MAX})),
        ("events_wait", json!({"timeout_secs": 1e300})),
        ("permissions_respond", json!({"request": 1, "decision": "allow"})),
        ("permissions_respond", json!({"request": 1, "decision": "always"})),
        ("bash", json!({"command": "ls"})),
    ] {
        errors += &format!("{tool}: {}\n", caller.try_call(tool, arguments).unwrap_err());
    }
    insta::assert_snapshot!("bad_calls", errors);
    assert_eq!(caller.events(), before);
}

#[test]
fn a_prompt_that_got_no_reply_can_be_read_but_is_not_sent_again() {
    let program = scripted(json!([{"say": "Hello."}]));
    let mut caller = Caller::start(&program, &[]);
    caller.send_and_pause("a", "Hello.");
    assert_eq!(caller.send_and_pause("a", "Past the end of the script.")["outcome"], "failed");
    drop(caller);

    let turns = json!({"turns": [{"say": "Hello."}, {"say": "Yes."}, {"say": "Bye."}]});
    let program = program.file("script.json", turns.to_string());
    let mut caller = Caller::start(&program, &["--trace", "run.html"]);
    caller.send_and_pause("a", "Still there?");
    caller.send_and_pause("a", "Bye.");
    let prompts = caller.events().into_iter().filter(|event| event["type"] == "user");
    assert_eq!(prompts.map(|event| event["id"].clone()).collect::<Vec<_>>(), [1, 4, 6, 9]);
    caller.hang_up();
    let sent = fs::read_to_string(program.workspace().join("run.html")).unwrap();
    assert!(sent.contains("Still there?") && !sent.contains("Past the end"));
}

#[test]
fn the_transcript_names_the_conversation_of_each_call() {
    let program = copier();
    let log = program.home().join("stderr");
    let args = ["serve", "agent", "--model", "script:script.json", "--wire", "--remote-approvals"];
    let mut caller = Caller::of(program.command(&args).stderr(fs::File::create(&log).unwrap()));
    let (first, second) =
        (caller.send_and_pause("a", "Copy."), caller.send_and_pause("b", "Copy."));
    caller.respond_and_pause(&first, "deny");
    caller.respond_and_pause(&second, "allow");
    let shown = fs::read_to_string(log).unwrap();
    for row in ["host │ [a] write_file: denied", "host │ [b] write_file: ok"] {
        assert_eq!(shown.matches(row).count(), 1, "{shown}");
    }
}

#[test]
fn seven_hundred_conversations_come_in_pages_that_no_host_would_cut() {
    let program = copier();
    let names: Vec<_> = (0..700).map(|number| format!("task {number:03}")).collect();
    let mut lines = String::new();
    for name in &names {
        for event in [json!({"message": {"user": "Hi."}}), json!({"ended": {"outcome": "done"}})] {
            lines += &format!("{}\n", json!({"version": 1, "conversation": name, "event": event}));
        }
    }
    disk::write_private(&journal(&program), lines.as_bytes()).unwrap();

    let mut caller = Caller::start(&program, &[]);
    let first = caller.call("conversations_list", json!({}));
    assert!(first.to_string().len() < s01_loop::OUTPUT_LIMIT, "our own host would cut this");
    let all = caller.every_page("conversations_list", json!({}), "conversations");
    assert_eq!(all.iter().map(|each| each["conversation"].clone()).collect::<Vec<_>>(), names);

    caller.call("conversation_delete", json!({"conversation": "task 001"}));
    let page = caller.call("conversations_list", json!({"after": "task 001", "limit": 1}));
    assert_eq!((&page["cursor"], &page["more"]), (&json!("task 002"), &json!(true)));
}

#[test]
fn open_requests_come_in_pages_too() {
    let write = calls("write_file", json!({"path": "a", "content": "x".repeat(9000)}));
    let program = scripted(json!([write]));
    let mut caller = Caller::start(&program, &["--remote-approvals"]);
    let asked = ["d", "c", "b", "a"].map(|name| caller.send_and_pause(name, "Write."));
    assert_eq!(caller.call("permissions_list_open", json!({}))["more"], true);
    assert_eq!(caller.every_page("permissions_list_open", json!({}), "requests"), asked);
}

#[test]
fn a_deleted_conversation_leaves_no_text_and_moves_no_cursor() {
    let program = copier();
    let mut caller = Caller::start(&program, &["--remote-approvals"]);
    let mut other = Caller::start(&program, &[]);
    let request = caller.send_and_pause("a", "Something private.");
    other.send_and_pause("b", "Copy it.");
    let delete = json!({"conversation": "a"});
    let refused = other.try_call("conversation_delete", delete.clone());
    assert!(refused.unwrap_err().contains("in the middle of a turn"));
    caller.respond_and_pause(&request, "deny");

    let mut kept = other.events();
    kept.retain(|event| event["conversation"] == "b");
    let id = caller.call("conversation_delete", delete.clone())["cursor"].take();
    kept.push(json!({"id": id, "conversation": "a", "type": "conversation_deleted"}));
    assert!(!fs::read_to_string(journal(&program)).unwrap().contains("private"));
    for reader in [&mut caller, &mut other, &mut Caller::start(&program, &[])] {
        assert_eq!(reader.events(), kept);
        let gone = reader.try_call("conversation_delete", delete.clone());
        assert!(gone.unwrap_err().contains("there is no conversation"));
    }
    let ran = program.run(&["serve", "agent", "--model", "script:script.json"]);
    assert!(ran.code == 0 && !ran.stderr.contains("damaged"), "{ran}");

    other.send_and_pause("a", "Afresh.");
    assert_eq!(caller.messages("a")[0]["text"], "Afresh.");
}

#[test]
fn each_conversation_replaces_only_what_it_has_read_itself() {
    let read = calls("read_file", json!({"path": "notes.txt"}));
    let write = calls("write_file", json!({"path": "notes.txt", "content": "new"}));
    let program = scripted(json!([read, {"say": "Read."}, write, {"say": "{{last}}"}]));
    let mut caller = Caller::start(&program, &["--mode", "accept-edits"]);
    for (name, text) in [("a", "Read."), ("b", "Read."), ("a", "Write."), ("b", "Write.")] {
        caller.send_and_pause(name, text);
    }
    assert_eq!(caller.last_words("a"), "Wrote 3 bytes to notes.txt.");
    assert!(caller.last_words("b").contains("has changed since you read it"));
}

#[test]
fn one_that_is_open_at_a_keyboard_or_has_restrictions_takes_no_message() {
    use s19b_agent_as_server::{LocalStore, RESTRICTIONS};

    let program = scripted(json!([{"say": "One."}, {"say": "Two."}]));
    let (mut caller, local) = (Caller::start(&program, &[]), LocalStore::at(&program.home()));
    caller.send_and_pause("a", "Hello.");
    let mut send =
        || caller.try_call("messages_send", json!({"conversation": "a", "text": "And?"}));

    let open = local.open("a").unwrap();
    assert!(send().unwrap_err().contains("open in a chat"));
    drop(open);
    disk::write_private(&local.folder_of("a").join(RESTRICTIONS), b"{}").unwrap();
    assert!(send().unwrap_err().contains("--lift all"));
    caller.call("conversation_delete", json!({"conversation": "a"}));
    assert!(!local.folder_of("a").exists());
}
