//! A hard edge: which tools could never run. To offer one wastes bytes, and then a turn.
//!
//! The gate judges calls, not tools. `Bash` denies every call of `bash`, and `Bash(rm *)` only some.
//! So we make up two calls that have nothing in common, and ask about both. Neither is run.

use models::{ToolCall, ToolSpec};
use s02_tools::{Dispatch, Effect};
use s07_permissions::{Mode, Policy, Verdict};
use serde_json::Value;

/// As paths, one is inside the workspace and one outside. As commands, neither is known.
const SAMPLES: [&str; 2] = ["qzx1", "/wvk2/jyp3.u4"];

#[derive(Clone)]
pub(crate) struct Denied(Policy);

impl Denied {
    /// Only rules count. Plan mode refuses much more, but a plan needs to know what there is.
    pub(crate) fn by(policy: Policy) -> Self {
        Self(policy.in_mode(Mode::Default))
    }

    pub(crate) fn covers(&self, owner: &dyn Dispatch, tool: &ToolSpec) -> bool {
        SAMPLES.iter().all(|sample| {
            // With no effect to go by, a rule can still name the tool.
            let effect = owner.effect(&made_up_call(tool, sample)).unwrap_or(Effect::None);
            self.covers_effect(&tool.name, &effect)
        })
    }

    pub(crate) fn covers_effect(&self, tool: &str, effect: &Effect) -> bool {
        self.0.judge(tool, effect).verdict == Verdict::Deny
    }
}

fn made_up_call(tool: &ToolSpec, sample: &str) -> ToolCall {
    let properties = tool.input_schema["properties"].as_object().into_iter().flatten();
    let texts = properties.filter(|(_, schema)| schema["type"] == "string");
    let arguments = Value::Object(texts.map(|(name, _)| (name.clone(), sample.into())).collect());
    ToolCall { id: String::new(), name: tool.name.clone(), arguments }
}
