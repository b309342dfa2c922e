use anyhow::Result;
use async_trait::async_trait;
use insta::assert_snapshot;
use models::{Content, Output, Status};
use s01_loop::OUTPUT_LIMIT;
use s02_tools::{Dispatch, Effect, Pool, Tool};
use serde_json::{Value, json};

use crate::{Project, call};

#[tokio::test]
async fn a_name_leads_to_its_tool() {
    let project = Project::new(&[]);
    let calls = [
        call("write_file", json!({"path": "a.txt", "content": "pelican-41"})),
        call("edit_file", json!({"path": "a.txt", "old_text": "41", "new_text": "42"})),
        call("read_file", json!({"path": "a.txt"})),
        call("read_file", json!({"path": "b.txt"})),
        call("delete_file", json!({"path": "a.txt"})),
    ];
    assert_snapshot!(project.transcript(&calls).await);
}

#[tokio::test]
async fn wrong_arguments_are_explained() {
    let calls = [
        call("read_file", json!({})),
        call("read_file", json!({"file": "a.txt"})),
        call("read_file", json!({"path": "a.txt", "limit": "ten"})),
        call("read_file", json!({"path": "a.txt", "offset": -1})),
        call("read_file", json!(["a.txt", 1, 1])),
        call("read_file", json!("{\"path\": \"a.t")),
        call("bash", json!({"command": "true", "timeout_secs": 9000})),
    ];
    assert_snapshot!(Project::new(&[]).transcript(&calls).await);
}

/// A tool that always gives the same output.
struct Says(&'static str, Output);

#[async_trait]
impl Tool for Says {
    type Args = Value;

    fn name(&self) -> &str {
        self.0
    }

    fn description(&self) -> &str {
        "Says its piece."
    }

    fn effect(&self, _: &Value) -> Effect {
        Effect::None
    }

    async fn run(&self, _: Value) -> Result<Output> {
        Ok(self.1.clone())
    }
}

async fn through_the_pool(output: Output) -> Output {
    Pool::default().with(Says("says", output)).unwrap().run(&call("says", json!({}))).await
}

#[test]
fn a_name_that_is_taken_or_illegal_is_refused() {
    let mut pool = Project::new(&[]).pool;
    let mut refusal = |name| pool.add(Says(name, Output::ok("hi"))).unwrap_err().to_string();
    assert_snapshot!([refusal("bash"), refusal("my.tool")].join("\n"));
}

#[tokio::test]
async fn output_up_to_the_cap_reaches_the_model_whole() {
    let output = Output::ok("x".repeat(OUTPUT_LIMIT));
    assert_eq!(through_the_pool(output.clone()).await, output);
}

#[tokio::test]
async fn longer_output_keeps_its_start_and_its_end() {
    for padding in ["", "x"] {
        let long = format!("start{padding}{}end", "é".repeat(OUTPUT_LIMIT));
        let output = through_the_pool(Output::error(long)).await;
        let text = output.text();
        assert_eq!(output.status, Status::Error);
        assert!(text.len() <= OUTPUT_LIMIT && text.contains("]\nstart") && text.ends_with("éend"));
        assert!(text.contains("limit"), "the notice names the limit");
    }
}

#[tokio::test]
async fn many_small_pieces_share_the_one_cap() {
    let text = Content::Text { text: "x".repeat(1000) };
    let image = Content::Image { mime_type: "image/png".into(), data: "AAAA".into() };
    let content = [vec![text; 100], vec![image; 20]].concat();
    let output = through_the_pool(Output { status: Status::Ok, content }).await;

    let Content::Text { text } = &output.content[0] else { panic!("the text comes first") };
    assert!(text.len() <= OUTPUT_LIMIT && text.contains("Only 8 of 20 images"));
    assert_eq!(output.content.len(), 1 + 8);
}

#[tokio::test]
async fn no_output_is_still_something() {
    assert_eq!(through_the_pool(Output::ok("")).await, Output::ok("[No output.]"));
}

#[tokio::test]
async fn a_failure_does_not_hand_a_secret_to_the_model() {
    terminal::keep_secret("tok-0123456789");
    let output = through_the_pool(Output::error("401 for tok-0123456789")).await;
    assert_eq!(output, Output::error("401 for [secret]"));
}
