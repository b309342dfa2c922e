//! `edit_file`: replaces one piece of a file, and leaves every other byte alone.

use anyhow::{Context, Result, bail, ensure};
use async_trait::async_trait;
use models::Output;
use s01_loop::Workspace;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{EDIT_LIMIT, line_endings};
use crate::{Change, Effect, Tool};

/// Replaces one piece of a file.
pub struct EditFile(pub Workspace);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Args {
    path: String,
    /// The text to replace. It must occur exactly once
    old_text: String,
    /// What to put in its place
    new_text: String,
    /// Such as gbk, if it is not Unicode
    encoding: Option<String>,
}

#[async_trait]
impl Tool for EditFile {
    type Args = Args;

    fn name(&self) -> &str {
        "edit_file"
    }

    fn description(&self) -> &str {
        "Replace one piece of text in a file. Read the file first."
    }

    fn effect(&self, args: &Args) -> Effect {
        let change = Change::Part { old: args.old_text.clone(), new: args.new_text.clone() };
        Effect::Write { path: self.0.root().join(&args.path), change }
    }

    async fn run(&self, Args { path, old_text, new_text, encoding }: Args) -> Result<Output> {
        let file = self.0.resolve(&path)?;
        let edit = |text: &str| {
            let (old, new) = (line_endings::to_lf(&old_text), line_endings::to_lf(&new_text));
            let start = find_once(&line_endings::to_lf(text), &old)?;
            Ok(line_endings::replace(text, start, &old, &new))
        };
        disk::edit_text(&file, EDIT_LIMIT, encoding.as_deref(), edit)
            .with_context(|| format!("cannot edit {path}"))?;
        Ok(Output::ok(format!("Edited {path}.")))
    }
}

/// Where `old` starts. With two places to choose from, a guess could change the wrong one.
fn find_once(text: &str, old: &str) -> Result<usize> {
    ensure!(!old.is_empty(), "old_text is empty; to replace the whole file, use write_file");
    let Some(first) = text.find(old) else {
        bail!("old_text is not in the file; read the file, and copy the text exactly");
    };
    ensure!(
        text.rfind(old) == Some(first),
        "old_text is in the file more than once; add the lines around it to tell them apart"
    );
    Ok(first)
}
