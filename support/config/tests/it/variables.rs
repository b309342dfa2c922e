use serde_json::json;

use crate::{entry, http, stdio, variables, workspace};

#[test]
fn every_hosts_spelling_of_a_variable_works() {
    for (written, expected) in [
        ("${K}", "k-1234"),
        ("a${env:K}b${K}", "ak-1234bk-1234"),
        ("${K:-d}", "k-1234"),
        ("${NOT_SET_9:-}", ""),
        ("${EMPTY}", ""),
        ("${EMPTY:-d}", "d"),
        ("${NOT_SET_9:-${K}}/x", "k-1234/x"),
        ("${NOT_SET_9:-http://h:1}", "http://h:1"),
        ("~/x", "/home/u/x"),
        ("${workspaceFolder}", workspace().to_str().unwrap()),
        ("${workspaceFolderBasename}", "project"),
        ("$${K}", "${K}"),
    ] {
        assert_eq!(variables().expand(written).unwrap(), expected, "{written}");
    }
}

#[test]
fn what_only_looks_like_a_variable_is_left_alone() {
    for text in ["$K", "${1}", "${file%.txt}", "${K", "~user/x", "a/~/b", "$$", "${}"] {
        assert_eq!(variables().expand(text).unwrap(), text);
    }
}

#[test]
fn a_value_is_never_expanded_a_second_time() {
    let variables = variables().with("PASSWORD", "~/${K}");
    assert_eq!(variables.expand("${NOT_SET_9:-${PASSWORD}}").unwrap(), "~/${K}");
}

#[test]
fn variables_work_in_every_field() {
    let local = stdio(&entry(
        json!({"command": "${K}", "args": ["${K}"], "env": {"A": "${K}"}, "cwd": "${K}"}),
    ));
    assert_eq!([&local.command, &local.args[0], &local.env["A"]], ["k-1234"; 3]);
    assert_eq!(local.cwd, workspace().join("k-1234"));

    let remote = http(&entry(json!({"url": "http://h/${K}", "headers": {"X-Key": "${K}"}})));
    assert_eq!([&remote.url, &remote.headers["X-Key"]], ["http://h/k-1234", "k-1234"]);
}

#[test]
fn an_unset_variable_is_named_and_its_placeholder_is_never_sent() {
    let server = entry(json!({"url": "http://h", "headers": {"X-Key": "${NOT_SET_9}"}}));
    assert_eq!(
        server.launch.unwrap_err(),
        "mcp.json:1:57: in `headers.X-Key`, the variable NOT_SET_9 is not set; \
         set it, or write ${NOT_SET_9:-default}"
    );
}

#[test]
fn an_argument_may_name_a_variable_that_only_the_server_has() {
    let written =
        json!({"command": "s", "args": ["Authorization:${ONLY_ITS}"], "env": {"ONLY_ITS": "x"}});
    assert_eq!(stdio(&entry(written)).args, ["Authorization:${ONLY_ITS}"]);
}

#[test]
fn expansion_has_limits() {
    let nested = format!("{}{}", "${EMPTY:-".repeat(10_000), "}".repeat(10_000));
    assert!(variables().expand(&nested).unwrap_err().contains("limit of 8"));
    let big = variables().with("BIG", "x".repeat(100_000));
    assert!(big.expand(&"${BIG}".repeat(10_000)).unwrap_err().contains("limit of 1048576 bytes"));
}
