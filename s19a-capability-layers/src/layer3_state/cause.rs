//! Why a request failed, in the terms that a host acts on.

use rmcp::{ServiceError, model::ElicitRequestParams};
use web_client::Trouble;

/// The old era's error for "the user has to visit a page first".
const PAGE_REQUIRED: i32 = -32042;

/// What a failed request calls for.
#[non_exhaustive]
pub(crate) struct Cause {
    /// What went wrong.
    pub trouble: Trouble,
    /// Pages that the server wants the user to visit first. Most often there are none.
    pub pages: Vec<ElicitRequestParams>,
}

/// Runs a `call` that turns its failure into words, and gives the cause in place of those words.
pub(crate) fn with_cause<T>(
    call: impl Future<Output = T>,
) -> impl Future<Output = Result<T, Cause>> {
    // On the heap. It is 5 kB, and each future that is wrapped round it would make another copy.
    let call = Box::pin(call);
    async {
        let (outcome, cause) = wire::with_failure(call, Cause::of).await;
        cause.map_or(Ok(outcome), Err)
    }
}

impl Cause {
    fn of(error: &ServiceError) -> Self {
        let data = match error {
            ServiceError::McpError(error) if error.code.0 == PAGE_REQUIRED => error.data.as_ref(),
            _ => None,
        };
        let pages = data.and_then(|data| serde_json::from_value(data["elicitations"].clone()).ok());
        Self { trouble: Trouble::of_request(error), pages: pages.unwrap_or_default() }
    }
}

impl From<ServiceError> for Cause {
    fn from(error: ServiceError) -> Self {
        Self::of(&error)
    }
}
