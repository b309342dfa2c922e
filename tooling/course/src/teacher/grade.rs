//! `grade`: a row for each submission.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::report::{self, Mark, Row};
use super::submission::{self, Submission};
use crate::exercise::Course;
use crate::judge::{self, Bench, Outcome};
use crate::screen;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// One workspace for each learner: a folder, or a zip file
    #[arg(required = true, value_name = "DIR")]
    submissions: Vec<PathBuf>,
    /// Grade only these exercises, chapters or electives [default: the chapters]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    only: Vec<String>,
    /// An array with one object for each submission
    #[arg(long)]
    json: bool,
    /// A table for a spreadsheet
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Gradescope's results.json, for one submission
    #[arg(long, conflicts_with_all = ["json", "csv"])]
    gradescope: bool,
}

pub(crate) fn run(root: &Path, flags: &Flags) -> Result<()> {
    grade(root, flags).inspect_err(|why| {
        // Given no results, Gradescope tells the learner only that the autograder failed.
        if flags.gradescope {
            screen::say(format!("{:#}", report::not_graded(why)));
        }
    })
}

fn grade(root: &Path, flags: &Flags) -> Result<()> {
    let course = Course::load(root)?;
    let chosen = course.select(&flags.only)?;
    let paths = submission::expand(&flags.submissions)?;
    ensure!(!flags.gradescope || paths.len() == 1, "--gradescope takes one submission");
    let class: Vec<Submission> =
        paths.iter().map(|path| Submission::read(&course, &chosen, path)).collect();
    let answers: Vec<_> = class.iter().map(|submission| &submission.answers[..]).collect();
    let bench = Bench::open(root, &course)?.explaining_waits();
    let verdicts = judge::judge_class(&bench, &chosen, &answers)?;

    let mut rows = Vec::new();
    for ((name, handed_in), verdicts) in
        submission::names(&paths).into_iter().zip(class).zip(verdicts)
    {
        let marks = chosen.iter().zip(verdicts).map(|(exercise, verdict)| {
            let came_solved = verdict.outcome == Outcome::Passed
                && handed_in.came_solved.contains(exercise.name.as_str());
            Mark { exercise, verdict, came_solved }
        });
        rows.push(Row { name, marks: marks.collect(), problem: handed_in.problem });
    }
    if flags.json {
        screen::say(format!("{:#}", report::json(&rows)));
    } else if flags.gradescope {
        screen::say(format!("{:#}", report::gradescope(&rows[0])));
    } else if flags.csv {
        screen::say(report::csv(&chosen, &rows));
    } else {
        report::table(&rows);
    }
    Ok(())
}
