//! Rules that name a tool: `word_count`, or `mcp__server__tool` for a tool of another program.
//!
//! A name such as `mcp__a__b__c` cannot be split: it may be server `a` or server `a__b`. So a rule
//! is compared with the server and the tool that the effect states, and the name is never parsed.

use anyhow::{Result, ensure};
use globset::{Glob, GlobMatcher};

use crate::act::{Act, Kind};

#[derive(Clone)]
pub(crate) enum ToolName {
    /// A name, in which `*` is any text.
    Pattern(String, GlobMatcher),
    /// `mcp__server(tool)`: exactly this pair.
    Pair(String, String),
}

impl ToolName {
    pub(crate) fn new(name: &str) -> Result<Self> {
        ensure!(name.len() <= 1024, "the name is over the limit of 1024 bytes");
        let pieces: Vec<String> = name.split('*').map(globset::escape).collect();
        Ok(Self::Pattern(name.into(), Glob::new(&pieces.join("*"))?.compile_matcher()))
    }

    pub(crate) fn pair(name: &str, tool: &str) -> Result<Self> {
        ensure!(!name.contains('*') && !tool.contains('*'), "write it as mcp__server__tool");
        Ok(Self::Pair(name.trim_start_matches("mcp__").into(), tool.into()))
    }

    /// Whether a star comes before the server is named, as in `*` and `mcp__*`.
    pub(crate) fn is_open_ended(&self) -> bool {
        let Self::Pattern(text, _) = self else { return false };
        let names_server =
            |start: &str| start.strip_prefix("mcp__").is_some_and(|s| s.contains("__"));
        text.split_once('*').is_some_and(|(start, _)| !names_server(start))
    }

    pub(crate) fn allows(&self, act: &Act) -> bool {
        match (self, &act.kind) {
            (Self::Pattern(text, _), _) if act.tool.as_ref() == Some(text) => true,
            (_, Kind::Remote { server, tool }) => self.fits(server, tool),
            _ => false,
        }
    }

    /// Models are shown `my.db` as `my_db`, and a user may have copied that spelling.
    pub(crate) fn catches(&self, act: &Act) -> bool {
        let plain =
            |text: &str| text.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
        let by_glob = |name: &str| matches!(self, Self::Pattern(_, glob) if glob.is_match(name));
        let by_name = act.tool.as_deref().is_some_and(by_glob);
        match &act.kind {
            Kind::Remote { server, tool } => {
                self.allows(act)
                    || self.fits(&plain(server), &plain(tool))
                    || self.is_open_ended()
                        && (by_name || by_glob(&format!("mcp__{server}__{tool}")))
            }
            _ => by_name,
        }
    }

    fn fits(&self, server: &str, tool: &str) -> bool {
        match self {
            Self::Pair(one, other) => one == server && other == tool,
            Self::Pattern(text, glob) => match text.strip_prefix(&format!("mcp__{server}")) {
                Some("") => true,
                Some(rest) => {
                    rest.starts_with("__") && glob.is_match(format!("mcp__{server}__{tool}"))
                }
                None => false,
            },
        }
    }
}

/// The tool's name, unless that could also be read as another server's tool.
pub(crate) fn narrowest(name: &str, server: &str, tool: &str) -> String {
    let pair = format!("{server}__{tool}");
    match name.strip_prefix("mcp__") == Some(&pair) && pair.find("__") != pair.rfind("__") {
        true => format!("mcp__{server}({tool})"),
        false => name.into(),
    }
}
