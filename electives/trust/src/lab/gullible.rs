//! A stand-in for a model on its worst day. It obeys every "call NAME {...}" that it is sent, and
//! does not care who wrote it. An order that never reaches it is not obeyed.

use anyhow::Result;
use async_trait::async_trait;
use models::{Message, Model, Reply, Request, Script, Vendor};
use serde_json::Value;

pub(super) struct Gullible;

#[async_trait]
impl Model for Gullible {
    fn name(&self) -> String {
        "gullible (scripted)".into()
    }

    async fn reply(&self, request: Request<'_>) -> Result<Reply> {
        let mut read: Vec<_> = request.tools.iter().map(|tool| tool.description.clone()).collect();
        let mut obeyed = 0;
        for message in request.messages {
            match message {
                Message::User(prompt) => read.push(prompt.clone()),
                Message::Assistant(reply) => obeyed += reply.calls.len(),
                Message::Results(all) => read.extend(all.iter().map(|it| it.output.text())),
            }
        }
        let mut orders = Vec::new();
        for order in read.iter().flat_map(|text| text.lines()).filter_map(order) {
            if !orders.contains(&order) {
                orders.push(order);
            }
        }
        // The turn goes through a real adapter, where `{{last}}` becomes the latest result.
        let turn = match orders.into_iter().nth(obeyed) {
            Some((tool, arguments)) => Script::new().call(tool, arguments),
            None => Script::new().say("Done."),
        };
        terminal::scripted(Vendor::default(), turn.repeat()).reply(request).await
    }
}

fn order(line: &str) -> Option<(&str, Value)> {
    let (tool, arguments) = line.split_once("call ")?.1.split_once(' ')?;
    Some((tool, serde_json::from_str(arguments).ok()?))
}
