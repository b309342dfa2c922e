//! `verify`: proves that the exercises are exercises.

use std::{collections::BTreeSet, path::Path};

use anyhow::{Result, bail, ensure};

use super::one_judge;
use crate::exec;
use crate::exercise::{Answer, Course, Edit, Exercise};
use crate::judge::{Bench, Outcome, judge};
use crate::screen::{self, GREEN, RED};

pub(crate) fn run(root: &Path, names: &[String]) -> Result<bool> {
    let mut course = Course::load(root)?;
    let mut given = course.files.clone();
    course.give_tests(&mut given)?;
    course.files = given;

    let mut chosen: Vec<&Exercise> = Vec::new();
    for name in names {
        let count = chosen.len();
        chosen.extend(course.exercises.iter().filter(|exercise| exercise.chapter == *name));
        if chosen.len() == count {
            chosen.push(course.find(name)?);
        }
    }
    if names.is_empty() {
        chosen.extend(&course.exercises);
    }

    let bench = Bench::open(root, &course)?;
    let mut problems = 0;
    let mut report = |name: &str, result: Result<String>| {
        exec::unless_interrupted()?;
        problems += usize::from(result.is_err());
        match result {
            Ok(proved) => screen::show(GREEN, format!("ok    {name}: {proved}")),
            Err(error) => screen::show(RED, format!("FAIL  {name}: {error:#}")),
        }
        anyhow::Ok(())
    };
    // All the solutions are one and the same build, so they go first.
    let solved: Vec<Result<()>> =
        chosen.iter().map(|exercise| passes_when_solved(&bench, exercise)).collect();
    let (mut in_other_words, mut all_are_sound) = (Vec::new(), true);
    for (&exercise, solved) in chosen.iter().zip(solved) {
        let proved = solved.and_then(|()| {
            fails_when_not(&bench, exercise)?;
            in_other_words.extend(takes_other_answers(&bench, exercise)?.map(|it| (exercise, it)));
            let (wrong, right) = (exercise.wrong.len(), exercise.right.len());
            Ok(format!(
                "passes when solved, fails as given; refuses {wrong} wrong, takes {right} right"
            ))
        });
        all_are_sound &= proved.is_ok();
        report(&exercise.name, proved)?;
    }
    // A chapter's tests would only fail again for an exercise that has just been reported.
    for chapter in
        chosen.iter().filter(|_| all_are_sound).map(|it| &it.chapter).collect::<BTreeSet<_>>()
    {
        let proved = one_judge::passes_with(&bench, chapter, &in_other_words);
        report(&format!("cargo test -p {chapter}"), proved)?;
    }
    if names.is_empty() {
        report("a fresh workspace", compiles_quietly(&bench, &chosen))?;
    }
    screen::say(format!("exercises: {}, problems: {problems}", chosen.len()));
    Ok(problems == 0)
}

fn passes_when_solved(bench: &Bench, exercise: &Exercise) -> Result<()> {
    let verdict = judge(bench, exercise, &Answer::solution(bench.course, exercise)?)?;
    ensure!(verdict.outcome == Outcome::Passed, "its solution does not pass:\n{}", verdict.details);
    let has_snapshot = |test: &String| bench.course.snapshot(exercise, test).is_some();
    ensure!(
        exercise.checkpoint.tests.iter().any(has_snapshot),
        "none of its tests has a snapshot named after it"
    );
    Ok(())
}

fn fails_when_not(bench: &Bench, exercise: &Exercise) -> Result<()> {
    must_fail(bench, exercise, "its starter", &Answer::starter(bench.course, exercise)?)?;
    one_judge::fails_as_given(bench, exercise)?;
    for (index, edit) in exercise.wrong.iter().enumerate() {
        let what = format!("wrong answer {}", index + 1);
        must_fail(bench, exercise, &what, &edited(bench.course, exercise, edit)?)?;
    }
    Ok(())
}

/// Gives back the last of them, if there is one.
fn takes_other_answers(bench: &Bench, exercise: &Exercise) -> Result<Option<Answer>> {
    let mut last = None;
    for (index, edit) in exercise.right.iter().enumerate() {
        let answer = edited(bench.course, exercise, edit)?;
        let verdict = judge(bench, exercise, &answer)?;
        let number = index + 1;
        ensure!(
            verdict.outcome == Outcome::Passed,
            "right answer {number} is refused:\n{}",
            verdict.details
        );
        last = Some(answer);
    }
    Ok(last)
}

fn edited(course: &Course, exercise: &Exercise, edit: &Edit) -> Result<Answer> {
    let mut files = course.solution(exercise);
    edit.apply(exercise, &mut files)?;
    Answer::cut(course, exercise, files)
}

fn must_fail(bench: &Bench, exercise: &Exercise, what: &str, answer: &Answer) -> Result<()> {
    let verdict = judge(bench, exercise, answer)?;
    match verdict.outcome {
        Outcome::Failed => Ok(()),
        Outcome::Passed => bail!("{what} passes the checkpoint"),
        outcome => bail!(
            "{what} should compile and fail, but: {}\n{}",
            <&str>::from(outcome),
            verdict.details
        ),
    }
}

fn compiles_quietly(bench: &Bench, exercises: &[&Exercise]) -> Result<String> {
    let build = bench.build(&bench.course.starter(exercises.iter().copied())?, exercises)?;
    let said: String = build.diagnostics.iter().map(|said| said.rendered.as_str()).collect();
    ensure!(
        build.succeeded && said.is_empty(),
        "it should compile with no warning:\n{said}{}",
        build.log
    );
    Ok("compiles with no warning".into())
}
