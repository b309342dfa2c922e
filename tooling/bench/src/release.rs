//! What a class waits for today, against the first release, which had no electives.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};

use crate::repository;

const FIRST_RELEASE: &str = "d023552";

pub(crate) fn against_the_first() -> Result<()> {
    println!("\nThe README's commands, from cold, against {FIRST_RELEASE}");
    let (old, new) = (tempfile::tempdir()?, repository());
    let old = old.path();
    run(Command::new("git").args(["clone", "--no-checkout"]).arg(&new).arg(old))?;
    run(Command::new("git").args(["checkout", FIRST_RELEASE]).current_dir(old))?;

    let compare = |command: &str, before: f64| {
        let now = seconds(command, &new)?;
        println!("  cargo {command:18}{now:5.0} s against {before:.0} s: {:.2}×", now / before);
        anyhow::Ok(())
    };
    // These two are close, and one pair of runs can favour either.
    for _ in 0..3 {
        compare("run -p s19-mcp", seconds("run -p s19-mcp", old)?)?;
    }
    let all_tests = seconds("test --workspace", old)?;
    compare("test --workspace", all_tests)?;
    compare("test", all_tests)
}

/// How long a cargo command takes, in an empty target folder and with the sources downloaded.
fn seconds(command: &str, folder: &Path) -> Result<f64> {
    run(process::cargo().arg("fetch").current_dir(folder))?;
    let (target, start) = (tempfile::tempdir()?, Instant::now());
    let mut cargo = process::cargo();
    run(cargo.args(command.split(' ')).current_dir(folder).env("CARGO_TARGET_DIR", target.path()))?;
    Ok(start.elapsed().as_secs_f64())
}

fn run(command: &mut Command) -> Result<()> {
    let ran = command.stdin(Stdio::null()).output()?;
    let [stdout, stderr] = [&ran.stdout, &ran.stderr].map(|said| String::from_utf8_lossy(said));
    ensure!(ran.status.success(), "{command:?} failed:\n{stdout}{stderr}");
    Ok(())
}
