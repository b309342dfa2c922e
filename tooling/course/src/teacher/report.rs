//! Grades as a table, as JSON, as CSV, and as Gradescope's `results.json`.

use serde_json::{Map, Value, json};

use crate::exercise::Exercise;
use crate::judge::{Outcome, Verdict};
use crate::screen::{self, BOLD, DIM};

pub(super) struct Row<'a> {
    pub(super) name: String,
    pub(super) marks: Vec<Mark<'a>>,
    /// Why none of the submission could be read.
    pub(super) problem: Option<String>,
}

pub(super) struct Mark<'a> {
    pub(super) exercise: &'a Exercise,
    pub(super) verdict: Verdict,
    /// It passes, with the answer that the course put there.
    pub(super) came_solved: bool,
}

impl Mark<'_> {
    fn is_own(&self) -> bool {
        self.verdict.outcome == Outcome::Passed && !self.came_solved
    }

    fn symbol(&self) -> char {
        match self.verdict.outcome {
            Outcome::Passed if self.came_solved => '=',
            Outcome::Passed => '#',
            Outcome::NotStarted => '-',
            Outcome::Failed => 'F',
            Outcome::DoesNotCompile => 'C',
            Outcome::TimedOut => 'T',
            Outcome::Missing => '?',
        }
    }
}

impl Row<'_> {
    fn own(&self) -> usize {
        self.marks.iter().filter(|mark| mark.is_own()).count()
    }

    fn passed(&self) -> usize {
        self.own() + self.came_solved().len()
    }

    fn came_solved(&self) -> Vec<&str> {
        let given = self.marks.iter().filter(|mark| mark.came_solved);
        given.map(|mark| mark.exercise.name.as_str()).collect()
    }

    fn failures(&self) -> impl Iterator<Item = &Mark<'_>> {
        self.marks.iter().filter(|mark| mark.verdict.outcome != Outcome::Passed)
    }

    /// For a person, who needs no reason for "not started", nor the same one forty times.
    fn reasons(&self) -> Vec<String> {
        if let Some(problem) = &self.problem {
            return vec![screen::one_line(problem)];
        }
        let tried = self.failures().filter(|mark| mark.verdict.outcome != Outcome::NotStarted);
        tried.map(|mark| format!("{}: {}", mark.exercise.name, mark.verdict.reason)).collect()
    }
}

pub(super) fn table(rows: &[Row]) {
    let width = rows.iter().map(|row| row.name.chars().count()).max().unwrap_or(0).max(4);
    screen::show(DIM, format!("{:width$}  passed  total  own  exercises, from the first", "name"));
    for row in rows {
        let fives: Vec<String> =
            row.marks.chunks(5).map(|five| five.iter().map(Mark::symbol).collect()).collect();
        let (name, passed, total, own) = (&row.name, row.passed(), row.marks.len(), row.own());
        let marks = fives.join(" ");
        screen::say(format!("{name:width$}  {passed:>6}  {total:>5}  {own:>3}  [{marks}]"));
    }
    screen::show(
        DIM,
        "\n# passed   = came solved   - not started   F failed   C does not compile   T timed out   ? missing",
    );
    for row in rows.iter().filter(|row| !row.reasons().is_empty()) {
        screen::show(BOLD, format!("\n{}", row.name));
        row.reasons().iter().for_each(|reason| screen::say(format!("  {reason}")));
    }
}

pub(super) fn json(rows: &[Row]) -> Value {
    let object = |row: &Row| {
        let result = |mark: &Mark| (mark.exercise.name.clone(), json!(mark.verdict.outcome));
        let reason = |mark: &Mark| (mark.exercise.name.clone(), json!(mark.verdict.reason));
        json!({
            "name": row.name,
            "passed": row.passed(),
            "total": row.marks.len(),
            "exercises": row.marks.iter().map(result).collect::<Map<_, _>>(),
            "own": row.own(),
            "came_solved": row.came_solved(),
            "reasons": row.failures().map(reason).collect::<Map<_, _>>(),
        })
    };
    rows.iter().map(object).collect()
}

/// A point for each exercise that the learner solved.
pub(super) fn gradescope(row: &Row) -> Value {
    let test = |mark: &Mark| {
        let Verdict { outcome, reason, details, .. } = &mark.verdict;
        let output = match outcome {
            _ if row.problem.is_some() => "Your submission could not be read.",
            _ if mark.came_solved => "This is the answer that the course put there.",
            Outcome::NotStarted => reason,
            _ => details,
        };
        json!({
            "name": mark.exercise.name,
            "number": mark.exercise.number.to_string(),
            "score": u8::from(mark.is_own()),
            "max_score": 1,
            "output": output,
        })
    };
    let advice = "Hand in one zip of the whole folder that `init` made, without `target/`.";
    let output = match &row.problem {
        Some(problem) => format!("Your submission could not be read: {problem}. {advice}"),
        None => format!("You solved {} of {} exercises.", row.own(), row.marks.len()),
    };
    json!({
        "score": row.own(),
        "output": output,
        "tests": row.marks.iter().map(test).collect::<Vec<_>>(),
    })
}

/// For Gradescope, when it is the grading that has failed.
pub(super) fn not_graded(why: &anyhow::Error) -> Value {
    let output = format!("This is not your mark: the grader failed. Tell your teacher.\n\n{why:#}");
    json!({"score": 0, "output": output, "tests": []})
}

pub(super) fn csv(chosen: &[&Exercise], rows: &[Row]) -> String {
    let mut header = vec!["name", "passed", "total"];
    header.extend(chosen.iter().map(|exercise| exercise.name.as_str()));
    header.extend(["own", "came_solved", "reasons"]);
    let mut lines = vec![header.join(",")];
    for row in rows {
        let mut cells = vec![row.name.clone(), row.passed().to_string(), chosen.len().to_string()];
        cells.extend(row.marks.iter().map(|mark| <&str>::from(mark.verdict.outcome).to_owned()));
        cells.extend([
            row.own().to_string(),
            row.came_solved().join(" "),
            row.reasons().join(" | "),
        ]);
        lines.push(cells.iter().map(|text| cell(text)).collect::<Vec<_>>().join(","));
    }
    // Excel takes a file for UTF-8 only if it begins with a BOM. A program that does not expect
    // one then misreads the first heading, so `name` is given again, as the last column.
    if lines.iter().any(|line| !line.is_ascii()) {
        lines[0] = format!("\u{feff}{},name", lines[0]);
        for (line, row) in lines[1..].iter_mut().zip(rows) {
            *line += &format!(",{}", cell(&row.name));
        }
    }
    lines.join("\n")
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
