use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use process::Process;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::process::ChildStdout;

use crate::{sh, state_of, until_dead};

/// Starts a script, and waits for its first line.
async fn start(script: &str) -> (Process, String, BufReader<ChildStdout>) {
    let mut command = sh(script);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut process = Process::spawn(command, process::Role::Command).unwrap();
    let (mut output, mut line) = (BufReader::new(process.stdout().unwrap()), String::new());
    output.read_line(&mut line).await.unwrap();
    (process, line, output)
}

async fn last_words(script: &str) -> String {
    let (process, _, mut output) = start(script).await;
    process.stop().await;
    let mut words = String::new();
    output.read_to_string(&mut words).await.unwrap();
    words
}

#[tokio::test]
async fn a_server_that_exits_when_its_input_closes_is_left_to_finish() {
    assert_eq!(last_words("echo ready; cat; echo saved").await, "saved\n");
}

#[tokio::test]
async fn a_server_that_ignores_its_input_gets_term_before_kill() {
    let script = "trap 'echo tidied; exit' TERM; sleep 600 & echo ready; wait";
    assert_eq!(last_words(script).await, "tidied\n");
}

#[tokio::test]
async fn a_wrappers_child_is_stopped_though_it_ignores_both_eof_and_term() {
    let (process, child, _output) = start("trap '' TERM; sleep 600 & echo $!; cat").await;
    let leader = process.id().to_string();
    process.stop().await;
    until_dead(&child).await;
    assert_eq!(state_of(&leader), None, "the leader is reaped");
}

#[tokio::test]
async fn dropping_a_process_kills_its_grandchildren() {
    let (process, grandchild, _output) = start("sh -c 'sleep 600 & echo $!; wait' & wait").await;
    drop(process);
    until_dead(&grandchild).await;
}

#[tokio::test]
#[cfg(target_os = "linux")]
async fn leaving_the_group_or_the_session_is_no_escape() {
    for wrapper in ["timeout 600", "setsid"] {
        let script = format!("{wrapper} sh -c 'echo $$; exec sleep 600' & cat");
        let (process, child, _output) = start(&script).await;
        process.stop().await;
        until_dead(&child).await;
    }
}

#[tokio::test]
async fn an_exited_leader_holds_its_number_until_the_last_signal() {
    let (mut process, leader, _output) = start("echo $$; exit 3").await;
    assert_eq!(process.wait().await.unwrap().code(), Some(3));
    assert_eq!(process.wait().await.unwrap().code(), Some(3));
    assert_eq!(state_of(&leader), Some('Z'));
    drop(process);
    assert_eq!(state_of(&leader), None);
}

#[tokio::test]
async fn death_by_a_signal_is_not_an_exit_code() {
    let (mut process, _, _output) = start("echo ready; kill -9 $$").await;
    let status = process.wait().await.unwrap();
    assert_eq!((status.code(), status.signal()), (None, Some(9)));
}
