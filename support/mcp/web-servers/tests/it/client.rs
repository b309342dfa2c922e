//! A client that answers every question the same way, and keeps what it hears.

use anyhow::Result;
use rmcp::{
    ClientHandler, ErrorData, RoleClient,
    model::{
        CallToolRequestParams, ClientConfig, ElicitRequestParams, ElicitResult,
        ProgressNotificationParam, ProtocolVersion,
    },
    service::{
        ClientLifecycleMode, ClientServiceExt, NotificationContext, RequestContext, RunningService,
    },
    transport::StreamableHttpClientTransport,
};
use serde_json::{Value, json};
use tokio::sync::watch;
use web_servers::{Era, Running, Showcase, Site};

pub(crate) type Client = RunningService<RoleClient, User>;

#[derive(Default)]
pub(crate) struct User {
    /// With no answer, the client does not declare elicitation.
    pub(crate) answer: Option<Value>,
    pub(crate) heard: watch::Sender<Vec<String>>,
}

impl User {
    pub(crate) async fn hears(&self, count: usize) -> Vec<String> {
        self.heard.subscribe().wait_for(|heard| heard.len() >= count).await.unwrap().clone()
    }
}

impl ClientHandler for User {
    fn get_info(&self) -> ClientConfig {
        let mut info = ClientConfig::default();
        let modes = serde_json::from_value(json!({"form": {}, "url": {}})).unwrap();
        info.capabilities.elicitation = self.answer.as_ref().map(|_| modes);
        info
    }

    async fn create_elicitation(
        &self,
        question: ElicitRequestParams,
        _: RequestContext<RoleClient>,
    ) -> Result<ElicitResult, ErrorData> {
        self.heard
            .send_modify(|heard| heard.push(json!(question)["mode"].as_str().unwrap().into()));
        Ok(serde_json::from_value(self.answer.clone().unwrap()).unwrap())
    }

    async fn on_progress(
        &self,
        step: ProgressNotificationParam,
        _: NotificationContext<RoleClient>,
    ) {
        self.heard.send_modify(|heard| heard.push(step.progress.to_string()));
    }

    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.heard.send_modify(|heard| heard.push("list changed".into()));
    }
}

pub(crate) fn http() -> reqwest::Client {
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds much sooner")]
    rustls::crypto::ring::default_provider().install_default().ok();
    let builder =
        reqwest::Client::builder().no_proxy().tls_certs_only([]).pool_max_idle_per_host(0);
    builder.redirect(reqwest::redirect::Policy::none()).build().unwrap()
}

pub(crate) fn site(showcase: &Showcase) -> Site {
    let showcase = showcase.clone();
    Site::streamable(move || showcase.clone())
}

pub(crate) async fn connect(server: &Running, era: Era, user: User) -> Result<Client> {
    let preferred_versions = vec![ProtocolVersion::V_2026_07_28];
    let lifecycle = match era {
        Era::Both => ClientLifecycleMode::Auto { preferred_versions, legacy_version: None },
        Era::Legacy => ClientLifecycleMode::Initialize,
        Era::Modern => ClientLifecycleMode::Discover { preferred_versions },
    };
    let config =
        rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig::with_uri(
            server.url(),
        );
    let transport = StreamableHttpClientTransport::with_client(http(), config);
    Ok(user.serve_with_lifecycle(transport, lifecycle).await?)
}

pub(crate) async fn call(client: &Client, tool: &'static str, arguments: Value) -> String {
    let arguments = serde_json::from_value(arguments).unwrap();
    let result = client.call_tool(CallToolRequestParams::new(tool).with_arguments(arguments));
    result.await.unwrap().content[0].as_text().unwrap().text.clone()
}

pub(crate) fn post(url: &str, method: &str, params: Value) -> reqwest::RequestBuilder {
    let message = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
    http().post(url).header("accept", "application/json, text/event-stream").json(&message)
}

pub(crate) fn initialize(url: &str) -> reqwest::RequestBuilder {
    let me = json!({"name": "test", "version": "0"});
    let params = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": me});
    post(url, "initialize", params)
}

pub(crate) async fn status(request: reqwest::RequestBuilder) -> u16 {
    request.send().await.unwrap().status().as_u16()
}
