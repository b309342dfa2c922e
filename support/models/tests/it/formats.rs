//! One conversation in four formats, and what each vendor refuses.

use models::{Message, Output, Reply, ToolCall, Vendor};
use serde_json::{Value, json};

use crate::sample::{accepted, asks, call, request, tool, user};

#[test]
fn the_same_conversation_in_four_formats() {
    let calls =
        vec![call("one"), ToolCall { arguments: json!({ "path": "b.txt" }), ..call("two") }];
    let results = vec![
        calls[0].answer(Output::ok("pelican")),
        calls[1].answer(Output::error("no such file")),
    ];
    let history = [
        user("Read a.txt and b.txt."),
        Message::Assistant(Reply::new("Reading.", calls)),
        Message::Results(results),
    ];
    for vendor in Vendor::ALL {
        insta::assert_snapshot!(vendor.name(), outline(&accepted(vendor, &history)));
    }
}

/// One line for each field, or for each item of a list.
fn outline(body: &Value) -> String {
    let lines = body.as_object().unwrap().iter().map(|(field, value)| match value.as_array() {
        Some(items) => {
            items.iter().fold(format!("{field}:"), |all, item| format!("{all}\n  {item}"))
        }
        None => format!("{field}: {value}"),
    });
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn tools_are_sent_in_the_order_given() {
    let names = ["tool_m", "tool_z", "tool_a"];
    for vendor in Vendor::ALL {
        let body = vendor.encode(request(&[user("Go.")], &names.map(tool))).to_string();
        assert!(names.map(|name| body.find(name).unwrap()).is_sorted(), "{vendor}");
    }
}

#[test]
fn a_request_with_no_tools_has_no_tool_list() {
    for vendor in Vendor::ALL {
        let body = vendor.encode(request(&[user("Go.")], &[]));
        assert_eq!(body.get("tools"), None);
        vendor.check(&body).unwrap();
    }
}

#[test]
fn each_vendor_refuses_the_formats_of_the_others() {
    for writer in Vendor::ALL {
        let body = accepted(writer, &[user("Go.")]);
        for reader in Vendor::ALL {
            assert_eq!(reader.check(&body).is_ok(), reader == writer, "{writer} to {reader}");
        }
    }
}

#[test]
fn every_vendor_refuses_an_unanswered_call_and_a_result_that_answers_nothing() {
    let result = Message::Results(vec![call("a").answer(Output::ok("done"))]);
    for history in [
        vec![user("Go."), asks(&[call("a")])],
        vec![user("Go."), asks(&[call("a")]), user("Stop.")],
        vec![user("Go."), asks(&[call("a"), call("b")]), result.clone()],
        vec![user("Go."), result],
    ] {
        for vendor in Vendor::ALL {
            assert!(
                vendor.check(&vendor.encode(request(&history, &[]))).is_err(),
                "{vendor}: {history:?}"
            );
        }
    }
}

#[test]
fn a_portable_name_is_one_that_no_vendor_refuses() {
    for name in
        ["read_file", "_a-1", &"x".repeat(64), &"x".repeat(65), "", "a.b", "1st", "-a", "a b", "é"]
    {
        let takes = |vendor: Vendor| {
            vendor.check(&vendor.encode(request(&[user("Go.")], &[tool(name)]))).is_ok()
        };
        assert_eq!(models::is_portable_name(name), Vendor::ALL.into_iter().all(takes), "{name}");
    }
}

#[test]
fn every_vendor_refuses_two_tools_of_one_name() {
    for vendor in Vendor::ALL {
        let body = vendor.encode(request(&[user("Go.")], &[tool("a"), tool("a")]));
        assert!(format!("{:#}", vendor.check(&body).unwrap_err()).contains("must be unique"));
    }
}
