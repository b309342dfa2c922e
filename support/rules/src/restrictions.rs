//! Keys of other hosts' settings that take a power away. Some are deny rules in all but name. The
//! gate cannot obey the others, and says so.

use serde_json::Value;

const SERVERS: &str = "To stop a server's tools, deny mcp__SERVER";
const RULES: &str = r#"Write what it forbids as rules, in "permissions": {"deny": [...]}"#;

/// The deny rules that say the same as this top-level key, if there are any.
pub(crate) fn as_rules(key: &str, value: &Value) -> Option<Vec<String>> {
    let rule = |entry: &Value| match key {
        "disabledMcpjsonServers" => Some(format!("mcp__{}", entry.as_str()?.replace(' ', "_"))),
        "deniedMcpServers" => {
            Some(format!("mcp__{}", entry["serverName"].as_str()?.replace(' ', "_")))
        }
        "disallowedTools" => entry.as_str().map(Into::into),
        "ignorePatterns" => Some(format!("Read({})", entry.as_str()?)),
        _ => None,
    };
    value.as_array().filter(|list| !list.is_empty())?.iter().map(rule).collect()
}

/// What to do instead, if this top-level key restricts something.
pub(crate) fn advice(key: &str, value: &Value) -> Option<&'static str> {
    let key = key.to_lowercase();
    let has = |words: &str| words.split(' ').any(|word| key.contains(word));
    let is_set = match value {
        Value::Null | Value::Bool(false) => false,
        Value::Array(list) => !list.is_empty(),
        Value::Object(keys) => !keys.is_empty() && value["enabled"] != false,
        _ => true,
    };
    let holds_rules = ["deny", "ask", "defaultMode"].iter().any(|key| value.get(key).is_some());
    let switches_off = value.as_object().is_some_and(|keys| keys.values().any(|it| it == false));
    match key.as_str() {
        // An empty list of what is allowed allows nothing.
        "allowedmcpservers" if value.is_array() => Some(SERVERS),
        "enabledplugins" if switches_off => Some(SERVERS),
        "availablemodels" if value.is_array() => Some("Any model that --model names is used"),
        _ if !is_set => None,
        "sandbox" => Some("Commands run with no sandbox; use a container"),
        "hooks" => Some("No hook is run, so none can block a call; write deny rules"),
        "disablebypasspermissionsmode" => Some("Nothing keeps --mode bypass from being used"),
        _ if has("mcp") && has("disable deny denied block exclude only") => Some(SERVERS),
        "disablesideloadflags" | "strictpluginonlycustomization" => Some(SERVERS),
        "allowmanagedpermissionrulesonly" => Some("The rules from every source add up"),
        _ if has(
            "deny denied disallow blockedtools blockedcommands disabledtools excludetools ignorepatterns",
        ) =>
        {
            Some(RULES)
        }
        _ if holds_rules || key.starts_with("perm") && value.is_object() => Some(RULES),
        _ => None,
    }
}
