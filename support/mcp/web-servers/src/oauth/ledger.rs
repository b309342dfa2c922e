//! What the authority has issued to whom, and the checks that come before it issues more.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use serde::Serialize;
use sha2::{Digest, Sha256};
use url::Url;

use crate::http::{Fields, random_id};

const TOKEN_LIFETIME: Duration = Duration::from_secs(3600);

#[derive(Default)]
pub(super) struct Ledger {
    /// The redirect URIs of each client.
    clients: HashMap<String, Vec<Url>>,
    codes: HashMap<String, Code>,
    pub(super) access_tokens: HashMap<String, (Grant, Instant)>,
    pub(super) refresh_tokens: HashMap<String, Grant>,
    pub(super) history: Vec<String>,
    pub(super) secrets: Vec<String>,
}

/// What a user agreed to: this client may do these things, at this one MCP server.
#[derive(Clone)]
pub(super) struct Grant {
    client: String,
    pub(super) scope: String,
    pub(super) resource: String,
}

struct Code {
    grant: Grant,
    redirect_uri: String,
    challenge: String,
}

#[derive(Serialize)]
pub(super) struct Tokens {
    access_token: String,
    refresh_token: String,
    token_type: &'static str,
    expires_in: u64,
    scope: String,
}

#[derive(Serialize)]
pub(super) struct Refusal {
    pub(super) error: &'static str,
    pub(super) error_description: &'static str,
}

pub(super) fn refusal(error: &'static str, error_description: &'static str) -> Refusal {
    Refusal { error, error_description }
}

fn require(holds: bool, error: &'static str, description: &'static str) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(refusal(error, description)) }
}

impl Ledger {
    /// Returns the new client's id.
    pub(super) fn register(&mut self, redirect_uris: &[String]) -> Result<String, Refusal> {
        let uris: Option<Vec<Url>> = redirect_uris.iter().map(|uri| on_any_port(uri)).collect();
        let uris = uris
            .filter(|uris| !uris.is_empty())
            .ok_or(refusal("invalid_redirect_uri", "give one or more http URIs on loopback"))?;
        let id = format!("client-{}", self.clients.len() + 1);
        self.clients.insert(id.clone(), uris);
        Ok(id)
    }

    /// Where to send the browser, if the client registered that place.
    pub(super) fn redirect(&self, query: &Fields) -> Option<Url> {
        let uri = query.get("redirect_uri");
        let registered = self.clients.get(query.get("client_id"))?;
        Url::parse(uri).ok().filter(|_| on_any_port(uri).is_some_and(|u| registered.contains(&u)))
    }

    /// Returns a code, which is worth nothing without the verifier behind its challenge.
    pub(super) fn authorize(&mut self, query: &Fields) -> Result<String, Refusal> {
        let (challenge, resource) = (query.get("code_challenge"), query.get("resource"));
        let pkce = query.get("code_challenge_method") == "S256" && !challenge.is_empty();
        require(query.get("response_type") == "code", "unsupported_response_type", "use code")?;
        require(pkce, "invalid_request", "PKCE with S256 is required")?;
        require(Url::parse(resource).is_ok(), "invalid_target", "name the server as resource")?;

        let grant = Grant {
            client: query.get("client_id").into(),
            scope: query.get("scope").into(),
            resource: resource.into(),
        };
        let code = self.secret("code");
        let redirect_uri = query.get("redirect_uri").into();
        self.codes.insert(code.clone(), Code { grant, redirect_uri, challenge: challenge.into() });
        Ok(code)
    }

    /// Trades a code or a refresh token for tokens. Either can be shown only once.
    pub(super) fn exchange(&mut self, form: &Fields) -> Result<Tokens, Refusal> {
        let spent = refusal("invalid_grant", "it is unknown, used or revoked; log in again");
        let grant = match form.get("grant_type") {
            "authorization_code" => {
                self.codes.remove(form.get("code")).ok_or(spent)?.redeem(form)?
            }
            "refresh_token" => {
                self.refresh_tokens.remove(form.get("refresh_token")).ok_or(spent)?
            }
            _ => return Err(refusal("unsupported_grant_type", "use a code or a refresh token")),
        };
        require(grant.client == form.get("client_id"), "invalid_grant", "it is another client's")?;
        require(grant.resource == form.get("resource"), "invalid_target", "resource differs")?;

        let (access_token, refresh_token) = (self.secret("access"), self.secret("refresh"));
        let expiry = Instant::now() + TOKEN_LIFETIME;
        self.history.push(format!("{} {}", form.get("grant_type"), grant.scope));
        self.access_tokens.insert(access_token.clone(), (grant.clone(), expiry));
        self.refresh_tokens.insert(refresh_token.clone(), grant.clone());
        let expires_in = TOKEN_LIFETIME.as_secs();
        let scope = grant.scope;
        Ok(Tokens { access_token, refresh_token, token_type: "Bearer", expires_in, scope })
    }

    fn secret(&mut self, kind: &str) -> String {
        let secret = format!("{kind}-{}", random_id());
        self.secrets.push(secret.clone());
        secret
    }
}

impl Code {
    fn redeem(self, form: &Fields) -> Result<Grant, Refusal> {
        let proof = URL_SAFE_NO_PAD.encode(Sha256::digest(form.get("code_verifier")));
        require(proof == self.challenge, "invalid_grant", "the PKCE verifier does not match")?;
        let same_place = self.redirect_uri == form.get("redirect_uri");
        require(same_place, "invalid_grant", "redirect_uri differs")?;
        Ok(self.grant)
    }
}

/// A loopback URI without its port: a program on a desktop gets a different one at each login.
fn on_any_port(uri: &str) -> Option<Url> {
    let mut url = Url::parse(uri).ok()?;
    url.set_port(None).ok()?;
    let loopback = matches!(url.host_str()?, "127.0.0.1" | "localhost" | "[::1]");
    (url.scheme() == "http" && loopback).then_some(url)
}
