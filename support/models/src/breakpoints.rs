//! Anthropic writes its cache only where a request has a breakpoint. The one at the top of the body
//! stands at the end of the history, so it serves only a request that goes on from there. A new
//! run, a subagent and a compacted history share less: the tools, and perhaps the system prompt.

use serde_json::{Value, json};

use crate::{Request, ToolSpec, estimate_tokens};

/// A shorter beginning is not cached, so its body is left plain. Most models want 1,024 tokens,
/// but a schema has more than we estimate.
const WORTH_IT: u64 = 512;

/// If `body` asks for caching, adds a breakpoint after its tools and one after its system prompt.
pub(crate) fn add(body: &mut Value, request: Request<'_>) {
    let Some(breakpoint) = body.get("cache_control").cloned() else { return };
    let tools: u64 = request.tools.iter().map(ToolSpec::tokens).sum();
    if tools >= WORTH_IT {
        body["tools"][request.tools.len() - 1]["cache_control"] = breakpoint.clone();
    }
    if !request.system.is_empty() && tools + estimate_tokens(request.system) >= WORTH_IT {
        let text = body["system"].take();
        body["system"] = json!([{ "type": "text", "text": text, "cache_control": breakpoint }]);
    }
}
