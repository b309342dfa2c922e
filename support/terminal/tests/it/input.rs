use std::{
    io::{BufRead, BufReader, Write},
    process::Stdio,
};

use crate::{feed, stage};

#[test]
fn piped_lines_may_have_a_bom_crlf_bad_bytes_and_no_last_newline() {
    let ran = feed(&mut stage::command(&["chat"]), b"\xef\xbb\xbfone\r\n\r\ncaf\xe9\nlast");
    assert_eq!(ran.stdout, "heard \"one\"\nheard \"caf\u{fffd}\"\nheard \"last\"\n");
    assert_eq!((ran.code, ran.stderr.as_str()), (Some(0), ""));
}

#[test]
fn input_that_cannot_be_read_is_refused_with_the_reason() {
    let endless = vec![b'x'; 17 << 20];
    for (input, reason) in [(&b"\xff\xfeh\0i\0"[..], "UTF-16"), (&endless, "limit of 16 MiB")] {
        let ran = feed(&mut stage::command(&["chat"]), input);
        assert_eq!((ran.code, ran.stdout.as_str()), (Some(1), ""));
        assert!(ran.stderr.contains(reason), "{}", ran.stderr);
    }
}

#[test]
fn piped_input_never_answers_a_question() {
    let ran = feed(&mut stage::command(&["question"]), b"go\ny\n");
    assert_eq!(ran.stdout, "chose None\nchose None\n");
}

#[test]
fn a_read_that_was_given_up_does_not_steal_the_next_line() {
    let mut command = stage::command(&["impatient"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "gave up: true");
    child.stdin.take().unwrap().write_all(b"first\nsecond\n").unwrap();
    assert_eq!(lines.next().unwrap(), r#"heard Some("first")"#);
    child.wait().unwrap();
}
