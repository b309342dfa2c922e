use std::time::Duration;

use insta::assert_snapshot;
use s19a_capability_layers::{Event, State};
use serde_json::json;
use web_servers::{Era, Showcase, Site};

use crate::{Rig, STATE_LOST, every_kind, run, s19a_with, sites, stdio, until};

fn walk(events: &[Event]) -> String {
    let mut state = State::RESTING;
    let step = |event: &Event| {
        state = state.clone().after(event.clone());
        let event = format!("{event:?}");
        let pause = state.pause().map(|pause| format!(", for {pause:?}")).unwrap_or_default();
        let starting =
            if matches!(state, State::Pending { wanted: true, .. }) { ", starting" } else { "" };
        format!("  {:9} {}{starting}{pause}\n", event.split('(').next().unwrap(), state.name())
    };
    events.iter().map(step).collect()
}

#[cfg(unix)]
fn last_word(answer: &str) -> Option<u32> {
    answer.strip_prefix("ok: ")?.split_whitespace().last()?.parse().ok()
}

async fn has_tool(rig: &Rig, name: &str) -> bool {
    rig.it().tools().await.iter().any(|tool| tool.name == name)
}

#[test]
fn each_event_leads_to_one_state() {
    use Event::*;
    let (broke, refused) = (|| Broke("why".into()), || Refused("how".into()));
    let stories = [
        ("used, then left alone", vec![Wanted, Opened, Worked, Idle, Wanted, Opened]),
        ("wants a login", vec![Wanted, refused(), Wanted, Retry, Reset, Wanted, Opened, refused()]),
        ("stuck", vec![Wanted, Opened, TimedOut, TimedOut, Worked, TimedOut, TimedOut, TimedOut]),
        ("stopped for good", vec![Wanted, broke(), Wanted, Stop, Retry, Reset, Wanted]),
    ];
    assert_snapshot!(stories.map(|(title, events)| format!("{title}\n{}", walk(&events))).concat());
}

#[test]
fn only_working_earns_a_server_a_fresh_start() {
    use Event::*;
    let broke = || Broke("why".into());
    let crashes = [Wanted, broke(), Retry, Opened, broke(), Retry, Opened, broke()];
    assert_snapshot!(walk(&[&crashes[..], &[Retry, Opened, Worked, broke()]].concat()));
}

#[test]
fn the_pause_doubles_up_to_a_limit() {
    let pause = |failures| State::Failed { error: "why".into(), failures }.pause();
    let lines = [1, 2, 3, 8, 9, 40, u32::MAX]
        .map(|n| format!("after failure {n}: {:?}\n", pause(n).unwrap()));
    assert_snapshot!(lines.concat());
    assert_eq!(State::RESTING.pause(), None);
}

#[tokio::test]
async fn a_crash_fails_the_call_and_the_server_comes_back() {
    let rig = Rig::of(stdio("faulty"), |_| {}).await;
    let crashed = rig.call("crash", json!({})).await;
    let next = rig.call("echo", json!({"text": "back"})).await;
    // Had the call been sent again, the server would have failed twice.
    assert_snapshot!(format!("{crashed}\n\n{next}\n\n{}", rig.it().history().join(" → ")));
}

#[tokio::test]
async fn a_call_that_was_cut_off_is_not_replayed() {
    for (label, showcase, mut site) in sites(Showcase::new).await {
        let rig = Rig::of(json!({"url": site.url()}), |setup| setup.timeouts.call /= 2).await;
        let (outcome, ()) = tokio::join!(rig.call("wait", json!({"seconds": 600})), async {
            showcase.wait_until_waiting().await;
            site.restart().await.unwrap();
        });
        assert!(
            outcome.starts_with("error") && outcome.contains("may or may not have run"),
            "{label}: {outcome}"
        );
        assert!(rig.call("waits", json!({})).await.contains("1 started"), "{label}");
    }
}

