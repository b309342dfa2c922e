//! The gate has a question, and nobody is at a terminal. The question becomes an event, the call
//! waits, and the answer is another event.

use std::sync::Arc;

use anyhow::{Context, Result};
use async_trait::async_trait;
use s07_permissions::{Answer, Approver, Question};

use crate::store::{Decision, Event, Id, Request, Store};

/// Whoever is at the other end of the connection.
pub(crate) struct Caller {
    store: Arc<Store>,
    conversation: String,
    may_approve: bool,
}

#[async_trait]
impl Approver for Caller {
    async fn approve(&self, question: &Question) -> Answer {
        if !self.may_approve {
            return Answer::Nobody;
        }
        match self.ask(question).await {
            Ok(Decision::Allow) => Answer::Once,
            Ok(Decision::Deny) => Answer::No,
            Err(error) => {
                terminal::warn(format!("{error:#}"));
                Answer::Nobody
            }
        }
    }
}

impl Caller {
    pub(crate) fn new(store: &Arc<Store>, conversation: &str, may_approve: bool) -> Self {
        Self { store: store.clone(), conversation: conversation.into(), may_approve }
    }

    async fn ask(&self, question: &Question) -> Result<Decision> {
        let request = Request {
            tool: question.call.name.clone(),
            arguments: question.call.arguments.clone(),
            reason: question.reason.clone(),
            details: question.details.clone(),
        };
        let id = self.store.record(&self.conversation, Event::Asked(request))?;
        self.store.until(|all| Ok(all.decision(&self.conversation, id))).await
    }
}

/// Answers a request, if it is still open. A call that a deny rule stopped never became one.
pub(crate) fn respond(store: &Store, request: Id, decision: Decision) -> Result<Id> {
    store.with(|all| {
        let (name, _) = all.unanswered().find(|&(_, id)| id == request).with_context(|| {
            format!("no request {request} is open; permissions_list_open shows those that are")
        })?;
        let name = name.to_owned();
        all.record(&name, Event::Answered { request, decision })
    })
}
