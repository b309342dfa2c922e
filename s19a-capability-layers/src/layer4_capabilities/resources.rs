//! Resources: things to read, each named by a URI. A template is a URI with blanks to fill in.
//!
//! No vendor's API has a word for a resource. A model can only call tools, so it gets two for
//! each server that has any. They pass the gate like every other tool of that server.

use models::{Output, ToolSpec};
use rmcp::ServiceError;
use rmcp::model::{
    CallToolResult, ContentBlock, JsonObject, ReadResourceRequestParams, Resource,
    ResourceContents, ResourceTemplate,
};
use s19_mcp::{Client, to_output};
use serde_json::json;

use super::{Connection, offers, pages::every_page};

// They are named after the requests that they make, so they do not clash with a server's own.
pub(crate) const LIST: &str = "resources/list";
pub(crate) const READ: &str = "resources/read";

/// What a server has to read.
#[derive(Debug, Default, serde::Serialize)]
pub struct Resources {
    /// Those that it can name.
    pub resources: Vec<Resource>,
    /// Patterns for those that it cannot.
    pub templates: Vec<ResourceTemplate>,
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

pub(crate) async fn list(client: &Connection) -> Result<Resources, ServiceError> {
    if offers(client).resources.is_none() {
        return Ok(Resources::default());
    }
    let what = format!("the resource list of `{}`", client.name());
    let ask = |page| client.service().list_resources(page);
    let resources = every_page(&what, ask, |page| (page.resources, page.next_cursor)).await?;
    let ask = |page| client.service().list_resource_templates(page);
    let templates = every_page(&what, ask, |it| (it.resource_templates, it.next_cursor)).await?;
    Ok(Resources { resources, templates })
}

pub(crate) async fn read(
    client: &Connection,
    uri: &str,
) -> Result<Vec<ResourceContents>, ServiceError> {
    Ok(client.service().read_resource(ReadResourceRequestParams::new(uri)).await?.contents)
}

/// The model's two tools.
pub(crate) fn tools() -> Vec<ToolSpec> {
    let tool = |name: &str, description: &str, input_schema| ToolSpec {
        name: name.into(),
        description: description.into(),
        input_schema,
    };
    let uri = json!({"uri": {"type": "string", "description": "With any {blanks} filled in"}});
    let takes_uri = json!({"type": "object", "properties": uri, "required": ["uri"]});
    vec![
        tool(LIST, "List the URIs of what this server has to read.", json!({"type": "object"})),
        tool(READ, "Read one of this server's resources.", takes_uri),
    ]
}

pub(crate) async fn list_for_the_model(client: &Connection) -> Result<Output, ServiceError> {
    Ok(Output::ok(list(client).await?.lines().join("\n")))
}

pub(crate) async fn read_for_the_model(
    client: &Connection,
    arguments: &JsonObject,
) -> Result<Output, ServiceError> {
    let Some(uri) = arguments.get("uri").and_then(|uri| uri.as_str()) else {
        return Ok(Output::error("give `uri`, a string"));
    };
    let blocks = read(client, uri).await?.into_iter().map(ContentBlock::resource).collect();
    Ok(to_output(CallToolResult::success(blocks)))
}
