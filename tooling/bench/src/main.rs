//! `cargo measure`: each figure beside its baseline, in one run. docs/performance.md has the method.
//!
//! - `builds.rs`: how long a class waits for the first build, and what is compiled twice.
//! - `release.rs`: the README's commands, against the first release.
//! - `calls.rs`: calls a second, through our host and through other clients.
//! - `runs.rs`: whole runs of the real binary: starting up, and growing.
//! - `full.rs`: what all the electives together cost.
//! - `echo.rs`: the server that they all talk to. `usage.rs`: time and peak memory.

mod builds;
mod calls;
mod echo;
mod full;
mod others;
mod release;
mod runs;
mod usage;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Parser, Subcommand};

/// Measures the course against its baselines. With no command, it measures everything.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    row: Option<Row>,
}

#[derive(Subcommand)]
enum Row {
    /// A cold debug build of s01, against an empty binary with the basic crates
    Build,
    /// The dependencies that later chapters and the tests compile a second time
    Rebuilds,
    /// A cold run of s19 and of the tests, against the first release
    Release,
    /// Sequential echo calls, against other clients
    Calls,
    /// Starting ten slow servers, against one
    Servers,
    /// Start, connect, list, one call and exit, against other clients
    Start,
    /// 1,000 tools against 100, and 500 turns against 50
    Growth,
    /// full-agent: a call through every wrapper against s19, and eight idle servers against none
    Full,
    #[command(hide = true)]
    Echo(echo::Options),
    #[command(hide = true)]
    Usage {
        #[arg(last = true)]
        command: Vec<String>,
    },
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let all = || {
        vec![
            Row::Build,
            Row::Rebuilds,
            Row::Release,
            Row::Calls,
            Row::Servers,
            Row::Start,
            Row::Growth,
            Row::Full,
        ]
    };
    for row in Cli::parse().row.map_or_else(all, |row| vec![row]) {
        match row {
            Row::Build => builds::cold()?,
            Row::Rebuilds => builds::twice()?,
            Row::Release => release::against_the_first()?,
            Row::Calls => calls::against_others().await?,
            Row::Servers => runs::slow_servers()?,
            Row::Start => runs::one_call()?,
            Row::Growth => {
                calls::with_many_tools().await?;
                runs::many_turns()?;
            }
            Row::Full => full::against_s19().await?,
            Row::Echo(options) => echo::serve(options).await?,
            Row::Usage { command } => usage::report(&command)?,
        }
    }
    Ok(())
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The median of each round's own ratio, and the range of the middle half. A machine's speed
/// drifts, so a figure is compared only with the one that was taken beside it.
fn ratio(rounds: impl IntoIterator<Item = [f64; 2]>) -> String {
    let mut ratios: Vec<_> = rounds.into_iter().map(|[this, baseline]| this / baseline).collect();
    ratios.sort_by(f64::total_cmp);
    let [low, middle, high] = [1, 2, 3].map(|quarter| ratios[ratios.len() * quarter / 4]);
    format!("{middle:.2}× ({low:.2} to {high:.2})")
}
