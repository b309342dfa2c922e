//! `Edit|Write` is a list of whole names. `mcp__db__.*` is a regular expression.

use anyhow::{Result, anyhow};
use regex_lite::Regex;

/// Which tools a hook is for.
#[derive(Clone, Debug)]
pub struct Matcher(Form);

#[derive(Clone, Debug)]
enum Form {
    All,
    Names(Vec<String>),
    Pattern(Regex),
}

impl Matcher {
    pub(super) fn new(text: &str) -> Result<Self> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_- ,|".contains(c);
        Ok(Self(match text.trim() {
            "" | "*" => Form::All,
            names if names.chars().all(is_plain) => {
                Form::Names(names.split([',', '|']).map(|name| name.trim().into()).collect())
            }
            _ => Form::Pattern(Regex::new(text).map_err(|why| anyhow!("{why}"))?),
        }))
    }

    /// Whether it fits something that is called `name`, and is also known by `aliases`.
    ///
    /// A pattern was written with Claude Code's names in mind, so of the aliases it sees only
    /// MCP's: `.*_file` is not meant for our `read_file`.
    pub fn fits(&self, name: &str, aliases: &[String]) -> bool {
        match &self.0 {
            Form::All => true,
            Form::Names(names) => names.iter().any(|it| it == name || aliases.contains(it)),
            Form::Pattern(pattern) => {
                let of_mcp = aliases.iter().filter(|alias| alias.starts_with("mcp__"));
                pattern.is_match(name) || of_mcp.into_iter().any(|alias| pattern.is_match(alias))
            }
        }
    }

    /// A name such as `mcp__db`. As a permission rule it means a whole server. Here it does not.
    pub(super) fn bare_server(&self) -> Option<&str> {
        let Form::Names(names) = &self.0 else { return None };
        let is_bare = |name: &&str| name.strip_prefix("mcp__").is_some_and(|it| !it.contains("__"));
        names.iter().map(String::as_str).find(is_bare)
    }
}
