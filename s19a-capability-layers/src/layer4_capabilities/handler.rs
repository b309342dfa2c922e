//! The other direction: what a server sends us unasked, while one of our requests is under way.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rmcp::model::{
    ClientConfig, ElicitRequestParams, ElicitResult, ElicitationAction, ElicitationCapability,
    Implementation, ProgressNotificationParam,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ClientHandler, ErrorData, RoleClient, ServiceError};

use super::elicitation;
use crate::{Setup, layer3_state::Busy};

/// The most progress lines that are shown for one server in a second.
const PROGRESS_LIMIT: usize = 5;

/// The old era's error for "the user has to visit a page first".
const PAGE_REQUIRED: i32 = -32042;

/// Answers one server.
#[derive(Clone)]
pub(crate) struct Handler {
    server: String,
    setup: Arc<Setup>,
    /// Our requests to the server.
    pub(crate) calls: Busy,
    /// Its questions to the user.
    pub(crate) questions: Busy,
    progress_shown: Arc<Mutex<Vec<Instant>>>,
}

impl ClientHandler for Handler {
    /// A server may ask only for what is declared here. Sampling and roots are not.
    fn get_info(&self) -> ClientConfig {
        let modes = ElicitationCapability::new().with_form(Default::default());
        let mut hello = ClientConfig::default();
        hello.client_info = Implementation::new("loop-to-mcp", env!("CARGO_PKG_VERSION"));
        hello.capabilities.elicitation = Some(modes.with_url(Default::default()));
        hello
    }

    /// In the old era this is a request from the server. In the new, the call ends with
    /// `input_required`, and `rmcp` comes here and then calls again with the answer.
    async fn create_elicitation(
        &self,
        question: ElicitRequestParams,
        context: RequestContext<RoleClient>,
    ) -> Result<ElicitResult, ErrorData> {
        // A question that outlived its call would take the next line that the user types.
        Ok(tokio::select! {
            biased;
            () = self.calls.over() => ElicitResult::new(ElicitationAction::Cancel),
            () = context.ct.cancelled() => ElicitResult::new(ElicitationAction::Cancel),
            answer = self.ask(question) => answer,
        })
    }

    async fn on_progress(
        &self,
        step: ProgressNotificationParam,
        _: NotificationContext<RoleClient>,
    ) {
        let Ok(mut shown) = self.progress_shown.lock() else { return };
        shown.retain(|when| when.elapsed() < Duration::from_secs(1));
        if self.calls.is_under_way() && shown.len() < PROGRESS_LIMIT {
            shown.push(Instant::now());
            let total = step.total.map(|total| format!(" of {total}")).unwrap_or_default();
            let message = disk::head(step.message.as_deref().unwrap_or("progress"), 200);
            terminal::note(format!(
                "server `{}`: {message}, {}{total}",
                self.server, step.progress
            ));
        }
    }
}

impl Handler {
    pub(crate) fn new(server: &str, setup: Arc<Setup>) -> Self {
        let (calls, questions, progress_shown) = Default::default();
        Self { server: server.into(), setup, calls, questions, progress_shown }
    }

    async fn ask(&self, question: ElicitRequestParams) -> ElicitResult {
        let _question = self.questions.begin();
        let _turn = self.setup.turn_to_ask.lock().await;
        let answer = elicitation::answer(&self.server, question, &*self.setup.user).await;
        if answer.action == ElicitationAction::Decline {
            terminal::note(format!("server `{}` had a question, which was declined", self.server));
        }
        answer
    }

    /// If `error` holds pages for the user to visit, offers them, and says how that went.
    pub(crate) async fn open_pages_first(&self, error: &ServiceError) -> Option<String> {
        let ServiceError::McpError(error) = error else { return None };
        let data = error.data.as_ref().filter(|_| error.code.0 == PAGE_REQUIRED)?;
        let needs = format!("server `{}` needs the user to visit a page first", self.server);
        for page in serde_json::from_value::<Vec<_>>(data["elicitations"].clone()).ok()? {
            if self.ask(page).await.action != ElicitationAction::Accept {
                return Some(format!("{needs}, and the user declined"));
            }
        }
        Some(format!("{needs}. It is open now; try again when the user has finished there"))
    }
}
