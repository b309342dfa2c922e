//! A server's entry can switch some of its tools off. The model never hears of those.

use std::sync::Arc;

use async_trait::async_trait;
use config::ServerEntry;
use models::{Output, Status, ToolSpec};
use serde_json::{Map, Value};

use crate::Client;

/// `client`, with only the tools that `entry` leaves on.
pub fn offered(entry: &ServerEntry, client: Arc<dyn Client>) -> Arc<dyn Client> {
    Arc::new(Offered { entry: entry.clone(), client })
}

struct Offered {
    entry: ServerEntry,
    client: Arc<dyn Client>,
}

#[async_trait]
impl Client for Offered {
    fn name(&self) -> &str {
        self.client.name()
    }

    async fn tools(&self) -> Arc<[ToolSpec]> {
        let all = self.client.tools().await;
        all.iter().filter(|tool| self.entry.offers(&tool.name)).cloned().collect()
    }

    async fn call_tool(&self, tool: &str, arguments: Map<String, Value>) -> Output {
        if !self.entry.offers(tool) {
            return Output::new(
                Status::Denied,
                format!("Not run: the config switches `{tool}` off."),
            );
        }
        self.client.call_tool(tool, arguments).await
    }

    fn instructions(&self) -> Option<String> {
        self.client.instructions()
    }
}
