use std::{
    io::{BufRead, BufReader, Write},
    process::Stdio,
};

use crate::{feed, stage};

#[test]
fn piped_lines_may_have_a_bom_crlf_and_no_last_newline() {
    let ran = feed(&mut stage::command(&["chat"]), b"\xef\xbb\xbfone\r\n\r\ncaf\xc3\xa9\nlast");
    assert_eq!(ran.stdout, "heard \"one\"\nheard \"café\"\nheard \"last\"\n");
    assert_eq!((ran.code, ran.stderr.as_str()), (Some(0), ""));
}

#[test]
fn input_that_cannot_be_read_is_refused_with_the_reason() {
    let endless = vec![b'x'; 17 << 20];
    for (input, reason) in [
        (&b"\xff\xfeh\0i"[..], "UTF-16"),
        (b"\xef\xbb\xbfcaf\xe9\n", "damaged UTF-8"),
        (&endless, "limit of 16 MiB"),
    ] {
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

#[test]
fn each_piped_line_is_heard_as_it_arrives_in_any_encoding() {
    let utf16 = |bom, split: fn(u16) -> [u8; 2]| {
        // `Ċ` holds the byte of a newline.
        [format!("{bom}café\r\n"), "Ċ\u{a00}\n".into()]
            .map(|line| line.encode_utf16().flat_map(split).collect::<Vec<_>>())
    };
    for (lines, second, guess) in [
        (utf16("\u{feff}", u16::to_le_bytes), "Ċ\u{a00}", None),
        (utf16("\u{feff}", u16::to_be_bytes), "Ċ\u{a00}", None),
        (utf16("", u16::to_le_bytes), "Ċ\u{a00}", None),
        ([b"caf\xe9\n".into(), b"y\n".into()], "y", Some("windows-1252.\n")),
    ] {
        let mut command = stage::command(&["chat"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut heard = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        for (bytes, text) in lines.iter().zip(["café", second]) {
            child.stdin.as_mut().unwrap().write_all(bytes).unwrap();
            assert_eq!(heard.next().unwrap(), format!("heard {text:?}"));
        }
        let stderr = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
        assert_eq!(stderr.split_once("guessed to be ").map(|(_, name)| name), guess);
    }
}
