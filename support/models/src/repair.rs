//! Mending a history that was interrupted.

use crate::ids::Answers;
use crate::{Message, Output};

/// Gives every call exactly one result, straight after its reply and in the order asked.
///
/// Every vendor refuses a history with an unanswered call, so one Ctrl-C or crash would otherwise
/// end a conversation for good. A missing result becomes [`Output::cancelled`]; a result that
/// answers no call is dropped.
pub fn repair(messages: &mut Vec<Message>) {
    let mut old = std::mem::take(messages).into_iter().peekable();
    while let Some(message) = old.next() {
        let Message::Assistant(reply) = message else {
            messages.extend(matches!(message, Message::User(_)).then_some(message));
            continue;
        };
        let (mut found, mut said) = (Vec::new(), Vec::new());
        while let Some(next) = old.next_if(|next| !matches!(next, Message::Assistant(_))) {
            match next {
                Message::Results(results) => found.extend(results),
                user => said.push(user),
            }
        }
        let mut answers = Answers::new(found);
        let results: Vec<_> = (reply.calls.iter())
            .map(|call| answers.take(&call.id).unwrap_or_else(|| call.answer(Output::cancelled())))
            .collect();
        messages.push(Message::Assistant(reply));
        if !results.is_empty() {
            messages.push(Message::Results(results));
        }
        messages.extend(said);
    }
}
