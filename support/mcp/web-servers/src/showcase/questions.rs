//! Elicitation: a tool that needs something from the user in the middle of a call.

use anyhow::{Context as _, Result, ensure};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ElicitRequest, ElicitRequestParams, ElicitResult,
    ElicitationAction, InputRequest, InputRequiredResult,
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Context, resources::TEAS, say};

/// What the question, and so its answer, is filed under in the new era.
const KEY: &str = "question";

#[derive(Deserialize)]
struct Order {
    kind: String,
    cups: Option<u32>,
    milk: Option<bool>,
}

pub(super) async fn order_tea(
    call: &CallToolRequestParams,
    context: &Context,
) -> Result<CallToolResponse> {
    let kinds = TEAS.map(|(kind, _)| kind);
    let form = ElicitRequestParams::FormElicitationParams {
        meta: None,
        message: "What would you like?".into(),
        requested_schema: serde_json::from_value(json!({
            "type": "object",
            "properties": {
                "kind": {"type": "string", "title": "Kind of tea", "enum": kinds},
                "cups": {"type": "integer", "title": "Cups", "minimum": 1, "maximum": 9, "default": 1},
                "milk": {"type": "boolean", "title": "With milk"},
            },
            "required": ["kind"],
        }))?,
    };
    ask(form, call, context, |answer| {
        let Order { kind, cups, milk } = serde_json::from_value(answer).context("bad answer")?;
        let cups = cups.unwrap_or(1);
        ensure!(kinds.contains(&kind.as_str()), "bad answer: there is no {kind} tea");
        ensure!((1..=9).contains(&cups), "bad answer: order 1 to 9 cups");
        let milk = if milk == Some(true) { ", with milk" } else { "" };
        Ok(format!("Ordered {cups} × {kind} tea{milk}."))
    })
    .await
}

/// A password must not pass through the host, so for that a server sends a URL and not a form.
pub(super) async fn link_account(
    call: &CallToolRequestParams,
    context: &Context,
) -> Result<CallToolResponse> {
    let page = ElicitRequestParams::UrlElicitationParams {
        meta: None,
        message: "Link your account on this page. (A demo: the page does not exist.)".into(),
        url: "https://showcase.invalid/link".into(),
        elicitation_id: "link".into(),
    };
    ask(page, call, context, |_| Ok("The user agreed to open the page.".into())).await
}

async fn ask(
    question: ElicitRequestParams,
    call: &CallToolRequestParams,
    context: &Context,
    accepted: impl FnOnce(Value) -> Result<String>,
) -> Result<CallToolResponse> {
    ensure!(can_show(&question, context), "this client cannot put that question to its user");
    let state = format!("{} is waiting", call.name);

    let answer: ElicitResult = if context.protocol_version().is_none_or(|v| v.has_initialize()) {
        // The old era: the call stays open while the server sends a request of its own.
        context.peer.create_elicitation(question).await?
    } else if let Some(answer) = call.input_responses.as_ref().and_then(|all| all.get(KEY)) {
        ensure!(call.request_state == Some(state), "requestState must come back untouched");
        serde_json::from_value(answer.clone())?
    } else {
        // The new era: the call ends with the question, and the client calls again with the answer.
        let asked = [(KEY.into(), InputRequest::Elicitation(ElicitRequest::new(question)))];
        return Ok(InputRequiredResult::new(Some(asked.into()), Some(state)).into());
    };

    Ok(say(match answer.action {
        ElicitationAction::Accept => accepted(answer.content.unwrap_or_default())?,
        ElicitationAction::Decline => "The user declined.".into(),
        _ => "The user dismissed the question.".into(),
    }))
}

fn can_show(question: &ElicitRequestParams, context: &Context) -> bool {
    let Some(modes) = context.client_capabilities().and_then(|can| can.elicitation) else {
        return false;
    };
    match question {
        ElicitRequestParams::UrlElicitationParams { .. } => modes.url.is_some(),
        // Forms came first, so a client that names no mode means forms.
        _ => modes.form.is_some() || modes.url.is_none(),
    }
}
