use std::{fs, sync::Arc};

use insta::assert_snapshot;
use reqwest::Url;
use s19a_capability_layers::User;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use web_servers::{Authority, Running, Showcase, Site};

use crate::{Rig, STATE_LOST, ScriptedUser, canned, http, run, s19a_with, stdio};

async fn club(site: Site) -> (Authority, Running) {
    let issuer = Authority::start().await.unwrap();
    let site = site.oauth(&issuer).scope_for("count", "count").start().await.unwrap();
    (issuer, site)
}

async fn logged_in(site: &Running, user: Arc<dyn User>) -> Rig {
    let rig = Rig::of(json!({"url": site.url()}), |setup| setup.user = user).await;
    assert_eq!(rig.it().state().name(), "needs-auth");
    rig.it().log_in().await.unwrap();
    rig
}

async fn echo(rig: &Rig) -> String {
    rig.call("echo", json!({"text": "in"})).await
}

fn stored(rig: &Rig) -> Value {
    serde_json::from_str(&fs::read_to_string(rig.folders.home().join("tokens.json")).unwrap())
        .unwrap()
}

async fn visit(page: &str) -> u16 {
    let browser = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    browser.get(page).send().await.unwrap().status().as_u16()
}

/// Runs `mcp login`, and visits the page that it prints. Returns that page.
async fn log_in_by_command(s19a: &testing::Program, name: &str) -> Url {
    let mut login = tokio::process::Command::from(s19a.command(&["mcp", "login", name]));
    let mut login = login.spawn().unwrap();
    let (mut lines, mut page) = (BufReader::new(login.stderr.take().unwrap()).lines(), None);
    while let Some(line) = lines.next_line().await.unwrap() {
        if line.starts_with("http://127.0.0.1:") {
            visit(&line).await;
            page = line.parse().ok();
        }
    }
    assert!(login.wait().await.unwrap().success());
    page.unwrap()
}

#[tokio::test]
async fn a_token_that_runs_out_is_refreshed_over_either_transport() {
    for site in [Site::streamable(Showcase::new), Site::sse(Showcase::new)] {
        let (issuer, site) = club(site).await;
        let rig = logged_in(&site, ScriptedUser::new(&[])).await;
        issuer.expire_tokens();
        assert_eq!(echo(&rig).await, "ok: in");
        assert_eq!(issuer.grants(), ["authorization_code read", "refresh_token read"]);
    }
}

#[tokio::test]
async fn a_server_on_loopback_needs_no_certificates() {
    let (_issuer, site) = club(Site::streamable(Showcase::new)).await;
    let s19a = s19a_with(json!({"club": {"url": site.url()}}));
    let s19a = s19a.env("SSL_CERT_FILE", "no-such-file").env("SSL_CERT_DIR", "no-such-folder");
    assert!(run(&s19a, "mcp list").await.stdout.contains("needs-auth"));
    log_in_by_command(&s19a, "club").await;
    assert_eq!(run(&s19a, "mcp probe club").await.code, 0);
}

#[tokio::test]
async fn a_step_up_keeps_the_scopes_that_were_granted() {
    let issuer = Authority::start().await.unwrap();
    let site = Site::streamable(Showcase::new).oauth(&issuer);
    let site = site.scope_for("echo", "speak").scope_for("waits", "watch").start().await.unwrap();
    let rig = logged_in(&site, ScriptedUser::new(&["y", "y"])).await;
    let outcomes = [echo(&rig).await, rig.call("waits", json!({})).await, echo(&rig).await];
    assert_snapshot!(format!("{}\n\n{}", outcomes.join("\n"), issuer.grants().join("\n")));
}

#[tokio::test]
async fn with_nobody_to_ask_the_next_login_steps_up() {
    let (_issuer, site) = club(Site::streamable(Showcase::new)).await;
    let rig = logged_in(&site, ScriptedUser::new(&[])).await;
    let refused = rig.call("count", json!({"to": 1})).await;
    assert!(
        refused.contains(r#"the scope "read count""#) && refused.contains("mcp login it"),
        "{refused}"
    );
    assert_eq!(echo(&rig).await, "ok: in");

    rig.it().log_in().await.unwrap();
    let counted = rig.call("count", json!({"to": 1})).await;
    assert_eq!(counted, format!("ok: {STATE_LOST}\nCounted to 1."));
}

#[tokio::test]
async fn a_revoked_login_leads_to_needs_auth_and_not_to_retries() {
    let (issuer, site) = club(Site::streamable(Showcase::new)).await;
    let rig = logged_in(&site, ScriptedUser::new(&["n", "y"])).await;
    issuer.revoke_all();
    assert!(echo(&rig).await.contains("it wants a login; run `mcp login it`"));
    assert_eq!(rig.it().state().name(), "needs-auth");
    assert_eq!(echo(&rig).await, "ok: in"); // This time the user agrees to log in.
}

#[tokio::test]
async fn a_token_is_filed_by_issuer_and_url_and_goes_to_no_other() {
    let (issuer, site) = club(Site::streamable(Showcase::new)).await;
    let rig = logged_in(&site, ScriptedUser::new(&[])).await;
    let tokens = stored(&rig);
    assert!(tokens["version"] == 1 && tokens["issuers"][issuer.url()][site.url()].is_object());
    #[cfg(unix)]
    {
        let file = fs::metadata(rig.folders.home().join("tokens.json")).unwrap();
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&file) & 0o777, 0o600);
    }

    // The same name, at another URL.
    let heard = Arc::new(std::sync::Mutex::new(String::new()));
    let log = heard.clone();
    let other = canned(move |request| {
        *log.lock().unwrap() += &request.to_lowercase();
        http("401 Unauthorized", "WWW-Authenticate: Bearer", "")
    });
    let config = json!({"mcpServers": {"it": {"url": other.await}}});
    fs::write(rig.folders.home().join("mcp.json"), config.to_string()).unwrap();
    rig.host.reload().await.unwrap();
    let heard = heard.lock().unwrap();
    assert!(heard.starts_with("post") && !heard.contains("authorization"), "{heard}");
}

