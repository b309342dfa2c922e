//! `Edit|Write` is a list of whole names. `mcp__db__.*` is a regular expression. `Bash(git *)` is a
//! rule, and belongs under `if`, but people write it here.

use anyhow::{Result, anyhow};
use regex_lite::Regex;

use crate::tool_names;

/// Which tools a hook is for. By default, all.
#[derive(Clone, Debug, Default)]
pub struct Matcher(Form);

#[derive(Clone, Debug, Default)]
enum Form {
    #[default]
    All,
    Names(Vec<String>),
    Rules(Vec<String>),
    /// As it is written, and in any case.
    Pattern(Regex, Regex),
}

impl Matcher {
    pub(super) fn new(text: &str) -> Result<Self> {
        let is_plain =
            |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || "_- ,|".contains(c));
        let is_rule = |text: &String| match text.split_once('(') {
            Some((name, rest)) => {
                tool_names::ours(name).is_some() && rest.ends_with(')') && rest != ".*)"
            }
            None => is_plain(text),
        };
        let regex = |text: &str| Regex::new(text).map_err(|why| anyhow!("{why}"));
        let parts = rules_in(text);
        Ok(Self(match text.trim() {
            "" | "*" => Form::All,
            _ if parts.iter().all(|part| is_plain(part)) => {
                Form::Names(parts.iter().flat_map(|it| it.split(' ')).map(String::from).collect())
            }
            _ if parts.iter().all(is_rule) => Form::Rules(parts),
            text => Form::Pattern(regex(text)?, regex(&format!("(?i){text}"))?),
        }))
    }

    /// Whether it fits something that is called `name`, and is also known by `aliases`. One that
    /// has [`rules`](Self::rules) leaves it to them.
    ///
    /// A pattern was written with Claude Code's names in mind, so of the aliases it sees only
    /// MCP's: `.*_file` is not meant for our `read_file`, nor `Write.*` for a server's `write`.
    pub fn fits(&self, name: &str, aliases: &[String]) -> bool {
        let mut all = [name].into_iter().chain(aliases.iter().map(String::as_str));
        match &self.0 {
            Form::All | Form::Rules(_) => true,
            Form::Names(names) => all.any(|name| names.iter().any(|it| is_name(it, name))),
            Form::Pattern(exact, _) if name.starts_with("mcp__") => {
                all.any(|it| exact.is_match(it))
            }
            Form::Pattern(_, any_case) => any_case.is_match(name),
        }
    }

    /// The permission rules that it consists of, if it does. A call must fit one of them.
    pub fn rules(&self) -> &[String] {
        if let Form::Rules(rules) = &self.0 { rules } else { &[] }
    }
}

/// `mcp__db` stands for every tool of that server, as it does in a permission rule.
fn is_name(written: &str, name: &str) -> bool {
    let (written, name) = (written.to_lowercase(), name.to_lowercase());
    let is_server = written.strip_prefix("mcp__").is_some_and(|rest| !rest.contains("__"));
    written == name || (is_server && name.starts_with(&format!("{written}__")))
}

/// The two rules of `Bash(a | b)|Edit(*.rs)`.
pub fn rules_in(text: &str) -> Vec<String> {
    let mut depth = 0_usize;
    let between = |c: char| {
        depth = (depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
        depth == 0 && "|,｜，、".contains(c)
    };
    text.split(between).map(|rule| rule.trim().to_owned()).filter(|it| !it.is_empty()).collect()
}
