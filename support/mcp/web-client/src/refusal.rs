//! What a status that is no success means. Servers agree on this far less than the specification does.

use std::time::Duration;

use reqwest::{RequestBuilder, Response, StatusCode};
use rmcp::model::{ErrorData, JsonRpcMessage, RequestId};
use rmcp::transport::streamable_http_client::{
    AuthRequiredError, HttpStatusError, InsufficientScopeError,
};
use serde_json::json;
use terminal::Event;
use wire::Line;

use crate::HttpError;
use crate::response::{body, header, is};

/// The status is the answer, so the body that explains it is not worth a long wait.
const PATIENCE: Duration = Duration::from_secs(5);

/// The server's own JSON-RPC error for `request`, or else what the status says. If the request
/// belonged to a session, `probe` is another POST in it.
pub(crate) async fn read(
    server: &str,
    response: Response,
    request: Option<&RequestId>,
    probe: Option<RequestBuilder>,
) -> Result<ErrorData, HttpError> {
    let (status, retry_after) = (response.status(), header(&response, "retry-after"));
    match (status, header(&response, "www-authenticate")) {
        // A 401 need not say where to log in. There are well-known places to look.
        (StatusCode::UNAUTHORIZED, challenge) => {
            let challenge = challenge.unwrap_or_default();
            return Err(HttpError::AuthRequired(AuthRequiredError::new(challenge)));
        }
        (StatusCode::FORBIDDEN, Some(challenge)) => {
            return Err(HttpError::InsufficientScope(InsufficientScopeError::new(challenge, None)));
        }
        (StatusCode::NOT_FOUND, _) if probe.is_some() && request.is_some() => {
            return Err(HttpError::SessionExpired);
        }
        _ if status == StatusCode::TOO_MANY_REQUESTS || retry_after.is_some() => {
            return Err(HttpStatusError::new(status.as_u16(), retry_after).into());
        }
        _ => {}
    }

    let is_page = is(&response, "text/html");
    let body = tokio::time::timeout(PATIENCE, body(response)).await;
    let body = body.ok().and_then(Result::ok).filter(|body| !body.too_long).unwrap_or_default();
    let (error, id) = error_in(server, &body).unzip();
    let is_own = request.is_some() && id.flatten().as_ref() == request;
    let text = String::from_utf8_lossy(&body.bytes);
    let text = error.as_ref().map_or(&*text, |error| &error.message);

    if let Some(probe) = probe.filter(|_| may_be_about_the_session(status))
        && is_forgotten(server, probe).await
    {
        return Err(HttpError::SessionExpired);
    }
    // With a 5xx, only an error that names the request shows that its fate is known.
    let answers = is_own || (request.is_some() && status.is_client_error());
    let why = terminal::mask(disk::head(text.trim(), 64 * 1024));
    let why = disk::head(why.lines().next().filter(|_| !is_page).unwrap_or_default(), 200);
    let said = format!("HTTP {status}: {why}").trim_end_matches([':', '.', ' ']).to_owned();
    error.filter(|_| answers).ok_or(HttpError::UnexpectedServerResponse(said.into()))
}

/// The JSON-RPC error in a body, and its id. What a proxy writes here is no mistake of the server's.
fn error_in(server: &str, body: &Line) -> Option<(ErrorData, Option<RequestId>)> {
    if !String::from_utf8_lossy(&body.bytes).contains("\"jsonrpc\"") {
        if !body.bytes.is_empty() {
            terminal::report(Event::Raw { server, line: &body.bytes });
        }
        return None;
    }
    match wire::read(server, "over HTTP", body, None).messages.pop()? {
        JsonRpcMessage::Error(reply) => Some((reply.error, reply.id)),
        _ => None,
    }
}

/// The specification has 404 for a session that is unknown, but many servers say 400, as they do for
/// a bad request. Their words vary, so a ping tells the two apart: nothing can be wrong with a ping.
async fn is_forgotten(server: &str, probe: RequestBuilder) -> bool {
    let ping = json!({"jsonrpc": "2.0", "id": "probe", "method": "ping"});
    terminal::report(Event::Frame { server, outgoing: true, message: &ping });
    let answer = probe.json(&ping).timeout(PATIENCE).send().await;
    answer.is_ok_and(|answer| may_be_about_the_session(answer.status()))
}

fn may_be_about_the_session(status: StatusCode) -> bool {
    matches!(status.as_u16(), 400 | 404 | 409 | 410 | 422)
}
