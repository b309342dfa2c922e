//! The checkpoints of the exercises.

use compaction::{clear, newest};
use insta::assert_snapshot;
use models::{Message, Status};
use s01_loop::transcript;

use crate::{Bench, round, said, text, user};

#[test]
fn the_newest_work_begins_between_turns() {
    let read = |id| round(&[("read", id, 500)]);
    let working = [vec![user("task")], read("a"), read("b")].concat();
    let stopped = [working.clone(), vec![user("do this instead")]].concat();
    let answered = [working.clone(), vec![said(&text("x", 500)), user("next")]].concat();
    let mut table = String::new();
    for (name, view) in [
        ("prompt, call, result, call, result", working),
        ("the same, then a prompt", stopped),
        ("the same, then an answer and a prompt", answered),
        ("a prompt alone", vec![user("task")]),
    ] {
        table += &format!("{name}\n");
        // Just enough for the last few messages, and one token short of that.
        for from in (0..view.len()).rev() {
            let budget = view[from..].iter().map(Message::tokens).sum();
            let (enough, short) = (newest(&view, budget), newest(&view, budget - 1));
            table += &format!("  room from [{from}] on: {enough}; one token less: {short}\n");
        }
    }
    assert_snapshot!(table);
}

#[test]
fn clearing_leaves_every_call_its_answer() {
    let mut failed = round(&[("bash", "failed", 95), ("load_skill", "no-such-skill", 95)]);
    let Message::Results(results) = &mut failed[1] else { unreachable!() };
    results.iter_mut().for_each(|result| result.output.status = Status::Error);
    let calls = [("read", "large", 95), ("read", "small", 2), ("load_skill", "skill", 95)];
    let old = [vec![user(&text("task", 110))], round(&calls), failed].concat();

    let cleared = clear(&old, &["load_skill".into()]);
    assert_snapshot!(transcript(&cleared).replace("word", "."));
    let mut mended = cleared.clone();
    models::repair(&mut mended);
    assert!(mended == cleared, "each result must keep the id of its call");
}

#[tokio::test]
async fn most_requests_extend_the_one_before() {
    let (bench, mut history) = (Bench::told(4000), vec![user("task")]);
    let (mut before, mut table) = (Vec::new(), String::new());
    for turn in 1..=16 {
        history.extend(round(&[("read", &format!("c{turn}"), 400)]));
        let view = bench.send(&history).await.unwrap();
        let how = if view.starts_with(&before) { "extends the one before" } else { "is new" };
        table += &format!("request {turn:2} {how}\n");
        before = view;
    }
    assert_snapshot!(table);
}
