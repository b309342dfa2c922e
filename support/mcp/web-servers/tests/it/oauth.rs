//! A login by hand, one request at a time.

use std::collections::HashMap;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use url::{Url, form_urlencoded::Serializer};
use web_servers::{Authority, Running, Showcase};

use crate::client::{http, initialize, post, site, status};

const VERIFIER: &str = "a-verifier-that-is-at-least-forty-three-characters-long";
const CALLBACK: &str = "http://127.0.0.1/callback";

struct Login {
    authority: Authority,
    server: Running,
    client_id: String,
}

impl Login {
    async fn new() -> Self {
        let authority = Authority::start().await.unwrap();
        let site = site(&Showcase::new()).oauth(&authority).scope_for("unlock", "write");
        let register = http().post(format!("{}/register", authority.url()));
        let client = body(register.json(&json!({"redirect_uris": [CALLBACK]}))).await;
        let client_id = client["client_id"].as_str().unwrap().into();
        Self { authority, server: site.start().await.unwrap(), client_id }
    }

    /// Later fields replace earlier ones, so a test names only what it changes.
    fn fields(&self, usual: &[(&str, &str)], changed: &[(&str, &str)]) -> String {
        let always = [("client_id", &*self.client_id), ("resource", self.server.url())];
        let fields: HashMap<_, _> = always.iter().chain(usual).chain(changed).copied().collect();
        Serializer::new(String::new()).extend_pairs(fields).finish()
    }

    /// The query that the browser would be sent back with, if it is sent back.
    async fn authorize(&self, changed: &[(&str, &str)]) -> Option<HashMap<String, String>> {
        let challenge = URL_SAFE_NO_PAD.encode(Sha256::digest(VERIFIER));
        let usual = [
            ("response_type", "code"),
            ("redirect_uri", CALLBACK),
            ("scope", "read"),
            ("state", "a & b"),
            ("code_challenge", &challenge),
            ("code_challenge_method", "S256"),
        ];
        let url = format!("{}/authorize?{}", self.authority.url(), self.fields(&usual, changed));
        let response = http().get(url).send().await.unwrap();
        let back = Url::parse(response.headers().get("location")?.to_str().unwrap()).unwrap();
        assert!(response.text().await.unwrap().contains("This is a demo"));
        Some(back.query_pairs().into_owned().collect())
    }

    async fn token(&self, changed: &[(&str, &str)]) -> Value {
        let usual = [
            ("grant_type", "authorization_code"),
            ("redirect_uri", CALLBACK),
            ("code_verifier", VERIFIER),
        ];
        let url = format!("{}/token", self.authority.url());
        body(http().post(url).body(self.fields(&usual, changed))).await
    }

    async fn tokens_for(&self, scope: &str) -> Value {
        let back = self.authorize(&[("scope", scope)]).await.unwrap();
        self.token(&[("code", &back["code"])]).await
    }

    async fn refresh(&self, tokens: &Value) -> Value {
        let token = tokens["refresh_token"].as_str().unwrap();
        self.token(&[("grant_type", "refresh_token"), ("refresh_token", token)]).await
    }
}

async fn body(request: reqwest::RequestBuilder) -> Value {
    request.send().await.unwrap().json().await.unwrap()
}

async fn enter(server: &Running, tokens: &Value) -> u16 {
    status(initialize(server.url()).bearer_auth(tokens["access_token"].as_str().unwrap())).await
}

#[tokio::test]
async fn a_401_leads_to_the_authority_and_its_token_opens_that_server_alone() {
    let login = Login::new().await;
    let refused = initialize(login.server.url()).send().await.unwrap();
    assert_eq!(refused.status(), 401);
    let challenge = refused.headers()["www-authenticate"].to_str().unwrap();
    let resource = body(http().get(challenge.rsplit('"').nth(1).unwrap())).await;
    assert_eq!(resource["resource"], login.server.url());
    let issuer = resource["authorization_servers"][0].as_str().unwrap();
    let metadata = http().get(format!("{issuer}/.well-known/oauth-authorization-server"));
    assert_eq!(body(metadata).await["issuer"], issuer);

    let back = login.authorize(&[]).await.unwrap();
    assert_eq!((&*back["iss"], &*back["state"]), (issuer, "a & b"));
    let tokens = login.token(&[("code", &back["code"])]).await;

    assert_eq!(enter(&login.server, &tokens).await, 200);
    let other = site(&Showcase::new()).oauth(&login.authority).start().await.unwrap();
    assert_eq!(enter(&other, &tokens).await, 401);
    assert_eq!(login.token(&[("code", &back["code"])]).await["error"], "invalid_grant");
}

#[tokio::test]
async fn a_code_is_worth_nothing_unless_every_field_matches() {
    let login = Login::new().await;
    for (field, error) in [
        ("code_verifier", "invalid_grant"),
        ("redirect_uri", "invalid_grant"),
        ("client_id", "invalid_grant"),
        ("resource", "invalid_target"),
    ] {
        let back = login.authorize(&[]).await.unwrap();
        let reply = login.token(&[("code", &back["code"]), (field, "other")]).await;
        assert_eq!(reply["error"], error, "{field}");
    }
    assert!(login.authority.grants().is_empty());
}

#[tokio::test]
async fn a_login_needs_pkce_a_resource_and_a_registered_redirect() {
    let login = Login::new().await;
    let plain = login.authorize(&[("code_challenge_method", "plain")]).await.unwrap();
    assert_eq!(plain["error"], "invalid_request");
    assert_eq!(login.authorize(&[("resource", "")]).await.unwrap()["error"], "invalid_target");
    assert_eq!(login.authorize(&[("redirect_uri", "http://127.0.0.1/other")]).await, None);
}

#[tokio::test]
async fn an_expired_token_can_be_refreshed_once_and_a_revoked_one_cannot() {
    let login = Login::new().await;
    let first = login.tokens_for("read").await;
    login.authority.expire_tokens();
    assert_eq!(enter(&login.server, &first).await, 401);

    let second = login.refresh(&first).await;
    assert_eq!(enter(&login.server, &second).await, 200);
    assert_eq!(login.refresh(&first).await["error"], "invalid_grant");

    login.authority.revoke_all();
    assert_eq!(login.refresh(&second).await["error"], "invalid_grant");
    assert_eq!(login.authority.grants(), ["authorization_code read", "refresh_token read"]);
}

#[tokio::test]
async fn a_tool_that_needs_more_gets_a_403_that_names_the_scopes() {
    let login = Login::new().await;
    let unlock = async |tokens: Value| {
        let meta = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
        });
        post(login.server.url(), "tools/call", json!({"name": "unlock", "_meta": meta}))
            .header("mcp-protocol-version", "2026-07-28")
            .header("mcp-method", "tools/call")
            .header("mcp-name", "unlock")
            .bearer_auth(tokens["access_token"].as_str().unwrap())
            .send()
            .await
            .unwrap()
    };

    let refused = unlock(login.tokens_for("read").await).await;
    assert_eq!(refused.status(), 403);
    let challenge = refused.headers()["www-authenticate"].to_str().unwrap();
    assert!(challenge.starts_with(r#"Bearer error="insufficient_scope", scope="read write""#));

    let allowed = unlock(login.tokens_for("read write").await).await;
    assert!(allowed.text().await.unwrap().contains("shout"));
}
