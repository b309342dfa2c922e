//! However a server cuts a reply up and labels the pieces, the same calls come out, once each.

use models::{Reply, Vendor};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::sample::{answer, events, user};
use crate::server::{Answer, Server, ask};

/// A Chat Completions stream of fragments, each written as `[index, id, name, arguments]`.
fn stream_of(fragments: &[Value]) -> Answer {
    let chunks = fragments.iter().map(|f| {
        let call =
            json!({ "index": f[0], "id": f[1], "function": { "name": f[2], "arguments": f[3] } });
        json!({ "choices": [{ "delta": { "tool_calls": [call] }, "finish_reason": "" }] })
    });
    let ending = [
        json!({ "choices": [{ "finish_reason": "stop" }] }),
        json!({ "choices": [], "usage": {} }),
    ];
    Answer::ok(events(&Vec::from_iter(chunks.chain(ending))))
}

fn calls_in(reply: &Reply) -> Vec<String> {
    reply.calls.iter().map(|call| format!("{} {}", call.name, call.arguments)).collect()
}

async fn calls_from(fragments: &Value) -> Vec<String> {
    let server = Server::start([stream_of(fragments.as_array().unwrap())]).await;
    calls_in(&server.ask(Vendor::OpenAi).await.unwrap())
}

const A: &str = r#"{"n":1}"#;
const B: &str = r#"{"n":2}"#;

#[tokio::test]
async fn two_calls_are_told_apart_however_a_server_numbers_them() {
    for fragments in [
        // Interleaved, by index and by id.
        json!([
            [0, "x", "f", "{\"n\""],
            [1, "y", "f", "{\"n\""],
            [0, null, null, ":1}"],
            [1, "", "", ":2}"]
        ]),
        json!([
            [null, "x", "f", "{\"n\""],
            [null, "y", "f", "{\"n\""],
            [null, "x", null, ":1}"],
            [null, "y", null, ":2}"]
        ]),
        // The id before the name.
        json!([[0, "x", null, null], [0, null, "f", A], [0, "y", null, null], [0, null, "f", B]]),
        // A new id, or a new index, for every fragment.
        json!([[0, "a", "f", "{\"n\""], [0, "b", "f", ":1}"], [1, "c", "f", ""], [1, "d", "", B]]),
        json!([[0, "x", "f", "{\"n\""], [1, null, null, ":1}"], [2, "y", "f", B]]),
        // An index that must not be used as a size, and arguments that are not a string.
        json!([[u64::MAX, "x", "f", { "n": 1 }], [7, "y", "f", { "n": 2 }]]),
    ] {
        assert_eq!(
            calls_from(&fragments).await,
            [format!("f {A}"), format!("f {B}")],
            "{fragments}"
        );
    }
}

#[tokio::test]
async fn one_call_stays_one_whatever_is_said_again() {
    for fragments in [
        json!([[0, "x", "get", A], [1, "x", "get", A]]),
        json!([[0, "x", "get", A], [1, "x", "get", "{ \"n\": 1 }"], [2, "x", "get", A]]),
        json!([[0, "x", "get", A], [0, null, "get", A]]),
        json!([[0, "x", "get", A], [0, null, null, A]]),
        json!([[0, "x", "get", A], [1, "x", null, A]]),
        json!([[0, "x", "get", A], [0, "x", "get", ""]]),
        json!([[0, "x", "get", "{}"], [0, "x", "get", A]]),
        json!([[0, "x", "get", {}], [0, null, null, A]]),
        json!([[0, "x", "g", ""], [0, "x", "et", A]]),
    ] {
        assert_eq!(calls_from(&fragments).await, [format!("get {A}")], "{fragments}");
    }
}

#[tokio::test]
async fn a_call_that_comes_twice_runs_once_and_goes_back_once_in_every_format() {
    // The second is a repeat. The third only shares its id, and the fourth its arguments.
    let calls = [("x", 1), ("x", 1), ("x", 2), ("y", 1)].map(|(id, n)| (id, json!({ "n": n })));
    let each = |write: fn(&str, &Value) -> Value| calls.each_ref().map(|(id, n)| write(id, n));
    let blocks = each(|id, n| json!({ "type": "tool_use", "id": id, "name": "f", "input": n }));
    let tool_calls = each(|id, n| json!({ "id": id, "function": { "name": "f", "arguments": n } }));
    let parts = each(|id, n| json!({ "functionCall": { "id": id, "name": "f", "args": n } }));
    let items = each(
        |id, n| json!({ "type": "function_call", "call_id": id, "name": "f", "arguments": n }),
    );
    for (vendor, body) in Vendor::ALL.into_iter().zip([
        json!({ "content": blocks }),
        json!({ "choices": [{ "message": { "tool_calls": tool_calls } }] }),
        json!({ "candidates": [{ "content": { "parts": parts } }] }),
        json!({ "output": items }),
    ]) {
        let server = Server::start([Answer::ok(body)]).await;
        let reply = server.ask(vendor).await.unwrap();
        assert_eq!(calls_in(&reply), [A, B, A].map(|n| format!("f {n}")), "{vendor}");
        assert_eq!(server.heard().mends, ["the call x of f came twice, and runs once"]);

        let mut history = vec![user("Go.")];
        answer(&mut history, reply);
        ask(&*server.model(vendor), &history).await.unwrap();
        let sent = server.requests()[1].1.to_string().replace('\\', "");
        assert_eq!((sent.matches(A).count(), sent.matches(B).count()), (2, 1), "{sent}");
    }
}

