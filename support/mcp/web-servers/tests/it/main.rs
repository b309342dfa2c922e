//! The servers, as `rmcp`'s own client and a plain HTTP client find them.

mod client;
mod oauth;
mod showcase;
mod sites;
