//! The other direction: what a server sends us unasked, while one of our requests is under way.

use rmcp::model::{
    ClientConfig, ElicitRequestParams, ElicitResult, ElicitationAction, ElicitationCapability,
    Implementation, ProgressNotificationParam,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ClientHandler, ErrorData, RoleClient, ServiceError};
use web_client::Trouble;

use super::{SharedUser, elicitation};
use crate::layer3_state::Activity;

/// The old era's error for "the user has to visit a page first".
const PAGE_REQUIRED: i32 = -32042;

/// Answers one server.
#[derive(Clone)]
pub(crate) struct Handler {
    pub(crate) server: String,
    pub(crate) user: SharedUser,
    /// Told of questions and of progress, so that a request is not taken to be stuck.
    pub(crate) activity: Activity,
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
            () = self.activity.requests_over() => ElicitResult::new(ElicitationAction::Cancel),
            () = context.ct.cancelled() => ElicitResult::new(ElicitationAction::Cancel),
            answer = self.ask(question) => answer,
        })
    }

    async fn on_progress(
        &self,
        step: ProgressNotificationParam,
        _: NotificationContext<RoleClient>,
    ) {
        self.activity.progress(&self.server, &step);
    }
}

impl Handler {
    async fn ask(&self, question: ElicitRequestParams) -> ElicitResult {
        let _question = self.activity.question();
        let user = self.user.lock().await;
        let answer = elicitation::answer(&self.server, question, &**user).await;
        if answer.action == ElicitationAction::Decline {
            terminal::note(format!("server `{}` had a question, which was declined", self.server));
        }
        answer
    }

    /// In the old era, a request may also fail with pages for the user to visit. This offers them.
    pub(crate) async fn offer_pages(&self, error: ServiceError) -> Trouble {
        const NEEDS: &str = "it needs the user to visit a page first";
        let pages = pages_in(&error).unwrap_or_default();
        if pages.is_empty() {
            return Trouble::of_request(&error);
        }
        for page in pages {
            if self.ask(page).await.action != ElicitationAction::Accept {
                return Trouble::Other(format!("{NEEDS}, and the user declined"));
            }
        }
        Trouble::Other(format!(
            "{NEEDS}. It is open now; try again when the user has finished there"
        ))
    }
}

fn pages_in(error: &ServiceError) -> Option<Vec<ElicitRequestParams>> {
    let ServiceError::McpError(error) = error else { return None };
    let data = error.data.as_ref().filter(|_| error.code.0 == PAGE_REQUIRED)?;
    serde_json::from_value(data["elicitations"].clone()).ok()
}
