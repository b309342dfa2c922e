//! `grade`: a row for each submission.
//!
//! Only the answers are taken from a submission. Its tests, snapshots, manifests and progress file
//! are never read.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::exercise::{Answer, Course, Exercise};
use crate::judge::{self, Bench, Outcome};
use crate::screen::{self, DIM};

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// One workspace for each learner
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
}

#[derive(Serialize)]
struct Row {
    name: String,
    passed: usize,
    total: usize,
    /// Each exercise's result, by its name, in the course's order.
    #[serde(serialize_with = "as_object")]
    exercises: Vec<(String, Outcome)>,
}

pub(crate) fn run(root: &Path, flags: &Flags) -> Result<()> {
    let course = Course::load(root)?;
    let chosen = course.select(&flags.only)?;
    let folders = expand(&flags.submissions)?;
    let answers: Vec<Vec<Answer>> =
        folders.iter().map(|folder| answers(&course, &chosen, folder)).collect();
    let outcomes = judge::judge_class(&Bench::open(root, &course)?, &chosen, &answers)?;

    let row = |(name, outcomes): (String, Vec<Outcome>)| Row {
        name,
        passed: outcomes.iter().filter(|outcome| **outcome == Outcome::Passed).count(),
        total: outcomes.len(),
        exercises: chosen.iter().map(|exercise| exercise.name.clone()).zip(outcomes).collect(),
    };
    let rows: Vec<Row> = names(&folders).into_iter().zip(outcomes).map(row).collect();
    if flags.json {
        screen::say(serde_json::to_string_pretty(&rows)?);
    } else if flags.csv {
        screen::say(csv(&chosen, &rows));
    } else {
        table(&rows);
    }
    Ok(())
}

/// Windows' shells leave `handed-in/*` as it is.
fn expand(arguments: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    for argument in arguments {
        match argument.parent().filter(|_| argument.ends_with("*")) {
            Some(parent) => folders.extend(subfolders(&Path::new(".").join(parent))),
            None if argument.is_file() => screen::note(format!(
                "warning: {} is a file, and is left out; unpack it first",
                argument.display()
            )),
            None => {
                ensure!(argument.is_dir(), "there is no folder {}", argument.display());
                folders.push(argument.clone());
            }
        }
    }
    ensure!(!folders.is_empty(), "there is no folder to grade");
    Ok(folders)
}

fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut folders: Vec<PathBuf> =
        entries.map(|entry| entry.path()).filter(|path| path.is_dir()).collect();
    folders.sort();
    folders
}

fn answers(course: &Course, chosen: &[&Exercise], folder: &Path) -> Vec<Answer> {
    let is_workspace = |folder: &Path| {
        course.exercises.iter().any(|exercise| folder.join(&exercise.path).exists())
    };
    // Unpacking an archive often adds one folder around the workspace.
    let inner: Vec<PathBuf> =
        subfolders(folder).into_iter().filter(|inner| is_workspace(inner)).collect();
    let top = match &inner[..] {
        _ if is_workspace(folder) => folder,
        [only] => only,
        [] => {
            screen::note(format!("warning: {} holds no workspace", folder.display()));
            folder
        }
        _ => {
            screen::note(format!(
                "warning: {0} holds several workspaces; to grade each, name {0}/*",
                folder.display()
            ));
            folder
        }
    };
    chosen.iter().map(|exercise| Answer::read(course, exercise, top)).collect()
}

/// Each folder's name, or its whole path if two have the same name.
fn names(folders: &[PathBuf]) -> Vec<String> {
    let last = |folder: &PathBuf| {
        let name = folder
            .file_name()
            .map(ToOwned::to_owned)
            .or_else(|| Some(folder.canonicalize().ok()?.file_name()?.to_owned()));
        name.unwrap_or_default().to_string_lossy().into_owned()
    };
    let name =
        |folder: &PathBuf| match folders.iter().filter(|other| last(other) == last(folder)).count()
        {
            1 => last(folder),
            _ => folder.display().to_string(),
        };
    folders.iter().map(|folder| name(folder).replace(char::is_control, " ")).collect()
}

fn as_object<S: serde::Serializer>(
    results: &[(String, Outcome)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(results.iter().map(|(name, outcome)| (name, outcome)))
}

fn table(rows: &[Row]) {
    let width = rows.iter().map(|row| row.name.chars().count()).max().unwrap_or(0).max(4);
    screen::show(DIM, format!("{:width$}  passed  total  exercises, from the first", "name"));
    for Row { name, passed, total, exercises } in rows {
        let mark = |(_, outcome): &(String, Outcome)| match outcome {
            Outcome::Passed => '#',
            Outcome::NotStarted => '-',
            Outcome::Failed => 'F',
            Outcome::DoesNotCompile => 'C',
            Outcome::TimedOut => 'T',
            Outcome::Missing => '?',
        };
        let marks: Vec<String> =
            exercises.chunks(5).map(|five| five.iter().map(mark).collect()).collect();
        screen::say(format!("{name:width$}  {passed:>6}  {total:>5}  [{}]", marks.join(" ")));
    }
    screen::show(
        DIM,
        "\n# passed   - not started   F failed   C does not compile   T timed out   ? missing",
    );
}

fn csv(chosen: &[&Exercise], rows: &[Row]) -> String {
    let exercises = chosen.iter().map(|exercise| cell(&exercise.name));
    let mut lines = vec![
        ["name", "passed", "total"].map(cell).into_iter().chain(exercises).collect::<Vec<_>>(),
    ];
    for row in rows {
        let results = row.exercises.iter().map(|(_, outcome)| cell((*outcome).into()));
        lines.push(
            [cell(&row.name), row.passed.to_string(), row.total.to_string()]
                .into_iter()
                .chain(results)
                .collect(),
        );
    }
    lines.iter().map(|cells| cells.join(",")).collect::<Vec<_>>().join("\n")
}

/// A learner chooses their folder's name, and a spreadsheet would run `=...` as a formula.
///
/// In some languages a spreadsheet splits on `;`, so a formula is also defused after one.
fn cell(text: &str) -> String {
    let defuse = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    let text = text.split(';').map(defuse).collect::<Vec<_>>().join(";");
    if text.contains([',', ';', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}
