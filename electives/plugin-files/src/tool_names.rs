//! Claude Code's names for tools, against ours. Other people's files use its names.

/// Ours, then theirs. The first of theirs is today's.
const NAMES: [(&str, &[&str]); 8] = [
    ("bash", &["Bash"]),
    ("read_file", &["Read"]),
    ("write_file", &["Write"]),
    ("edit_file", &["Edit", "MultiEdit"]),
    ("list_files", &["Glob", "LS"]),
    ("search_files", &["Grep"]),
    ("load_skill", &["Skill"]),
    ("run_agent", &["Agent", "Task"]),
];

/// Claude Code's names for one of our tools, today's first. An MCP tool has none.
pub fn theirs(ours: &str) -> &'static [&'static str] {
    NAMES.iter().find(|(name, _)| *name == ours).map_or(&[], |(_, theirs)| theirs)
}

/// Our name for one of Claude Code's tools, if we have its like. `name` may be ours, and in any case.
pub fn ours(name: &str) -> Option<&'static str> {
    let is_it = |known: &&str| known.eq_ignore_ascii_case(name);
    NAMES.iter().find(|(ours, theirs)| is_it(ours) || theirs.iter().any(is_it)).map(|(it, _)| *it)
}

/// Claude Code's name for the MCP tool `ours`, if its server came with `plugin`.
pub fn in_plugin(plugin: &str, ours: &str) -> Option<String> {
    Some(format!("mcp__plugin_{plugin}_{}", ours.strip_prefix("mcp__")?))
}
