//! One login, from the server's refusal to a stored token.
//!
//! The password never comes near the host. The user gives it to the *issuer*, in a browser, and
//! the issuer gives the host a token that is good for one server and for certain *scopes*.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};
use reqwest::Url;
use rmcp::transport::{
    AuthorizationManager, CredentialStore, InMemoryCredentialStore,
    auth::{AuthorizationMetadata, OAuthClientConfig},
};

use super::{Account, callback::Callback, signing::ensure_private, tokens::Login};
use crate::layer4_capabilities::User;

impl Account {
    /// Logs in. `challenge` is the `WWW-Authenticate` header of the refusal, if there was one.
    pub(super) async fn log_in(&self, challenge: Option<String>, user: &dyn User) -> Result<()> {
        // 1. The server says who issues its tokens, and the issuer says where its pages are.
        let (mut oauth, old) = (self.oauth().await?, self.tokens.get()?);
        let challenge = challenge.or_else(|| old.as_ref()?.challenge.clone());
        let found = oauth.resolve_metadata_from_challenge(challenge.as_deref()).await?;
        ensure!(challenge.is_some() || found.source.is_discovered(), "it asks for no login");
        let issuer = found.metadata;
        for url in [self.url.as_str(), &issuer.authorization_endpoint, &issuer.token_endpoint] {
            ensure_private(url)?;
        }
        oauth.set_metadata(issuer.clone());

        // 2. Ask for what the server wants now, without giving up what it wanted before.
        let mut scopes = BTreeSet::from_iter(oauth.select_initial_scopes(&[]).await);
        if let Some(old) = old.filter(|old| old.is_from(&issuer)) {
            scopes.extend(old.credentials.granted_scopes.into_iter().chain(old.wanted_scopes));
        }
        if !self.settings.scopes.is_empty() {
            scopes = self.settings.scopes.iter().cloned().collect(); // The user has the last word.
        }
        let scopes: Vec<&str> = scopes.iter().map(String::as_str).collect();

        // 3. Tell the issuer who we are, and where to send the browser afterwards.
        let callback = Callback::listen(&self.settings).await?;
        let client = self.introduce(&mut oauth, &issuer, callback.url.as_str(), &scopes).await?;
        oauth.configure_client(client.clone())?;

        // 4. The user agrees, and the browser brings back a code. The URL holds the hash of a
        //    secret that `rmcp` has just made up. That is PKCE: a stolen code is no use without it.
        let page: Url = oauth.get_authorization_url(&scopes).await?.parse()?;
        let state = page.query_pairs().find(|(key, _)| key == "state").context("no state")?.1;
        let ((), query) = tokio::try_join!(user.open(&page), callback.wait(&state))?;
        let sender = query.get("iss").map(String::as_str);
        let Some(code) = query.get("code") else {
            ensure!(
                sender.is_none() || sender == issuer.issuer.as_deref(),
                "another issuer answered"
            );
            let why = query.get("error_description").or(query.get("error"));
            bail!("the issuer refused: {}", why.map_or("it gave no reason", String::as_str));
        };

        // 5. Trade the code and the secret for tokens. Only now is the old login replaced.
        let issued = InMemoryCredentialStore::new();
        oauth.set_credential_store(issued.clone());
        oauth.exchange_code_for_token_with_issuer(code, &state, sender).await?;
        let credentials = issued.load().await?.context("the issuer gave no token")?;
        let (client_secret, wanted_scopes) = (client.client_secret, BTreeSet::new());
        self.tokens
            .replace(|_| Some(Login { credentials, client_secret, challenge, wanted_scopes }))
    }

    /// Three ways to have a client id, in the order that the specification prefers them.
    async fn introduce(
        &self,
        oauth: &mut AuthorizationManager,
        issuer: &AuthorizationMetadata,
        callback: &str,
        scopes: &[&str],
    ) -> Result<OAuthClientConfig> {
        let takes_urls = issuer.additional_fields.get("client_id_metadata_document_supported");
        let url = self.settings.client_metadata_url.as_ref();
        if let Some(id) = &self.settings.client_id {
            let mut client = OAuthClientConfig::new(id, callback);
            client.client_secret = self.settings.client_secret.clone();
            Ok(client)
        } else if let Some(url) = url.filter(|_| takes_urls == Some(&true.into())) {
            Ok(OAuthClientConfig::new(url, callback))
        } else {
            oauth.register_client("Loop to MCP", callback, scopes).await.context(
                "cannot register as a client; the entry may need `oauth.clientId`, \
                 or a key in `headers`",
            )
        }
    }
}
