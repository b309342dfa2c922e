//! The command line.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::learner::{self, Workspace};
use crate::{book, exec, screen, teacher, tree};

/// The exercises of Loop to MCP. With no command: your progress, and your next task.
#[derive(Parser)]
#[command(name = "cargo course", bin_name = "cargo course", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Args)]
struct Which {
    /// An exercise's name or number [default: your next one]
    exercise: Option<String>,
}

#[derive(Subcommand)]
enum Command {
    /// Make your own workspace, with the exercises unsolved
    Init {
        /// A new or empty folder
        dir: PathBuf,
        /// Start at this chapter; the ones before it come solved
        #[arg(long, value_name = "CHAPTER")]
        from: Option<String>,
        /// Every exercise comes solved: the teacher's key
        #[arg(long, conflicts_with = "from")]
        solved: bool,
    },
    /// Download and build everything now, so that class needs no network and no waiting
    Prepare,
    /// Run an exercise's checkpoint on your code
    Check {
        #[command(flatten)]
        which: Which,
        /// Every exercise, as `grade` would judge it
        #[arg(long, conflicts_with = "exercise")]
        all: bool,
    },
    /// Check whenever you save, and move on when you pass
    Watch(Which),
    /// Show one more hint
    Hint(Which),
    /// Show the course's solution
    Solution {
        #[command(flatten)]
        which: Which,
        /// Put it in your workspace; your version is kept as a backup
        #[arg(long)]
        apply: bool,
    },
    /// Leave an exercise for later
    Skip(Which),
    /// Start an exercise again; your version is kept as a backup
    Reset(Which),
    /// List the exercises
    List {
        /// An array with one object for each exercise
        #[arg(long)]
        json: bool,
    },
    /// Grade learners' workspaces. This runs their code
    Grade(teacher::grade::Flags),
    /// Prove that each exercise compiles and fails as given, and passes when solved
    Verify {
        /// Names, numbers or chapters [default: all]
        exercises: Vec<String>,
    },
    /// Time `watch` or `grade` on this machine
    #[command(subcommand)]
    Measure(teacher::measure::What),
    /// Refresh the book's excerpts and outputs, check it, or build its site
    Book(book::Flags),
}

/// Runs the command line. Exit status: 0 done, 1 a check failed, 2 an error, 130 interrupted.
#[doc(hidden)]
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    exec::watch_for_interrupt();
    match tree::root().and_then(|root| run(&root, cli.command)) {
        _ if exec::unless_interrupted().is_err() => ExitCode::from(130),
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            screen::note(format!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}

/// Returns whether every check passed.
fn run(root: &Path, command: Option<Command>) -> Result<bool> {
    let workspace = || Workspace::open(root);
    match command {
        None if learner::is_workspace(root) => learner::status(&workspace()?)?,
        None => learner::welcome(root)?,
        Some(Command::Init { dir, from, solved }) => {
            learner::init(root, &dir, from.as_deref(), solved)?
        }
        Some(Command::Prepare) => learner::prepare(root)?,
        Some(Command::Check { all: true, .. }) => return learner::check_all(&mut workspace()?),
        Some(Command::Check { which, .. }) => {
            return learner::check(&mut workspace()?, which.exercise);
        }
        Some(Command::Watch(which)) => learner::watch(&mut workspace()?, which.exercise)?,
        Some(Command::Hint(which)) => learner::hint(&mut workspace()?, which.exercise)?,
        Some(Command::Solution { which, apply }) => {
            learner::solution(&workspace()?, which.exercise, apply)?
        }
        Some(Command::Skip(which)) => learner::skip(&mut workspace()?, which.exercise)?,
        Some(Command::Reset(which)) => learner::reset(&mut workspace()?, which.exercise)?,
        Some(Command::List { json }) => teacher::list::run(root, json)?,
        Some(Command::Grade(flags)) => teacher::grade::run(root, &flags)?,
        Some(Command::Verify { exercises }) => return teacher::verify::run(root, &exercises),
        Some(Command::Measure(what)) => teacher::measure::run(root, &what)?,
        Some(Command::Book(flags)) => return book::run(root, &flags),
    }
    Ok(true)
}
