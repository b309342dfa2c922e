//! Which tools `rmcp` has left out of a list, since it does not say.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rmcp::model::{JsonRpcMessage, RequestId, ServerJsonRpcMessage, ServerResult, Tool};

/// The latest page of tools, as it was before `rmcp` saw it.
#[derive(Default)]
pub(crate) struct Listed(Mutex<Option<(RequestId, Vec<String>)>>);

impl Listed {
    pub(crate) fn note(&self, message: &ServerJsonRpcMessage) {
        if let Some((id, tools)) = page(message) {
            *self.lock() = Some((id.clone(), tools.iter().map(|it| it.name.to_string()).collect()));
        }
    }

    pub(crate) fn missing_from(&self, message: &ServerJsonRpcMessage) -> Vec<String> {
        let Some((id, tools)) = page(message) else { return Vec::new() };
        let (_, names) = self.lock().take_if(|(noted, _)| noted == id).unzip();
        // What is left is in the same order.
        let mut left = tools.iter().peekable();
        let names = names.into_iter().flatten();
        names.filter(|name| left.next_if(|tool| tool.name == *name).is_none()).collect()
    }

    fn lock(&self) -> MutexGuard<'_, Option<(RequestId, Vec<String>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn page(message: &ServerJsonRpcMessage) -> Option<(&RequestId, &[Tool])> {
    let JsonRpcMessage::Response(reply) = message else { return None };
    let ServerResult::ListToolsResult(list) = &reply.result else { return None };
    Some((&reply.id, &list.tools))
}
