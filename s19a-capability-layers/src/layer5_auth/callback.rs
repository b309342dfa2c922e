//! The browser's way back to us: a web server on loopback that lives for one login.

use std::net::{Ipv4Addr, Ipv6Addr};
use std::{collections::HashMap, io::ErrorKind, time::Duration};

use anyhow::{Context, Result};
use config::OAuth;
use futures_util::{StreamExt, future::select_all, stream::FuturesUnordered};
use reqwest::Url;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
};

const LOGIN_TIMEOUT: Duration = Duration::from_secs(300);
const REQUEST_LIMIT: u64 = 64 * 1024;

/// The query of the URL that the browser was sent back to.
type Query = HashMap<String, String>;

/// A port that waits for the browser.
pub(super) struct Callback {
    listeners: Vec<TcpListener>,
    /// Where the issuer is to send the browser.
    pub(super) url: Url,
}

impl Callback {
    /// Listens where `settings` say. Port 0 is any free port. The host and the path are kept as
    /// written, since an issuer compares the URL with the registered one letter by letter.
    pub(super) async fn listen(settings: &OAuth) -> Result<Self> {
        let OAuth { callback_host: host, callback_port: port, callback_path: path, .. } = settings;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, *port)).await;
        let listener = listener.with_context(|| format!("cannot listen on port {port}"))?;
        let (port, mut listeners) = (listener.local_addr()?.port(), vec![listener]);
        if host != "127.0.0.1" {
            match TcpListener::bind((Ipv6Addr::LOCALHOST, port)).await {
                Ok(listener) => listeners.push(listener),
                // With no IPv6, `localhost` has only the one meaning.
                Err(error) if host == "localhost" && error.kind() != ErrorKind::AddrInUse => {}
                Err(error) => return Err(error).context(format!("cannot listen on port {port}")),
            }
        }
        Ok(Self { listeners, url: format!("http://{host}:{port}{path}").parse()? })
    }

    /// Waits for the visit that carries `state`. Any web page can send the browser here, but only
    /// the one that we opened knows that value.
    pub(super) async fn wait(&self, state: &str) -> Result<Query> {
        // Browsers open spare connections and send nothing on them, so none may hold up the rest.
        let mut visits = FuturesUnordered::new();
        let returned = async {
            loop {
                let next = select_all(self.listeners.iter().map(|it| Box::pin(it.accept())));
                tokio::select! {
                    (accepted, ..) = next => visits.push(self.visit(accepted?.0, state)),
                    Some(visit) = visits.next() => if let Some(query) = visit {
                        return Ok(query);
                    },
                }
            }
        };
        let outcome = tokio::time::timeout(LOGIN_TIMEOUT, returned).await.ok();
        outcome
            .with_context(|| format!("the browser did not come back within {LOGIN_TIMEOUT:?}"))?
    }

    async fn visit(&self, mut stream: TcpStream, state: &str) -> Option<Query> {
        let mut lines = BufReader::new((&mut stream).take(REQUEST_LIMIT)).lines();
        let request = lines.next_line().await.ok()??;
        // To close with the headers unread would reset the connection, and the page would be lost.
        while !lines.next_line().await.ok()??.is_empty() {}

        let url = self.url.join(request.split(' ').nth(1)?).ok()?;
        let query: Query = url.query_pairs().into_owned().collect();
        let ours = query.get("state").is_some_and(|sent| sent == state);
        let (status, page) = match ours {
            true => ("200 OK", "You can close this page, and go back to the terminal."),
            false => ("404 Not Found", "This is not the login that the terminal is waiting for."),
        };
        let head = format!("Content-Type: text/plain\r\nContent-Length: {}", page.len());
        let response = format!("HTTP/1.1 {status}\r\n{head}\r\nConnection: close\r\n\r\n{page}");
        let _ = stream.write_all(response.as_bytes()).await;
        ours.then_some(query)
    }
}
