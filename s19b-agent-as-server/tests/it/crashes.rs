use std::{collections::BTreeSet, fs, io::Write, thread, time::Duration};

use serde_json::{Value, json};
use testing::Program;

use crate::caller::{Caller, assert_every_vendor_accepts, calls, copier, journal, scripted};

/// The journal of one whole turn with an approval: nine lines.
fn whole_journal(program: &Program) -> Vec<u8> {
    let mut caller = Caller::start(program, &["--remote-approvals"]);
    let request = caller.send_and_pause("a", "Copy it. Ça va?");
    caller.respond_and_pause(&request, "allow");
    fs::read(journal(program)).unwrap()
}

#[test]
fn whenever_the_server_is_killed_every_acknowledged_message_is_there_afterwards() {
    let read = calls("read_file", json!({"path": "notes.txt"}));
    let write = calls("write_file", json!({"path": "RELEASE.txt", "content": "{{1}}"}));
    let program = scripted(json!([read, write, read, write, {"say": "Done."}, {"say": "Done."}]));
    let (mut seen, mut stopping_points) = (Vec::<Value>::new(), BTreeSet::new());

    // A whole turn is 15 events. The kill comes after each in turn, at once and a moment later.
    for (events, delay) in (1..=15).flat_map(|events| [0, 300, 2000].map(|delay| (events, delay))) {
        let name = format!("{events} events and {delay} µs");
        let mut caller = Caller::start(&program, &["--remote-approvals"]);
        let first = caller.send(&name, &name).as_u64().unwrap();
        seen.push(json!({"id": first, "conversation": name, "type": "user", "text": name}));
        for id in first..first + events - 1 {
            if seen.last().unwrap()["type"] == "permission_requested" {
                caller.call("permissions_respond", json!({"request": id, "decision": "allow"}));
            }
            seen.push(caller.call("events_wait", json!({"after": id}))["events"][0].take());
        }
        thread::sleep(Duration::from_micros(delay));
        drop(caller);
        let lines = fs::read(journal(&program)).unwrap().iter().filter(|&&b| b == b'\n').count();
        stopping_points.insert(lines as u64 - first);
    }

    let mut caller = Caller::start(&program, &["--mode", "accept-edits"]);
    let events = caller.events();
    for event in &seen {
        assert!(events.contains(event), "lost: {event}");
    }
    assert!(stopping_points.len() >= 3, "at least the two waits at the gate, and the end");
    for event in seen.iter().filter(|event| event["type"] == "user") {
        let name = event["conversation"].as_str().unwrap();
        assert_every_vendor_accepts(&program, name);
        assert_eq!(caller.send_and_pause(name, "Go on.")["outcome"], "done");
    }
}

/// A kill seldom lands inside a write, so this test puts one at each edge and middle of each line.
#[test]
fn a_journal_that_was_cut_anywhere_keeps_its_whole_lines_and_goes_on() {
    let program = copier();
    let whole = whole_journal(&program);
    let events = Caller::start(&program, &[]).events();
    let program =
        program.file("script.json", json!({"turns": vec![json!({"say": "Yes."}); 4]}).to_string());

    let mut start = 0;
    for (whole_lines, line) in whole.split_inclusive(|&byte| byte == b'\n').enumerate() {
        for cut in [1, line.len() / 2, line.len() - 9, line.len() - 1, line.len()] {
            let left = &whole[..start + cut];
            fs::write(journal(&program), left).unwrap();

            let mut caller = Caller::start(&program, &[]);
            assert_eq!(caller.events()[..whole_lines], events[..whole_lines]);
            assert_eq!(caller.send_and_pause("a", "Still there?")["outcome"], "done");
            assert_every_vendor_accepts(&program, "a");
            assert!(fs::read(journal(&program)).unwrap().starts_with(left), "it only appends");
        }
        start += line.len();
    }
}

