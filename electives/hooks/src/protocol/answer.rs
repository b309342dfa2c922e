//! What a hook may print on stdout. The format has grown several ways to say one thing, and they
//! all end as one [`Answer`].

use anyhow::{Result, anyhow, ensure};
use plugin_files::hooks::Event;
use s02_tools::Effect;
use s07_permissions::Verdict;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::Call;
use super::call::text_of;

/// Claude Code's limit for each text of a hook.
const MAX_CHARACTERS: usize = 10_000;

/// In place of a result that a hook was to have changed, and has not.
pub(crate) const WITHHELD: &str = "[This result is withheld, since a hook failed to check it.]";

/// What one hook has to say. By default, nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Answer {
    /// It objects, for this reason. What follows from that depends on the event.
    pub block: Option<String>,
    /// `allow` or `ask`, before a call, and why.
    pub verdict: Option<(Verdict, String)>,
    /// Other arguments for the call.
    pub input: Option<Map<String, Value>>,
    /// Another result for the model.
    pub output: Option<String>,
    /// Whether that was `updatedMCPToolOutput`.
    pub is_for_mcp: bool,
    /// Text for the model.
    pub context: Option<String>,
    /// Text for the user.
    pub message: Option<String>,
    /// `"continue": false`: the turn is to end, for this reason.
    pub halt: Option<String>,
    /// What it printed that has no effect here.
    pub ignored: Vec<String>,
    /// Whether it was not in the format, and we have read what it meant.
    pub is_untidy: bool,
    /// Why the hook failed. The rest of the answer is then ours.
    pub failure: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Printed {
    r#continue: Option<bool>,
    stop_reason: Option<String>,
    system_message: Option<String>,
    decision: Option<Decision>,
    reason: Option<String>,
    hook_specific_output: Option<Specific>,
    #[serde(flatten)]
    others: Map<String, Value>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Specific {
    hook_event_name: String,
    additional_context: Option<String>,
    permission_decision: Option<Decision>,
    permission_decision_reason: Option<String>,
    updated_input: Option<Map<String, Value>>,
    updated_tool_output: Option<Value>,
    #[serde(rename = "updatedMCPToolOutput")]
    updated_mcp_tool_output: Option<Value>,
    #[serde(flatten)]
    others: Map<String, Value>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Decision {
    #[serde(alias = "approve")]
    Allow,
    /// A call cannot be put off here, so a person is asked at once.
    #[serde(alias = "defer")]
    Ask,
    #[serde(alias = "block")]
    Deny,
}

impl Answer {
    /// Reads a hook's stdout. `None` if that is not a JSON object; an error if it is one that the
    /// format does not allow.
    pub(crate) fn from_json(event: Event, stdout: &str) -> Option<Result<Self>> {
        let object: Map<String, Value> = serde_json::from_str(stdout).ok()?;
        let printed = serde_path_to_error::deserialize(Value::Object(object));
        let printed = printed.map_err(|why| anyhow!("its JSON is wrong: {why}"));
        Some(printed.and_then(|printed| Self::new(event, printed)))
    }

    fn new(event: Event, printed: Printed) -> Result<Self> {
        let names_it = |it: &Specific| it.hook_event_name == event.to_string();
        ensure!(
            printed.hook_specific_output.as_ref().is_none_or(names_it),
            "its JSON is wrong: hookEventName should be \"{event}\""
        );
        let specific = printed.hook_specific_output.unwrap_or_default();
        let mut ignored: Vec<_> =
            printed.others.keys().chain(specific.others.keys()).cloned().collect();
        ignored.retain(|key| key != "suppressOutput");

        let (decision, reason) = match specific.permission_decision {
            Some(_) if printed.decision == Some(Decision::Deny) => {
                (printed.decision, printed.reason)
            }
            None => (printed.decision, printed.reason),
            decision => (decision, specific.permission_decision_reason),
        };
        let reason = reason.unwrap_or_default();
        let verdict = match decision.filter(|_| event == Event::PreToolUse) {
            Some(Decision::Allow) => Some((Verdict::Allow, reason.clone())),
            Some(Decision::Ask) => Some((Verdict::Ask, reason.clone())),
            _ => None,
        };
        let is_for_mcp =
            specific.updated_tool_output.is_none() && specific.updated_mcp_tool_output.is_some();
        let (mut input, mut output) = (
            specific.updated_input,
            specific.updated_tool_output.or(specific.updated_mcp_tool_output),
        );
        if event != Event::PreToolUse && input.take().is_some() {
            ignored.push("updatedInput".into());
        }
        if !matches!(event, Event::PostToolUse | Event::PostToolUseFailure)
            && output.take().is_some()
        {
            ignored.push("updatedToolOutput".into());
        }
        Ok(Self {
            block: (decision == Some(Decision::Deny)).then_some(reason),
            verdict,
            input,
            output: output.as_ref().map(text_of),
            context: specific.additional_context,
            message: printed.system_message,
            halt: (printed.r#continue == Some(false))
                .then(|| printed.stop_reason.unwrap_or_default()),
            is_for_mcp,
            ignored,
            ..Self::default()
        })
    }

    /// The same, less what is not for this `call`.
    pub(crate) fn about(mut self, call: Option<&Call>) -> Self {
        let is_mcp = call.is_some_and(|call| matches!(call.effect, Effect::Remote { .. }));
        if self.is_for_mcp && !is_mcp && self.output.take().is_some() {
            self.ignored.push("updatedMCPToolOutput, since this is no server's tool".into());
        }
        self
    }

    /// What the model is told, if this keeps a call from running. A `stopReason` is for the user.
    pub(crate) fn refusal(&self) -> Option<&str> {
        self.block.as_deref().or(self.halt.as_ref().map(|_| "it has ended the turn"))
    }

    /// The same, with no text empty and none too long.
    pub(crate) fn bounded(mut self) -> Self {
        self.context.take_if(|text| text.trim().is_empty());
        self.message.take_if(|text| text.trim().is_empty());
        let verdict = self.verdict.as_mut().map(|(_, reason)| reason);
        let texts = [&mut self.block, &mut self.halt, &mut self.context, &mut self.message];
        for text in texts.into_iter().flatten().chain(verdict) {
            *text = text.trim().into();
            if text.is_empty() {
                *text = "no reason was given".into();
            } else if let Some((bytes, _)) = text.char_indices().nth(MAX_CHARACTERS) {
                *text = disk::clip(text, bytes).into();
            }
        }
        // An error often quotes the key that was refused, and the model has no use for it.
        self.block = self.block.map(|reason| terminal::mask(&reason));
        self
    }
}
