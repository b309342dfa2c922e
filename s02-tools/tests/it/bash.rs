use insta::assert_snapshot;
use models::Status;
use s01_loop::OUTPUT_LIMIT;
use serde_json::json;
use testing::{eventually, is_alive};

use crate::{Project, call};

#[tokio::test]
async fn the_model_learns_how_a_command_ended() {
    let bash = |command| call("bash", json!({"command": command}));
    let calls = [
        bash("echo out; echo err >&2; cat a.txt"),
        bash("echo so far so good; exit 3"),
        bash("cat"),
        call("bash", json!({"command": "sleep 999", "timeout_secs": 1})),
    ];
    assert_snapshot!(Project::new(&[("a.txt", "here")]).transcript(&calls).await);
}

#[tokio::test]
async fn a_long_log_keeps_the_error_at_its_end() {
    let command = "echo first; head -c 3000000 /dev/zero | tr '\\0' x; echo FAILED; exit 2";
    let output = Project::new(&[]).run("bash", json!({"command": command})).await;
    let text = output.text();
    assert_eq!(output.status, Status::Error);
    assert!(text.len() <= OUTPUT_LIMIT);
    assert!(text.contains("]\nfirst\n") && text.ends_with("FAILED\n[Exit status 2.]"));
}

#[tokio::test]
async fn it_returns_when_the_command_does_and_leaves_nothing_running() {
    let output = Project::new(&[]).run("bash", json!({"command": "sleep 999 & echo $!"})).await;
    assert_eq!(output.status, Status::Ok);
    let text = output.text();
    let (pid, note) = text.split_once('\n').unwrap();
    assert!(note.starts_with("[What it left running was stopped."), "{text}");
    let pid = pid.parse().unwrap();
    eventually("the background job is gone", || !is_alive(pid));
}

#[tokio::test]
async fn only_a_job_that_was_stopped_is_said_to_be() {
    for (command, is_said) in [("sleep 999 >/dev/null 2>&1 & exit 1", true), ("true & wait", false)]
    {
        let text = Project::new(&[]).run("bash", json!({"command": command})).await.text();
        assert_eq!(text.contains("left running was stopped"), is_said, "{text}");
    }
}

/// The file that a result names.
fn kept(text: &str) -> &str {
    text.split_once("The whole output is in ").unwrap().1.split_once(" (lines").unwrap().0
}

#[tokio::test]
async fn what_is_cut_out_can_be_read_from_the_file_that_the_result_names() {
    let project = Project::new(&[]);
    let command = "seq 20000; echo 'error: in the middle'; seq 20000; exit 1";
    let text = project.run("bash", json!({"command": command})).await.text();
    assert!(!text.contains("in the middle"));
    let line = json!({"path": kept(&text), "offset": 20001, "limit": 1});
    assert!(project.run("read_file", line).await.text().starts_with("error: in the middle\n"));
}

#[tokio::test]
async fn a_command_that_is_interrupted_keeps_what_it_printed() {
    let project = Project::new(&[]);
    let (batch, stop) = (s02_tools::Batch::new(project.pool.clone()), Default::default());
    let calls = [call("bash", json!({"command": "echo so far; touch printed; sleep 999"}))];
    let ctrl_c = async {
        while !project.scratch.path().join("printed").exists() {
            tokio::time::sleep(std::time::Duration::from_millis(10)).await;
        }
        tokio::time::sleep(std::time::Duration::from_millis(200)).await;
        tokio_util::sync::CancellationToken::cancel(&stop);
    };
    let (results, ()) = tokio::join!(s01_loop::Toolbox::run(&batch, &calls, &stop), ctrl_c);
    assert_eq!(results[0].output.status, Status::Cancelled);
    assert_eq!(std::fs::read_to_string(kept(&results[0].output.text())).unwrap(), "so far\n");
}

#[test]
#[cfg(unix)]
fn the_user_sees_the_end_and_the_files_are_private_and_do_not_pile_up() {
    use std::{fs, os::unix::fs::PermissionsExt, path::Path, time::SystemTime};
    let program = testing::Program::new(env!("CARGO_BIN_EXE_s02-tools"));
    let command = json!({"command": "seq 30000; echo 'error: at the end'; exit 3"});
    let ran = program.run(&["call", "bash", &command.to_string()]);
    assert!(ran.stderr.contains("┆ error: at the end\n        ┆ [Exit status 3.]"), "{ran}");

    let file = Path::new(kept(&ran.stdout));
    let folder = file.parent().unwrap();
    for path in [file, folder] {
        assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o077, 0);
    }
    (0..30).for_each(|n| fs::write(folder.join(format!("{n}.log")), "").unwrap());
    program.run(&["tools"]);
    assert_eq!(fs::read_dir(folder).unwrap().count(), 20);
    for entry in fs::read_dir(folder).unwrap() {
        let file = fs::File::open(entry.unwrap().path()).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    program.run(&["tools"]);
    assert!(program.left_nothing());
}
