//! What is wrong with a listed tool, and what it costs.

use models::{Message, Request, ToolSpec, Vendor};
use rmcp::model::Tool;
use serde_json::{Value, json};

use super::fault::{Fault, Finding};
use super::{contradiction::contradictions, schema};

/// The faults of `tool`, as its server sent it. The `old_era` wants a result's data in an object.
pub(crate) fn findings(server: &str, tool: &Tool, old_era: bool) -> Vec<Finding> {
    let (name, mut found) = (disk::head(&tool.name, 200), Vec::new());
    let prefixed = s19_mcp::prefixed(&[(server, &tool.name)]).concat();
    if !models::is_portable_name(&tool.name) || !prefixed.ends_with(&*tool.name) {
        found.push((Fault::Name, format!("`{name}` becomes `{prefixed}` in our host")));
    }
    if tool.description.as_deref().is_none_or(|text| text.trim().is_empty()) {
        found.push((Fault::Description, format!("`{name}` has none")));
    }

    let input = tool.schema_as_json_value();
    for (key, schema) in [("inputSchema", &input), ("outputSchema", &json!(tool.output_schema))] {
        let of_schema = |what| (Fault::Contradiction, format!("the `{key}` of `{name}`: {what}"));
        found.extend(contradictions(schema).into_iter().map(of_schema));
    }
    let of_input = |(fault, why)| (fault, format!("the `inputSchema` of `{name}`: {why}"));
    found.extend(match validity(&input, true) {
        Err(why) => Some(of_input((Fault::InvalidSchema, why))),
        Ok(()) => refusal(input).map(|why| of_input((Fault::RefusedSchema, why))),
    });
    if let Some(output) = &tool.output_schema
        && let Err(why) = validity(&json!(output), old_era)
    {
        found.push((Fault::InvalidSchema, format!("the `outputSchema` of `{name}`: {why}")));
    }
    found
}

fn validity(schema: &Value, must_be_object: bool) -> Result<(), String> {
    schema::validity(schema.clone())?;
    if must_be_object && schema["type"] != "object" {
        return Err("MCP wants `\"type\": \"object\"` at its top".into());
    }
    Ok(())
}

/// Shows the schema, unmended, to each of the scripted vendors.
fn refusal(mut input_schema: Value) -> Option<String> {
    if let Err(why) = models::portable_schema(input_schema.clone()) {
        return Some(format!("{why:#}"));
    }
    // MCP allows this key and the official SDKs write it, so to take it out is a host's job.
    input_schema.as_object_mut()?.shift_remove("$schema");
    let tools = [ToolSpec { name: "it".into(), description: "A tool.".into(), input_schema }];
    let messages = [Message::User("Hello.".into())];
    let request = Request { system: "Be brief.", messages: &messages, tools: &tools };

    let refusals = Vendor::ROSTER.into_iter().filter_map(|vendor| {
        let why = vendor.check(&vendor.encode(request)).err()?.root_cause().to_string();
        Some((vendor.name(), why.replace("the schema of it", "it")))
    });
    let (vendors, mut reasons): (Vec<_>, Vec<_>) = refusals.unzip();
    reasons.dedup();
    (!vendors.is_empty()).then(|| format!("{} ({})", reasons.join("; "), vendors.join(", ")))
}

/// Each tool's name, and the bytes of JSON that our host spends on declaring it.
pub(crate) fn costs(server: &str, tools: &[ToolSpec]) -> Vec<(String, usize)> {
    let pairs: Vec<_> = tools.iter().map(|tool| (server, tool.name.as_str())).collect();
    let cost = |(name, tool): (String, &ToolSpec)| {
        (tool.name.clone(), json!(ToolSpec { name, ..tool.clone() }).to_string().len())
    };
    s19_mcp::prefixed(&pairs).into_iter().zip(tools).map(cost).collect()
}
