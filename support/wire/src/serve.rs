//! The other end: a server on its own stdin and stdout. `rmcp` skips a request that holds half an
//! emoji, as JavaScript hosts can send, and the host then waits for a reply that never comes.

use std::io::{Cursor, Result as IoResult};

use anyhow::Result;
use futures_util::stream::try_unfold;
use rmcp::{RoleServer, Service, ServiceExt, service::ServerInitializeError};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};
use tokio_util::io::StreamReader;

use crate::{lines::LINE_LIMIT, salvage::mend_halves};

/// Speaks MCP on stdin and stdout until the host closes stdin.
pub async fn serve_stdio(server: impl Service<RoleServer>) -> Result<()> {
    match server.serve((mended(tokio::io::stdin()), tokio::io::stdout())).await {
        Ok(running) => drop(running.waiting().await?),
        Err(ServerInitializeError::ConnectionClosed(_)) => {} // The host looked, and left.
        Err(error) => return Err(error.into()),
    }
    Ok(())
}

/// The same lines, with each broken character replaced. A line that is over the limit passes in
/// pieces, and `rmcp` refuses it.
fn mended(input: impl AsyncRead + Send + Unpin) -> impl AsyncRead + Send + Unpin {
    let lines = try_unfold(BufReader::new(input), |mut input| async move {
        let mut line = Vec::new();
        let length = (&mut input).take(LINE_LIMIT as u64 + 1).read_until(b'\n', &mut line).await?;
        if length <= LINE_LIMIT {
            line = mend_halves(&String::from_utf8_lossy(&line)).into_bytes();
        }
        IoResult::Ok((length > 0).then_some((Cursor::new(line), input)))
    });
    StreamReader::new(Box::pin(lines))
}
