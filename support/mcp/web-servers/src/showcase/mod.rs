//! A tea room that uses every part of MCP which our host supports. This file answers the protocol;
//! the rest is in `tools.rs`, `questions.rs`, `resources.rs`, `prompts.rs` and `serving.rs`.

mod prompts;
mod questions;
mod resources;
mod serving;
mod tools;

use std::{
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use rmcp::{
    ErrorData, Peer, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock,
        GetPromptRequestParams, GetPromptResponse, Implementation, InitializeRequestParams,
        InitializeResult, ListPromptsResult, ListResourceTemplatesResult, ListResourcesResult,
        ListToolsResult, PaginatedRequestParams, ReadResourceRequestParams, ReadResourceResponse,
        ServerCapabilities, ServerConfig, SubscriptionFilter,
    },
    service::{SubscriptionContext, SubscriptionSink},
};
use tokio::sync::{Mutex, watch};

type Context = rmcp::service::RequestContext<RoleServer>;

/// The server that has everything. Its clones share what it remembers.
#[derive(Clone)]
#[must_use]
pub struct Showcase {
    crashable: bool,
    quiet: bool,
    list_ttl: Duration,
    memory: Arc<Memory>,
}

#[derive(Default)]
struct Memory {
    unlocked: AtomicBool,
    waits: watch::Sender<Waits>,
    /// Who hears of a change in the old era: everyone.
    sessions: Mutex<Vec<Peer<RoleServer>>>,
    /// And in the new: those who asked to.
    subscriptions: Mutex<Vec<SubscriptionSink>>,
    /// `rmcp` tells a client that it is subscribed a moment before it tells us.
    joining: watch::Sender<usize>,
}

#[derive(Clone, Copy, Default)]
struct Waits {
    started: usize,
    cancelled: usize,
}

impl Default for Showcase {
    fn default() -> Self {
        let list_ttl = Duration::from_secs(60);
        Self { crashable: false, quiet: false, list_ttl, memory: Arc::default() }
    }
}

impl Showcase {
    /// One that announces changes, and cannot crash.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the tool `crash`. It ends the whole process, so give the server one of its own.
    pub fn crashable(self) -> Self {
        Self { crashable: true, ..self }
    }

    /// Never announces that its tools changed. A client finds out when its list expires.
    pub fn quiet(self) -> Self {
        Self { quiet: true, ..self }
    }

    /// How long a modern client may keep the tool list. The default is a minute.
    pub fn list_ttl(self, list_ttl: Duration) -> Self {
        Self { list_ttl, ..self }
    }

    /// Returns once a call of `wait` has started.
    pub async fn wait_until_waiting(&self) {
        self.memory.waits.subscribe().wait_for(|waits| waits.started > 0).await.ok();
    }

    /// Returns once a call of `wait` has been cancelled.
    pub async fn wait_until_cancelled(&self) {
        self.memory.waits.subscribe().wait_for(|waits| waits.cancelled > 0).await.ok();
    }

    /// A send fails if that client has left, which is no reason to stop telling the others.
    async fn announce_new_tools(&self) {
        if self.quiet {
            return;
        }
        for session in self.memory.sessions.lock().await.iter() {
            session.notify_tool_list_changed().await.ok();
        }
        let mut joining = self.memory.joining.subscribe();
        let _ = tokio::time::timeout(Duration::from_secs(1), joining.wait_for(|n| *n == 0)).await;
        for subscription in self.memory.subscriptions.lock().await.iter() {
            subscription.notify_tool_list_changed().await.ok();
        }
    }
}

impl ServerHandler for Showcase {
    fn get_info(&self) -> ServerConfig {
        let offers = ServerCapabilities::builder().enable_prompts().enable_resources();
        let offers = offers.enable_tools();
        let offers = if self.quiet { offers } else { offers.enable_tool_list_changed() };
        ServerConfig::new(offers.build())
            .with_server_info(Implementation::new("showcase", env!("CARGO_PKG_VERSION")))
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: Context,
    ) -> Result<InitializeResult, ErrorData> {
        context.peer.set_peer_info(request.clone());
        let mut sessions = self.memory.sessions.lock().await;
        sessions.retain(|session| !session.is_transport_closed());
        sessions.push(context.peer);
        self.negotiate_initialize(&request)
    }

    fn accepted_subscription_filter(&self, _: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        self.memory.joining.send_modify(|n| *n += 1);
        Some(SubscriptionFilter::builder().tools_list_changed().build())
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        let sink = context.sink();
        self.memory.subscriptions.lock().await.push(sink.clone());
        self.memory.joining.send_modify(|n| *n = n.saturating_sub(1));
        context.cancelled().await;
        // Two clients may use the same request id, so a subscription is known by its address.
        let other = |other: &SubscriptionSink| !std::ptr::eq(other.accepted(), sink.accepted());
        self.memory.subscriptions.lock().await.retain(other);
        Ok(())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        let ttl_ms = self.list_ttl.as_millis().try_into().unwrap_or(u64::MAX);
        Ok(ListToolsResult::with_all_items(self.tools()).with_ttl_ms(ttl_ms))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        self.call(&call, &context).await
    }

    /// An older client may say how much log it wants. It is sent none, so any level will do.
    #[allow(deprecated)]
    async fn set_level(
        &self,
        _: rmcp::model::SetLevelRequestParams,
        _: Context,
    ) -> Result<(), ErrorData> {
        Ok(())
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListResourcesResult, ErrorData> {
        Ok(ListResourcesResult::with_all_items(resources::list()))
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        Ok(ListResourceTemplatesResult::with_all_items(resources::templates()))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        Ok(resources::read(&request.uri)?.into())
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(prompts::list()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: Context,
    ) -> Result<GetPromptResponse, ErrorData> {
        Ok(prompts::get(&request.name, &request.arguments.unwrap_or_default())?.into())
    }
}

fn say(text: impl Into<String>) -> CallToolResponse {
    CallToolResult::success(vec![ContentBlock::text(text)]).into()
}
