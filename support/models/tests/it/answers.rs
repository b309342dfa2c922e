//! A reply that only looks like an answer is not taken for one.

use models::{Request, Script, Vendor, is_call_markup, scripted, silent};
use serde_json::json;

use crate::sample::{stream, user};
use crate::server::{Answer, Server};

const DSML: &str = "<｜DSML｜tool_calls>\n<｜DSML｜invoke name=\"read_file\">\n</｜DSML｜invoke>";

fn says(vendor: Vendor, text: &str) -> Answer {
    Answer::ok(stream(vendor, Script::new().say(text)))
}

#[test]
fn each_models_markup_is_known_and_talk_of_it_is_not() {
    for call in [
        DSML,
        "Let me look.<｜｜DSML｜｜invoke name=\"a\"></｜｜DSML｜｜invoke>",
        "I will use `ls`.\n\n<|DSML|invoke name=\"bash\">\nand then it stopped",
        "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>read_file<｜tool▁sep｜>{}",
        "<|tool_calls_section_begin|><|tool_call_begin|>functions.read_file:0",
        "好的。<tool_call>read_file<arg_key>path</arg_key></tool_call>",
        "<function=read_file>\n<parameter=path>a</parameter>\n</function>",
        "[TOOL_CALLS]read_file[ARGS]{}",
    ] {
        assert!(is_call_markup(call), "{call}");
    }
    for answer in [
        "It wraps each call in <tool_call> tags.",
        "It begins with `<｜DSML｜tool_calls>`",
        "Like this:\n```\n<tool_call>{}</tool_call>\n```\n<b>Done</b>",
        "< tool_call_count >",
        "a <",
    ] {
        assert!(!is_call_markup(answer), "{answer}");
    }
}

#[tokio::test]
async fn a_call_as_text_or_thinking_alone_is_asked_for_again_and_then_an_error() {
    for vendor in Vendor::ALL {
        for (said, error) in [
            (DSML, "a call as plain text"),
            (r#"{"name": "read_file", "arguments": {"path": "a"}}"#, "a call as plain text"),
            ("<think>Now:\n<tool_call>{}</tool_call></think>", "a call as plain text"),
            ("<think>\nFirst I should", "only its thinking"),
            ("Hm.\n</think>\n", "only its thinking"),
        ] {
            let server = Server::start([says(vendor, said), says(vendor, "Yes.")]).await;
            assert_eq!(server.ask(vendor).await.unwrap().text, "Yes.", "{vendor}: {said}");
            let server = Server::start([says(vendor, said)]).await;
            assert!(server.error(vendor).await.contains(error), "{vendor}: {said}");
            assert_eq!(server.requests().len(), 3);
        }
    }
}

#[tokio::test]
async fn thinking_with_one_tag_is_not_part_of_the_answer() {
    let ask = async |script| {
        let server = Server::start([Answer::ok(stream(Vendor::OpenAi, script))]).await;
        (server.ask(Vendor::OpenAi).await.unwrap().text, server.heard().mends.len())
    };
    for said in ["Hm.</think>Yes.", "用户在问。\n</think>\n\nYes.", "So: </think>\nYes."] {
        assert_eq!(ask(Script::new().say(said)).await, ("Yes.".into(), 1));
    }
    for said in ["End it with </think> there.", "Use `</think>`.", "<a>1</reasoning>"] {
        assert_eq!(ask(Script::new().say(said)).await, (said.into(), 0));
    }
    let with_call = Script::new().say("<think>I need it").and_call("read_file", json!({}));
    assert_eq!(ask(with_call).await, (String::new(), 1));
}

#[tokio::test]
async fn with_no_tools_declared_markup_is_left_for_the_wrapper_that_asked_for_it() {
    let said = "<tool_call>{}</tool_call>";
    let model = scripted(Vendor::OpenAi, Script::new().say(said), silent());
    let request = Request { system: "", messages: &[user("Go.")], tools: &[] };
    assert_eq!(model.reply(request).await.unwrap().text, said);
}
