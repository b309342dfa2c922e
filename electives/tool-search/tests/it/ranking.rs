use insta::assert_snapshot;
use models::ToolSpec;
use serde_json::json;
use tool_search::rank;

use crate::spec;

fn ranked(queries: &[&str], tools: &[ToolSpec]) -> String {
    let line = |query: &&str| {
        let best: Vec<_> = rank(query, tools).iter().map(|tool| &*tool.name).collect();
        format!("{query:22} -> [{}]\n", best.join(", "))
    };
    queries.iter().map(line).collect()
}

#[test]
fn a_name_is_read_in_any_case_style() {
    let names = ["feed_otter", "feed-heron", "feedBadger", "FeedWalrus", "FEED_GECKO"];
    let more = ["getDNSZone", "openPRs", "GitHub", "查询天气"];
    let tools: Vec<_> = names.iter().chain(&more).map(|name| spec(name, "")).collect();
    let queries = [
        "otters", "Heron", "badger", "walrus", "gecko", "dns", "zone", "PR", "github", "天气", "?",
    ];
    assert_snapshot!(ranked(&queries, &tools));
}

#[test]
fn a_rare_word_beats_a_common_one_and_repeating_it_does_not_pay() {
    let tools = [
        spec("spam", &"otter ".repeat(40)),
        spec("a", "otter pebble"),
        spec("b", "otter reed"),
        spec("both", "otter heron"),
        spec("rare", "heron moss"),
    ];
    assert_snapshot!(ranked(&["otter heron", "otter moss", "walrus"], &tools));
}

#[test]
fn names_beat_descriptions_which_beat_arguments() {
    let with_argument = |name, schema| ToolSpec {
        input_schema: json!({"type": "object", "properties": {"pond": schema}}),
        ..spec(name, "Wades.")
    };
    let tools = [
        with_argument("argument", json!({"description": "Heron"})),
        with_argument("choice", json!({"items": {"anyOf": [{"enum": ["otter", 7]}]}})),
        ToolSpec { description: "Heron.".into(), ..with_argument("described", json!({})) },
        with_argument("heron", json!(true)),
    ];
    assert_snapshot!(ranked(&["heron", "otter", "pond"], &tools));
}

#[test]
fn a_synonym_counts_but_for_less_and_a_whole_name_comes_first() {
    let tools = [
        spec("mcp__fs__create_directory", ""),
        spec("mcp__fs__create_folder", ""),
        spec("mcp__fs__log_log", "Log a log."),
        spec("mcp__fs__log", ""),
        spec("mcp__fs__timestamp", ""),
    ];
    assert_snapshot!(ranked(
        &["folder", "directory", "time stamp", "log", "use mcp__fs__log"],
        &tools
    ));
}

#[test]
fn a_word_is_found_whatever_is_glued_to_it() {
    let tools = [
        spec("minutes", "회의록을 검색합니다"),
        spec("company", "회사 주소를 알려줍니다"),
        spec("calendar", "カレンダーイベントを作成します"),
        spec("meetings", "Ищет встречи"),
        spec("issues", "GitHub에서 이슈를 엽니다"),
    ];
    for (query, name) in [
        ("회의록 검색", "minutes"),
        ("イベント", "calendar"),
        ("встреча", "meetings"),
        ("ｇｉｔｈｕｂ", "issues"),
        ("用company查", "company"),
    ] {
        assert_eq!(rank(query, &tools).first().map(|tool| &*tool.name), Some(name), "{query}");
    }
}
