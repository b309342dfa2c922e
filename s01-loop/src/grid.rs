//! This chapter's payoff: one tool in three vendors' shapes.

use anyhow::{Context, Result};
use models::{Message, Output, Reply, Request, ToolCall, ToolSpec, Vendor};
use s01_loop::payoff::{self, Payoff, Probe};
use s01_loop::{ReadFile, Workspace};
use serde_json::{Value, json};
use terminal::{Scratch, Story};

pub(crate) async fn run() -> Result<()> {
    let story = Story::begin(
        "s01 payoff: one tool, three shapes",
        "Every vendor has its own way to declare a tool, to ask for it, and to take its result. \
         These are pieces of the request bodies that our adapters really write.",
    );

    // The schema is the same for every vendor, so it is cut short to leave room for what differs.
    let (name, description) = ("read_file".to_owned(), "Read a text file.".to_owned());
    let call = ToolCall { id: "c1".into(), name: name.clone(), arguments: json!({"path": "a"}) };
    let tools = [ToolSpec { name, description, input_schema: json!({"type": "object"}) }];
    let messages = [
        Message::User("What is in a?".into()),
        Message::Assistant(Reply::new("", vec![call.clone()])),
        Message::Results(vec![call.answer(Output::ok("pelican-42"))]),
    ];
    let request = Request { system: "", messages: &messages, tools: &tools };

    for (title, text, part) in [
        ("Declaring the tool", "The same three facts, under different names.", Part::Tool),
        ("Asking for it", "The arguments are an object, or a string of JSON.", Part::Call),
        ("Handing back the result", "They do not even agree on who is speaking.", Part::Result),
    ] {
        story.step(title, text);
        let mut columns = Vec::new();
        for vendor in Vendor::ROSTER {
            let body = vendor.encode(request);
            let piece = part.of(&body).context("the request body lacks a part")?;
            columns.push((vendor.name(), serde_json::to_string_pretty(piece)?));
        }
        story.columns(&columns);
    }

    story.step(
        "Where M × N comes from",
        "A tool written against one of those shapes must be written again for each of the others. \
         Ours knows none of them, and works with all three. The models are scripted.",
    );
    let scratch = Scratch::with_files(&[("notes.txt", "pelican-42")])?;
    let probes = vec![Probe::new("read_file", json!({"path": "notes.txt"}), "pelican-42")];
    let toolbox = ReadFile(Workspace::confined(scratch.path())?);
    let roster = Payoff::new(&Vendor::ROSTER, probes);
    payoff::show(&roster.drive("Every model, with the one tool", scratch.path(), toolbox).await)
}

#[derive(Clone, Copy)]
enum Part {
    Tool,
    Call,
    Result,
}

impl Part {
    fn of(self, body: &Value) -> Option<&Value> {
        let mut messages = body.get("messages").or(body.get("contents"))?.as_array()?.iter();
        match self {
            Self::Tool => body["tools"].get(0),
            Self::Call => messages.nth_back(1),
            Self::Result => messages.next_back(),
        }
    }
}
