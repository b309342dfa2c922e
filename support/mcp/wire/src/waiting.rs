//! The requests that have no answer yet. Progress renews a call's time, so it must be real.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, ClientRequest, ErrorCode, GetMeta, JsonRpcError,
    JsonRpcMessage, NumberOrString, ProgressToken, RequestId, ServerJsonRpcMessage,
    ServerNotification, ServerResult,
};

use crate::mend::NO_CONTENT;
use crate::mends::{MendKind, Notes, excerpt};

#[derive(Clone, Default)]
pub(crate) struct Waiting(Arc<Mutex<Open>>);

#[derive(Default)]
struct Open {
    requests: Vec<Request>,
    /// How many notifications have been sent, and how many of those can draw no answer any more.
    notices: usize,
    settled: usize,
    answers_notices: bool,
}

pub(crate) struct Request {
    id: RequestId,
    progress: Option<ProgressToken>,
    is_call: bool,
    /// A subscription stays open for good, and `rmcp` has its own way with a failed greeting.
    takes_an_error: bool,
    notices_before: usize,
}

impl Waiting {
    /// Gives the id of `message`, if it is a request.
    pub(crate) fn sent(&self, message: &ClientJsonRpcMessage) -> Option<RequestId> {
        if let JsonRpcMessage::Notification(notice) = message
            && let ClientNotification::CancelledNotification(cancelled) = &notice.notification
        {
            self.end(cancelled.params.request_id.as_ref());
        }
        let mut open = self.open();
        open.notices += usize::from(matches!(message, JsonRpcMessage::Notification(_)));
        let JsonRpcMessage::Request(sent) = message else { return None };
        let notices_before = open.notices;
        open.requests.push(Request {
            id: sent.id.clone(),
            progress: sent.request.get_meta().get_progress_token(),
            is_call: matches!(sent.request, ClientRequest::CallToolRequest(_)),
            takes_an_error: !["initialize", "server/discover", "subscriptions/listen"]
                .contains(&sent.request.method()),
            notices_before,
        });
        Some(sent.id.clone())
    }

    /// Finds what an error with no id is about. If only one request is open, it is the answer to
    /// that, unless a notification is the likelier cause.
    pub(crate) fn place(&self, error: &mut JsonRpcError, notes: &mut Notes) {
        let mut open = self.open();
        let mut requests = open.requests.iter().filter(|request| request.takes_an_error);
        let only = requests.next().filter(|_| requests.next().is_none());
        let only = only.map(|request| (request.id.clone(), request.is_call));

        let words = excerpt(&error.error.message);
        let is_unknown = error.error.code == ErrorCode::METHOD_NOT_FOUND;
        let suits_a_call = matches!(only, Some((_, true))) && !is_unknown && !open.answers_notices;
        if (open.settled < open.notices && !suits_a_call) || words.contains("notifications/") {
            (open.settled, open.answers_notices) = (open.notices.min(open.settled + 1), true);
            let what = format!("answered a notification, and that is skipped: {words}");
            notes.push((MendKind::Unasked, what));
        } else if let Some((id, _)) = only {
            error.id = Some(id);
            let what = "sent an error with no id; it goes to the one request that was open";
            notes.push((MendKind::Envelope, what.into()));
        } else {
            let what = format!("sent an error with no id, so no request can be told: {words}");
            notes.push((MendKind::Unplaced, what));
        }
    }

    /// Also notes the two mends that `rmcp` makes by itself, which only the request gives away.
    pub(crate) fn received(&self, message: &ServerJsonRpcMessage, notes: &mut Notes) {
        let (id, result) = match message {
            JsonRpcMessage::Response(reply) => (Some(&reply.id), Some(&reply.result)),
            JsonRpcMessage::Error(reply) => (reply.id.as_ref(), None),
            _ => return,
        };
        let Some(request) = self.end(id) else { return };
        let mut open = self.open();
        open.settled = open.settled.max(request.notices_before);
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
        let (id, requests) = (id?, &mut self.open().requests);
        let at = requests.iter().position(|request| is_same(&request.id, id))?;
        Some(requests.swap_remove(at))
    }

    /// Whether this is progress on a request that was answered, cancelled or never made.
    pub(crate) fn is_idle_progress(&self, message: &ServerJsonRpcMessage) -> bool {
        let JsonRpcMessage::Notification(notice) = message else { return false };
        let ServerNotification::ProgressNotification(step) = &notice.notification else {
            return false;
        };
        let open = self.open();
        let mut tokens = open.requests.iter().filter_map(|request| request.progress.as_ref());
        !tokens.any(|token| is_same(&token.0, &step.params.progress_token.0))
    }

    fn open(&self) -> MutexGuard<'_, Open> {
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
    fn an_error_with_no_id_goes_to_the_one_request_that_it_can_be_about() {
        let place = |methods: &[&str], code: i32| {
            let waiting = Waiting::default();
            for (id, method) in methods.iter().enumerate() {
                let mut message = json!({"jsonrpc": "2.0", "method": method});
                if !method.starts_with("notifications/") {
                    (message["id"], message["params"]) = (id.into(), json!({"name": "a"}));
                }
                waiting.sent(&from_value(message).unwrap());
            }
            let error = json!({"code": code, "message": "no"});
            let error = json!({"jsonrpc": "2.0", "id": null, "error": error});
            let (mut error, mut notes) = (from_value(error).unwrap(), Notes::new());
            waiting.place(&mut error, &mut notes);
            (json!(error.id), notes[0].0)
        };
        let (call, list, notice) = ("tools/call", "tools/list", "notifications/initialized");
        assert_eq!(place(&[call], -32700), (json!(0), MendKind::Envelope));
        assert_eq!(place(&[notice, call], -32700), (json!(1), MendKind::Envelope));
        assert_eq!(place(&[call, call], -32700), (json!(null), MendKind::Unplaced));
        assert_eq!(place(&[notice, call], -32601), (json!(null), MendKind::Unasked));
        assert_eq!(place(&[notice, list], -32600), (json!(null), MendKind::Unasked));
    }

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
