//! Resources: things to read, each named by a URI. A template is a URI with blanks to fill in.
//!
//! No vendor's API has a word for a resource. A model can only call tools, so it gets two for
//! each server that has any. They pass the gate like every other tool of that server.

use anyhow::{Context, Result};
use models::{Output, ToolSpec};
use rmcp::model::{
    CallToolResult, ContentBlock, JsonObject, ReadResourceRequestParams, Resource,
    ResourceContents, ResourceTemplate,
};
use s19_mcp::to_output;
use serde_json::json;

use super::{offers, pages};
use crate::{Server, layer3_state::Connection};

// They are named after the requests that they make, so they do not clash with a server's own.
const LIST: &str = "resources/list";
const READ: &str = "resources/read";

/// What a server has to read.
#[derive(Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct Resources {
    /// Those that it can name.
    pub resources: Vec<Resource>,
    /// Patterns for those that it cannot.
    pub templates: Vec<ResourceTemplate>,
}

impl Server {
    /// Its resources and templates. None, if it does not offer them.
    pub async fn resources(&self) -> Result<Resources> {
        let listed = self.request(|client| async move {
            if offers(&client).resources.is_none() {
                return Ok(Resources::default());
            }
            let (name, server) = (self.name(), client.service());
            let ask = |page| server.list_resources(page);
            let resources = pages::all(name, ask, |it| (it.resources, it.next_cursor)).await?;
            let ask = |page| server.list_resource_templates(page);
            let templates =
                pages::all(name, ask, |it| (it.resource_templates, it.next_cursor)).await?;
            Ok(Resources { resources, templates })
        });
        Ok(listed.await?)
    }

    /// Reads one. A URI means something only to its server: the host never fetches it.
    pub async fn read(&self, uri: &str) -> Result<Vec<ResourceContents>> {
        let read = self.request(|client| async move {
            client.service().read_resource(ReadResourceRequestParams::new(uri)).await
        });
        Ok(read.await?.contents)
    }

    /// Runs `tool`, if it is one of the two.
    pub(crate) async fn run_resource_tool(
        &self,
        tool: &str,
        arguments: &JsonObject,
    ) -> Option<Result<Output>> {
        match tool {
            LIST => Some(self.resources().await.map(|all| Output::ok(all.lines().join("\n")))),
            READ => Some(self.read_for_the_model(arguments).await),
            _ => None,
        }
    }

    async fn read_for_the_model(&self, arguments: &JsonObject) -> Result<Output> {
        let uri =
            arguments.get("uri").and_then(|uri| uri.as_str()).context("give `uri`, a string")?;
        let blocks = self.read(uri).await?.into_iter().map(ContentBlock::resource).collect();
        Ok(to_output(CallToolResult::success(blocks)))
    }
}

impl Resources {
    /// One line for each: its URI, and what it is.
    pub fn lines(&self) -> Vec<String> {
        let line = |uri: &str, name: &str, description: &Option<String>| {
            format!("{uri}  {}", description.as_deref().unwrap_or(name)).replace('\n', " ")
        };
        let resources = self.resources.iter().map(|it| line(&it.uri, &it.name, &it.description));
        let templates =
            self.templates.iter().map(|it| line(&it.uri_template, &it.name, &it.description));
        resources.chain(templates).collect()
    }
}

/// The two tools, if this server has resources.
pub(crate) fn resource_tools(client: &Connection) -> Vec<ToolSpec> {
    if offers(client).resources.is_none() {
        return Vec::new();
    }
    let tool = |name: &str, description: &str, input_schema| ToolSpec {
        name: name.into(),
        description: description.into(),
        input_schema,
    };
    let uri = json!({"uri": {"type": "string", "description": "With any {blanks} filled in"}});
    vec![
        tool(LIST, "List the URIs of what this server has to read.", json!({"type": "object"})),
        tool(
            READ,
            "Read one of this server's resources.",
            json!({"type": "object", "properties": uri, "required": ["uri"]}),
        ),
    ]
}
