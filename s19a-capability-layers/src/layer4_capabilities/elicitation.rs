//! Elicitation: in the middle of a call, the server has a question for the *user*.
//!
//! The model sees neither the question nor the answer. The words are a stranger's, so the host
//! always says whose they are, and the user can always say no.

use reqwest::Url;
use rmcp::model::{ElicitRequestParams, ElicitResult, ElicitationAction, ElicitationSchema};

use super::{User, form::fill_in};

pub(super) async fn answer(
    server: &str,
    question: ElicitRequestParams,
    user: &dyn User,
) -> ElicitResult {
    match question {
        ElicitRequestParams::FormElicitationParams { message, requested_schema, .. } => {
            by_form(server, &message, &requested_schema, user).await
        }
        ElicitRequestParams::UrlElicitationParams { message, url, .. } => {
            by_page(server, &message, &url, user).await
        }
        _ => declined(),
    }
}

async fn by_form(
    server: &str,
    message: &str,
    form: &ElicitationSchema,
    user: &dyn User,
) -> ElicitResult {
    while user.agrees(&format!("The server `{server}` has a form. Fill it in?"), message).await {
        let Some(answers) = fill_in(form, user).await else {
            return ElicitResult::new(ElicitationAction::Cancel);
        };
        if user.agrees(&format!("Send this to `{server}`?"), &answers.to_string()).await {
            return ElicitResult::new(ElicitationAction::Accept).with_content(answers);
        }
    }
    declined()
}

/// For what must not pass through the host, such as a password. Only the "yes" goes back.
async fn by_page(server: &str, message: &str, url: &str, user: &dyn User) -> ElicitResult {
    // Other schemes open files and start programs.
    let is_web = |page: &Url| matches!(page.scheme(), "https" | "http");
    let Some(page) = url.parse().ok().filter(is_web) else { return declined() };

    let site = page.host_str().unwrap_or_default();
    let caution = if site.contains("xn--") { " That name may imitate another." } else { "" };
    let question =
        format!("The server `{server}` wants to open a page at {site}.{caution} Open it?");
    if user.agrees(&question, &format!("{message}\n{page}")).await && user.open(&page).await.is_ok()
    {
        return ElicitResult::new(ElicitationAction::Accept);
    }
    declined()
}

fn declined() -> ElicitResult {
    ElicitResult::new(ElicitationAction::Decline)
}