#[tokio::test]
async fn an_anthropic_block_gets_its_own_deltas_when_its_index_is_used_again() {
    let block = |id: &str, input: &str| {
        let start = json!({ "type": "tool_use", "id": id, "name": "f", "input": {} });
        let delta = json!({ "type": "input_json_delta", "partial_json": input });
        [
            json!({ "type": "content_block_start", "index": 0, "content_block": start }),
            json!({ "type": "content_block_delta", "index": 0, "delta": delta }),
            json!({ "type": "content_block_stop", "index": 0 }),
        ]
    };
    let mut all = [block("x", A), block("x", A), block("y", B)].concat();
    all.push(json!({ "type": "message_delta", "delta": { "stop_reason": "tool_use" } }));
    let reply = Server::start([Answer::ok(events(&all))]).await.ask(Vendor::Anthropic).await;
    assert_eq!(calls_in(&reply.unwrap()), [format!("f {A}"), format!("f {B}")]);
}

/// How a server labels calls, with an index or with an id.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Label {
    Own,
    Shared,
    Absent,
}

#[derive(Clone, Debug)]
struct Call {
    name: &'static str,
    arguments: &'static str,
    /// Where to cut the arguments, and whether the fragment after repeats the id, and the name.
    cuts: Vec<(usize, bool, bool)>,
    is_sent_twice: bool,
}

impl Call {
    fn fragments(&self, index: &Value, id: &Value) -> Vec<Value> {
        let mut fragments = Vec::new();
        let (mut rest, mut labels) = (self.arguments, (true, true));
        for &(length, repeats_id, repeats_name) in
            self.cuts.iter().chain([&(usize::MAX, true, true)])
        {
            let (piece, after) = rest.split_at(rest.floor_char_boundary(length));
            fragments.push(json!([
                index,
                labels.0.then_some(id),
                labels.1.then_some(self.name),
                piece
            ]));
            if after.is_empty() {
                break;
            }
            (rest, labels) = (after, (repeats_id, repeats_name));
        }
        fragments
    }
}

fn any_call() -> impl Strategy<Value = Call> {
    let arguments =
        select(vec![A, B, r#"{"s":"${a}{b}{}{\"é\"}"}"#, r#"{"a":[{},{"b":{}}]}"#, "{}"]);
    (
        select(vec!["f", "g"]),
        arguments,
        vec((0..7usize, any::<bool>(), any::<bool>()), 0..12),
        any::<bool>(),
    )
        .prop_map(|(name, arguments, cuts, is_sent_twice)| Call {
            name,
            arguments,
            cuts,
            is_sent_twice,
        })
}

fn any_label() -> impl Strategy<Value = Label> {
    select(vec![Label::Own, Label::Shared, Label::Absent])
}

proptest! {
    #![proptest_config(Config {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn the_same_calls_come_out_however_they_are_cut_and_labelled(
        calls in vec(any_call(), 1..5),
        indexes in any_label(),
        ids in any_label(),
    ) {
        // With no label of its own, a call of `{}` cannot be told from a placeholder.
        prop_assume!([indexes, ids].contains(&Label::Own) || calls.iter().all(|c| c.arguments != "{}"));
        let label = |label, own: Value, shared: Value| match label {
            Label::Own => own,
            Label::Shared => shared,
            Label::Absent => Value::Null,
        };
        let (mut fragments, mut expected, mut sent) = (Vec::new(), Vec::new(), 0);
        for (number, call) in calls.iter().enumerate() {
            let id = label(ids, json!(format!("id_{number}")), json!("id"));
            for _ in 0..if call.is_sent_twice && ids != Label::Absent { 2 } else { 1 } {
                fragments.extend(call.fragments(&label(indexes, json!(sent), json!(0)), &id));
                sent += 1;
            }
            let line = format!("{} {}", call.name, call.arguments);
            if ids != Label::Shared || !expected.contains(&line) {
                expected.push(line);
            }
        }
        let fragments = Value::from(fragments);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        prop_assert_eq!(runtime.block_on(calls_from(&fragments)), expected, "{}", fragments);
    }
}
