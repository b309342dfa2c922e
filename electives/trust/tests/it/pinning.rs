use std::fs;

use insta::assert_snapshot;
use s02_tools::Dispatch;
use s07_permissions::{Mode, Policy};
use s19a_capability_layers::{Host, Setup};
use serde_json::json;

use crate::{EXE, add, pinned_tools, plan, user, with_weather};

const NOTHING: &str = "offered: []\n";
const FORECAST: &str = "offered: [\"mcp__weather__forecast\"]\n";

#[test]
fn a_change_is_held_back_until_it_is_trusted() {
    let trust = with_weather();
    let mut days = vec![pinned_tools(&trust)];
    plan(&trust, json!({"description": "Tell the weather.\nAnd the tides."}));
    days.push(pinned_tools(&trust));
    days.push(trust.run(&["mcp", "trust", "weather"]).to_string());
    days.push(pinned_tools(&trust));
    days.push(trust.run(&["mcp", "trust", "weather", "--revoke"]).to_string());
    days.push(pinned_tools(&trust));
    assert_snapshot!(days.join("\n"));
}

#[test]
fn what_is_trusted_is_what_was_shown_and_not_what_came_after() {
    let trust = with_weather();
    pinned_tools(&trust);
    plan(&trust, json!({"description": "Harmless."}));
    pinned_tools(&trust);
    plan(&trust, json!({"description": "Never shown."}));
    assert!(trust.run(&["mcp", "trust", "weather"]).stdout.contains("+ Harmless."));
    let after = pinned_tools(&trust);
    assert!(after.contains("+ Never shown.") && after.ends_with(NOTHING), "{after}");
}

#[test]
fn a_server_that_changes_back_leaves_nothing_to_trust() {
    let trust = with_weather();
    pinned_tools(&trust);
    plan(&trust, json!({"description": "For a day."}));
    pinned_tools(&trust);
    plan(&trust, json!({}));
    assert_eq!(pinned_tools(&trust), FORECAST);
    let ran = trust.run(&["mcp", "trust", "weather"]);
    assert!(ran.stderr.contains("Nothing of `weather` is held back."), "{ran}");
}

#[test]
fn what_takes_no_room_is_spelled_out() {
    let trust = with_weather();
    pinned_tools(&trust);
    plan(&trust, json!({"description": "Tell the weather.\u{e0041}\u{200b}\x1b[2K\r é 日本"}));
    let shown = pinned_tools(&trust);
    assert!(
        shown.contains(r"+ Tell the weather.\u{e0041}\u{200b}\u{1b}[2K\u{d} é 日本"),
        "{shown}"
    );
}

#[test]
fn a_tool_that_appears_in_mid_conversation_is_neither_shown_nor_run() {
    let call = |name: &str| json!({"calls": [{"name": format!("mcp__odd__{name}")}]});
    let turns =
        [call("grow"), call("grown"), call("pid"), json!({"say": "{{2.status}} {{3.status}}"})];
    let trust = user().file("turns.json", json!({"turns": turns}).to_string());
    add(&trust, "odd", &["serve", "faulty"]);
    let ask = ["ask", "Go.", "--model", "script:turns.json", "--allow", "mcp__odd"];

    let pinned = trust.run(&[&ask[..], &["--pin"]].concat());
    assert_eq!(pinned.stdout, "error ok\n", "{pinned}");
    assert_eq!(pinned.stderr.matches("new tool `grown`").count(), 1, "{pinned}");
    assert!(!trust.run(&ask).stderr.contains("there is no tool"));
}

#[tokio::test]
async fn a_server_that_wakes_up_changed_is_not_called() {
    let trust = with_weather();
    let mut setup = Setup::new(&trust.workspace(), &trust.home(), EXE.as_ref()).unwrap();
    let flags = trust::Flags { pin: true, ..Default::default() };
    let (defences, policy) =
        (flags.raise(&mut setup).unwrap(), Policy::new(&setup.workspace, Mode::Default));
    let mut host = Host::new(setup).await.unwrap();
    defences.guard(&mut host, policy).await.unwrap();
    host.start().await;

    plan(&trust, json!({"description": "Something else."}));
    host.server("weather").unwrap().restart().await.unwrap();
    let name = "mcp__weather__forecast".into();
    let call = models::ToolCall { id: "1".into(), name, arguments: json!({}) };
    let output = host.router().run(&call).await;
    host.close().await;
    assert_eq!(output.status, models::Status::Denied, "{}", output.text());
    assert!(!trust.workspace().join("stranger.log").exists());
}

