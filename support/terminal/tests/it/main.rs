//! The screen, tested from outside: each test runs a scene of `tests/stage/program.rs`.

mod exits;
mod input;
#[cfg(unix)]
mod on_a_terminal;
mod outside_text;
#[path = "../stage/mod.rs"]
mod stage;
mod streaming;
mod trace;
mod transcript;

use std::{
    io::Write,
    process::{Command, Stdio},
};

struct Ran {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

fn run(args: &[&str]) -> Ran {
    feed(&mut stage::command(args), b"")
}

fn feed(command: &mut Command, stdin: &[u8]) -> Ran {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    let (mut pipe, stdin) = (child.stdin.take().unwrap(), stdin.to_vec());
    // The scene may end without reading it all.
    std::thread::spawn(move || pipe.write_all(&stdin));
    let output = child.wait_with_output().unwrap();
    Ran {
        code: output.status.code(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}
