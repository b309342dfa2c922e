//! The `files` server keeps, for each model that calls it, what that model has read through it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use disk::Seen;
use models::{Output, ToolCall};
use s02_tools::Dispatch;
use wire::Reader;

#[derive(Default)]
pub(crate) struct Reading(Mutex<HashMap<u64, Arc<tokio::sync::Mutex<Seen>>>>);

impl Reading {
    pub(crate) async fn run(&self, tools: &dyn Dispatch, mut call: ToolCall) -> Output {
        let reader = call.arguments.as_object_mut().map_or(Reader::Model(0), Reader::take);
        let Reader::Model(number) = reader else { return tools.run(&call).await };
        let reader = self.of(number);
        // One at a time, or one call would settle another's page before it was delivered.
        let seen = reader.lock().await;
        // A server cannot tell when its result reaches the model, so it counts from when it is sent.
        let work = async {
            let output = tools.run(&call).await;
            Seen::deliver(|| output.text());
            Seen::settle();
            output
        };
        seen.during(work).await
    }

    fn of(&self, number: u64) -> Arc<tokio::sync::Mutex<Seen>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(number).or_default().clone()
    }
}
