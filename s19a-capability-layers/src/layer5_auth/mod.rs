//! **Layer 5: auth.** How does a remote server know that it is you?
//!
//! `rmcp` does the OAuth: discovery, registration, PKCE and refresh. The host brings what only a
//! host has: a person, a way back from the browser, and a disk.
//!
//! - `login.rs`: one login, in five steps.
//! - `step_up.rs`: when to log in, and when to do it again for more.
//! - `callback.rs`: the browser's way back.
//! - `tokens.rs`: where tokens are kept.
//! - `settings.rs`: the `oauth` key of an entry.

mod callback;
mod login;
mod settings;
mod step_up;
mod tokens;

use anyhow::{Context, Result, anyhow, bail};
use config::Launch;
use reqwest::Url;
use rmcp::transport::{AuthorizationManager, WWWAuthenticateParams, auth::OAuthClientConfig};

pub(crate) use self::settings::Settings;
use self::tokens::Tokens;
use crate::{Entry, Setup};

/// The user's standing with one remote server.
pub(crate) struct Account {
    url: Url,
    settings: Settings,
    tokens: Tokens,
    /// The config has an `Authorization` header of its own, and a request can carry only one.
    has_key: bool,
}

impl Account {
    pub(crate) fn of(entry: &Entry, setup: &Setup) -> Result<Self> {
        let remote = match entry.config.launch.as_ref().map_err(|why| anyhow!("{why}"))? {
            Launch::Http(remote) | Launch::Sse(remote) => remote,
            Launch::Stdio(_) => bail!("it is a child process, which takes its keys from `env`"),
        };
        let url = remote.url.parse().context("its `url` is not a URL")?;
        let settings = entry.oauth.clone().map_err(|why| anyhow!(why))?;
        let has_key = remote.headers.keys().any(|name| name.eq_ignore_ascii_case("authorization"));
        Ok(Self { tokens: Tokens::new(&setup.home, &url), url, settings, has_key })
    }

    /// What signs each request, if the user has logged in, and refreshes the token
    /// when it runs out.
    pub(crate) async fn signer(&self) -> Result<AuthorizationManager> {
        let mut oauth = self.oauth().await?;
        // A broken token file must not cost us the servers that need no login.
        let login = self.tokens.get().inspect_err(|error| terminal::warn(format!("{error:#}")));
        if let Some(login) = login.ok().flatten().filter(|_| !self.has_key) {
            // A server may have moved to another issuer, which must never see the old one's tokens.
            let found = oauth.resolve_metadata_from_challenge(login.challenge.as_deref()).await;
            let issuer = found.context("cannot find the issuer of its tokens")?.metadata;
            if login.is_from(&issuer) {
                let mut client =
                    OAuthClientConfig::new(login.credentials.client_id, self.url.as_str());
                client.client_secret = login.client_secret;
                oauth.set_metadata(issuer);
                oauth.configure_client(client)?;
                oauth.set_credential_store(self.tokens.clone());
            }
        }
        Ok(oauth)
    }

    /// Notes the scopes that a 403 asked for, so that the next login gets them. Returns them.
    fn want(&self, challenge: &str) -> Result<Option<String>> {
        let Some(scopes) = WWWAuthenticateParams::parse(challenge, &self.url).scope else {
            return Ok(None);
        };
        self.tokens.replace(|login| {
            let mut login = login?;
            login.wanted_scopes.extend(scopes.split_whitespace().map(String::from));
            Some(login)
        })?;
        Ok(Some(scopes))
    }

    fn is_logged_in(&self) -> bool {
        self.tokens.get().is_ok_and(|login| login.is_some())
    }

    /// Forgets the tokens, and says whether there were any.
    fn log_out(&self) -> Result<bool> {
        let was_in = self.tokens.get()?.is_some();
        if was_in {
            self.tokens.replace(|_| None)?;
        }
        Ok(was_in)
    }

    async fn oauth(&self) -> Result<AuthorizationManager> {
        let mut oauth = web_client::oauth(&self.url, self.settings.private_network).await?;
        if let Some(issuer) = &self.settings.issuer {
            oauth.set_expected_issuer(issuer)?;
        }
        Ok(oauth)
    }
}
