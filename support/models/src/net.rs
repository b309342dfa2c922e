//! What every HTTP client starts from, for models and MCP servers alike, and what "local" means.

use std::net::IpAddr;

use reqwest::{ClientBuilder, Url};

/// A client with TLS and a `User-Agent`. Some firewalls turn away a request that has none.
pub fn client() -> ClientBuilder {
    // An error only means that a provider is installed already.
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds much sooner")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    ClientBuilder::new().user_agent(concat!("loop-to-mcp/", env!("CARGO_PKG_VERSION")))
}

/// The same, for a client that visits no origin but that of `url`.
pub fn only_for(url: &Url) -> ClientBuilder {
    match (locality(url), url.scheme()) {
        (Locality::Elsewhere, _) => client(),
        // The system's certificates are slow to load, and a bare container has none.
        (_, "http") => client().no_proxy().tls_certs_only([]),
        // A proxy would look for the server on its own machine.
        _ => client().no_proxy(),
    }
}

/// Whether `url` is sure to name this machine, so that it may be trusted as such.
pub fn is_loopback(url: &Url) -> bool {
    matches!(locality(url), Locality::Loopback)
}

enum Locality {
    Loopback,
    /// Meant for this machine, as `0.0.0.0` and `app.localhost` are, but the system has a say.
    /// That is enough to keep a request from a proxy, and not enough to earn trust.
    Meant,
    Elsewhere,
}

fn locality(url: &Url) -> Locality {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    match host.parse::<IpAddr>() {
        Ok(ip) if ip.is_loopback() => Locality::Loopback,
        Ok(ip) if ip.to_canonical().is_loopback() || ip.is_unspecified() => Locality::Meant,
        _ if host == "localhost" => Locality::Loopback,
        _ if host.trim_end_matches('.').rsplit('.').next() == Some("localhost") => Locality::Meant,
        _ => Locality::Elsewhere,
    }
}
