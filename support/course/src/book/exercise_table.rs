//! `<!-- exercises: CHAPTER -->`: a chapter's exercises, and how to run its checkpoint.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::exercise::Course;
use crate::tree;

pub(super) fn table(root: &Path, page: &str, chapter: &str) -> Result<String> {
    ensure!(
        tree::chapters(root)?.iter().any(|known| known == chapter),
        "there is no chapter {chapter}"
    );
    let course = Course::load(root)?;
    let up = "../".repeat(page.matches('/').count());
    let mut rows = String::new();
    for exercise in course.exercises.iter().filter(|exercise| exercise.chapter == chapter) {
        let goal = exercise.goal.replace('|', "\\|");
        let (number, name, kind) = (exercise.number, &exercise.name, exercise.kind.label());
        rows += &format!("| {number} | `{name}` | {kind} | {goal} | {} |\n", exercise.minutes);
    }
    let checkpoint = format!(
        "The chapter's checkpoint is `cargo test -p {chapter}`. Its snapshots, in \
         [{chapter}/tests]({up}{chapter}/tests), read as transcripts.\n"
    );
    if rows.is_empty() {
        return Ok(checkpoint);
    }
    Ok(format!(
        "| | Exercise | Kind | Goal | Minutes |\n|--:|---|---|---|--:|\n{rows}\n\
         To start here, run `cargo course init ../my-agent --from {chapter}`, and then \
         `cargo course watch` in that folder.\n\n{checkpoint}\
         They hold the course's exact wording, so for your own answers go by `cargo course check`.\n"
    ))
}
