//! The one HTTP client, for messages and logins alike, and the headers from the config.

use std::collections::HashMap;

use anyhow::{Context, Result};
use config::Remote;
use reqwest::{
    ClientBuilder, Url,
    header::{HeaderName, HeaderValue},
    redirect::{Attempt, Policy},
};

const REDIRECT_LIMIT: usize = 5;

/// Some firewalls turn away a request that has none.
const USER_AGENT: &str = concat!("loop-to-mcp/", env!("CARGO_PKG_VERSION"));

/// Headers to add to a request.
pub type Headers = HashMap<HeaderName, HeaderValue>;

/// The `headers` of a server's entry.
pub fn headers(remote: &Remote) -> Result<Headers> {
    let mut headers = Headers::new();
    for (name, value) in &remote.headers {
        let illegal = || format!("the header `{name}` cannot be sent; correct it in the config");
        let mut value = HeaderValue::from_str(value).with_context(illegal)?;
        value.set_sensitive(true);
        headers.insert(name.parse().with_context(illegal)?, value);
    }
    Ok(headers)
}

/// A client for talking to `url`.
pub(crate) fn builder(url: &Url) -> ClientBuilder {
    // This fails only if it has been done before.
    #[allow(deprecated)]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder =
        ClientBuilder::new().user_agent(USER_AGENT).redirect(Policy::custom(stay_on_this_host));
    if is_loopback(url) { builder.no_proxy() } else { builder }
}

/// The same, for a client that visits no other origin. Plain HTTP on this machine then needs no
/// certificates: they are slow to load, and a bare container has none.
pub(crate) fn only_for(url: &Url) -> ClientBuilder {
    let is_plain = is_loopback(url) && url.scheme() == "http";
    if is_plain { builder(url).tls_certs_only([]) } else { builder(url) }
}

/// Every request carries the user's keys, so a server may not send it on to someone else.
fn stay_on_this_host(attempt: Attempt) -> reqwest::redirect::Action {
    let (first, count) = (attempt.previous().first(), attempt.previous().len());
    if first.is_none_or(|first| first.origin() != attempt.url().origin()) {
        let origin = attempt.url().origin().ascii_serialization();
        attempt.error(format!("it redirects to {origin}; if you trust that, make it the `url`"))
    } else if count > REDIRECT_LIMIT {
        attempt.error(format!("it redirects more than {REDIRECT_LIMIT} times"))
    } else {
        attempt.follow()
    }
}

/// Whether `url` names this machine.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(url::Host::Domain(name)) => name == "localhost",
        Some(url::Host::Ipv4(address)) => address.is_loopback(),
        Some(url::Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}
