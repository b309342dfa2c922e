use std::fs;
use std::path::PathBuf;

use config::edit;
use serde_json::{Value, json};
use tempfile::TempDir;

fn file_with(bytes: impl AsRef<[u8]>) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("settings.json");
    fs::write(&path, bytes).unwrap();
    (folder, path)
}

#[test]
fn an_edit_keeps_comments_unknown_keys_line_endings_and_encoding() {
    let before = "\u{feff}// mine\n{\n\t\"theme\": 1.50, // why\n\t\"servers\": {\n\t\t\"old\": {}\n\t}\n}\n";
    let after = before.replace("\"old\": {}", "\"new\": {\n\t\t\t\"command\": \"é\"\n\t\t}");
    let encodings: [fn(&str) -> Vec<u8>; 2] = [
        |text| text.into(),
        |text| text.replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for encode in encodings {
        let (_folder, path) = file_with(encode(before));
        edit(&path, |file| {
            file.set(&["servers", "new"], json!({"command": "é"}))?;
            assert!(file.remove(&["servers", "old"]) && !file.remove(&["servers", "old"]));
            Ok(())
        })
        .unwrap();
        assert_eq!(fs::read(&path).unwrap(), encode(&after));
    }
}

#[test]
fn a_file_that_cannot_take_the_edit_is_left_exactly_as_it_was() {
    for text in
        [r#"{"a": {"b": "#, "[]", r#"{"a": "text"}"#, r#"{"a": {}, "a": {}}"#, r#"{"a": {"b": 1}}"#]
    {
        let (_folder, path) = file_with(text);
        let error = edit(&path, |file| {
            file.set(&["first"], true)?;
            file.push(&["a", "b"], "x")
        });
        assert!(error.unwrap_err().is::<config::Error>(), "{text}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn a_missing_file_is_made_only_when_there_is_something_to_save() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(".agent/settings.json");
    assert!(!edit(&path, |file| Ok(file.remove(&["a"]))).unwrap());
    assert!(!path.exists());
    for rule in ["one", "two", "one"] {
        edit(&path, |file| file.push(&["permissions", "allow"], rule)).unwrap();
    }
    assert_eq!(
        config::read::<Value>(&path).unwrap(),
        json!({"permissions": {"allow": ["one", "two"]}})
    );
}

#[test]
fn any_text_stays_text_as_a_key_or_a_value() {
    let text = "a\"b\\temp\n\u{1b}\0 // */ 🦀";
    for start in ["", "// only a comment", "{} // end", "{\"x\": 1 // last\n}"] {
        let (_folder, path) = file_with(start);
        edit(&path, |file| file.set(&[text, text], json!({text: [text]}))).unwrap();
        assert_eq!(config::read::<Value>(&path).unwrap()[text], json!({text: {text: [text]}}));
    }
}

#[test]
fn writers_at_the_same_time_lose_no_update() {
    let (folder, path) = file_with("{}");
    // Each edit opens the lock file anew, so threads contend just as processes do.
    std::thread::scope(|scope| {
        for writer in 0..6 {
            let path = &path;
            scope.spawn(move || {
                (0..5).for_each(|n| edit(path, |f| f.push(&["all"], writer * 5 + n)).unwrap())
            });
        }
    });
    assert_eq!(config::read::<Value>(&path).unwrap()["all"].as_array().unwrap().len(), 30);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), if cfg!(unix) { 1 } else { 2 });
}
