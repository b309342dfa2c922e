//! What a learner reads: where they are, the task, and the verdict.

use super::{State, Workspace};
use crate::exercise::{Exercise, Kind};
use crate::judge::{Outcome, Verdict};
use crate::screen::{self, BOLD, DIM, GREEN, PLAIN, RED};

pub(super) fn workload(exercises: &[&Exercise]) -> String {
    let minutes: u32 = exercises.iter().map(|exercise| exercise.minutes).sum();
    match exercises.len() {
        0 => "Every exercise is solved.".into(),
        1 => format!("One exercise is left: about {minutes} minutes."),
        count if minutes < 120 => format!("{count} exercises are left: about {minutes} minutes."),
        count => format!("{count} exercises are left: about {} hours.", (minutes + 30) / 60),
    }
}

pub(super) fn progress(workspace: &Workspace) {
    let all = &workspace.course.exercises;
    let left: Vec<&Exercise> =
        all.iter().filter(|exercise| workspace.state(exercise) != State::Done).collect();
    let (done, total) = (all.len() - left.len(), all.len());
    screen::show(
        DIM,
        format!("{} {done}/{total}  {}\n", screen::bar(done, total), workload(&left)),
    );
}

pub(super) fn task(workspace: &Workspace, exercise: &Exercise) {
    let Exercise { number, name, minutes, chapter, .. } = exercise;
    screen::show(
        BOLD,
        format!("{number}. {name} ({}, about {minutes} minutes)", exercise.kind.label()),
    );
    screen::paragraphs(&exercise.goal);
    screen::paragraphs(&exercise.task);
    screen::say(format!("  Edit  {}", place(workspace, exercise)));
    screen::say(format!("  Read  docs/{chapter}.md\n"));
}

pub(super) fn place(workspace: &Workspace, exercise: &Exercise) -> String {
    let line = workspace.answer(exercise).line().map(|line| format!(":{line}")).unwrap_or_default();
    let function = exercise.function.as_ref().map(|name| format!("  ({name})")).unwrap_or_default();
    format!("{}{line}{function}", exercise.path)
}

pub(super) fn verdict(exercise: &Exercise, verdict: &Verdict) {
    let name = &exercise.name;
    if verdict.outcome == Outcome::Passed {
        screen::show(GREEN.bold(), format!("PASSED  {name}\n"));
        return screen::paragraphs(&exercise.explanation);
    }
    screen::show(RED.bold(), format!("NOT YET  {name}: {}\n", <&str>::from(verdict.outcome)));
    for line in verdict.details.trim_end().lines() {
        let style = match line {
            _ if line.starts_with("- ") => GREEN,
            _ if line.starts_with("+ ") || line.starts_with("error") => RED,
            _ => PLAIN,
        };
        screen::show(style, line.trim_end());
    }
    if let (Some(function), Kind::Find) = (&exercise.function, exercise.kind) {
        screen::show(
            DIM,
            format!("\nThe bug is inside `{function}`. Changes elsewhere are not checked."),
        );
    }
    screen::say("");
}

pub(super) fn the_end(workspace: &Workspace) {
    let mut text = "Every chapter's binary now runs on your code.".to_owned();
    if let Some(last) = workspace.course.exercises.last() {
        text += &format!(" Try:\n\n    cargo run -p {} -- payoff", last.chapter);
    }
    screen::paragraphs(&text);
}
