//! What a status that is no success means. Servers agree on this far less than the specification does.

use std::time::Duration;

use reqwest::{Response, StatusCode};
use rmcp::model::{ErrorCode, ErrorData, JsonRpcMessage, RequestId};
use rmcp::transport::streamable_http_client::{
    AuthRequiredError, HttpStatusError, InsufficientScopeError,
};
use terminal::Event;
use wire::Line;

use crate::HttpError;
use crate::exchange::{body, header, is};

/// The status is the answer, so the body that explains it is not worth a long wait.
const PATIENCE: Duration = Duration::from_secs(5);

/// The server's own JSON-RPC error for `request`, or else what the status says.
pub(crate) async fn read(
    server: &str,
    response: Response,
    in_session: bool,
    request: Option<&RequestId>,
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
        (StatusCode::NOT_FOUND | StatusCode::GONE, _) if in_session => {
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

    if in_session && status == StatusCode::BAD_REQUEST && is_forgotten(text, &error, is_own) {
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

/// The specification has 404 for an unknown session, but servers in the wild say 400: either in
/// so many words, or with an error that names no request, since they never got as far as reading it.
fn is_forgotten(text: &str, error: &Option<ErrorData>, is_own: bool) -> bool {
    let about_the_request = [ErrorCode::PARSE_ERROR, ErrorCode::INVALID_PARAMS];
    let text = text.to_lowercase();
    let says_so = text.contains("session") || text.contains("not initialized");
    match error {
        None => says_so,
        Some(error) if about_the_request.contains(&error.code) => false,
        // One that names the request may come from the tool itself, which must not run twice.
        Some(error) if is_own => says_so && error.code != ErrorCode::INTERNAL_ERROR,
        Some(_) => true,
    }
}
