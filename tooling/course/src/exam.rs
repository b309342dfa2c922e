//! `exam`. Its stages are in `tooling/exam`, which is built only when someone asks for it.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result, bail};

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// Only this stage, from 1 to 8. Stages 9 and 10 are extra, and run only when named [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=10))]
    stage: Option<u8>,
    /// An array with one object for each stage
    #[arg(long)]
    json: bool,
    /// Your program and its arguments. The prompt is added after them
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

/// Returns whether every stage passed.
pub(crate) fn run(root: &Path, flags: &Flags) -> Result<bool> {
    let mut cargo = process::cargo();
    cargo.args(["run", "--quiet", "--package", "loop-to-mcp-exam", "--manifest-path"]);
    cargo.arg(root.join("Cargo.toml")).arg("--");
    cargo.args(flags.stage.map(|stage| format!("--stage={stage}")));
    cargo.args(flags.json.then_some("--json")).arg("--").args(&flags.command);
    match cargo.status().context("cannot start cargo")?.code() {
        Some(0) => Ok(true),
        Some(1) => Ok(false),
        _ => bail!("the exam could not be held"),
    }
}
