//! An authorization server with every step of a login but one: it never asks who you are.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Instant,
};

use anyhow::Result;
use async_trait::async_trait;
use hyper::{
    Method, StatusCode,
    header::{CACHE_CONTROL, LOCATION},
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::ledger::{Grant, Ledger, Refusal, refusal};
use crate::http::{self, Fields, Listener, Request, Response, Routes};

const DEMO: &str = "This is a demo. A real server would ask you to sign in and agree; this one \
                    approves every request at once.";

/// A demo OAuth authorization server. It stops when its last clone is dropped.
#[derive(Clone)]
pub struct Authority {
    office: Arc<Office>,
    _listener: Arc<Listener>,
}

impl Authority {
    /// Starts listening.
    pub async fn start() -> Result<Self> {
        let (socket, port) = http::bind(0).await?;
        let issuer = format!("http://127.0.0.1:{port}");
        let office = Arc::new(Office { issuer, ledger: Mutex::default() });
        Ok(Self { _listener: Arc::new(Listener::start(socket, office.clone())), office })
    }

    /// Its issuer: the URL that names it.
    pub fn url(&self) -> &str {
        &self.office.issuer
    }

    /// Ends every access token now. Refresh tokens still work.
    pub fn expire_tokens(&self) {
        self.office.ledger().access_tokens.clear();
    }

    /// Ends every token now, so that only a new login helps.
    pub fn revoke_all(&self) {
        self.expire_tokens();
        self.office.ledger().refresh_tokens.clear();
    }

    /// A line for each time that it issued tokens, such as `refresh_token read`. No secrets.
    pub fn grants(&self) -> Vec<String> {
        self.office.ledger().history.clone()
    }

    /// Every code and token that it has issued, for a test to check that none leaked.
    pub fn tokens(&self) -> Vec<String> {
        self.office.ledger().secrets.clone()
    }

    /// What a live token allows. A real guard would check a signature, or ask over HTTP.
    pub(super) fn grant_of(&self, access_token: &str) -> Option<Grant> {
        let (grant, expiry) = self.office.ledger().access_tokens.get(access_token)?.clone();
        (Instant::now() < expiry).then_some(grant)
    }
}

struct Office {
    issuer: String,
    ledger: Mutex<Ledger>,
}

#[async_trait]
impl Routes for Office {
    async fn answer(&self, request: Request) -> Response {
        let response = match (request.method(), request.uri().path()) {
            (&Method::GET, "/.well-known/oauth-authorization-server") => {
                http::json(StatusCode::OK, &self.metadata())
            }
            (&Method::POST, "/register") => reply(StatusCode::CREATED, self.register(&request)),
            (&Method::GET, "/authorize") => self.authorize(&Fields::of_query(&request)),
            (&Method::POST, "/token") => {
                let tokens = self.ledger().exchange(&Fields::of_form(request.body()));
                reply(StatusCode::OK, tokens.map(|tokens| json!(tokens)))
            }
            _ => http::not_found(),
        };
        http::with_header(response, CACHE_CONTROL, "no-store")
    }
}

impl Office {
    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn metadata(&self) -> Value {
        let issuer = &self.issuer;
        json!({
            "issuer": issuer,
            "registration_endpoint": format!("{issuer}/register"),
            "authorization_endpoint": format!("{issuer}/authorize"),
            "token_endpoint": format!("{issuer}/token"),
            "response_types_supported": ["code"],
            "grant_types_supported": ["authorization_code", "refresh_token"],
            "code_challenge_methods_supported": ["S256"],
            "token_endpoint_auth_methods_supported": ["none"],
            "authorization_response_iss_parameter_supported": true,
        })
    }

    fn register(&self, request: &Request) -> Result<Value, Refusal> {
        #[derive(Deserialize)]
        struct Client {
            redirect_uris: Vec<String>,
        }
        let Client { redirect_uris } = serde_json::from_slice(request.body())
            .map_err(|_| refusal("invalid_client_metadata", "send JSON with redirect_uris"))?;
        Ok(json!({
            "client_id": self.ledger().register(&redirect_uris)?,
            "redirect_uris": redirect_uris,
            "token_endpoint_auth_method": "none",
        }))
    }

    fn authorize(&self, query: &Fields) -> Response {
        // Not even an error may go to a place that the client did not register.
        let Some(mut back) = self.ledger().redirect(query) else {
            return http::text(StatusCode::BAD_REQUEST, "Unknown client_id or redirect_uri.");
        };
        let mut fields = match self.ledger().authorize(query) {
            Ok(code) => vec![("code", code)],
            Err(Refusal { error, error_description }) => {
                vec![("error", error.into()), ("error_description", error_description.into())]
            }
        };
        if !query.get("state").is_empty() {
            fields.push(("state", query.get("state").into()));
        }
        // With `iss`, a client that knows several authorities can tell which one answered.
        fields.push(("iss", self.issuer.clone()));
        back.query_pairs_mut().extend_pairs(fields);
        http::with_header(http::text(StatusCode::FOUND, DEMO), LOCATION, back.as_str())
    }
}

fn reply(success: StatusCode, outcome: Result<Value, Refusal>) -> Response {
    match outcome {
        Ok(body) => http::json(success, &body),
        Err(refusal) => http::json(StatusCode::BAD_REQUEST, &json!(refusal)),
    }
}
