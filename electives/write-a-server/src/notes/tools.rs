//! Two tools. Each doc comment here is read by a model.

use rmcp::{handler::server::wrapper::Parameters, tool, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Notes;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Title {
    /// Exactly as search_notes gives it
    title: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewNote {
    /// Up to 60 letters, digits, spaces, - and _
    title: String,
    /// In Markdown
    text: String,
}

#[tool_router(router = basic_tools, vis = "pub(super)")]
impl Notes {
    /// Read one whole note. If you do not know its title, use search_notes first.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn read_note(&self, Parameters(note): Parameters<Title>) -> Result<String, String> {
        self.folder.read(&note.title).await
    }

    /// Save a new note, when the user asks you to remember something. Never replaces one.
    #[tool(annotations(read_only_hint = false, destructive_hint = false, open_world_hint = false))]
    async fn add_note(&self, Parameters(note): Parameters<NewNote>) -> Result<String, String> {
        self.folder.create(&note.title, &note.text).await?;
        eprintln!("added {}.md", note.title);
        Ok(format!("Saved `{}`.", note.title))
    }
}