#[tokio::test]
async fn a_server_that_was_down_comes_back_with_nobody_asking() {
    let mut site = Site::streamable(Showcase::new).start().await.unwrap();
    site.stop().await;
    let rig = Rig::of(json!({"url": site.url()}), |_| {}).await;
    assert!(!has_tool(&rig, "echo").await);
    site.restart().await.unwrap();
    until("it has tools", async || has_tool(&rig, "echo").await).await;
    assert_eq!(rig.call("echo", json!({"text": "up"})).await, "ok: up");
}

#[tokio::test]
async fn a_server_that_never_answers_holds_up_no_other() {
    let rig = Rig::with(json!({"it": stdio("faulty --hang")}), |setup| {
        setup.timeouts.connect = Duration::from_millis(200);
    });
    let rig = rig.await;
    assert_eq!(rig.it().history()[..2], ["pending", "failed"]);
    // It is tried again and again, and listing the tools never waits for that.
    until("it is tried again", async || rig.it().history().len() > 2).await;
    assert!(futures_util::FutureExt::now_or_never(rig.it().tools()).is_some());
}

#[tokio::test]
async fn a_stuck_server_is_restarted() {
    let rig =
        Rig::of(stdio("faulty"), |setup| setup.timeouts.call = Duration::from_millis(50)).await;
    for _ in 0..3 {
        assert!(
            rig.call("hang", json!({})).await.starts_with("timeout: server `it` gave no answer")
        );
    }
    until("it is back", async || rig.it().history().len() == 5).await;
    assert_eq!(rig.it().history()[2..], ["failed", "pending", "connected"]);
}

#[cfg(unix)]
#[tokio::test]
async fn an_idle_server_is_stopped_and_comes_back_on_use() {
    let rig = Rig::of(stdio("showcase"), |setup| setup.idle = Duration::from_millis(100)).await;
    // A call that outlasts the idle time is not idleness.
    assert_eq!(rig.call("wait", json!({"seconds": 1})).await, "ok: Waited 1 s.");

    let pid: u32 = last_word(&rig.call("pid", json!({})).await).unwrap();
    until("its process has gone", async || !testing::is_alive(pid)).await;
    assert!(has_tool(&rig, "echo").await);
    assert_eq!(rig.it().state(), State::RESTING);
    assert_eq!(
        rig.call("echo", json!({"text": "awake"})).await,
        format!("ok: {STATE_LOST}\nawake")
    );
}

#[tokio::test]
async fn a_changed_list_is_noticed_in_both_eras() {
    let (entries, _sites) = every_kind().await;
    for (label, entry) in entries {
        let rig = Rig::of(entry, |_| {}).await;
        assert!(!has_tool(&rig, "shout").await);
        // Over HTTP the notice has a stream of its own, which may not be open yet.
        let unlocked = async || {
            rig.call("unlock", json!({})).await.starts_with("ok") && has_tool(&rig, "shout").await
        };
        tokio::time::timeout(Duration::from_secs(50), until(label, unlocked))
            .await
            .expect("not by expiry");
    }
}

#[tokio::test]
async fn a_list_is_kept_until_it_expires() {
    for (ttl, noticed) in [(Duration::from_secs(3600), false), (Duration::ZERO, true)] {
        let showcase = Showcase::new().quiet().list_ttl(ttl);
        let site =
            Site::streamable(move || showcase.clone()).era(Era::Modern).start().await.unwrap();
        let rig = Rig::of(json!({"url": site.url()}), |_| {}).await;
        rig.call("unlock", json!({})).await;
        assert_eq!(has_tool(&rig, "shout").await, noticed);
    }
}

