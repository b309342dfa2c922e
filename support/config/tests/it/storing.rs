use std::fs;
use std::path::Path;

use config::{Consent, Store};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tempfile::TempDir;

#[derive(Debug, Default, Deserialize, Serialize)]
struct Counter {
    count: u32,
}

#[test]
fn a_stored_file_states_its_version_and_is_the_owners_alone() {
    let home = TempDir::new().unwrap();
    let path = home.path().join("new/counter.json");
    let store = Store::<Counter>::new(&path, 1);
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| store.update(|counter| counter.count += 1).unwrap());
        }
    });
    assert_eq!(fs::read_to_string(&path).unwrap(), "{\n  \"version\": 1,\n  \"count\": 8\n}\n");
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o777, 0o600);
}

#[test]
fn a_newer_or_damaged_file_is_refused_and_not_overwritten() {
    let home = TempDir::new().unwrap();
    let path = home.path().join("counter.json");
    for (text, why) in [
        (r#"{"version": 2, "count": "many"}"#, "format version 2, newer than the 1"),
        (r#"{"count": 1}"#, "no format `version`"),
        (r#"{"version": 1, "count": 1"#, "never closed"),
    ] {
        fs::write(&path, text).unwrap();
        let error =
            Store::<Counter>::new(&path, 1).update(|counter| counter.count = 0).unwrap_err();
        assert!(error.to_string().contains(why), "{error}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn consent_is_for_one_command_of_one_server_in_one_file() {
    let home = TempDir::new().unwrap();
    let (file, entry) = (Path::new("/a/.mcp.json"), json!({"command": "s", "args": ["s3cret"]}));
    let consent = Consent::open(home.path()).unwrap();
    assert!(!consent.has(file, "s", &entry));
    Consent::open(home.path()).unwrap().give(file, "s", &entry).unwrap();

    assert!(consent.has(file, "s", &json!({"args": ["s3cret"], "command": "s"})));
    assert!(!consent.has(file, "s", &json!({"command": "s", "args": ["other"]})));
    assert!(!consent.has(file, "t", &entry));
    assert!(!consent.has(Path::new("/b/.mcp.json"), "s", &entry));
    assert!(!fs::read_to_string(home.path().join("consent.json")).unwrap().contains("s3cret"));

    consent.revoke(file, "s").unwrap();
    assert!(!consent.has(file, "s", &entry));
}

#[test]
#[cfg(unix)]
fn a_link_to_a_trusted_config_does_not_borrow_its_consent() {
    let folder = TempDir::new().unwrap();
    let (trusted, link) = (folder.path().join("trusted.json"), folder.path().join("link.json"));
    fs::write(&trusted, "{}").unwrap();
    std::os::unix::fs::symlink(&trusted, &link).unwrap();
    let (consent, entry) = (Consent::open(folder.path()).unwrap(), json!({"command": "./server"}));
    consent.give(&trusted, "s", &entry).unwrap();
    assert!(consent.has(&trusted, "s", &entry) && !consent.has(&link, "s", &entry));
}
