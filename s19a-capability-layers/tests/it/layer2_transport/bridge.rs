//! The `faulty` server behind each kind of HTTP. Its bytes pass as they are, however bad.

use std::{process::Stdio, sync::Arc};

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::process::{Child, ChildStdout, Command};
use tokio::sync::Mutex;

use crate::{EXE, http, stdio};

pub(super) const STREAM: &str =
    "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Way {
    Stdio,
    /// Streamable HTTP, with each reply as a JSON body.
    Json,
    /// Streamable HTTP, with each reply as an event stream.
    Events,
    /// HTTP+SSE.
    Sse,
}

pub(super) const EVERY_WAY: [Way; 4] = [Way::Stdio, Way::Json, Way::Events, Way::Sse];

pub(super) struct Request {
    /// The request line and the headers, in lower case.
    pub(super) head: String,
    pub(super) message: Value,
}

struct Bridge {
    way: Way,
    child: Mutex<(Child, BufReader<ChildStdout>)>,
    stream: Mutex<Option<TcpStream>>,
}

/// The entry for `faulty` with these switches, reached in this way. Over HTTP, whatever `instead`
/// gives for a request is sent in place of the server's answer, and the socket is then closed.
pub(super) async fn faulty(
    way: Way,
    switches: &str,
    instead: impl Fn(&Request) -> Option<String> + Send + Sync + 'static,
) -> Value {
    let entry = stdio(format!("faulty {switches}").trim());
    if way == Way::Stdio {
        return entry;
    }
    let mut command = Command::new(EXE);
    command.args(entry["args"].as_array().unwrap().iter().filter_map(Value::as_str));
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    let stdout = BufReader::new(child.stdout.take().unwrap());
    let bridge = Bridge { way, child: Mutex::new((child, stdout)), stream: Mutex::default() };

    let (bridge, instead) = (Arc::new(bridge), Arc::new(instead));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let path = if way == Way::Sse { "sse" } else { "mcp" };
    let url = format!("http://{}/{path}", listener.local_addr().unwrap());
    tokio::spawn(async move {
        while let Ok((mut socket, _)) = listener.accept().await {
            let (bridge, instead) = (bridge.clone(), instead.clone());
            tokio::spawn(async move {
                let request = read(&mut socket).await?;
                match instead(&request) {
                    Some(response) => socket.write_all(response.as_bytes()).await.ok(),
                    None => bridge.answer(&request, socket).await,
                }
            });
        }
    });
    json!({"url": url})
}

async fn read(socket: &mut TcpStream) -> Option<Request> {
    let (mut socket, mut head) = (BufReader::new(socket), String::new());
    while socket.read_line(&mut head).await.ok()? > 2 {}
    let head = head.to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    socket.read_exact(&mut body).await.ok()?;
    Some(Request { head, message: serde_json::from_slice(&body).unwrap_or_default() })
}

impl Bridge {
    async fn answer(&self, request: &Request, mut socket: TcpStream) -> Option<()> {
        if self.way == Way::Sse && request.head.starts_with("get") {
            let mut stream = self.stream.lock().await;
            let opening = format!("{STREAM}event: endpoint\ndata: /post\n\n");
            return stream.insert(socket).write_all(opening.as_bytes()).await.ok();
        }
        let empty = |status| http(status, "Server: bridge", "").into_bytes();
        let event = |reply: &[u8]| [b"data: ", reply, b"\n"].concat();
        let ok = |kind| {
            format!(
                "HTTP/1.1 200 OK\r\nContent-Type: {kind}\r\nMcp-Session-Id: 7\r\nConnection: close\r\n\r\n"
            )
        };
        let response = match (self.ask(&request.message).await, self.way) {
            (None, _) if request.message.is_null() => empty("405 Method Not Allowed"),
            (None, _) => empty("202 Accepted"),
            (Some(reply), Way::Json) => [ok("application/json").into(), reply].concat(),
            (Some(reply), Way::Events) => [ok("text/event-stream").into(), event(&reply)].concat(),
            (Some(reply), _) => {
                self.stream.lock().await.as_mut()?.write_all(&event(&reply)).await.ok()?;
                empty("202 Accepted")
            }
        };
        socket.write_all(&response).await.ok()
    }

    /// The one line that the server writes for a request.
    async fn ask(&self, message: &Value) -> Option<Vec<u8>> {
        message.get("method").and(message.get("id"))?;
        let (child, stdout) = &mut *self.child.lock().await;
        child.stdin.as_mut()?.write_all(format!("{message}\n").as_bytes()).await.ok()?;
        let mut reply = Vec::new();
        stdout.read_until(b'\n', &mut reply).await.ok()?;
        Some(reply)
    }
}
