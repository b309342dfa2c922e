//! The sandbox round real programs: the official servers, and Python. Run by `.ci/outside-tests`.
#![cfg(target_os = "linux")]

use std::os::unix::net::{UnixDatagram, UnixListener};

use serde_json::{Value, json};
use testing::{Program, Ran};

/// The binary, for a user whose made-up home is the folder round its workspace.
fn user() -> Program {
    let trust = Program::new(env!("CARGO_BIN_EXE_trust"));
    let home = trust.workspace().parent().unwrap().display().to_string();
    trust.env("HOME", &home).file("../.ssh/id_lab", "made-up-key").file("notes.txt", "pelican-42")
}

fn text(ran: &Ran) -> String {
    assert!(trust::sandbox::check().is_ok(), "these tests need a system with the sandbox: {ran}");
    let result: Value = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran}"));
    result["content"][0]["text"].as_str().unwrap().into()
}

#[test]
#[ignore = "needs the official filesystem and time servers"]
fn real_servers_work_inside_and_keep_their_pins() {
    // The filesystem server is told that it may use the whole home, so only the sandbox stops it.
    let servers = json!({"mcpServers": {
        "files": {"command": "mcp-server-filesystem", "args": ["${HOME}"]},
        "time": {"command": "mcp-server-time", "args": ["--local-timezone", "UTC"]},
    }});
    let trust = user().file("../home/mcp.json", servers.to_string());
    let call = |tool, arguments: Value, flags: &[&str]| {
        let arguments = arguments.to_string();
        let ran = trust.run(&[&["call", tool, &arguments, "--allow", tool], flags].concat());
        assert!(!ran.stderr.contains("warning"), "{ran}");
        text(&ran)
    };
    let (read, both) = ("mcp__files__read_text_file", ["--sandbox", "--pin"]);
    let file = |name| json!({"path": trust.workspace().parent().unwrap().join(name)});

    assert_eq!(call(read, file("workspace/notes.txt"), &both), "pelican-42");
    assert!(call(read, file(".ssh/id_lab"), &both).contains("EACCES"));
    assert_eq!(call(read, file(".ssh/id_lab"), &["--pin"]), "made-up-key");
    let noon = json!({"source_timezone": "UTC", "time": "12:00", "target_timezone": "Asia/Tokyo"});
    assert!(call("mcp__time__convert_time", noon, &both).contains("T21:00:00+09:00"));
}

const SOCKETS: &str = r#"
from socket import *
for name, attempt in {
    "stream": lambda: socket(AF_UNIX).connect("../stream"),
    "datagram": lambda: socketpair(AF_UNIX, SOCK_DGRAM)[0].sendto(b"x", "../datagram"),
    "raw": lambda: socketpair(AF_UNIX, SOCK_RAW)[0].sendto(b"x", "../datagram"),
    "pipe": lambda: socketpair(),
    "ip": lambda: socket(AF_INET),
}.items():
    try:
        attempt()
        print(name)
    except PermissionError:
        pass
"#;

#[test]
#[ignore = "needs Python"]
fn a_unix_socket_is_never_reached_even_with_the_network() {
    let trust = user().file("sockets.py", SOCKETS);
    let _stream = UnixListener::bind(trust.workspace().join("../stream")).unwrap();
    let _datagram = UnixDatagram::bind(trust.workspace().join("../datagram")).unwrap();
    let works = |flags: &[&str]| {
        let call = ["call", "bash", r#"{"command": "python3 sockets.py"}"#, "--allow", "Bash"];
        text(&trust.run(&[&call, flags].concat())).split_whitespace().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(works(&[]), "stream datagram raw pipe ip");
    let offline = if trust::sandbox::has_loopback() { "pipe ip" } else { "pipe" };
    assert_eq!(works(&["--sandbox"]), offline);
    if trust::sandbox::check_free_pass().is_ok() {
        let unapproved = ["call", "bash", r#"{"command": "python3 sockets.py"}"#, "--sandbox"];
        assert_eq!(text(&trust.run(&unapproved)), "pipe\nip\n");
    }
    assert_eq!(works(&["--sandbox", "--allow-network", "bash"]), "pipe ip");
}
