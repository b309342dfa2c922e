use std::fs;

use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::parse;

#[derive(Debug, Deserialize, PartialEq)]
struct Settings {
    deny: Vec<String>,
}

fn error(text: &str) -> String {
    parse(text).and_then(|document| document.get::<Settings>()).unwrap_err().to_string()
}

#[test]
fn a_file_saved_by_powershell_or_notepad_reads_the_same() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("settings.json");
    let text = "\u{feff}{\r\n\"deny\": [\"é\"]\r\n}\r\n";
    for bytes in
        [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()]
    {
        fs::write(&path, bytes).unwrap();
        assert_eq!(config::read::<Settings>(&path).unwrap().deny, ["é"]);
    }
}

#[test]
fn comments_and_trailing_commas_are_fine_and_a_url_is_not_a_comment() {
    let text = r#"{"url": "http://x/*y*/", // the server
        /* more */ "list": [1, ",]",], }"#;
    let value: Value = parse(text).unwrap().get().unwrap();
    assert_eq!(value, json!({"url": "http://x/*y*/", "list": [1, ",]"]}));
}

#[test]
fn each_usual_slip_is_named_with_its_line_and_column() {
    for (line, expected) in [
        (r#""a": 1 "b": 2"#, "2:7: a comma is missing"),
        (r#"“a”: 1"#, "2:1: this is a curly quote"),
        (r#""é": "x”"#, "2:8: this is a curly quote"),
        (r#"'a': 1"#, "2:1: JSON needs double quotes"),
        (r#"a: 1"#, "2:1: a key must be in double quotes"),
        (r#""a": "C:\Users""#, "2:9: this backslash starts no JSON escape; in a Windows path"),
        (r#""a": "C:\users""#, "2:9: this backslash starts no JSON escape"),
        (r#""a": "C:\""#, "2:6: a string on this line has no closing quote; in a Windows path"),
        ("\"a\": \"x,\n\"b\": 1", "2:6: a string on this line has no closing quote"),
        (r#""a": True"#, "2:6: this is not a JSON value"),
        ("# note", "2:1: a comment starts with //"),
        ("<<<<<<< HEAD", "2:1: this is a merge conflict"),
    ] {
        let error = error(&format!("{{\r\n{line}\r\n}}"));
        assert!(error.starts_with(&format!("mcp.json:{expected}")), "{line}\n{error}");
    }
}

#[test]
fn a_wrong_type_is_located_and_its_value_is_not_quoted() {
    assert_eq!(
        error("{\n  \"deny\": \"sk-1, expected x\"\n}"),
        "mcp.json:2:11: `deny` must be a list, not a string"
    );
    assert_eq!(
        error(r#"{"deny": ["a", 7]}"#),
        "mcp.json:1:16: `deny.1` must be a string, not a number"
    );
}

#[test]
fn a_second_deny_list_does_not_silently_erase_the_first() {
    assert_eq!(
        error("{\"deny\": [\"a\"],\n \"deny\": []}"),
        "mcp.json:2:10: duplicate key `deny`, also on line 1; keep one, or merge them"
    );
    let commented = parse(r#"{"//": "one", "//": "two", "deny": []}"#).unwrap();
    assert_eq!(commented.get::<Settings>().unwrap(), Settings { deny: vec![] });
}

#[test]
fn an_empty_file_is_an_empty_object() {
    assert_eq!(parse("// nothing yet\n").unwrap().get::<Value>().unwrap(), json!({}));
    assert_eq!(error(""), "mcp.json:1:1: the file needs the key `deny`, but it is empty");
}

#[test]
fn a_file_over_a_limit_is_refused_by_the_limits_name() {
    assert!(error(&"[".repeat(100_000)).ends_with("deeper than the limit of 64 levels"));
    assert!(error(&format!("[{}]", "0,".repeat(500_001))).ends_with("limit of 500000 values"));

    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(33 * 1024 * 1024).unwrap();
    let error = config::read::<Value>(file.path()).unwrap_err();
    assert!(error.to_string().ends_with("over the limit of 33554432") && !error.is_missing());
}

#[test]
fn a_value_far_into_a_file_is_located_in_characters() {
    let text = format!("{{{}\"{}\": [0, 1]}}", "\r\n".repeat(5000), "é".repeat(5000));
    let location = parse(&text).unwrap().locate(&[&"é".repeat(5000), "1"]);
    assert_eq!((location.line, location.column), (5001, 5009));
}

#[test]
fn no_part_of_a_file_makes_the_reader_panic() {
    let text = "{\"mcpServers\": {“é\": {\"command\": \"\\ud83e\\udd80${A:-é\", /* 世 */ \"args\": [-1e5]}}}";
    for text in [text.to_owned(), text.replace('“', "\"")] {
        for (cut, _) in text.char_indices().skip(1) {
            assert!(parse(&text[..cut]).is_err() && parse(&text[cut..]).is_err(), "{cut}");
        }
    }
}
