//! `<!-- exercises: CHAPTER -->`: a chapter's exercises, and how to run its checkpoint.

use std::path::Path;

use anyhow::{Context, Result};

use crate::exercise::Course;

pub(super) fn table(root: &Path, page: &str, chapter: &str) -> Result<String> {
    let folder = [chapter.to_owned(), format!("electives/{chapter}")]
        .into_iter()
        .find(|folder| root.join(folder).join("Cargo.toml").is_file())
        .with_context(|| format!("there is no chapter {chapter}"))?;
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
         [{folder}/tests]({up}{folder}/tests), read as transcripts.\n"
    );
    if rows.is_empty() {
        return Ok(checkpoint);
    }
    Ok(format!(
        "| | Exercise | Kind | Goal | Minutes |\n|--:|---|---|---|--:|\n{rows}\n\
         In your workspace, run `cargo course watch {chapter}`. If you have none yet, \
         `cargo course init ../my-agent --from {chapter}` makes one that starts here.\n\n{checkpoint}"
    ))
}
