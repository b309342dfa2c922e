//! When to log in. A 401 means "who are you?". A 403 with a scope means "you, but you never
//! agreed to *this*", and the cure is another login that asks for more. That is a step-up.

use anyhow::{Result, bail, ensure};
use config::ServerEntry;
use rmcp::transport::WWWAuthenticateParams;

use super::{Account, signing::first_scope_beyond};
use crate::layer3_state::{Event, Link, State};
use crate::layer4_capabilities::{Handler, User};

/// A server may name the scope it wants only once it has seen a token. One that is never
/// satisfied must not keep the browser busy for ever.
const ROUNDS: usize = 2;

/// Logs in and connects afresh. Returns the state that this leads to.
pub(crate) async fn log_in(
    account: &Account,
    link: &Link<Handler>,
    user: &dyn User,
    mut challenge: Option<String>,
) -> Result<State> {
    ensure!(!account.has_key, "remove the `Authorization` header from its entry");
    for _ in 0..ROUNDS {
        account.log_in(challenge.take(), user).await?;
        link.apply(Event::Reset);
        match link.settled().await.state {
            State::NeedsAuth { challenge: next } => challenge = Some(next),
            state => return Ok(state),
        }
        if let Some(why) = challenge.as_deref().and_then(|it| out_of_reach(account, it)) {
            bail!(why);
        }
    }
    bail!("it still turns us away after {ROUNDS} logins")
}

/// What to do about a 401.
pub(crate) fn after_401(entry: &ServerEntry, account: Option<&Account>) -> String {
    if account.is_some_and(|account| account.has_key) {
        return "it refuses the key in `headers`".into();
    }
    let or = if entry.written.get("headers").is_some() { "check its `headers`, or " } else { "" };
    format!("it wants a login; {or}run `mcp login {}`", entry.name)
}

/// What to do about a 403, or else why a login cannot help. The next one will ask for the scope.
pub(crate) fn after_403(account: &Account, challenge: &str) -> Result<String> {
    let scopes = WWWAuthenticateParams::parse(challenge, &account.url).scope;
    let Some(scopes) = scopes.filter(|_| !account.has_key) else { bail!("HTTP 403 Forbidden") };
    if let Some(why) = out_of_reach(account, challenge) {
        bail!(why);
    }
    account.tokens.want(&scopes)?;
    Ok(format!("it wants the scope \"{scopes}\" for this; run `mcp login {}`", account.name))
}

fn out_of_reach(account: &Account, challenge: &str) -> Option<String> {
    let scopes = WWWAuthenticateParams::parse(challenge, &account.url).scope?;
    let scope = first_scope_beyond(&account.settings.scopes, &scopes)?;
    Some(format!("it wants the scope \"{scope}\", which is not in `oauth.scopes`"))
}