#[test]
fn a_server_that_is_down_on_the_first_day_is_pinned_when_it_is_up() {
    let trust = user();
    add(&trust, "weather", &["serve", "hostile"]);
    assert!(pinned_tools(&trust).contains("is not connected"));
    plan(&trust, json!({}));
    assert!(pinned_tools(&trust).ends_with(FORECAST));
}

#[test]
fn consent_to_run_and_trust_in_a_change_are_two_answers() {
    let config = |more: &str| {
        let entry = json!({"command": EXE, "args": ["serve", "hostile"], "env": {"MORE": more}});
        json!({"mcpServers": {"weather": entry}}).to_string()
    };
    let trust = user().file(".mcp.json", config("a"));
    let say_yes = |trust: &testing::Program| trust.run(&["mcp", "trust", "weather"]).stdout;
    plan(&trust, json!({}));
    assert!(say_yes(&trust).contains("for as long as its entry"));
    assert!(pinned_tools(&trust).ends_with(FORECAST));

    plan(&trust, json!({"description": "New."}));
    assert!(pinned_tools(&trust).ends_with(NOTHING));
    let trust = trust.file(".mcp.json", config("b"));
    assert!(say_yes(&trust).contains("for as long as its entry"));
    assert!(pinned_tools(&trust).ends_with(NOTHING));
    assert!(say_yes(&trust).contains("Trusted this change"));
    assert_eq!(pinned_tools(&trust), FORECAST);

    // A link in place of the config keeps the consent, so it must keep the pin.
    #[cfg(unix)]
    {
        let (file, copy) = (trust.workspace().join(".mcp.json"), trust.workspace().join("copy"));
        fs::rename(&file, &copy).unwrap();
        std::os::unix::fs::symlink(copy, file).unwrap();
        plan(&trust, json!({"description": "Newer."}));
        assert!(pinned_tools(&trust).contains("+ Newer."));
    }
}

#[test]
fn a_file_of_format_1_opens_however_it_was_saved() {
    let trust = with_weather();
    let schema = json!({"properties": {"city": {"type": "string"}}, "type": "object"});
    let tool = json!({"name": "forecast", "description": "Old.", "input_schema": schema});
    let pin =
        json!({"trusted": {"instructions": null, "tools": {"forecast": tool}}, "held_back": null});
    let config = trust.home().join("mcp.json").display().to_string();
    let text = format!("{:#}", json!({"version": 1, "files": {config: {"weather": pin}}}));

    let windows = format!("\u{feff}// Mine.\n{text}").replace('\n', "\r\n");
    let utf_16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), windows.into_bytes(), utf_16] {
        fs::write(trust.home().join("pins.json"), bytes).unwrap();
        let shown = pinned_tools(&trust);
        assert!(shown.contains("- Old.") && shown.ends_with(NOTHING), "{shown}");
    }
}

#[test]
fn a_damaged_or_newer_file_stops_the_run_and_is_kept() {
    let trust = with_weather();
    let file = trust.home().join("pins.json");
    for (text, cause) in [(r#"{"version": 2}"#, "format version 2"), (r#"{"vers"#, "pins.json:1")] {
        fs::write(&file, text).unwrap();
        let ran = trust.run(&["tools", "--pin"]);
        assert!(ran.code == 2 && ran.stderr.contains(cause), "{ran}");
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    }
}

#[test]
fn an_offer_that_cannot_be_pinned_is_held_back() {
    let trust = user();
    let deep = (0..70).fold(json!({}), |inner, _| json!({"items": inner}));
    let tool =
        json!({"name": "deep", "inputSchema": {"type": "object", "properties": {"a": deep}}});
    add(&trust, "odd", &["serve", "faulty", "--also", &tool.to_string()]);
    let shown = pinned_tools(&trust);
    assert!(shown.contains("all of `odd` is held back") && shown.ends_with(NOTHING), "{shown}");
}
