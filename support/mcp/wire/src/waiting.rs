//! The requests that have no answer yet. Progress renews a call's time, so it must be real.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, ClientRequest, GetMeta, JsonRpcMessage,
    NumberOrString, ProgressToken, RequestId, ServerJsonRpcMessage, ServerNotification,
    ServerResult,
};

use crate::mend::NO_CONTENT;
use crate::mends::{MendKind, Notes};

#[derive(Clone, Default)]
pub(crate) struct Waiting(Arc<Mutex<Vec<Request>>>);

pub(crate) struct Request {
    id: RequestId,
    progress: Option<ProgressToken>,
    is_call: bool,
}

impl Waiting {
    /// Gives the id of `message`, if it is a request.
    pub(crate) fn sent(&self, message: &ClientJsonRpcMessage) -> Option<RequestId> {
        if let JsonRpcMessage::Notification(notice) = message
            && let ClientNotification::CancelledNotification(cancelled) = &notice.notification
        {
            self.end(cancelled.params.request_id.as_ref());
        }
        let JsonRpcMessage::Request(sent) = message else { return None };
        self.requests().push(Request {
            id: sent.id.clone(),
            progress: sent.request.get_meta().get_progress_token(),
            is_call: matches!(sent.request, ClientRequest::CallToolRequest(_)),
        });
        Some(sent.id.clone())
    }

    /// Also notes the two mends that `rmcp` makes by itself, which only the request gives away.
    pub(crate) fn received(&self, message: &ServerJsonRpcMessage, notes: &mut Notes) {
        let (id, result) = match message {
            JsonRpcMessage::Response(reply) => (Some(&reply.id), Some(&reply.result)),
            JsonRpcMessage::Error(reply) => (reply.id.as_ref(), None),
            _ => return,
        };
        let Some(request) = self.end(id) else { return };
        if id != Some(&request.id) {
            notes.push((
                MendKind::Envelope,
                "sent an id back as text; it is read as a number".into(),
            ));
        }
        let is_empty =
            matches!(result, Some(ServerResult::EmptyResult(_) | ServerResult::TaskAckResult(_)));
        if request.is_call && is_empty {
            notes.push((MendKind::ResultField, NO_CONTENT.into()));
        }
    }

    pub(crate) fn end(&self, id: Option<&RequestId>) -> Option<Request> {
        let (id, mut requests) = (id?, self.requests());
        let at = requests.iter().position(|request| is_same(&request.id, id))?;
        Some(requests.swap_remove(at))
    }

    /// Whether this is progress on a request that was answered, cancelled or never made.
    pub(crate) fn is_idle_progress(&self, message: &ServerJsonRpcMessage) -> bool {
        let JsonRpcMessage::Notification(notice) = message else { return false };
        let ServerNotification::ProgressNotification(step) = &notice.notification else {
            return false;
        };
        let requests = self.requests();
        let mut tokens = requests.iter().filter_map(|request| request.progress.as_ref());
        !tokens.any(|token| is_same(&token.0, &step.params.progress_token.0))
    }

    fn requests(&self) -> MutexGuard<'_, Vec<Request>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn is_same(ours: &NumberOrString, theirs: &NumberOrString) -> bool {
    match theirs {
        NumberOrString::String(text) => ours.to_string() == **text,
        number => ours == number,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, from_value, json};

    use super::*;

    #[test]
    fn progress_counts_only_while_its_request_waits() {
        let waiting = Waiting::default();
        let send = |message: Value| waiting.sent(&from_value(message).unwrap());
        for id in [1, 2, 3] {
            let params = json!({"name": "a", "_meta": {"progressToken": id * 10}});
            send(json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params}));
        }
        let cancel = json!({"requestId": 1});
        send(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": cancel}));
        let reply = json!({"jsonrpc": "2.0", "id": 2, "result": {"content": []}});
        waiting.received(&from_value(reply).unwrap(), &mut Notes::new());

        let is_idle = |token: Value| {
            let step = json!({"progressToken": token, "progress": 1});
            let step =
                json!({"jsonrpc": "2.0", "method": "notifications/progress", "params": step});
            waiting.is_idle_progress(&from_value(step).unwrap())
        };
        let tokens = [json!(10), json!(20), json!(30), json!("30"), json!(3)];
        assert_eq!(tokens.map(is_idle), [true, true, false, false, true]);
    }
}
