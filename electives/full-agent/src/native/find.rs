//! `list_files` and `search_files`. With `bash` alone, `plan` mode could not look around, and every
//! `grep` would be a question. Their arguments and their output are the `files` server's.

use anyhow::Result;
use async_trait::async_trait;
use models::Output;
use s02_tools::{Effect, Tool};
use servers::{ListArgs, SearchArgs};

use super::visible::Visible;

pub(super) struct ListFiles(pub(super) Visible);

#[async_trait]
impl Tool for ListFiles {
    type Args = ListArgs;

    fn name(&self) -> &str {
        self.0.tool
    }

    fn description(&self) -> &str {
        "List the files in a folder and below it, but for those in .gitignore."
    }

    fn effect(&self, args: &ListArgs) -> Effect {
        self.0.effect(args.path.as_deref())
    }

    async fn run(&self, args: ListArgs) -> Result<Output> {
        self.0.report(args.path, |files| servers::list(files)).await
    }
}

pub(super) struct SearchFiles(pub(super) Visible);

#[async_trait]
impl Tool for SearchFiles {
    type Args = SearchArgs;

    fn name(&self) -> &str {
        self.0.tool
    }

    fn description(&self) -> &str {
        "Find the lines that hold some text, in the files that list_files shows."
    }

    fn effect(&self, args: &SearchArgs) -> Effect {
        self.0.effect(args.path.as_deref())
    }

    async fn run(&self, args: SearchArgs) -> Result<Output> {
        self.0.report(args.path, move |files| servers::search(files, &args.text)).await
    }
}
