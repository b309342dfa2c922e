//! An MCP server answers three questions: who are you, what tools do you have, and what came of
//! this call. `rmcp` does the rest, in whichever era the client speaks.

use anyhow::Result;
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
        ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
    },
    service::RequestContext,
};

use crate::agent::AgentServer;

impl AgentServer {
    /// Serves until stdin is closed, and then stops the turns that are under way.
    ///
    /// From here on stdout belongs to the protocol. Everything for people goes to stderr.
    pub(crate) async fn serve_stdio(self) -> Result<()> {
        let outcome = wire::serve_stdio(self.clone()).await;
        self.stop.cancel();
        self.turns.closed().await;
        outcome
    }
}

impl ServerHandler for AgentServer {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("agent", env!("CARGO_PKG_VERSION")))
            .with_instructions(format!(
                "An agent with a project folder and tools of its own. Its model is {}. Hand it a \
                 task with messages_send, then follow the turn with events_wait.",
                self.parts.model.name()
            ))
    }

    async fn list_tools(
        &self,
        _page: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = request.arguments.unwrap_or_default().into();
        let called = context.ct.run_until_cancelled(self.call(&request.name, &arguments)).await;
        let failed = |text: String| CallToolResult::error(vec![ContentBlock::text(text)]).into();
        match called {
            Some(Ok(Some(result))) => Ok(result.into()),
            Some(Ok(None)) => {
                Err(ErrorData::invalid_params(format!("no tool `{}`", request.name), None))
            }
            // As in s01, a failure is a result: the model at the other end can act on it.
            Some(Err(error)) => Ok(failed(format!("{error:#}"))),
            None => Ok(failed("cancelled".into())),
        }
    }
}
