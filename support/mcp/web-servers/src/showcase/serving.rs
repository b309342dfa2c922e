//! The showcase on each transport. Nothing here is generic or `async`, so `rmcp`'s servers are
//! compiled in this crate once, and not again in each binary and each test.

use anyhow::Result;
use futures_util::future::BoxFuture;

use crate::{Era, Showcase, Site, era::InEra};

impl Showcase {
    /// Serves on stdin and stdout until the client hangs up.
    pub fn over_stdio(self, era: Era) -> BoxFuture<'static, Result<()>> {
        Box::pin(wire::serve_stdio(InEra { server: self, era }))
    }

    /// A site with Streamable HTTP, whose sessions share what this remembers.
    pub fn over_http(self) -> Site {
        Site::streamable(move || self.clone())
    }

    /// The same, with the older HTTP+SSE.
    pub fn over_sse(self) -> Site {
        Site::sse(move || self.clone())
    }
}
