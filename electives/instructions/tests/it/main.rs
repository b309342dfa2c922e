//! The checkpoints of `instructions`.

mod binary;
mod exercises;
mod files;

use testing::Program;

const EXE: &str = env!("CARGO_BIN_EXE_instructions");

/// The binary, with a script that replies with its system prompt.
fn echoing() -> Program {
    Program::new(EXE).file("echo.json", r#"{"repeat": true, "turns": [{"say": "{{system}}"}]}"#)
}

fn ask(program: &Program, flags: &[&str]) -> testing::Ran {
    let ran = program.run(&[&["ask", "Hello", "--model", "script:echo.json"], flags].concat());
    assert_eq!(ran.code, 0, "{ran}");
    ran
}
