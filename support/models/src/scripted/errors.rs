//! The errors that a script can ask for, in each vendor's own words.

use serde_json::{Value, json};

use crate::Vendor;

/// What a scripted vendor sends in place of a reply. It is the error from
/// [`answer`](crate::ScriptedVendor::answer) and [`stream`](crate::ScriptedVendor::stream), for a
/// turn that the script fails or a request that does not fit its window.
#[derive(Clone, Debug)]
pub struct ErrorReply {
    /// The HTTP status.
    pub status: u16,
    /// The body, in the vendor's format.
    pub body: Value,
}

impl std::fmt::Display for ErrorReply {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "status {}: {}", self.status, self.body)
    }
}

impl std::error::Error for ErrorReply {}

pub(super) fn too_long(vendor: Vendor, tokens: u64, limit: u64) -> ErrorReply {
    let message = match vendor {
        Vendor::Anthropic => format!("prompt is too long: {tokens} tokens > {limit} maximum"),
        Vendor::OpenAi => format!(
            "This model's maximum context length is {limit} tokens. However, your messages \
             resulted in {tokens} tokens. Please reduce the length of the messages."
        ),
        Vendor::Gemini => format!(
            "The input token count ({tokens}) exceeds the maximum number of tokens allowed ({limit})."
        ),
        // This one does not say what the limit is.
        Vendor::OpenAiResponses => "Your input exceeds the context window of this model.".into(),
    };
    let codes = ["invalid_request_error", "context_length_exceeded", "INVALID_ARGUMENT"];
    error(vendor, 400, codes, &message)
}

pub(super) fn no_thinking(vendor: Vendor, index: usize) -> ErrorReply {
    let message =
        format!("reasoning_content is missing in the message with calls at index {index}");
    error(vendor, 400, ["invalid_request_error"; 3], &message)
}

pub(super) fn rate_limit(vendor: Vendor) -> ErrorReply {
    let codes = ["rate_limit_error", "rate_limit_exceeded", "RESOURCE_EXHAUSTED"];
    error(vendor, 429, codes, "This request would exceed your rate limit.")
}

pub(super) fn server_error(vendor: Vendor) -> ErrorReply {
    error(vendor, 500, ["api_error", "server_error", "INTERNAL"], "Internal server error")
}

fn error(vendor: Vendor, status: u16, codes: [&str; 3], message: &str) -> ErrorReply {
    let [anthropic, openai, gemini] = codes;
    let body = match vendor {
        Vendor::Anthropic => {
            json!({ "type": "error", "error": { "type": anthropic, "message": message } })
        }
        Vendor::OpenAi | Vendor::OpenAiResponses => {
            json!({ "error": { "message": message, "code": openai } })
        }
        Vendor::Gemini => {
            json!({ "error": { "code": status, "message": message, "status": gemini } })
        }
    };
    ErrorReply { status, body }
}
