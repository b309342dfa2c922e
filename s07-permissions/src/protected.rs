//! Files that decide what runs next: the rules themselves, the lists of servers, git's hooks.
//! A model that could write these unasked could grant itself anything.

/// The bare names hold in every folder. The paths are there in case they are links.
pub(crate) const ALWAYS: [&str; 8] = [
    ".agent",
    ".agent/settings.json",
    ".claude-plugin",
    ".claude-plugin/plugin.json",
    ".mcp.json",
    ".git",
    ".git/config",
    ".git/hooks",
];
