//! What a new learner waits for, from a fresh copy of the course to their first verdict.

use std::path::Path;
use std::process::Command;
use std::{fs, time::Instant};

use anyhow::{Result, ensure};

use crate::builds::repository;

pub(crate) fn from_cold() -> Result<()> {
    println!("\nFrom a fresh clone to the first verdict, sources already downloaded");
    let scratch = tempfile::tempdir()?;
    let [clone, mine, bare] = ["course", "mine", "bare"].map(|name| scratch.path().join(name));
    let cloned =
        Command::new("git").args(["clone", "--quiet"]).args([&repository(), &clone]).status();
    ensure!(cloned?.success(), "cannot clone the course");

    let init = seconds(&clone, &["init", "../mine"], "Your workspace")?;
    seconds(&clone, &["init", "../bare"], "Your workspace")?;
    fs::remove_dir_all(bare.join("target"))?;
    let mut totals = Vec::new();
    for (name, workspace) in [("as `init` leaves it", mine), ("with nothing built", bare)] {
        let task = seconds(&workspace, &[], "1. ")?;
        let verdict = seconds(&workspace, &["check"], "NOT YET")?;
        println!(
            "  a workspace {name}: init {init:.0} s, task {task:.0} s, verdict {verdict:.0} s"
        );
        totals.push(init + task + verdict);
    }
    println!("  {:.0} s against {:.0} s: {:.2}×", totals[0], totals[1], totals[0] / totals[1]);
    Ok(())
}

fn seconds(folder: &Path, command: &[&str], expected: &str) -> Result<f64> {
    let (mut cargo, start) = (process::cargo(), Instant::now());
    cargo.arg("course").args(command).current_dir(folder).env_remove("CARGO_TARGET_DIR");
    let said = cargo.output()?;
    let worked = String::from_utf8_lossy(&said.stdout).contains(expected);
    ensure!(worked, "cargo course {command:?} failed:\n{}", String::from_utf8_lossy(&said.stderr));
    Ok(start.elapsed().as_secs_f64())
}
