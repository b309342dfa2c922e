//! s02's tools, and what real work showed to be missing from them.

mod find;
mod images;
mod visible;
mod walk;

use anyhow::Result;
use s01_loop::Workspace;
use s02_tools::{Bash, EditFile, Pool, ReadFile, WriteFile};
use s07_permissions::Policy;

use self::find::{ListFiles, SearchFiles};
use self::{images::WithImages, visible::Visible};

pub(crate) fn tools(workspace: &Workspace, policy: &Policy) -> Result<Pool> {
    Pool::default()
        .with(WithImages(ReadFile(workspace.clone())))?
        .with(WriteFile(workspace.clone()))?
        .with(EditFile(workspace.clone()))?
        .with(Bash(workspace.clone()))?
        .with(ListFiles(Visible::new(workspace, policy, "list_files")))?
        .with(SearchFiles(Visible::new(workspace, policy, "search_files")))
}
