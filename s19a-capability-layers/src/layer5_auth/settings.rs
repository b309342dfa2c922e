//! The `oauth` key of an entry. Most servers need none of it.

use anyhow::{Context, Result, anyhow};
use config::{ServerEntry, Variables};
use serde::Deserialize;

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Settings {
    /// For an issuer that the user has registered this host with by hand.
    pub(super) client_id: Option<String>,
    pub(super) client_secret: Option<String>,
    /// A page that describes this host. Its URL serves as the client id.
    pub(super) client_metadata_url: Option<String>,
    /// The only issuer to deal with, whichever one the server names.
    pub(super) issuer: Option<String>,
    pub(super) callback_port: u16,
    /// To ask for, besides those that the server names.
    #[serde(deserialize_with = "words")]
    pub(super) scopes: Vec<String>,
    /// Whether the issuer may have a private address, as inside a company.
    pub(super) private_network: bool,
}

impl Settings {
    pub(crate) fn of(entry: &ServerEntry, variables: &Variables) -> Result<Self> {
        let Some(written) = entry.written.get("oauth").filter(|oauth| oauth.is_object()) else {
            return Ok(Self::default());
        };
        // The parser's own message would quote the value, which may be the secret.
        let mut settings = Self::deserialize(written).ok().context(
            "a value under `oauth` has the wrong type: `callbackPort` is a number, \
             `privateNetwork` is true or false, and the rest are strings",
        )?;
        let Self { client_id, client_secret, client_metadata_url, issuer, .. } = &mut settings;
        for text in [client_id, client_secret, client_metadata_url, issuer].into_iter().flatten() {
            *text = variables.expand(text).map_err(|why| anyhow!("`oauth`: {why}"))?;
        }
        settings.client_secret.iter().for_each(|secret| terminal::keep_secret(secret));
        Ok(settings)
    }
}

/// Some hosts write scopes as a list, and some as one string.
fn words<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Written {
        List(Vec<String>),
        Line(String),
    }
    Ok(match Written::deserialize(deserializer)? {
        Written::List(scopes) => scopes,
        Written::Line(scopes) => scopes.split_whitespace().map(String::from).collect(),
    })
}
