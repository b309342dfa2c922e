//! Any pool as an MCP server. The tools in it are not changed, and do not know.

use std::sync::Arc;

use models::{Content, Output, Status, ToolCall, ToolSpec};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
    ToolAnnotations,
};
use rmcp::{ErrorData, RoleServer, ServerHandler, service::RequestContext};
use s02_tools::{Dispatch, Pool};

use crate::reading::Reading;

/// A pool, served over MCP in both eras. `wire::serve_stdio` runs it.
#[derive(Clone)]
pub struct Toolset {
    name: String,
    pool: Pool,
    instructions: Option<String>,
    /// Where calls go: the pool, or a gate in front of it.
    tools: Arc<dyn Dispatch>,
    hints: Option<fn(&str) -> ToolAnnotations>,
    reading: Option<Arc<Reading>>,
}

impl Toolset {
    /// A server called `name` that offers the tools in `pool`.
    pub fn new(name: &str, pool: Pool) -> Self {
        let tools = Arc::new(pool.clone());
        Self { name: name.into(), tools, pool, instructions: None, hints: None, reading: None }
    }

    pub(crate) fn with_hints(self, hints: fn(&str) -> ToolAnnotations) -> Self {
        Self { hints: Some(hints), ..self }
    }

    pub(crate) fn minding_reads(self) -> Self {
        Self { reading: Some(Arc::default()), ..self }
    }

    /// Has its greeting tell hosts how to use it.
    pub fn with_instructions(self, text: &str) -> Self {
        Self { instructions: Some(text.into()), ..self }
    }

    pub(crate) fn through(self, gate: impl Dispatch + 'static) -> Self {
        Self { tools: Arc::new(gate), ..self }
    }
}

impl ServerHandler for Toolset {
    fn get_info(&self) -> ServerConfig {
        let mut info = ServerConfig::new(ServerCapabilities::builder().enable_tools().build());
        info.instructions = self.instructions.clone();
        let mut server = Implementation::new(&self.name, env!("CARGO_PKG_VERSION"));
        server.title = self.reading.is_some().then(|| wire::FILES_TITLE.into());
        info.with_server_info(server)
    }

    async fn list_tools(
        &self,
        _page: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let mut tools: Vec<_> = self.pool.list().await.into_iter().map(to_tool).collect();
        for tool in &mut tools {
            tool.annotations = self.hints.map(|hints| hints(&tool.name));
        }
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        // An unknown tool breaks the protocol. A tool that fails does not: that is a result.
        if !self.pool.contains(&request.name) {
            return Err(ErrorData::invalid_params(format!("no tool `{}`", request.name), None));
        }
        let arguments = request.arguments.unwrap_or_default().into();
        let call = ToolCall { id: String::new(), name: request.name.into(), arguments };
        let run = async {
            match &self.reading {
                Some(reading) => reading.run(&*self.tools, call).await,
                None => self.tools.run(&call).await,
            }
        };
        let output = context.ct.run_until_cancelled(run).await;
        Ok(to_result(output.unwrap_or_else(Output::cancelled)).into())
    }
}

fn to_tool(spec: ToolSpec) -> Tool {
    let schema = spec.input_schema.as_object().cloned().unwrap_or_default();
    Tool::new(spec.name, spec.description, schema)
}

fn to_result(output: Output) -> CallToolResult {
    let blocks = output.content.into_iter().map(|piece| match piece {
        Content::Text { text } => ContentBlock::text(text),
        Content::Image { mime_type, data } => ContentBlock::image(data, mime_type),
    });
    match output.status {
        Status::Ok => CallToolResult::success(blocks.collect()),
        _ => CallToolResult::error(blocks.collect()),
    }
}
