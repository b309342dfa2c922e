use std::{fs, path::Path};

use serde_json::Value;

use crate::{Ran, feed, stage};

/// Each step of the page at `path`, as "kind: label".
pub(crate) fn labels(path: &Path) -> Vec<String> {
    let page = fs::read_to_string(path).unwrap();
    let data = page.split_once(r#"id="run">"#).unwrap().1.split_once("</script>").unwrap().0;
    let run: Value = serde_json::from_str(data).unwrap();
    let label = |step: &Value| {
        let label = &run["nodes"][step["label"].as_u64().unwrap() as usize];
        format!("{}: {}", step["kind"].as_str().unwrap(), label.as_str().unwrap())
    };
    run["steps"].as_array().unwrap().iter().map(label).collect()
}

/// How the scene ran, its page, and the page's steps.
fn traced(args: &[&str]) -> (Ran, String, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.html");
    let ran = feed(stage::command(args).arg("--trace").arg(&path), b"");
    (ran, fs::read_to_string(&path).unwrap(), labels(&path))
}

#[test]
fn a_trace_holds_each_step_and_names_a_response_after_its_request() {
    insta::assert_snapshot!("trace_steps", traced(&["story"]).2.join("\n"));
}

#[test]
fn the_same_demo_gives_the_same_page() {
    assert!(traced(&["story"]).1 == traced(&["story"]).1);
}

#[test]
fn twice_the_turns_take_twice_the_room_although_each_request_repeats_the_history() {
    let size = |turns: &str| traced(&["long", turns]).1.len() as f64;
    let (none, some, twice) = (size("0"), size("30"), size("60"));
    let growth = (twice - none) / (some - none);
    assert!((1.8..2.2).contains(&growth), "grew {growth} times");
}

#[test]
fn a_secret_is_masked_also_in_steps_from_before_it_was_known() {
    let (ran, page, steps) = traced(&["late-secret", "tok-Qx7Zy9"]);
    assert_eq!(ran.stderr, "error: the vault said [secret]\n");
    assert_eq!(steps.last().unwrap(), "failure: the vault said [secret]");
    assert!(!page.contains("Qx7Zy9"));
}

#[test]
fn an_unsolved_exercise_leaves_a_trace_of_how_far_it_got() {
    let (ran, _, steps) = traced(&["panic"]);
    assert_eq!(ran.code, Some(101));
    assert_eq!(steps, ["note: so far, so good", "failure: the program panicked"]);
}

#[test]
fn a_path_that_cannot_be_written_is_reported_before_the_run() {
    let folder = tempfile::tempdir().unwrap();
    let ran = feed(stage::command(&["story", "--trace"]).arg(folder.path()), b"");
    assert_eq!((ran.code, ran.stdout.as_str()), (Some(2), ""));
    assert!(ran.stderr.contains("cannot write the --trace to"), "{}", ran.stderr);
}

#[test]
fn a_servers_stderr_and_raw_lines_are_shown_masked_harmless_and_cut() {
    let (ran, page, steps) = traced(&["server-log", "0", "--wire"]);
    assert_eq!(
        steps,
        ["to_server: ping", "server_log: stderr", "server_log: raw", "exhibit: a result"]
    );
    let lines: Vec<&str> = ran.stderr.lines().skip(1).collect();
    let [traceback, long, raw] = lines[..] else { panic!("{lines:?}") };
    assert_eq!(traceback, r" server │ noisy stderr: Traceback: \u001b[2J [secret]");
    assert!(long.ends_with("xx[sec… (1064966 bytes in all)"));
    assert_eq!(raw, r#" server │ noisy raw: {"n": NaN, "caf\xe9": 1}"#);
    assert!(page.contains("Traceback") && page.contains("seven") && !page.contains("tok-"));
    assert_eq!(traced(&["server-log", "0"]).0.stderr, "");
}

#[test]
fn a_flood_on_stderr_is_cut_and_does_not_hide_a_later_traceback() {
    let shown = traced(&["server-log", "50000", "--wire"]).0.stderr;
    assert_eq!(shown.matches("starting").count(), 1000);
    assert_eq!(shown.matches("the rest is left out").count(), 1);
    assert!(shown.contains("Traceback"));
}