#[cfg(unix)]
#[test]
fn on_a_full_disk_all_that_was_written_can_be_read() {
    let program = copier();
    let whole = whole_journal(&program);
    let events = Caller::start(&program, &[]).events();
    let lines: Vec<_> = whole.split_inclusive(|&byte| byte == b'\n').collect();

    // The turn was waiting at the gate, and the line with its answer is torn.
    let left = [&lines[..5].concat(), &lines[5][..20]].concat();
    fs::write(journal(&program), &left).unwrap();
    let mut full = Caller::on_a_full_disk(&program, 0, "");
    assert_eq!(full.events(), events[..5]);
    assert_eq!(
        full.call("conversations_list", json!({}))["conversations"],
        json!([{"conversation": "a", "state": "idle", "messages": 4, "last_turn": {"outcome": "interrupted"}}])
    );
    assert_eq!(full.call("permissions_list_open", json!({}))["requests"], json!([]));
    let refused = full.try_call("messages_send", json!({"conversation": "a", "text": "Hello."}));
    assert!(refused.unwrap_err().contains("cannot write to"));
    assert_eq!(fs::read(journal(&program)).unwrap(), left);

    // Once there is room, both count the lines alike.
    let mut roomy = Caller::start(&program, &[]);
    assert_eq!(roomy.send_and_pause("a", "Go on.")["outcome"], "done");
    assert_eq!(full.events(), roomy.events());
    assert_every_vendor_accepts(&program, "a");
}

#[cfg(unix)]
#[test]
fn a_message_that_fills_the_disk_is_refused_and_the_rest_can_be_read() {
    let program = scripted(json!([{"say": "Hello."}]));
    let mut caller = Caller::on_a_full_disk(&program, 8, "");
    caller.send_and_pause("a", "Hello.");
    let long = json!({"conversation": "b", "text": "x".repeat(10_000)});
    assert!(caller.try_call("messages_send", long).unwrap_err().contains("cannot write to"));
    assert_eq!(caller.events().len(), 3);
}

#[test]
fn a_damaged_line_costs_only_itself() {
    let program = copier();
    let whole = whole_journal(&program);
    for vendor in models::Vendor::ALL {
        let script = json!({"vendor": vendor.name(), "turns": vec![json!({"say": "Yes."}); 4]});
        fs::write(program.workspace().join("script.json"), script.to_string()).unwrap();
        for damaged in 0..9 {
            let mut lines: Vec<_> = whole.split_inclusive(|&byte| byte == b'\n').collect();
            lines[damaged] = b"\0\0\xff\n";
            fs::write(journal(&program), lines.concat()).unwrap();
            let ending = Caller::start(&program, &[]).send_and_pause("a", "Still there?");
            assert_eq!(ending["outcome"], "done", "{vendor}, line {damaged}: {ending}");
        }
    }
}

#[test]
fn a_call_that_was_waiting_when_its_server_died_is_answered_and_never_run() {
    let program = copier();
    let mut dying = Caller::start(&program, &["--remote-approvals"]);
    let mut survivor = Caller::start(&program, &["--remote-approvals"]);
    let request = dying.send_and_pause("a", "Copy it.");
    assert_eq!(survivor.state("a"), "waiting");
    drop(dying);

    assert_eq!(survivor.pause(&request["id"])["outcome"], "interrupted");
    assert_eq!(survivor.messages("a")[4]["results"][0]["status"], "cancelled");
    let told = survivor.messages("a")[4]["results"][0]["text"].to_string();
    assert!(told.contains("It did not run"), "{told}");
    let late = json!({"request": request["id"], "decision": "allow"});
    assert!(survivor.try_call("permissions_respond", late).is_err());
    assert!(!program.workspace().join("RELEASE.txt").exists());
}

