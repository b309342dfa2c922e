//! Consent and a project's own servers are tied to its path, and a test's folder is a new one.
//! So the release's two hashes are written out here, proved on its files, and used to move them.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use testing::Program;

use crate::{assert_holds, parse, s19b, store, stored};

const PROJECT: &str = "/tmp/release/project";
const SERVERS: &str = include_str!("0.1.0/project/.mcp.json");
const SETTINGS: &str = include_str!("0.1.0/project/.agent/settings.json");
const CONSENT: &str = include_str!("0.1.0/home/consent.json");
const USER: &str = include_str!("0.1.0/home/mcp.json");
const LOCAL: &str = include_str!("0.1.0/home/projects/project-b45786ea5b1d9708/mcp.json");

fn hash(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn local_folder(project: &Path) -> String {
    let name = project.file_name().unwrap().display();
    format!("{name}-{}", &hash(project.to_str().unwrap())[..16])
}

fn moved_consent(project: &Path) -> String {
    let allow = parse(SETTINGS)["permissions"]["allow"].take();
    let mut consent = CONSENT.to_owned();
    for (file, mut terms) in [
        (".mcp.json", parse(SERVERS)["mcpServers"]["agreed"].take()),
        (".agent/settings.json", json!({"allow": allow, "defaultMode": null})),
    ] {
        terms.sort_all_objects();
        let old = format!("{PROJECT}/{file}");
        let new = project.join(file).components().collect::<PathBuf>().display().to_string();
        let [old_hash, new_hash] = [&old, &new].map(|path| hash(&format!("{path}\0{terms}")));
        assert!(consent.contains(&old_hash), "this is not the release's hash of {file}");
        consent = consent.replace(&old_hash, &new_hash);
        consent = consent.replace(&json!(old).to_string(), &json!(new).to_string());
    }
    consent
}

fn as_the_release_left_it() -> Program {
    let s19b = s19b().file(".mcp.json", SERVERS).file(".agent/settings.json", SETTINGS);
    assert_eq!(local_folder(PROJECT.as_ref()), "project-b45786ea5b1d9708");
    store(&s19b, &format!("projects/{}/mcp.json", local_folder(&s19b.workspace())), LOCAL);
    store(&s19b, "mcp.json", USER);
    store(&s19b, "consent.json", &moved_consent(&s19b.workspace()));
    s19b
}

#[test]
fn every_server_is_there_and_only_those_agreed_to_start() {
    let listed = as_the_release_left_it().run(&["mcp", "list", "--json"]);
    let expected = [
        ["here", "local", "stdio", "connected"],
        ["agreed", "project", "stdio", "connected"],
        ["not-agreed", "project", "stdio", "disabled"],
        ["mine", "user", "stdio", "connected"],
        ["off", "user", "sse", "disabled"],
    ];
    let row = |[name, scope, transport, state]: [&str; 4]| json!({"name": name, "scope": scope, "transport": transport, "state": state});
    assert_holds(&parse(&listed.stdout), &Value::from_iter(expected.map(row)), "mcp list");
}

#[test]
fn a_projects_rules_that_were_agreed_to_still_hold() {
    let s19b = as_the_release_left_it();
    for (path, status) in [("agreed.txt", "ok"), ("other.txt", "denied")] {
        let arguments = json!({"path": path, "content": "x"}).to_string();
        let ran = s19b.run(&["call", "write_file", &arguments]);
        assert_eq!(parse(&ran.stdout)["status"], status, "{ran}");
    }
}

#[test]
fn a_change_to_those_files_keeps_all_that_they_held() {
    let s19b = as_the_release_left_it();
    for line in ["mcp trust not-agreed", "mcp add new --scope user -- program"] {
        let ran = s19b.run(&line.split(' ').collect::<Vec<_>>());
        assert_eq!(ran.code, 0, "{ran}");
    }
    let consent = parse(&moved_consent(&s19b.workspace()));
    assert_holds(&parse(&stored(&s19b, "consent.json")), &consent, "consent.json");
    assert_holds(&parse(&stored(&s19b, "mcp.json")), &parse(USER), "mcp.json");
}
