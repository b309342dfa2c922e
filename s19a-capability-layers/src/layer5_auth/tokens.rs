//! Where tokens are kept: `tokens.json` in the user's folder, readable by its owner alone.
//!
//! A token is filed under who issued it, then under the URL that it is for. A server's name plays
//! no part, so a config that reuses the name for another URL gets nothing.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::Result;
use async_trait::async_trait;
use config::Store;
use reqwest::Url;
use rmcp::transport::auth::AuthorizationMetadata;
use rmcp::transport::{AuthError, CredentialRefreshGuard, CredentialStore, StoredCredentials};
use serde::{Deserialize, Serialize};

const VERSION: u64 = 1;

#[derive(Default, Serialize, Deserialize)]
struct Contents {
    issuers: BTreeMap<String, BTreeMap<String, Login>>,
}

/// What one login left behind.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Login {
    /// The tokens, and what they were granted for.
    pub(super) credentials: StoredCredentials,
    /// Some issuers want this with every refresh, and `rmcp` does not store it.
    pub(super) client_secret: Option<String>,
    /// The refusal that led to it. For some servers, that is the only way to find the issuer again.
    pub(super) challenge: Option<String>,
    /// Scopes that the server has asked for since. The next login adds them.
    #[serde(default)]
    pub(super) wanted_scopes: BTreeSet<String>,
}

/// The part of the file that belongs to one server.
#[derive(Clone)]
pub(crate) struct Tokens {
    path: PathBuf,
    server: String,
}

impl Tokens {
    /// The login to `server`, in the folder `home`.
    pub(crate) fn new(home: &Path, server: &Url) -> Self {
        Self { path: home.join("tokens.json"), server: server.to_string() }
    }

    /// This server's login, if the user has one.
    pub(crate) fn get(&self) -> Result<Option<Login>> {
        let mut issuers = self.store().load()?.issuers.into_values();
        Ok(issuers.find_map(|mut logins| logins.remove(&self.server)).inspect(Login::keep_secret))
    }

    /// Replaces this server's login. `change` is given the old one.
    pub(super) fn replace(
        &self,
        change: impl FnOnce(Option<Login>) -> Option<Login>,
    ) -> Result<()> {
        self.store().update(|Contents { issuers }| {
            let old = issuers.values_mut().find_map(|logins| logins.remove(&self.server));
            if let Some(new) = change(old).inspect(Login::keep_secret) {
                let issuer = new.credentials.issuer.clone().unwrap_or_default();
                issuers.entry(issuer).or_default().insert(self.server.clone(), new);
            }
            issuers.retain(|_, logins| !logins.is_empty());
        })
    }

    /// Notes scopes that the server has asked for, so that the next login gets them.
    pub(super) fn want(&self, scopes: &str) -> Result<()> {
        self.replace(|login| {
            let mut login = login?;
            login.wanted_scopes.extend(scopes.split_whitespace().map(String::from));
            Some(login)
        })
    }

    /// Forgets this server's login, and says whether there was one.
    pub(crate) fn forget(&self) -> Result<bool> {
        let was_in = self.get()?.is_some();
        if was_in {
            self.replace(|_| None)?;
        }
        Ok(was_in)
    }

    fn store(&self) -> Store<Contents> {
        Store::new(&self.path, VERSION)
    }
}

impl Login {
    /// Whether these tokens came from `issuer`.
    pub(super) fn is_from(&self, issuer: &AuthorizationMetadata) -> bool {
        self.credentials.issuer.as_ref()
            == Some(issuer.issuer.as_ref().unwrap_or(&issuer.token_endpoint))
    }

    /// No code of ours prints a token, but a server may send one back in an error.
    fn keep_secret(&self) {
        let issued = serde_json::to_value(&self.credentials.token_response).unwrap_or_default();
        let tokens = ["access_token", "refresh_token", "id_token"].map(|key| issued[key].as_str());
        tokens
            .into_iter()
            .chain([self.client_secret.as_deref()])
            .flatten()
            .for_each(terminal::keep_secret);
    }
}

/// `rmcp` loads before each request, and saves after each refresh.
#[async_trait]
impl CredentialStore for Tokens {
    async fn load(&self) -> Result<Option<StoredCredentials>, AuthError> {
        Ok(self.get().map_err(failed)?.map(|login| login.credentials))
    }

    async fn save(&self, credentials: StoredCredentials) -> Result<(), AuthError> {
        self.replace(|old| Some(Login { credentials, ..old? })).map_err(failed)
    }

    async fn clear(&self) -> Result<(), AuthError> {
        self.replace(|_| None).map_err(failed)
    }

    /// A refresh token may work only once. Two programs that refresh at the same time would
    /// spend it twice, and the issuer would take that for theft.
    async fn acquire_refresh_guard(&self) -> Result<Option<CredentialRefreshGuard>, AuthError> {
        let path = self.path.with_extension("lock");
        loop {
            if let Some(lock) = disk::Lock::try_take(&path).map_err(failed)? {
                return Ok(Some(CredentialRefreshGuard::new(lock)));
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }
}

fn failed(error: impl Into<anyhow::Error>) -> AuthError {
    AuthError::CredentialStoreError(format!("{:#}", error.into()))
}
