//! The browser's way back to us: a web server on loopback that lives for one login.

use std::net::{Ipv4Addr, Ipv6Addr};
use std::{collections::HashMap, io::ErrorKind, time::Duration};

use anyhow::{Context, Result};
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
    /// Listens at `http://127.0.0.1:PORT/callback`. Port 0 is any free port.
    pub(super) async fn listen(port: u16) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
        let listener = listener.with_context(|| format!("cannot listen on port {port}"))?;
        let url = format!("http://{}/callback", listener.local_addr()?).parse()?;
        Ok(Self { listeners: vec![listener], url })
    }

    /// Takes another name for loopback, and another path. An issuer compares the URL with the one
    /// that was registered, letter by letter.
    pub(super) async fn named(mut self, host: &str, path: &str) -> Result<Self> {
        let port = self.listeners[0].local_addr()?.port();
        self.url = format!("http://{host}:{port}{path}").parse()?;
        if host != "127.0.0.1" {
            match TcpListener::bind((Ipv6Addr::LOCALHOST, port)).await {
                Ok(listener) => self.listeners.push(listener),
                // With no IPv6, `localhost` has only the one meaning.
                Err(error) if host == "localhost" && error.kind() != ErrorKind::AddrInUse => {}
                Err(error) => return Err(error).context(format!("cannot listen on port {port}")),
            }
        }
        Ok(self)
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
