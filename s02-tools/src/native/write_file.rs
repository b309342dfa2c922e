//! `write_file`: all of the new content, or none of it.

use anyhow::{Context, Result, ensure};
use async_trait::async_trait;
use models::Output;
use s01_loop::Workspace;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{EDIT_LIMIT, line_endings, unseen};
use crate::{Change, Effect, Tool};

/// Creates a file, or replaces one.
pub struct WriteFile(pub Workspace);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Args {
    path: String,
    /// The whole new content
    content: String,
}

#[async_trait]
impl Tool for WriteFile {
    type Args = Args;

    fn name(&self) -> &str {
        "write_file"
    }

    fn description(&self) -> &str {
        "Create a file and its folders, or replace a file's content. \
         A file that exists keeps its encoding and line endings."
    }

    fn effect(&self, args: &Args) -> Effect {
        let change = Change::Whole(args.content.clone());
        Effect::Write { path: self.0.root().join(&args.path), change }
    }

    async fn run(&self, Args { path, content }: Args) -> Result<Output> {
        ensure!(!path.ends_with(std::path::is_separator), "{path} names a folder, not a file");
        ensure!(!path.starts_with("~/"), "only a shell knows what ~ means; write the path in full");
        let file = self.0.resolve(&path)?;
        let twin = disk::near_miss(&file).map(|hint| format!(" That path is new; {hint}"));

        // The model was shown plain text, so it cannot know how the file was saved.
        let written = if disk::read_text(&file, EDIT_LIMIT).is_ok() {
            let replace =
                |old: &str| unseen::check(&file).map(|()| line_endings::like(old, &content));
            disk::edit_text(&file, EDIT_LIMIT, None, replace)
        } else {
            let made =
                unseen::check(&file).and_then(|()| disk::write_atomic(&file, content.as_bytes()));
            made.inspect(|()| disk::Seen::wrote(&file, content.as_bytes())).map(|()| content.len())
        };
        let bytes = written.with_context(|| format!("cannot write {path}"))?;
        Ok(Output::ok(format!("Wrote {bytes} bytes to {path}.{}", twin.unwrap_or_default())))
    }
}
