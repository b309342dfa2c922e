//! `serve notes --bug`: the real server, and between it and its host one planted mistake.

use std::io::{Write, stdout};

use anyhow::Result;
use rmcp::ServiceExt;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use write_a_server::Notes;
use write_a_server::checkup::Fault;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Bug {
    /// A tool panics
    Panic,
    /// A result breaks its outputSchema
    WrongOutput,
    /// A result has "text": 42
    NumberAsText,
    /// A log message with no newline goes to stdout
    Glued,
    /// An argument has the type "str"
    InvalidSchema,
    /// An argument is an array with no `items`
    RefusedSchema,
    /// A method that it does not know gets no answer
    Deaf,
}

impl Bug {
    /// What `check` must call it.
    pub(crate) fn fault(self) -> Fault {
        match self {
            Self::Panic => Fault::Exception,
            Self::WrongOutput => Fault::OutputSchema,
            Self::NumberAsText => Fault::Shape,
            Self::Glued => Fault::Stdout,
            Self::InvalidSchema => Fault::InvalidSchema,
            Self::RefusedSchema => Fault::RefusedSchema,
            Self::Deaf => Fault::UnknownMethod,
        }
    }

    /// Speaks on stdin and stdout until stdin is closed.
    pub(crate) async fn serve(self, notes: Notes) -> Result<()> {
        let (ours, theirs) = tokio::io::duplex(64 * 1024);
        tokio::spawn(async {
            wire::Answering(notes).serve(theirs).await.ok()?.waiting().await.ok()
        });
        let (replies, mut to_server) = tokio::io::split(ours);

        let inward = async {
            let mut requests = BufReader::new(tokio::io::stdin()).lines();
            while let Some(line) = requests.next_line().await? {
                if self.lets_in(&serde_json::from_str(&line).unwrap_or_default()) {
                    to_server.write_all((line + "\n").as_bytes()).await?;
                }
            }
            anyhow::Ok(to_server.shutdown().await?)
        };
        let outward = async {
            let mut replies = BufReader::new(replies).lines();
            while let Some(line) = replies.next_line().await? {
                write!(stdout(), "{}", self.spoil(serde_json::from_str(&line)?))?;
            }
            anyhow::Ok(())
        };
        tokio::try_join!(inward, outward).map(drop)
    }

    fn lets_in(self, request: &Value) -> bool {
        match (self, request["method"].as_str()) {
            (Self::Deaf, Some("server/discover")) => false,
            (Self::Panic, Some("tools/call")) => {
                // As in `rmcp`, the call's own task dies and the server lives on. Rust's usual
                // message has a thread's id in it, which would differ from run to run.
                std::panic::set_hook(Box::new(|panic| {
                    eprintln!("panicked at bugs.rs: {}", panic.payload_as_str().unwrap_or(""));
                }));
                tokio::spawn(async { Vec::<String>::new().remove(0) });
                false
            }
            _ => true,
        }
    }

    fn spoil(self, mut reply: Value) -> String {
        let (place, wrong) = match self {
            Self::WrongOutput => ("/result/structuredContent/total", json!("none")),
            Self::NumberAsText => ("/result/content/0/text", json!(42)),
            Self::InvalidSchema => {
                ("/result/tools/0/inputSchema/properties/text/type", json!("str"))
            }
            Self::RefusedSchema => {
                ("/result/tools/0/inputSchema/properties/text/type", json!("array"))
            }
            Self::Glued if reply["result"]["content"].is_array() => {
                return format!("Searching...{reply}\n");
            }
            Self::Deaf if reply["error"]["code"] == -32601 => return String::new(),
            _ => return format!("{reply}\n"),
        };
        if let Some(right) = reply.pointer_mut(place) {
            *right = wrong;
            // The text is a copy of the data, mistake and all.
            if self == Self::WrongOutput {
                let data = reply["result"]["structuredContent"].to_string();
                reply["result"]["content"][0]["text"] = data.into();
            }
        }
        format!("{reply}\n")
    }
}
