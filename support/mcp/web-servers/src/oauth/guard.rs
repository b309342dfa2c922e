//! The MCP server's half of OAuth. It issues nothing. It checks a token, and each refusal tells the
//! client where to get a better one.

use hyper::{StatusCode, header::WWW_AUTHENTICATE};
use serde_json::{Value, json};

use super::Authority;
use crate::http::{self, Request, Response};

const METADATA: &str = "/.well-known/oauth-protected-resource";
const BASE_SCOPE: &str = "read";

pub(crate) struct Guard {
    authority: Authority,
    resource: String,
    metadata_url: String,
    tool_scopes: Vec<(String, String)>,
}

impl Guard {
    pub(crate) fn new(
        authority: Authority,
        origin: &str,
        path: &str,
        tool_scopes: Vec<(String, String)>,
    ) -> Self {
        let resource = format!("{origin}{path}");
        Self { authority, resource, metadata_url: format!("{origin}{METADATA}{path}"), tool_scopes }
    }

    /// The guard's own answer, or `None` if the request may go on.
    pub(crate) fn intercept(&self, request: &Request) -> Option<Response> {
        if request.uri().path().starts_with(METADATA) {
            let metadata = json!({
                "resource": self.resource,
                "authorization_servers": [self.authority.url()],
                "scopes_supported": [BASE_SCOPE],
            });
            return Some(http::json(StatusCode::OK, &metadata));
        }
        let Some(token) = bearer(request) else {
            return Some(self.challenge(StatusCode::UNAUTHORIZED, None, &[BASE_SCOPE]));
        };
        // A token for another server is no good here, or that server could act as its user.
        let Some(grant) = self.authority.grant_of(token).filter(|g| g.resource == self.resource)
        else {
            let error = Some("invalid_token");
            return Some(self.challenge(StatusCode::UNAUTHORIZED, error, &[BASE_SCOPE]));
        };
        let needed = self.scopes_needed(request);
        let enough = needed.iter().all(|scope| grant.scope.split(' ').any(|held| held == *scope));
        (!enough)
            .then(|| self.challenge(StatusCode::FORBIDDEN, Some("insufficient_scope"), &needed))
    }

    fn scopes_needed(&self, request: &Request) -> Vec<&str> {
        let message: Value = serde_json::from_slice(request.body()).unwrap_or_default();
        let called =
            |tool: &str| message["method"] == "tools/call" && message["params"]["name"] == tool;
        let extra = self.tool_scopes.iter().filter(|(tool, _)| called(tool));
        std::iter::once(BASE_SCOPE).chain(extra.map(|(_, scope)| scope.as_str())).collect()
    }

    fn challenge(&self, status: StatusCode, error: Option<&str>, scopes: &[&str]) -> Response {
        let error = error.map(|error| format!(r#"error="{error}", "#)).unwrap_or_default();
        let (scope, url) = (scopes.join(" "), &self.metadata_url);
        let challenge = format!(r#"Bearer {error}scope="{scope}", resource_metadata="{url}""#);
        let response = http::text(status, &format!("Log in with the scope \"{scope}\"."));
        http::with_header(response, WWW_AUTHENTICATE, &challenge)
    }
}

fn bearer(request: &Request) -> Option<&str> {
    let (scheme, token) = http::header(request, "authorization")?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token)
}
