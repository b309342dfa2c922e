//! The official clients use this chapter's servers. Their programs are in `hosts/`.

use std::{env, path::Path};

use testing::Program;

const SERVER: &str = env!("CARGO_BIN_EXE_s19b-agent-as-server");

fn drives_a_conversation(program: &str, host: &str) {
    let hosts = Path::new(env!("CARGO_MANIFEST_DIR")).join("hosts");
    let packages = Path::new(&env::var_os("OUTSIDE").unwrap_or_default()).join("node_modules");
    for (era, version) in [("legacy", "2025-11-25"), ("auto", "2026-07-28")] {
        let ran = Program::new(program)
            .env("NODE_PATH", packages.to_str().unwrap())
            .file("notes.txt", "pelican-42")
            .file("script.json", include_str!("../hosts/script.json"))
            .run(&[hosts.join(host).to_str().unwrap(), era, SERVER, "--model=script:script.json"]);

        assert_eq!(ran.code, 0, "{ran}");
        let lines: Vec<_> = ran.stdout.lines().collect();
        assert_eq!(
            lines,
            [
                &format!("protocol {version}, 10 tools"),
                "allowing write_file",
                "agent: write_file said: Wrote 10 bytes to RELEASE.txt.",
                "files: pelican-42",
            ],
            "{ran}"
        );
    }
}

#[test]
#[ignore = "needs Python, with the package mcp"]
fn the_official_python_client_drives_a_conversation_and_calls_the_files_server() {
    drives_a_conversation("python", "host.py");
}

#[test]
#[ignore = "needs Node, with the package @modelcontextprotocol/client"]
fn the_official_typescript_client_drives_a_conversation_and_calls_the_files_server() {
    drives_a_conversation("node", "host.cjs");
}
