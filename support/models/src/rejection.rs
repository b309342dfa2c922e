//! An error from the vendor. Each words the same few troubles in its own way.

use std::time::Duration;

use serde_json::Value;

use crate::failure::{Place, SHORTEN};
use crate::json::string;
use crate::retry;

/// An error in the vendor's own words.
pub(crate) struct Rejection {
    /// The HTTP status, or the nearest one for an error that came inside a reply.
    pub(crate) status: u16,
    pub(crate) message: String,
    /// The message and the error's codes in lower case, to search in.
    words: String,
    pub(crate) retry_after: Option<Duration>,
    pub(crate) should_retry: Option<bool>,
}

impl Rejection {
    pub(crate) fn new(status: u16, body: &str) -> Self {
        let parsed: Value = serde_json::from_str(body).unwrap_or_default();
        let parsed = parsed.get(0).unwrap_or(&parsed);
        let error = parsed.get("error").unwrap_or(parsed);
        let message =
            [&error["message"], error, &error["detail"]].into_iter().find_map(Value::as_str);
        let message = message.unwrap_or(body).to_owned();
        let codes =
            ["type", "code", "status", "param"].map(|field| string(&error[field])).join(" ");
        let words = format!("{message} {codes}").to_lowercase();
        Self { status, message, words, retry_after: retry::in_body(error), should_retry: None }
    }

    /// The error in a body or an event that came under status 200, if it holds one.
    pub(crate) fn within(body: &Value) -> Option<Self> {
        let error = &body["error"];
        if !(error.is_object() || !string(error).is_empty() || body["type"] == "error") {
            return None;
        }
        let mut rejection = Self::new(400, &body.to_string());
        if let Some(status) = error["code"].as_u64().filter(|code| (400..600).contains(code)) {
            rejection.status = status as u16;
        } else if rejection.mentions(&["rate_limit"]) {
            rejection.status = 429;
        } else if rejection.mentions(&["overloaded", "server_error", "api_error"]) {
            rejection.status = 500;
        }
        Some(rejection)
    }

    fn mentions(&self, any: &[&str]) -> bool {
        any.iter().any(|word| self.words.contains(word))
    }

    fn is_about_key(&self) -> bool {
        self.status == 401
            || self.mentions(&["api key not valid", "api key expired", "authentication_error"])
    }

    pub(crate) fn is_about_length(&self) -> bool {
        self.status == 413
            || self.status != 429
                && self.mentions(&[
                    "prompt is too long",
                    "context length",
                    "context_length",
                    "context size",
                    "context_size",
                    "context window",
                    "context limit",
                    "input token count",
                ])
    }

    pub(crate) fn is_about_credit(&self) -> bool {
        self.status == 402 || self.mentions(&["insufficient_quota", "credit balance"])
    }

    /// Servers word this in too many ways to list, so any complaint about the body counts.
    pub(crate) fn may_blame_images(&self) -> bool {
        match self.status {
            400 | 413 | 415 | 422 => !self.is_about_key(),
            404 | 500 => self.mentions(&["image", "vision", "multimodal"]),
            _ => false,
        }
    }

    pub(crate) fn may_blame_thinking(&self) -> bool {
        let words =
            ["thinking", "signature", "encrypted", "reasoning_content", "'reasoning'", "'rs_"];
        matches!(self.status, 400 | 404 | 422) && self.mentions(&words)
    }

    pub(crate) fn explain(&self, place: &Place<'_>) -> String {
        let (url, variable, status) = (place.url, place.adapter.base_url_variable, self.status);
        // The vendor's words are left out here, because they tend to repeat part of the key.
        if self.is_about_key() {
            return match place.key_variable {
                Some(key) => format!(
                    "{url} did not accept the key in {key} (status {status}). \
                     Set it to a valid key."
                ),
                None => format!(
                    "{url} wants a key (status {status}). Set {}.",
                    place.adapter.key_variables()
                ),
            };
        }
        let (what, advice) = match status {
            _ if self.is_about_length() => {
                ("the conversation is too long for the model's context", SHORTEN.into())
            }
            _ if self.is_about_credit() => {
                ("the account is out of credit", "Add some, or choose another model.".into())
            }
            400 if self.mentions(&["v1/responses"]) => (
                "this model needs OpenAI's newer format",
                "Use --model openai-responses:ID.".into(),
            ),
            400 if self.mentions(&["does not support tools", "--jinja"]) => {
                ("this model cannot use tools", "Choose one that can.".into())
            }
            403 => (
                "access was denied",
                format!(
                    "Check that the key in {} may use this model.",
                    place.adapter.key_variables()
                ),
            ),
            404 | 405 => (
                "there is no such model or address",
                format!(
                    "Check the ID in --model; a local model must be pulled first. \
                     If {url} is the wrong address, check {variable}."
                ),
            ),
            429 => (
                "the vendor is limiting requests",
                "Wait a little and ask again, or check your plan's limits.".into(),
            ),
            408 | 409 | 500.. => ("the server failed", "Ask again later.".into()),
            _ => ("the request was refused", "Run again with --wire to see what was sent.".into()),
        };
        match place.quote(&self.message).as_str() {
            "" => format!("{what} (status {status}). {advice}"),
            words => format!("{what} (status {status}: {words}). {advice}"),
        }
    }
}