#[test]
fn hanging_up_ends_the_turns_that_are_under_way() {
    let program = copier();
    let mut caller = Caller::start(&program, &["--remote-approvals"]);
    let request = caller.send_and_pause("a", "Copy it.");
    let wait = json!({"after": request["id"], "timeout_secs": 3600});
    caller.begin("tools/call", json!({"name": "events_wait", "arguments": wait}));

    assert_eq!(caller.hang_up(), Some(0));
    assert!(fs::read_to_string(journal(&program)).unwrap().ends_with("\"interrupted\"}}}\n"));
    assert_every_vendor_accepts(&program, "a");
}

#[test]
fn processes_that_share_a_conversation_take_turns_in_it() {
    let read = calls("read_file", json!({"path": "notes.txt"}));
    let turns: Vec<_> = (0..30).flat_map(|_| [read.clone(), json!({"say": "{{last}}"})]).collect();
    let program = scripted(json!(turns));
    let ten_turns = || {
        let mut caller = Caller::start(&program, &[]);
        for _ in 0..10 {
            let mut sent = Value::Null;
            testing::eventually("the conversation is free", || {
                let say = json!({"conversation": "shared", "text": "Read it."});
                caller.try_call("messages_send", say).map(|reply| sent = reply).is_ok()
            });
            assert_eq!(caller.pause(&sent["cursor"])["outcome"], "done");
        }
    };
    thread::scope(|scope| drop([(); 3].map(|()| scope.spawn(ten_turns))));

    let events = Caller::start(&program, &[]).events();
    let kinds: Vec<_> = events.iter().map(|event| event["type"].as_str().unwrap()).collect();
    assert_eq!(kinds, ["user", "assistant", "results", "assistant", "turn_ended"].repeat(30));
}

#[test]
fn a_process_waits_for_the_journal_and_sees_what_was_written_meanwhile() {
    let program = scripted(json!([{"say": "Hello."}]));
    let mut caller = Caller::start(&program, &[]);
    caller.call("events_poll", json!({}));

    // The test plays another process, in the middle of its own write.
    let lock = fs::File::open(journal(&program).with_extension("lock")).unwrap();
    lock.lock().unwrap();
    let line = r#"{"version":1,"conversation":"theirs","event":{"message":{"user":"First."}}}"#;
    let mut file = fs::File::options().append(true).open(journal(&program)).unwrap();
    write!(file, "{}", &line[..20]).unwrap();
    let say = json!({"conversation": "ours", "text": "Second."});
    caller.begin("tools/call", json!({"name": "messages_send", "arguments": say}));
    thread::sleep(Duration::from_millis(500)); // Time enough to do harm, if it ignored the lock.
    writeln!(file, "{}", &line[20..]).unwrap();
    lock.unlock().unwrap();

    caller.next_reply();
    assert_eq!(caller.messages("theirs")[0]["text"], "First.");
    assert_eq!(caller.messages("ours")[0]["text"], "Second.");
}

#[test]
fn a_newer_journal_is_refused_and_left_as_it_is() {
    let program = copier();
    let newer = [whole_journal(&program), br#"{"version":2,"news":true}"#.into()].concat();
    fs::write(journal(&program), &newer).unwrap();

    let ran = program.run(&["serve", "agent", "--model", "script:script.json"]);
    assert_eq!(ran.code, 2);
    assert!(ran.stderr.contains("journal.jsonl:10: this line has format version 2"), "{ran}");
    assert_eq!(fs::read(journal(&program)).unwrap(), newer);
}

#[cfg(unix)]
#[test]
fn the_journal_is_private_and_no_message_is_taken_once_it_is_gone() {
    use std::os::unix::fs::PermissionsExt;
    let program = copier();
    let mut caller = Caller::start(&program, &[]);
    caller.send_and_pause("a", "Copy it.");
    assert_eq!(fs::metadata(journal(&program)).unwrap().permissions().mode() & 0o777, 0o600);

    fs::remove_file(journal(&program)).unwrap();
    let refused = caller.try_call("messages_send", json!({"conversation": "b", "text": "Hello."}));
    assert!(refused.unwrap_err().contains("was removed or replaced"));
}
