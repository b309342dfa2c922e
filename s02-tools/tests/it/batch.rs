use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use async_trait::async_trait;
use insta::assert_snapshot;
use models::{Output, ToolCall, ToolSpec};
use s01_loop::Toolbox;
use s02_tools::{Batch, Dispatch, Effect};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use crate::call;

/// A batch that gets nowhere never waits, so no timeout could end it. But it keeps asking for effects.
#[derive(Default)]
pub(crate) struct Patience(AtomicUsize);

impl Patience {
    pub(crate) fn spend(&self, call: &ToolCall) {
        let asked = self.0.fetch_add(1, SeqCst);
        assert!(asked < 10_000, "the batch is stuck: `{}` is looked at again and again", call.name);
    }
}

/// Notes when each call starts and ends. A call's argument is how many steps it takes.
#[derive(Default)]
struct Stopwatch {
    log: Mutex<Vec<String>>,
    stop: CancellationToken,
    patience: Patience,
}

#[async_trait]
impl Dispatch for Stopwatch {
    async fn list(&self) -> Vec<ToolSpec> {
        Vec::new()
    }

    fn effect(&self, call: &ToolCall) -> Result<Effect> {
        self.patience.spend(call);
        Ok(if call.name.starts_with("read") { Effect::Read("a".into()) } else { Effect::Unknown })
    }

    async fn run(&self, call: &ToolCall) -> Output {
        self.log.lock().unwrap().push(format!("start {}", call.name));
        if call.name == "hang until Ctrl-C" {
            self.stop.cancel();
            std::future::pending::<()>().await;
        }
        if call.name.ends_with("asked") {
            let question = async {
                if call.name == "Ctrl-C when asked" {
                    self.stop.cancel();
                    std::future::pending::<()>().await;
                }
            };
            s02_tools::before_the_call(question).await;
            self.stop.cancel();
            std::future::pending::<()>().await;
        }
        for _ in 0..call.arguments.as_u64().unwrap() {
            tokio::task::yield_now().await;
        }
        self.log.lock().unwrap().push(format!("end   {}", call.name));
        Output::ok(format!("did {}", call.name))
    }
}

async fn run(turn: &[(&str, u64)]) -> String {
    let watch = Arc::new(Stopwatch::default());
    let calls: Vec<_> = turn.iter().map(|(name, steps)| call(name, json!(steps))).collect();
    let results = Batch::new(watch.clone()).run(&calls, &watch.stop).await;

    let mut text = watch.log.lock().unwrap().join("\n") + "\n\nresults:\n";
    assert_eq!(results.len(), calls.len(), "every call needs a result");
    for (call, result) in calls.iter().zip(results) {
        assert_eq!(result.call_id, call.id, "results come in the order asked");
        text += &format!("{}: {}\n", result.output.status, result.output.text());
    }
    text
}

#[tokio::test]
async fn reads_overlap_and_writes_run_alone() {
    let turn = [
        ("read slow", 5),
        ("read quick", 1),
        ("write one", 3),
        ("write two", 1),
        ("read again", 2),
        ("read more", 2),
    ];
    assert_snapshot!(run(&turn).await);
}

#[tokio::test]
async fn an_interrupt_keeps_what_was_done_and_answers_the_rest() {
    assert_snapshot!(run(&[("write one", 1), ("hang until Ctrl-C", 0), ("write two", 1)]).await);
}

#[tokio::test]
async fn a_call_that_is_stopped_while_it_waits_did_not_run() {
    assert!(run(&[("Ctrl-C when asked", 0)]).await.ends_with("It did not run.\n"));
    assert!(run(&[("Ctrl-C after being asked", 0)]).await.ends_with("It may have run in part.\n"));
}
