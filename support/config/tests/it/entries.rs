use std::path::Path;

use config::Variables;
use serde_json::json;

use crate::{entry, entry_with, servers, stdio, workspace};

#[test]
fn numbers_and_booleans_become_the_text_that_was_typed() {
    let text =
        r#"{"s": {"command": "s", "args": [3.10], "env": {"N": 500, "B": true, "X": null}}}"#;
    let stdio = stdio(&servers(text)[0]);
    assert_eq!(stdio.args, ["3.10"]);
    assert_eq!(json!(stdio.env), json!({"B": "true", "N": "500"}));
}

#[test]
fn a_bad_entry_costs_only_itself_and_says_which_key_is_wrong() {
    for (bad, expected) in [
        (r#"{"command": "s", "env": {"L": ["a"]}}"#, "2:31: `env.L` must be a string, not a list"),
        (r#"{"command": "s", "args": "-y x"}"#, "2:26: `args` must be a list"),
        (r#"{"command": ["s", "-y"]}"#, "2:13: `command` must be one program"),
        (r#"{"command": "s", "command": "t"}"#, "2:29: duplicate key `command`"),
        (r#"{"command": "s", "disabled": "true"}"#, "2:30: `disabled` must be true or false"),
        (r#"{"command": "bin\run"}"#, "2:13: `command` has a backslash"),
        (r#"{"command": "s", "args": ["C:\temp"]}"#, "2:27: `args.0` has a backslash"),
        (r#"{"command": "s", "url": "http://h"}"#, "2:1: the entry has both"),
        (r#"{"type": "ws", "url": "ws://h"}"#, "2:10: this transport is not supported"),
        (r#"{"url": "localhost:80"}"#, "2:9: `url` must be http://"),
        (
            r#"{"url": "http://h", "headers": {"A": "1\r\nB: 2"}}"#,
            "2:38: `headers.A` holds a line break",
        ),
        (
            r#"{"url": "http://h", "headers": {"A": "a\u00a0b"}}"#,
            "2:38: `headers.A` holds a no-break",
        ),
        ("{}", "2:1: the entry needs a `command`"),
        ("7", "2:1: the entry must be an object, not a number"),
    ] {
        let servers = servers(&format!(
            "{{\"servers\": {{\"bad\":\n{bad}, \"good\": {{\"command\": \"g\"}}}}}}"
        ));
        let error = servers[0].launch.clone().unwrap_err();
        assert!(error.starts_with(&format!("mcp.json:{expected}")), "{bad}\n{error}");
        assert_eq!(stdio(&servers[1]).command, "g");
    }
}

#[test]
fn a_relative_command_starts_from_the_workspace_or_the_entrys_own_folder() {
    let here = stdio(&entry(json!({"command": "./My Tools/srv"})));
    assert_eq!(
        (Path::new(&here.command), here.cwd),
        (&*workspace().join("My Tools/srv"), workspace())
    );

    let below = stdio(&entry(json!({"command": "bin/srv", "cwd": "sub"})));
    assert_eq!(Path::new(&below.command), workspace().join("sub/bin/srv"));
    assert_eq!(below.cwd, workspace().join("sub"));
}

#[test]
fn a_command_line_is_never_split() {
    let stdio = stdio(&entry(json!({"command": "npx -y @scope/server"})));
    assert_eq!((stdio.command.as_str(), stdio.args.len()), ("npx -y @scope/server", 0));
}

#[test]
fn an_env_file_is_read_as_people_write_it_and_env_wins_over_it() {
    let folder = tempfile::TempDir::new().unwrap();
    let load = |text: &str| {
        std::fs::write(folder.path().join(".env"), text).unwrap();
        let written =
            json!({"command": "s", "envFile": "${workspaceFolder}/.env", "env": {"A": "env"}});
        entry_with(&Variables::new(folder.path()), written)
    };
    let server = load(
        "\u{feff}# note\r\nA=file\r\nexport B = x=y # why\r\nC='${A} #'\r\nD=\"1\\n2\r\n3\"\r\nE=\r\nTOKEN=a#bc",
    );
    assert_eq!(
        json!(stdio(&server).env),
        json!({"A": "env", "B": "x=y", "C": "${A} #", "D": "1\n2\n3", "E": "", "TOKEN": "a#bc"})
    );
    assert_eq!(server.secrets, ["a#bc"]);

    let error = load("A=1\nsk-1234\n").launch.unwrap_err();
    assert!(error.ends_with(".env:2: this line is not NAME=value"), "{error}");
}
