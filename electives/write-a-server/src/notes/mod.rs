//! An MCP server for a folder of notes: three tools, a resource and a prompt.

mod folder;
mod search;
mod tools;

use std::path::PathBuf;

use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{
    Implementation, ListResourcesResult, PaginatedRequestParams, PromptMessage,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, Resource,
    ResourceContents, Role, ServerCapabilities, ServerConfig,
};
use rmcp::{ErrorData, RoleServer, ServerHandler, service::RequestContext};
use rmcp::{prompt, prompt_handler, prompt_router, tool_handler};
use schemars::JsonSchema;
use serde::Deserialize;

const TITLES: &str = "notes://titles";

/// The server.
#[derive(Clone)]
pub struct Notes {
    folder: folder::Folder,
}

impl Notes {
    /// Serves the notes in `folder`, which is made when the first one is added.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder::Folder(folder.into()) }
    }
}

#[derive(Deserialize, JsonSchema)]
struct Topic {
    /// What to look for
    topic: String,
}

#[prompt_router]
impl Notes {
    /// Sum up what the notes say about a topic
    #[prompt]
    async fn recap(&self, Parameters(Topic { topic }): Parameters<Topic>) -> Vec<PromptMessage> {
        let text = format!("Search my notes for {topic}. Read them, and sum them up.");
        vec![PromptMessage::new_text(Role::User, text)]
    }
}

#[tool_handler(router = (Self::basic_tools() + Self::search_tools()))]
#[prompt_handler]
impl ServerHandler for Notes {
    fn get_info(&self) -> ServerConfig {
        let offers = ServerCapabilities::builder().enable_prompts().enable_resources();
        ServerConfig::new(offers.enable_tools().build())
            .with_server_info(Implementation::new("notes", env!("CARGO_PKG_VERSION")))
            .with_instructions("The user's own notes. Search them before you add to them.")
    }

    /// An older client may say how much log it wants. We send none, so any level will do.
    #[allow(deprecated)]
    async fn set_level(
        &self,
        _: rmcp::model::SetLevelRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        Ok(())
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let titles = Resource::new(TITLES, "titles").with_description("Every note's title");
        Ok(ListResourcesResult::with_all_items(vec![titles]))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        if request.uri != TITLES {
            let which = serde_json::json!({"uri": request.uri});
            return Err(ErrorData::resource_not_found("no such resource", Some(which)));
        }
        let titles = self.folder.titles().map_err(|why| ErrorData::internal_error(why, None))?;
        Ok(ReadResourceResult::new(vec![ResourceContents::text(titles.join("\n"), TITLES)]).into())
    }
}
