use std::process::Stdio;
use std::time::Duration;

use process::{Finished, run};

use crate::{sh, until_dead};

async fn finished(script: &str) -> Finished {
    run(sh(script), Stdio::null(), Duration::from_secs(120), 200).await.unwrap()
}

#[tokio::test]
async fn errors_appear_between_the_lines_around_them() {
    let finished = finished("echo one; echo two >&2; echo three; exit 4").await;
    assert_eq!(finished.output, "one\ntwo\nthree\n");
    assert_eq!(finished.status.unwrap().code(), Some(4));
}

#[tokio::test]
async fn a_command_that_reads_its_input_does_not_wait_for_a_keyboard() {
    assert_eq!(finished("cat; echo done").await.output, "done\n");
}

#[tokio::test]
async fn a_long_log_keeps_its_start_its_error_and_its_status() {
    let Finished { output, status, .. } =
        finished("echo start; yes | head -n 1000000; echo error: failed; exit 1").await;
    assert!(output.starts_with("start\ny\n") && output.ends_with("y\nerror: failed\n"), "{output}");
    assert!(output.contains("bytes cut; the limit is 200") && output.len() <= 200);
    assert_eq!(status.unwrap().code(), Some(1));
}

#[tokio::test]
async fn endless_output_does_not_starve_the_timeout() {
    let finished = run(sh("yes"), Stdio::null(), Duration::from_millis(300), 200).await.unwrap();
    assert_eq!(finished.status, None);
    assert!(finished.output.len() <= 200);
}

#[tokio::test]
async fn bytes_that_are_not_text_cost_only_themselves() {
    assert_eq!(finished(r"printf 'a\0\377b\303'; printf '\251'").await.output, "a\0\u{fffd}bé");
    assert!(finished(r"yes | head -c 150 | LC_ALL=C tr y '\377'").await.output.len() <= 200);
}

#[tokio::test]
async fn output_is_read_as_a_file_is() {
    let gbk = finished(r"printf '\304\343\272\303\243\254\312\300\275\347\n'").await.output;
    assert_eq!(gbk, "[Not UTF-8. The encoding is guessed to be GBK.]\n你好，世界\n");
    assert_eq!(finished(r"printf '\377\376h\0\351\0'").await.output, "hé");
    assert_eq!(finished("printf '世界' | head -c 4").await.output, "世\u{fffd}");
}

#[tokio::test]
async fn a_background_job_neither_holds_up_the_result_nor_outlives_it() {
    let finished = finished("sleep 600 & echo $!").await;
    assert!(finished.status.unwrap().success());
    until_dead(&finished.output).await;
}

#[tokio::test]
async fn closing_the_output_is_not_finishing() {
    let finished = finished("exec >&- 2>&-; sleep 0.3; exit 5").await;
    assert_eq!(finished.status.unwrap().code(), Some(5));
}

#[tokio::test]
#[cfg(target_os = "linux")]
async fn a_daemon_that_escapes_with_the_pipe_does_not_hold_up_the_result() {
    let folder = tempfile::TempDir::new().unwrap();
    let mut command = sh("mkfifo id; setsid sh -c 'echo $$ > id; exec sleep 600' & cat id");
    command.current_dir(folder.path());
    let finished = run(command, Stdio::null(), Duration::from_secs(120), 200).await.unwrap();
    let daemon: u32 = finished.output.trim().parse().unwrap();
    sh(&format!("kill {daemon}")).status().await.unwrap();
    assert!(finished.status.unwrap().success());
}

#[tokio::test]
async fn cancelling_a_run_kills_what_it_started() {
    let folder = tempfile::TempDir::new().unwrap();
    let mut command = sh("sleep 600 & echo $! > draft; mv draft id; wait");
    command.current_dir(folder.path());
    let started = async {
        loop {
            match std::fs::read_to_string(folder.path().join("id")) {
                Ok(id) => break id,
                Err(_) => tokio::time::sleep(Duration::from_millis(10)).await,
            }
        }
    };
    let child = tokio::select! {
        ended = run(command, Stdio::null(), Duration::from_secs(120), 200) => panic!("{ended:?}"),
        id = started => id,
    };
    until_dead(&child).await;
}
