//! `<!-- code: FILE NAME, NAME -->`: items of a source file, or the whole file.

use std::path::Path;

use anyhow::{Context, Result};

use super::options::Options;
use crate::{outline, tree};

/// The block's language and its text.
pub(super) fn excerpt(root: &Path, directive: &str) -> Result<(&'static str, String)> {
    let (subject, options) = Options::split(directive)?;
    let (file, names) = subject.split_once(' ').unwrap_or((subject, ""));
    let source = tree::read(&root.join(file))?;
    let text = if !names.is_empty() {
        items(&source, names).with_context(|| file.to_owned())?
    } else if file.ends_with(".snap") {
        // The header is insta's own bookkeeping.
        source.split_once("\n---\n").map_or(source.as_str(), |(_, body)| body).to_owned()
    } else {
        source
    };
    let language = language(file);
    Ok((language, options.cut(&text, if language == "rust" { "// ..." } else { "..." })?))
}

fn items(source: &str, names: &str) -> Result<String> {
    let items = outline::outline(source)?;
    let one = |name: &str| Ok(outline::excerpt(source, &outline::find(&items, name.trim())?.range));
    Ok(names.split(',').map(one).collect::<Result<Vec<_>>>()?.join("\n"))
}

pub(super) fn language(file: &str) -> &'static str {
    match file.rsplit('.').next() {
        Some("rs") => "rust",
        Some("json") => "json",
        Some("toml") => "toml",
        Some("py") => "python",
        Some("js" | "mjs") => "javascript",
        _ => "text",
    }
}
