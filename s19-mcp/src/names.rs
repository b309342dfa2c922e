//! Prefixing. Two servers may each have a `search`, so the model sees `mcp__{server}__search`.
//!
//! Nothing ever takes such a name apart again: `mcp__a__b__c` could be split in two places.

use crate::edges::clashes;

/// The name that the model sees for each (server, tool) pair.
///
/// Every vendor accepts them, no two are the same, and the order of the pairs makes no difference.
pub fn prefixed(pairs: &[(&str, &str)]) -> Vec<String> {
    let wanted = pairs.iter().map(|(server, tool)| prefix(server, tool)).collect();
    clashes::settle(pairs, wanted)
}

/// MCP allows more characters in a name than the vendors do.
fn prefix(server: &str, tool: &str) -> String {
    let legal = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
    format!("mcp__{server}__{tool}").chars().map(legal).collect()
}
