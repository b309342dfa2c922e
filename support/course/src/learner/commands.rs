//! Bare `cargo course`, `check`, `hint`, `solution`, `skip` and `reset`.

use anyhow::{Context, Result};

use super::{State, Workspace, show};
use crate::exercise::{Answer, Course, Exercise};
use crate::judge::{self, Bench, Outcome, Verdict};
use crate::outline;
use crate::screen::{self, BOLD, DIM, GREEN, PLAIN};

pub(crate) fn status(workspace: &Workspace) -> Result<()> {
    show::progress(workspace);
    let Some(exercise) = workspace.choose(&workspace.course, None)? else {
        show::the_end(workspace);
        return Ok(());
    };
    show::task(workspace, exercise);
    screen::show(
        DIM,
        "Then `cargo course check`, or keep `cargo course watch` running. Stuck? `cargo course hint`.",
    );
    Ok(())
}

pub(crate) fn check(workspace: &mut Workspace, name: Option<String>) -> Result<bool> {
    let course = workspace.course.clone();
    let Some(exercise) = workspace.choose(&course, name.as_deref())? else {
        return status(workspace).map(|()| true);
    };
    let verdict = judge_and_record(workspace, exercise, &workspace.answer(exercise))?;
    show::verdict(exercise, &verdict);
    if verdict.outcome == Outcome::Passed {
        return status(workspace).map(|()| true);
    }
    if name.is_some()
        && workspace.choose(&course, None)?.is_some_and(|next| next.name != exercise.name)
    {
        // Bare `cargo course` would show another task.
        show::task(workspace, exercise);
    } else {
        screen::say(format!("Edit {}", show::place(workspace, exercise)));
    }
    screen::show(DIM, format!("Stuck? `cargo course hint {}`.", exercise.name));
    Ok(false)
}

pub(super) fn judge_and_record(
    workspace: &mut Workspace,
    exercise: &Exercise,
    answer: &Answer,
) -> Result<Verdict> {
    let verdict = judge::judge(
        &Bench::open(&workspace.root, &workspace.course)?.explaining_waits(),
        exercise,
        answer,
    )?;
    record(workspace, exercise, answer, verdict.outcome)?;
    Ok(verdict)
}

fn record(
    workspace: &mut Workspace,
    exercise: &Exercise,
    answer: &Answer,
    outcome: Outcome,
) -> Result<()> {
    workspace.update(exercise, |record| {
        record.passed = (outcome == Outcome::Passed).then(|| answer.fingerprint())
    })
}

pub(crate) fn check_all(workspace: &mut Workspace) -> Result<bool> {
    let course = workspace.course.clone();
    let answers =
        [course.exercises.iter().map(|exercise| workspace.answer(exercise)).collect::<Vec<_>>()];
    let outcomes = judge::judge_class(&Bench::open(&workspace.root, &course)?, &answers)?.concat();
    for ((exercise, answer), &outcome) in course.exercises.iter().zip(&answers[0]).zip(&outcomes) {
        record(workspace, exercise, answer, outcome)?;
        let style = if outcome == Outcome::Passed { GREEN } else { PLAIN };
        screen::show(
            style,
            format!("{:>3}. {:28} {}", exercise.number, exercise.name, <&str>::from(outcome)),
        );
    }
    screen::say("");
    show::progress(workspace);
    Ok(outcomes.iter().all(|outcome| *outcome == Outcome::Passed))
}

pub(crate) fn hint(workspace: &mut Workspace, name: Option<String>) -> Result<()> {
    let course = workspace.course.clone();
    let exercise = current(workspace, &course, name)?;
    let count = exercise.hints.len();
    let shown = count.min(workspace.record(exercise).hints.saturating_add(1));
    workspace.update(exercise, |record| record.hints = shown)?;
    for (index, hint) in exercise.hints[..shown].iter().enumerate() {
        screen::show(BOLD, format!("Hint {} of {count} for {}", index + 1, exercise.name));
        screen::paragraphs(hint);
    }
    if shown == count {
        screen::show(
            DIM,
            format!(
                "That is all of them. `cargo course solution {}` shows the answer.",
                exercise.name
            ),
        );
    }
    Ok(())
}

pub(crate) fn solution(workspace: &Workspace, name: Option<String>, apply: bool) -> Result<()> {
    let exercise = current(workspace, &workspace.course, name)?;
    let files = workspace.course.solution(exercise);
    if apply {
        workspace.overwrite(exercise, &files)?;
        screen::say(format!(
            "The course's solution is now in {}\n",
            show::place(workspace, exercise)
        ));
    } else {
        for (path, file) in files {
            let mut text = file.text();
            if let Some(function) = &exercise.function {
                text = outline::excerpt(
                    &text,
                    &outline::find(&outline::outline(&text)?, function)?.range,
                );
            }
            screen::show(BOLD, path);
            screen::say(text);
        }
    }
    screen::paragraphs(&exercise.explanation);
    Ok(())
}

pub(crate) fn skip(workspace: &mut Workspace, name: Option<String>) -> Result<()> {
    let course = workspace.course.clone();
    set_aside(workspace, current(workspace, &course, name)?)?;
    status(workspace)
}

pub(super) fn set_aside(workspace: &mut Workspace, exercise: &Exercise) -> Result<()> {
    let name = &exercise.name;
    if workspace.state(exercise) == State::Done {
        screen::paragraphs(&format!("`{name}` is done, so there is nothing to skip."));
        return Ok(());
    }
    screen::paragraphs(&format!(
        "`{name}` will come back at the end. No other exercise waits for it, but the chapters' \
         binaries do; `cargo course solution {name} --apply` fills it in."
    ));
    workspace.update(exercise, |record| record.skipped = true)
}

pub(crate) fn reset(workspace: &mut Workspace, name: Option<String>) -> Result<()> {
    let course = workspace.course.clone();
    let exercise = current(workspace, &course, name)?;
    workspace.overwrite(exercise, &course.start_of(exercise)?)?;
    workspace.update(exercise, |record| *record = Default::default())?;
    screen::say("");
    show::task(workspace, exercise);
    Ok(())
}

fn current<'a>(
    workspace: &Workspace,
    course: &'a Course,
    name: Option<String>,
) -> Result<&'a Exercise> {
    let chosen = workspace.choose(course, name.as_deref())?;
    chosen
        .context("every exercise is done, so name the one you mean; `cargo course list` shows them")
}
