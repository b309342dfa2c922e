//! The strict scripted vendor, on loopback. It speaks Chat Completions, and keeps what it is sent.

use std::convert::Infallible;
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::{Context, Result, anyhow, ensure};
use http_body_util::{BodyExt, Limited};
use hyper::body::Incoming;
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::http::request::Parts;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use models::{Script, ScriptedVendor};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::task::JoinSet;

use crate::{history, words::fresh};

const PATH: &str = "/v1/chat/completions";
const MAX_BODY_BYTES: usize = 4 << 20;

/// It serves until it is dropped.
pub(crate) struct Vendor {
    pub(crate) base_url: String,
    desk: Arc<Desk>,
    _serving: JoinSet<()>,
}

#[derive(Clone, Default)]
pub(crate) struct Log {
    /// The last request's body; or that of the first to be refused.
    pub(crate) request: Option<Value>,
    /// The model's messages so far.
    pub(crate) replies: Vec<Value>,
    pub(crate) refusal: Option<String>,
}

struct Desk {
    model: ScriptedVendor,
    prompt: String,
    /// How the id of each call starts.
    call_id: String,
    log: Mutex<Log>,
}

impl Vendor {
    pub(crate) async fn start(script: Script, prompt: &str) -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await.context("cannot listen")?;
        let base_url = format!("http://{}/v1", listener.local_addr()?);
        let desk = Arc::new(Desk {
            model: ScriptedVendor::new(models::Vendor::OpenAi, script),
            prompt: prompt.to_owned(),
            call_id: fresh("call_"),
            log: Mutex::default(),
        });
        let mut serving = JoinSet::new();
        serving.spawn(serve(listener, desk.clone()));
        Ok(Self { base_url, desk, _serving: serving })
    }

    pub(crate) fn stop(self) -> Log {
        self.desk.log().clone()
    }
}

async fn serve(listener: TcpListener, desk: Arc<Desk>) {
    let mut connections = JoinSet::new();
    while let Ok((stream, _)) = listener.accept().await {
        let desk = desk.clone();
        let service = service_fn(move |request| receive(request, desk.clone()));
        connections.spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
    }
}

async fn receive(
    request: Request<Incoming>,
    desk: Arc<Desk>,
) -> Result<Response<String>, Infallible> {
    let (head, body) = request.into_parts();
    let body = Limited::new(body, MAX_BODY_BYTES).collect().await;
    let body = body.map_err(|error| anyhow!("the body cannot be read: {error}"));
    let (status, kind, text) = match body.and_then(|body| desk.answer(&head, &body.to_bytes())) {
        Ok((kind, text)) => (StatusCode::OK, kind, text),
        Err(error) => {
            let message = desk.log().refusal.get_or_insert(format!("{error:#}")).clone();
            let error = json!({"error": {"type": "invalid_request_error", "message": message}});
            (StatusCode::BAD_REQUEST, "application/json", error.to_string())
        }
    };
    let mut response = Response::new(text);
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(kind));
    Ok(response)
}

impl Desk {
    /// The reply's content type, and its text.
    fn answer(&self, head: &Parts, bytes: &[u8]) -> Result<(&'static str, String)> {
        let mut log = self.log();
        ensure!(log.refusal.is_none(), "an earlier request was refused");
        let parsed = serde_json::from_slice::<Value>(bytes);
        let as_text = || String::from_utf8_lossy(bytes).into();
        log.request = Some(parsed.as_ref().map_or_else(|_| as_text(), Value::clone));

        let (method, path) = (&head.method, head.uri.path());
        ensure!(method == "POST" && path == PATH, "it must be POST {PATH}, not {method} {path}");
        let kind = head.headers.get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
        ensure!(
            kind.is_some_and(|kind| kind.to_lowercase().starts_with("application/json")),
            "it needs the header Content-Type: application/json"
        );
        let body = parsed.context("its body is not JSON")?;
        // The vendor's own words for what is wrong, without the "refused" that they start with.
        models::Vendor::OpenAi.check(&body).map_err(|error| {
            anyhow!(error.chain().skip(1).map(ToString::to_string).collect::<Vec<_>>().join(": "))
        })?;
        history::check(&body, &self.prompt, &log.replies)?;

        let whole = self.dress(self.model.answer(&body)?, &body);
        log.replies.push(whole["choices"][0]["message"].clone());
        if body["stream"] != true {
            return Ok(("application/json", whole.to_string()));
        }
        let mut events = String::new();
        for line in self.model.stream(&body)?.lines() {
            match line.strip_prefix("data: ").map(serde_json::from_str) {
                Some(Ok(chunk)) => events += &format!("data: {}\n", self.dress(chunk, &body)),
                _ => events += &format!("{line}\n"),
            }
        }
        Ok(("text/event-stream", events))
    }

    /// Adds the fields that typed SDKs insist on, and gives the calls ids that cannot be guessed.
    fn dress(&self, mut reply: Value, body: &Value) -> Value {
        reply["created"] = 0.into();
        reply["model"] = body["model"].clone();
        for place in ["/choices/0/message/tool_calls", "/choices/0/delta/tool_calls"] {
            for call in reply.pointer_mut(place).and_then(Value::as_array_mut).into_iter().flatten()
            {
                if let Some(Value::String(id)) = call.get_mut("id") {
                    *id = id.replacen("call", &self.call_id, 1);
                }
            }
        }
        reply
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().expect("nothing panics with the log in hand")
    }
}
