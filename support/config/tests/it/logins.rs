use config::{OAuth, ServerEntry};
use serde_json::{Value, json};

use crate::{entry, http};

fn remote(mut keys: Value) -> ServerEntry {
    keys["url"] = "http://127.0.0.1:9/mcp".into();
    entry(keys)
}

fn oauth(keys: Value) -> OAuth {
    remote(json!({"oauth": keys})).oauth().unwrap().clone()
}

#[test]
fn scopes_are_pinned_in_every_hosts_spelling() {
    for keys in [
        json!({"oauth": {"scopes": "read  list"}}),
        json!({"oauth": {"scopes": ["read", "list"]}}),
        json!({"oauth": {"scope": "read list"}}),
        json!({"auth": {"scopes": ["read", "list"]}}),
        json!({"scopes": ["read list"]}),
    ] {
        let scopes = remote(keys.clone()).oauth().unwrap().scopes.clone();
        assert_eq!(scopes, ["read", "list"], "{keys}");
    }
    assert_eq!(oauth(json!({"scopes": []})).scopes, [""; 0]);
}

#[test]
fn the_callback_is_where_the_client_was_registered() {
    let url = |keys| {
        let OAuth { callback_host, callback_port, callback_path, .. } = oauth(keys);
        format!("{callback_host}:{callback_port}{callback_path}")
    };
    assert_eq!(url(json!({})), "127.0.0.1:0/callback");
    assert_eq!(
        url(json!({"callbackHost": "localhost", "callbackPort": "81"})),
        "localhost:81/callback"
    );
    assert_eq!(
        url(json!({"redirectUri": "http://[::1]:7777/oauth/back"})),
        "[::1]:7777/oauth/back"
    );
}

#[test]
fn a_wrong_setting_is_named_and_not_quoted() {
    for (keys, expected) in [
        (json!({"callbackHost": "example.com"}), "must be 127.0.0.1, localhost or [::1]"),
        (json!({"redirectUri": "http://example.com:80/"}), "like http://localhost:8123/callback"),
        (json!({"callbackPort": 70000}), "`oauth.callbackPort` must be a number up to 65535"),
        (json!({"scopes": 1}), "`oauth.scopes` must be a list of names"),
        (json!({"clientSecret": ["hunter2"]}), "`oauth.clientSecret` must be a string, not a list"),
    ] {
        let server = remote(json!({"oauth": keys}));
        let error = server.oauth().unwrap_err();
        assert!(error.ends_with(expected), "{error}");
    }
}

#[test]
fn a_clients_secret_is_expanded_and_masked() {
    let server = remote(json!({"oauth": {"clientSecret": "${K}"}}));
    assert_eq!(server.oauth().unwrap().client_secret.as_deref(), Some("k-1234"));
    assert_eq!(server.secrets, ["k-1234"]);
}

#[test]
fn a_header_with_no_credential_in_it_counts_as_none() {
    for value in ["${UNSET_KEY:-}", "${EMPTY}", " ", "Bearer ${EMPTY}"] {
        let server = remote(json!({"headers": {"authorization": value, "X-Kind": "token"}}));
        assert_eq!(http(&server).headers.into_keys().collect::<Vec<_>>(), ["X-Kind"], "{value}");
    }
}