#[tokio::test]
async fn a_token_from_another_issuer_is_not_used() {
    let (issuer, site) = club(Site::streamable(Showcase::new)).await;
    let rig = logged_in(&site, ScriptedUser::new(&[])).await;
    let moved = stored(&rig)
        .to_string()
        .replace(&format!("\"{}\"", issuer.url()), "\"https://old.invalid\"");
    fs::write(rig.folders.home().join("tokens.json"), moved).unwrap();
    assert!(run(&rig.folders, "mcp list").await.stdout.contains("needs-auth"));
}

#[tokio::test]
async fn two_programs_do_not_spend_one_refresh_token_twice() {
    let (issuer, site) = club(Site::streamable(Showcase::new)).await;
    let rig = logged_in(&site, ScriptedUser::new(&[])).await;
    rig.host.close().await;
    issuer.expire_tokens();
    let list = || run(&rig.folders, "mcp list");
    for ran in <[_; 2]>::from(tokio::join!(list(), list())) {
        assert!(ran.stdout.contains("connected"), "{ran}");
    }
}

#[tokio::test]
async fn login_and_logout_from_the_command_line_show_no_token() {
    let (issuer, site) = club(Site::streamable(Showcase::new)).await;
    let s19a = s19a_with(json!({"club": {"url": site.url()}, "child": stdio("text")}));
    let mut transcript = run(&s19a, "mcp list").await.to_string();

    assert!(log_in_by_command(&s19a, "club").await.as_str().contains("code_challenge_method=S256"));

    issuer.expire_tokens();
    let wire =
        run(&s19a, r#"call mcp__club__echo {"text":"in"} --mode bypass --wire --trace run.html"#)
            .await;
    let shown = wire.to_string() + &fs::read_to_string(s19a.workspace().join("run.html")).unwrap();
    assert!(wire.code == 0 && !issuer.tokens().iter().any(|token| shown.contains(token)), "{wire}");

    for line in ["mcp list", "mcp logout club", "mcp logout club", "mcp list", "mcp login child"] {
        transcript += &run(&s19a, line).await.to_string();
    }
    assert_snapshot!(transcript);
    let left = fs::read_to_string(s19a.home().join("tokens.json")).unwrap();
    assert!(!issuer.tokens().iter().any(|token| left.contains(token)));
}

/// Makes stray visits to the callback first, and then goes on, or refuses.
struct Browser {
    refuses: bool,
}

#[async_trait::async_trait]
impl User for Browser {
    async fn agrees(&self, _: &str, _: &str) -> bool {
        false
    }

    async fn types(&self, _: &str) -> Option<String> {
        None
    }

    async fn open(&self, page: &Url) -> anyhow::Result<()> {
        let query: std::collections::HashMap<_, _> = page.query_pairs().collect();
        let callback: Url = query["redirect_uri"].parse()?;
        let _silent = tokio::net::TcpStream::connect(callback.authority()).await?;
        assert_eq!(visit(callback.join("/favicon.ico")?.as_str()).await, 404);
        assert_eq!(visit(&format!("{callback}?code=stale&state=of-another-login")).await, 404);
        let refusal = format!("{callback}?error=access_denied&state={}", query["state"]);
        assert_eq!(visit(if self.refuses { &refusal } else { page.as_str() }).await, 200);
        Ok(())
    }
}

#[tokio::test]
async fn stray_visits_do_not_end_a_login_but_a_refusal_does() {
    let (_issuer, site) = club(Site::streamable(Showcase::new)).await;
    assert_eq!(echo(&logged_in(&site, Arc::new(Browser { refuses: false })).await).await, "ok: in");

    let rig =
        Rig::of(json!({"url": site.url()}), |it| it.user = Arc::new(Browser { refuses: true }))
            .await;
    let error = format!("{:#}", rig.it().log_in().await.unwrap_err());
    assert_eq!(error, "cannot log in to `it`: the issuer refused: access_denied");
}

#[tokio::test]
async fn a_login_page_that_is_not_https_is_never_opened() {
    for page in ["file:///notes.txt", "http://issuer.invalid/authorize"] {
        let origin = canned(move |request| {
            let host =
                request.lines().find_map(|line| line.strip_prefix("host: ")).unwrap_or_default();
            let issuer = format!("http://{host}");
            let metadata =
                json!({"issuer": issuer, "authorization_endpoint": page, "token_endpoint": issuer});
            match request.split(' ').nth(1) {
                Some("/mcp") => http("401 Unauthorized", "WWW-Authenticate: Bearer", ""),
                Some("/.well-known/oauth-authorization-server") => {
                    http("200 OK", "Server: it", &metadata.to_string())
                }
                _ => http("404 Not Found", "Server: it", ""),
            }
        });
        let user = ScriptedUser::new(&[]);
        let rig = Rig::of(json!({"url": origin.await + "/mcp"}), |it| it.user = user.clone()).await;
        let error = format!("{:#}", rig.it().log_in().await.unwrap_err());
        assert!(error.contains("a login needs https") && user.seen().is_empty(), "{error}");
    }
}

#[tokio::test]
async fn a_newer_token_file_is_kept_and_costs_only_the_logins() {
    let (_issuer, site) = club(Site::streamable(Showcase::new)).await;
    let open = Site::streamable(Showcase::new).start().await.unwrap();
    let s19a = s19a_with(json!({"club": {"url": site.url()}, "open": {"url": open.url()}}));
    let (path, newer) = (s19a.home().join("tokens.json"), r#"{"version": 2}"#);
    fs::write(&path, newer).unwrap();

    assert_eq!(run(&s19a, "mcp probe open").await.code, 0);
    for line in ["mcp login club", "mcp logout club"] {
        let ran = run(&s19a, line).await;
        assert!(ran.code == 2 && ran.stderr.contains("format version 2"), "{ran}");
    }
    assert_eq!(fs::read_to_string(&path).unwrap(), newer);
}

#[tokio::test]
async fn scopes_in_the_entry_are_all_that_is_ever_asked_for() {
    let (issuer, site) = club(Site::streamable(Showcase::new)).await;
    let s19a = s19a_with(json!({"it": {"url": site.url(), "oauth": {"scopes": "read count"}}}));
    log_in_by_command(&s19a, "it").await;

    // The login that is stored has more than the entry now allows.
    run(
        &s19a,
        &format!(
            "mcp set it {} --scope user",
            json!({"url": site.url(), "oauth": {"scopes": "read"}})
        ),
    )
    .await;
    let listed = run(&s19a, "mcp list").await;
    assert!(listed.stderr.contains(r#"has the scope "count""#), "{listed}");

    log_in_by_command(&s19a, "it").await;
    let ran = run(&s19a, r#"call mcp__it__count {"to":1} --mode bypass"#).await;
    assert!(ran.stdout.contains("which is not in `oauth.scopes`"), "{ran}");
    log_in_by_command(&s19a, "it").await;
    let grants = ["count read", "read", "read"].map(|it| format!("authorization_code {it}"));
    assert_eq!(issuer.grants(), grants);
}

#[tokio::test]
async fn the_callback_is_where_the_client_was_registered() {
    for (oauth, path) in [
        (json!({"callbackHost": "localhost"}), "/callback"),
        (json!({"redirectUri": "http://localhost:0/oauth/back"}), "/oauth/back"),
    ] {
        let (_issuer, site) = club(Site::streamable(Showcase::new)).await;
        let s19a = s19a_with(json!({"it": {"url": site.url(), "oauth": oauth}}));
        let page = log_in_by_command(&s19a, "it").await;
        let back = page.query_pairs().find(|(key, _)| key == "redirect_uri").unwrap().1;
        assert!(back.starts_with("http://localhost:") && back.ends_with(path), "{back}");
    }
}

#[tokio::test]
async fn an_empty_key_does_not_stand_in_the_way_of_a_login() {
    let (_issuer, site) = club(Site::streamable(Showcase::new)).await;
    let headers = json!({"Authorization": "${NO_SUCH_KEY:-}"});
    let s19a = s19a_with(json!({"it": {"url": site.url(), "headers": headers}}));
    log_in_by_command(&s19a, "it").await;
    assert_eq!(run(&s19a, "mcp probe it").await.code, 0);
}

#[tokio::test]
async fn tokens_go_with_the_last_entry_for_their_url() {
    for line in ["mcp remove b", r#"mcp set b {"command":"x"} --scope user"#] {
        let (_issuer, site) = club(Site::streamable(Showcase::new)).await;
        let s19a = s19a_with(json!({"a": {"url": site.url()}, "b": {"url": site.url()}}));
        let is_stored =
            || fs::read_to_string(s19a.home().join("tokens.json")).unwrap().contains(site.url());
        log_in_by_command(&s19a, "a").await;
        run(&s19a, "mcp remove a").await;
        assert!(is_stored());
        let ran = run(&s19a, line).await;
        assert!(!is_stored() && ran.stdout.contains("Logged out of `b`."), "{ran}");
    }
}
