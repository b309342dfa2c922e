//! A scripted vendor goes by the request body and by nothing else.

use models::{Message, Output, Script, ScriptedVendor, Vendor, scripted, silent};
use serde_json::json;

use crate::sample::{accepted, answer, asks, call, request, tool, user};
use crate::server::ask;

#[tokio::test]
async fn a_script_quotes_the_results_that_it_was_sent() {
    let results =
        vec![call("a").answer(Output::ok("\"{{2}}\"")), call("b").answer(Output::error("gone"))];
    let history = [user("Go."), asks(&[call("a"), call("b")]), Message::Results(results)];
    let script = Script::new()
        .say("skipped")
        .say("{{1}} {{1.status}}, {{last}} {{2.status}}, {{other}}")
        .and_call("f", json!({ "list": ["{{{1}}}"] }));
    for vendor in Vendor::ALL {
        let model = scripted(vendor, script.clone(), silent());
        let reply = ask(&*model, &history).await.unwrap();
        assert_eq!(reply.text, "\"{{2}}\" ok, gone error, {{other}}");
        assert_eq!(reply.calls[0].arguments, json!({ "list": ["{\"{{2}}\"}"] }));
        assert_eq!(ask(&*model, &history).await.unwrap(), reply, "it remembers nothing");
        assert_eq!(model.name(), format!("{vendor} (scripted)"));
    }
}

#[tokio::test]
async fn a_script_cannot_quote_a_result_that_never_came() {
    for words in ["{{1}}", "{{0}}", "{{last.status}}"] {
        let model = scripted(Vendor::Gemini, Script::new().say(words), silent());
        let error = ask(&*model, &[user("Go.")]).await.unwrap_err().to_string();
        assert!(error.contains(&format!("the script uses {words}, but")), "{error}");
    }
}

#[tokio::test]
async fn a_script_runs_out_unless_it_is_told_to_repeat() {
    let script = Script::new().call("read_file", json!({}));
    for vendor in Vendor::ALL {
        let (model, mut history) =
            (scripted(vendor, script.clone().repeat(), silent()), vec![user("Go.")]);
        for _ in 0..3 {
            let reply = ask(&*model, &history).await.unwrap();
            answer(&mut history, reply);
        }
        let error = ask(&*scripted(vendor, script.clone(), silent()), &history).await.unwrap_err();
        assert!(
            error.to_string().contains("run out: this would be turn 4, and it has 1"),
            "{error}"
        );
    }
}

#[test]
fn a_strict_script_calls_only_what_the_body_declares() {
    let script = Script::new().call("read_file", json!({ "path": "a.txt" }));
    let (mut bare, mut vague) = (tool("read_file"), tool("read_file"));
    bare.description.clear();
    vague.input_schema["properties"] = json!({});
    for vendor in Vendor::ALL {
        let strict = ScriptedVendor::new(vendor, script.clone().strict());
        strict.answer(&accepted(vendor, &[user("Go.")])).unwrap();
        for (tool, reason) in [
            (tool("other"), "no tool named read_file"),
            (bare.clone(), "without a description"),
            (vague.clone(), "no argument named path"),
        ] {
            let body = vendor.encode(request(&[user("Go.")], &[tool]));
            assert!(strict.answer(&body).unwrap_err().to_string().contains(reason), "{vendor}");
            ScriptedVendor::new(vendor, script.clone()).answer(&body).unwrap();
        }
    }
}

#[tokio::test]
async fn a_script_file_names_its_vendor_and_its_mistakes() {
    let read = |text: &str| serde_json::from_str::<Script>(text).map_err(|error| error.to_string());
    let script =
        read(r#"{"vendor": "gemini", "turns": [{"say": "Hi.", "calls": [{"name": "f"}]}]}"#)
            .unwrap();
    assert_eq!(script.vendor(), Vendor::Gemini);
    let reply = ask(&*scripted(script.vendor(), script, silent()), &[user("Go.")]).await.unwrap();
    assert_eq!(
        json!([reply.text, reply.calls]),
        json!(["Hi.", [{ "id": "call_1", "name": "f", "arguments": {} }]])
    );

    assert!(read(r#"{"turns": [{"call": []}]}"#).unwrap_err().contains("unknown field `call`"));
    assert!(
        read(r#"{"vendor": "x", "turns": []}"#).unwrap_err().contains("one of: anthropic, openai")
    );
}
