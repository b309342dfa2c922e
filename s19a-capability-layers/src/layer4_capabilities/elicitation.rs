//! Elicitation: in the middle of a call, the server has a question for the *user*.
//!
//! The model sees neither the question nor the answer. The words are a stranger's, so the host
//! always says whose they are, and the user can always say no.

use reqwest::Url;
use rmcp::model::{ElicitRequestParams, ElicitResult, ElicitationAction, ElicitationSchema};
use serde_json::{Map, Value};

use super::{User, field::Field};

/// How often a field is asked for before the form is given up.
const TRIES: usize = 5;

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

pub(super) fn declined() -> ElicitResult {
    ElicitResult::new(ElicitationAction::Decline)
}

async fn fill_in(form: &ElicitationSchema, user: &dyn User) -> Option<Value> {
    let required = form.required.as_deref().unwrap_or_default();
    let mut answers = Map::new();
    // As JSON, the fields are in the server's order and each kind has the same shape.
    for (name, field) in serde_json::to_value(form).ok()?["properties"].as_object()? {
        let field = serde_json::from_value(field.clone()).ok()?;
        if let Some(value) = ask_for(name, &field, required.contains(name), user).await? {
            answers.insert(name.clone(), value);
        }
    }
    Some(answers.into())
}

/// `Some(None)` is an optional field that was left empty.
async fn ask_for(
    name: &str,
    field: &Field,
    required: bool,
    user: &dyn User,
) -> Option<Option<Value>> {
    let mut complaint = String::new();
    for _ in 0..TRIES {
        let typed = user.types(&(complaint + &field.prompt(name, required))).await?;
        complaint = match typed.trim() {
            "" if field.default.is_some() || !required => return Some(field.default.clone()),
            "" => "This one is needed. ".into(),
            typed => match field.parse(typed) {
                Ok(value) => return Some(Some(value)),
                Err(error) => format!("No: {error}. "),
            },
        };
    }
    None
}
