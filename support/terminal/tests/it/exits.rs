use std::process::Stdio;

use crate::{run, stage};

#[test]
fn the_exit_status_says_how_the_run_ended() {
    let cases: [(&[&str], i32, &str); 9] = [
        (&["fail", "it broke"], 1, "error: it broke\n"),
        (&["misuse"], 2, "error: outer: wrong: cause\n"),
        (&["stopped"], 130, "interrupted\n"),
        (&["ask", "hi"], 2, "you play the model"),
        (&["ask", "hi", "--model", "nobody"], 2, "nobody"),
        (&["ask", "hi", "--model", "script:"], 2, "a script needs its file"),
        (&["ask", "hi", "--model", "script:missing.json"], 2, "missing.json"),
        (&["ask", "hi", "--workspace", "missing"], 2, "missing as the --workspace: no such folder"),
        (&["ask", "hi", "--max-turns", "0"], 2, "1 or more"),
    ];
    for (args, code, message) in cases {
        let ran = run(args);
        assert_eq!(ran.code, Some(code), "{args:?}");
        assert!(ran.stderr.contains(message), "{args:?}: {}", ran.stderr);
    }
}

#[test]
fn a_reader_that_has_seen_enough_is_no_error() {
    let mut command = stage::command(&["flood"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[cfg(target_os = "linux")]
#[test]
fn an_answer_that_could_not_be_written_is_an_error() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let output = stage::command(&["echo", "hi"]).stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write to stdout"));
}

#[cfg(unix)]
mod signals {
    use std::{
        io::{BufRead, BufReader, Read},
        path::PathBuf,
    };

    use nix::{
        sys::signal::{Signal, kill},
        unistd::Pid,
    };

    use super::*;

    #[test]
    fn a_signal_cleans_up_and_still_writes_the_trace() {
        for signal in [Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP] {
            let folder = tempfile::tempdir().unwrap();
            let mut command = stage::command(&["wait", "--trace", "run.html"]);
            command.current_dir(&folder).stdout(Stdio::piped()).stderr(Stdio::null());
            let mut child = command.spawn().unwrap();
            let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap();
            let scratch: PathBuf = serde_json::from_str(&line.unwrap()).unwrap();
            assert!(scratch.join("a/b.txt").exists());

            kill(Pid::from_raw(child.id() as i32), signal).unwrap();
            assert_eq!(child.wait().unwrap().code(), Some(130), "{signal}");
            assert!(!scratch.exists(), "{signal}");
            let labels = crate::trace::labels(&folder.path().join("run.html"));
            assert_eq!(labels, ["failure: interrupted"]);
        }
    }

    #[test]
    fn a_full_pipe_does_not_keep_a_signal_from_being_obeyed() {
        let scenes = ["stdout", "stderr", "stdout in a turn", "stderr in a turn", "failure"];
        let stop_it = |scene: &str, signal| {
            let mut command = stage::command(&["stuck", scene]);
            let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
            let mut stdout = BufReader::new(child.stdout.take().unwrap());
            let line = stdout.by_ref().lines().next().unwrap();
            let scratch: PathBuf = serde_json::from_str(&line.unwrap()).unwrap();
            // Once a byte has come, the write that will never end has begun.
            match scene.starts_with("stdout") {
                true => stdout.read_exact(&mut [0]).unwrap(),
                false => child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap(),
            }

            kill(Pid::from_raw(child.id() as i32), signal).unwrap();
            let ended = (0..600).any(|_| {
                std::thread::sleep(std::time::Duration::from_millis(100));
                child.try_wait().unwrap().is_some()
            });
            child.kill().unwrap();
            assert_eq!(
                (ended, child.wait().unwrap().code()),
                (true, Some(130)),
                "{scene} {signal}"
            );
            assert!(!scratch.exists(), "{scene} {signal}");
        };
        std::thread::scope(|scope| {
            for scene in scenes {
                for signal in [Signal::SIGINT, Signal::SIGTERM] {
                    scope.spawn(move || stop_it(scene, signal));
                }
            }
        });
    }

    #[test]
    fn the_first_ctrl_c_stops_the_turn_and_the_second_the_program() {
        let mut command = stage::command(&["wait", "in a turn"]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        lines.next();
        kill(Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), "the turn stopped");
        kill(Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(130));
    }
}