#[cfg(unix)]
#[tokio::test]
async fn one_of_five_is_killed_again_and_again_and_the_others_never_notice() {
    let names = ["a", "b", "c", "d", "victim"];
    let rig =
        Rig::with(names.into_iter().map(|name| (name, stdio("showcase"))).collect(), |_| {}).await;
    let pid_of = async |name| last_word(&rig.call_on(name, "pid", json!({})).await);
    let mut pids: Vec<u32> = Vec::new();

    for round in 0..200 {
        let victim =
            if round % 10 == 0 { pid_of("victim").await.or(pid_of("victim").await) } else { None };
        let calls =
            names.map(|name| rig.call_on(name, "echo", json!({"text": format!("{name} {round}")})));
        let kill = async { victim.inspect(|pid| testing::signal(*pid, "KILL")) };
        let (answers, killed) = tokio::join!(futures_util::future::join_all(calls), kill);
        pids.extend(killed);
        for (name, answer) in names.iter().zip(answers) {
            let cut_off = *name == "victim" && answer.contains("may or may not have run");
            let told = format!("{}\n", STATE_LOST.replace("`it`", "`victim`"));
            let answered = answer.replace(&told, "") == format!("ok: {name} {round}");
            assert!(answered || cut_off, "{name} {round}: {answer}");
        }
    }

    assert_eq!(pids.iter().collect::<std::collections::HashSet<_>>().len(), 20);
    for name in &names[..4] {
        assert_eq!(rig.host.server(name).unwrap().history(), ["pending", "connected"]);
    }
    for name in names {
        pids.push(pid_of(name).await.unwrap());
    }
    rig.host.close().await;
    assert!(!pids.into_iter().any(testing::is_alive));
}

fn script(calls: &[(&str, serde_json::Value)], say: &str) -> String {
    let call =
        |(name, arguments): &(_, _)| json!({"calls": [{"name": name, "arguments": arguments}]});
    let turns: Vec<_> = calls.iter().map(call).chain([json!({"say": say})]).collect();
    json!({"turns": turns}).to_string()
}

#[tokio::test]
async fn no_server_is_stopped_for_idleness_in_the_middle_of_a_turn() {
    let pid = || ("mcp__it__pid", json!({}));
    let calls = [pid(), ("mcp__other__wait", json!({"seconds": 3})), pid()];
    let s19a = s19a_with(json!({"it": stdio("showcase"), "other": stdio("showcase")}))
        .file("script.json", script(&calls, "{{1}}/{{3}}"));
    let ran = run(&s19a, "ask Go. --model script:script.json --mode bypass --idle-timeout 1").await;
    let (before, after) = ran.stdout.trim().split_once('/').unwrap();
    assert_eq!(before, after, "{ran}");
}

#[tokio::test]
async fn after_a_restart_the_model_and_the_user_are_told_once() {
    let echo = |text| ("mcp__it__echo", json!({"text": text}));
    let calls = [("mcp__it__crash", json!({})), echo("one"), echo("two")];
    let s19a = s19a_with(json!({"it": stdio("faulty")}))
        .file("script.json", script(&calls, "{{2}} {{3}}"));
    let ran = run(&s19a, "ask Go. --model script:script.json --mode bypass").await;
    assert_eq!(ran.stdout, format!("{STATE_LOST}\none two\n"), "{ran}");
    assert_eq!(ran.stderr.matches("warning │ server `it` has restarted").count(), 1, "{ran}");
}

#[tokio::test]
async fn a_new_session_or_a_new_entry_loses_state_too() {
    let site = Site::streamable(Showcase::new).era(Era::Legacy).start().await.unwrap();
    let rig = Rig::of(json!({"url": site.url()}), |_| {}).await;
    let echo = async || rig.call("echo", json!({"text": "hi"})).await;
    // It has had no request yet, so it has nothing to lose.
    rig.it().restart().await.unwrap();
    assert_eq!(echo().await, "ok: hi");

    site.expire_sessions().await;
    assert_eq!(echo().await, format!("ok: {STATE_LOST}\nhi"));

    let config = json!({"mcpServers": {"it": stdio("showcase")}});
    std::fs::write(rig.folders.home().join("mcp.json"), config.to_string()).unwrap();
    rig.host.reload().await.unwrap();
    assert_eq!(echo().await, format!("ok: {STATE_LOST}\nhi"));
    assert_eq!(echo().await, "ok: hi");
}

#[tokio::test]
async fn a_subscription_is_cancelled_before_its_server_is_asked_to_end() {
    let s19a = crate::s19a_with(json!({"it": stdio("showcase --era modern")}));
    let ran = crate::run(&s19a, "tools --wire").await;
    let after = ran.stderr.split_once("subscriptions/listen").unwrap().1;
    assert!(after.contains("notifications/cancelled"), "{ran}");
}
