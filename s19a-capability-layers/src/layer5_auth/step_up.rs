//! When to log in. A 401 means "who are you?". A 403 with a scope means "you, but you never
//! agreed to *this*", and the cure is another login that asks for more. That is a step-up.

use anyhow::{Context, Result, bail, ensure};

use super::Account;
use crate::{Event, Server, State};

/// A server may name the scope it wants only once it has seen a token. One that is never
/// satisfied must not keep the browser busy for ever.
const ROUNDS: usize = 2;

impl Server {
    /// Logs in, in the user's browser, and connects.
    pub async fn log_in(&self) -> Result<()> {
        let challenge = match self.start().await {
            State::NeedsAuth { challenge } => Some(challenge),
            State::Connected { .. } => None,
            // A stored login whose issuer has gone can fail the start. A new one may mend that.
            State::Failed { .. } if self.account().is_ok_and(|it| it.is_logged_in()) => None,
            state => bail!(self.complaint(&state)),
        };
        self.answer_challenge(challenge).await
    }

    /// Forgets this server's tokens, and says whether there were any.
    pub fn log_out(&self) -> Result<bool> {
        let was_in = self.account()?.log_out()?;
        self.apply(Event::Reset);
        Ok(was_in)
    }

    pub(crate) async fn answer_challenge(&self, mut challenge: Option<String>) -> Result<()> {
        let (account, failed) = (self.account()?, || format!("cannot log in to `{}`", self.name()));
        ensure!(!account.has_key, "{}: remove the `Authorization` header from its entry", failed());
        for _ in 0..ROUNDS {
            let login = account.log_in(challenge.take(), &*self.setup().user);
            login.await.with_context(failed)?;
            self.apply(Event::Reset);
            match self.start().await {
                State::Connected { .. } => return Ok(()),
                State::NeedsAuth { challenge: next } => challenge = Some(next),
                state => bail!(self.complaint(&state)),
            }
        }
        bail!("{}: it still turns us away after {ROUNDS} logins", failed())
    }

    /// What to do about a 401.
    pub(crate) fn how_to_log_in(&self) -> String {
        let entry = &self.entry().config;
        match self.account() {
            Ok(account) if account.has_key => "it refuses the key in `headers`".into(),
            _ if entry.written.get("headers").is_some() => {
                format!("it wants a login; check its `headers`, or run `mcp login {}`", entry.name)
            }
            _ => format!("it wants a login; run `mcp login {}`", entry.name),
        }
    }

    /// What to do about a 403, if a login can help. The next one will ask for the scope.
    pub(crate) fn how_to_step_up(&self, challenge: &str) -> Option<String> {
        let scope = self.account().ok().filter(|it| !it.has_key)?.want(challenge).ok()??;
        Some(format!("it wants the scope \"{scope}\" for this; run `mcp login {}`", self.name()))
    }

    fn account(&self) -> Result<Account> {
        let account = Account::of(self.entry(), self.setup());
        account.with_context(|| format!("server `{}` has no login", self.name()))
    }
}
