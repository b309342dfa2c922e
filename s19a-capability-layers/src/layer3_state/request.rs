//! One request to a server that may be resting, restarting or dying.
//!
//! A request is never replayed. When the connection breaks, nobody knows whether the email was
//! sent, so the model is told just that. Only a request that was turned away at the door, by a
//! 401 or a 403, is known not to have run, and goes again after a login.

use std::{sync::Arc, time::Duration};

use models::Status;
use rmcp::ServiceError;
use web_client::Trouble;

use super::{Connection, Event, Now, Server, State, supervisor::stopped};

/// A request waits for a restart that is this near. Otherwise it fails at once.
const PATIENCE: Duration = Duration::from_secs(2);

const NOT_REPLAYED: &str = "The request may or may not have run, and is not sent again.";

/// A request that came to nothing.
#[derive(Debug)]
pub(crate) struct Failure {
    pub(crate) status: Status,
    text: String,
    /// There is one if a login would help.
    challenge: Option<String>,
}

impl Server {
    pub(crate) async fn request<T, Sent: Future<Output = Result<T, ServiceError>>>(
        &self,
        send: impl Fn(Arc<Connection>) -> Sent,
    ) -> Result<T, Failure> {
        let _call = self.handler.calls.begin();
        match self.attempt(&send).await {
            Err(Failure { challenge: Some(challenge), text, .. }) => {
                let _turn = self.setup.turn_to_ask.lock().await;
                let question = format!("Log in to `{}` now?", self.name());
                if !self.setup.user.agrees(&question, &text).await {
                    return Err(Failure::new(text));
                }
                let login = self.answer_challenge(Some(challenge)).await;
                login.map_err(|error| Failure::new(format!("{error:#}")))?;
            }
            outcome => return outcome,
        }
        self.attempt(&send).await
    }

    async fn attempt<T, Sent: Future<Output = Result<T, ServiceError>>>(
        &self,
        send: impl Fn(Arc<Connection>) -> Sent,
    ) -> Result<T, Failure> {
        let now = self.ready().await;
        let Some(client) = &now.client else { return Err(self.not_sent(&now.state)) };

        // Whichever loses is dropped. To drop a request is to cancel it: `rmcp` tells the server.
        let limit = self.setup.timeouts.call;
        let (event, outcome) = tokio::select! {
            answer = send(client.clone()) => match answer {
                Ok(answer) => (Event::Worked, Ok(answer)),
                Err(error) => {
                    let (event, failure) = self.diagnose(client, error).await;
                    (event, Err(failure))
                }
            },
            () = self.handler.questions.quiet_for(limit) => {
                let text = format!("server `{}` gave no answer within {limit:?} (--call-timeout)", self.name());
                let failure = Failure::new(text + &client.last_words().await);
                (Event::TimedOut, Err(Failure { status: Status::Timeout, ..failure }))
            }
        };
        self.apply_if_still(&now, event);
        self.expect_notices(client);
        if client.take_renewed() {
            terminal::warn(format!(
                "server `{}` began a new session, and lost its state",
                self.name()
            ));
        }
        outcome
    }

    /// The server once it is connected, or once it is clear that it will not be.
    async fn ready(&self) -> Now {
        let now = self.now();
        if let Some(client) = now.client.as_ref().filter(|it| it.service().is_transport_closed()) {
            self.apply_if_still(&now, Event::Broke(stopped(client).await));
        }
        let now = self.now();
        if now.state.pause().is_some_and(|pause| pause <= PATIENCE) {
            now.over.cancelled().await;
        }
        self.settled().await
    }

    fn not_sent(&self, state: &State) -> Failure {
        let mut failure = Failure::new(self.complaint(state));
        if let State::NeedsAuth { challenge } = state {
            failure.challenge = Some(challenge.clone());
        } else if let Some(pause) = state.pause() {
            failure.text += &format!("\nNothing was sent. It is tried again within {pause:?}.");
        }
        failure
    }

    /// What an error means for the server, and what to tell whoever asked.
    async fn diagnose(&self, client: &Connection, error: ServiceError) -> (Event, Failure) {
        if let Some(outcome) = self.handler.open_pages_first(&error).await {
            return (Event::Worked, Failure::new(outcome));
        }
        let (event, why, challenge) = match Trouble::of(&error.into()) {
            Trouble::Unauthorized(challenge) => {
                (Event::Refused(challenge.clone()), self.how_to_log_in(), Some(challenge))
            }
            // Only this request needs more, so the server stays connected for the others.
            Trouble::Forbidden(challenge) => match self.how_to_step_up(&challenge) {
                Some(advice) => (Event::Worked, advice, Some(challenge)),
                None => (Event::Worked, "HTTP 403 Forbidden".into(), None),
            },
            Trouble::Lost(why) => {
                let why = why + &client.last_words().await;
                (Event::Broke(why.clone()), format!("{why}\n{NOT_REPLAYED}"), None)
            }
            Trouble::Unsure(why) => (Event::Worked, format!("{why}\n{NOT_REPLAYED}"), None),
            Trouble::Unexpected(why) | Trouble::Other(why) => (Event::Worked, why, None),
        };
        let failure = Failure::new(format!("server `{}` failed the request: {why}", self.name()));
        (event, Failure { challenge, ..failure })
    }
}

impl Failure {
    /// The model will read this, and a server's error may quote the key that it was sent.
    fn new(text: String) -> Self {
        Self { status: Status::Error, text: terminal::mask(&text), challenge: None }
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

impl std::error::Error for Failure {}
