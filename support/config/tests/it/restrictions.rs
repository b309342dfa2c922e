use config::ServerEntry;
use serde_json::{Value, json};

use crate::{entry, servers, workspace};

fn offered(server: &ServerEntry) -> Vec<&'static str> {
    assert!(server.launch.is_ok(), "{:?}", server.launch);
    ["read", "read_all", "delete"].into_iter().filter(|tool| server.offers(tool)).collect()
}

fn with_keys(mut keys: Value) -> ServerEntry {
    keys["command"] = "s".into();
    entry(keys)
}

/// The servers `db` and `other`, in a file that also has `keys`.
fn beside(mut keys: Value) -> Vec<ServerEntry> {
    keys["mcpServers"] = json!({"db": {"command": "db"}, "other": {"command": "other"}});
    servers(&keys.to_string())
}

#[test]
fn every_hosts_spelling_takes_the_same_tool_away() {
    for keys in [
        json!({"disabledTools": ["delete"]}),
        json!({"disabled_tools": ["Delete "]}),
        json!({"disabledTools": "drop, delete"}),
        json!({"excludeTools": ["del*"]}),
        json!({"excludeTools": ["mcp__s__delete"]}),
        json!({"excludeTools": ["s_delete"]}),
        json!({"excludeTools": ["${UNSET_NAME:-delete}"]}),
        json!({"includeTools": ["read(path)", "read_all"]}),
        json!({"enabled_tools": ["read", "read_all", "delete"], "disabled_tools": ["delete"]}),
        json!({"allowedTools": ["read", "mcp__s__read_all"]}),
        json!({"tools": ["read*"]}),
        json!({"tools": ["*"], "excludeTools": ["delete"]}),
        json!({"tools": {"exclude": ["delete"]}}),
        json!({"tools": {"delete": false, "read": true}}),
        json!({"tools": {"delete": {"enabled": false}}}),
        json!({"toolFilter": {"include": ["read*"], "exclude": []}}),
        json!({"toolFilter": {"exclude": ["delete"]}}),
    ] {
        let server = with_keys(keys.clone());
        assert_eq!(offered(&server), ["read", "read_all"], "{keys}");
        assert_eq!(server.warnings(), [""; 0], "{keys}");
    }
}

#[test]
fn keys_that_take_nothing_away_are_passed_over() {
    let server = with_keys(json!({
        "disabled": false, "disabledTools": [], "includeTools": null, "autoApprove": ["read"],
        "alwaysAllow": [], "sandboxEnabled": false, "tools": [{"name": "read"}], "// deny": "x",
    }));
    assert_eq!((offered(&server).len(), server.warnings().len()), (3, 0));
}

#[test]
fn a_malformed_list_stops_its_server() {
    for value in [json!(true), json!({"delete": true}), json!([["delete"]]), json!([null])] {
        let error = with_keys(json!({"disabledTools": value})).launch.unwrap_err();
        assert!(error.ends_with("`disabledTools` must be a list of names"), "{error}");
    }
    let error = beside(json!({"mcp": {"excluded": "db"}})).remove(0).launch.unwrap_err();
    assert!(error.ends_with("`mcp.excluded` must be a list of names"), "{error}");
}

#[test]
fn what_cannot_be_obeyed_draws_a_warning() {
    for (server, expected) in [
        (with_keys(json!({"toolBlacklist": ["delete"]})), "`toolBlacklist` is not obeyed"),
        (with_keys(json!({"disableTools": ["delete"]})), "`disableTools` is not obeyed"),
        (with_keys(json!({"sandboxEnabled": true})), "`sandboxEnabled` is not obeyed"),
        (with_keys(json!({"toolFilter": {"list": ["x"]}})), "`toolFilter.list` is not obeyed"),
        (with_keys(json!({"includeTools": []})), "`includeTools` is empty, so no tool is offered"),
        (with_keys(json!({"oauth": false})), "cannot switch `oauth` off"),
        (beside(json!({"tools": {"allow": ["x"]}})).remove(0), "`tools.allow` is not obeyed"),
        (
            beside(json!({"deniedMcpServers": [{"serverUrl": "*"}]})).remove(0),
            "only a `serverName`",
        ),
    ] {
        let [warning] = server.warnings() else { panic!("{expected}: {:?}", server.warnings()) };
        assert!(warning.starts_with("mcp.json:1:") && warning.contains(expected), "{warning}");
    }
}

#[test]
fn a_list_beside_the_servers_switches_one_off() {
    for keys in [
        json!({"mcp": {"excluded": ["DB"]}}),
        json!({"mcp": {"allowed": ["other"]}}),
        json!({"excludeMCPServers": ["db"]}),
        json!({"deniedMcpServers": [{"serverName": "db"}]}),
        json!({"allowedMcpServers": [{"serverName": "other"}]}),
        json!({"projects": {workspace().to_str().unwrap(): {"disabledMcpjsonServers": ["db"]}}}),
    ] {
        let disabled: Vec<bool> = beside(keys.clone()).iter().map(|it| it.disabled).collect();
        assert_eq!(disabled, [true, false], "{keys}");
    }
}

#[test]
fn a_list_beside_the_servers_takes_tools_from_the_one_that_it_names() {
    for (keys, left) in [
        (json!({"excludeTools": ["db__delete"]}), 2),
        (json!({"tools": {"exclude": ["mcp_db_delete"]}}), 2),
        (json!({"tools": {"deny": ["db__*"]}}), 0),
        (json!({"permissions": {"deny": ["Bash(rm *)", "mcp__db__delete"]}}), 2),
        (json!({"permissions": {"deny": ["mcp__db"]}}), 0),
    ] {
        let counts: Vec<usize> = beside(keys.clone()).iter().map(|it| offered(it).len()).collect();
        assert_eq!(counts, [left, 3], "{keys}");
    }
}

#[test]
fn what_is_taken_away_beside_an_entry_is_no_part_of_the_consent_to_it() {
    assert_eq!(beside(json!({"excludeTools": ["delete"]}))[0].terms(), json!({"command": "db"}));
}

#[test]
fn a_server_is_switched_off_in_any_spelling() {
    for (key, off) in
        [("Disabled", true), ("disable", true), ("enable", false), ("isActive", false)]
    {
        assert!(with_keys(json!({key: off})).disabled, "{key}");
        assert!(!with_keys(json!({key: !off})).disabled, "{key}");
    }
}
