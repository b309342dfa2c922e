//! Starts `program.rs`, cut off from the settings of whoever runs the tests.

use std::process::Command;

pub(crate) fn command(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_terminal-stage"));
    let needed = |name: &str| ["PATH", "SYSTEMROOT", "TMP", "TEMP", "TMPDIR"].contains(&name);
    let kept =
        std::env::vars_os().filter(|(name, _)| needed(&name.to_string_lossy().to_uppercase()));
    command.args(args).env_clear().envs(kept);
    command
}
