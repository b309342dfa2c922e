//! `verify`: proves that the exercises are exercises.

use std::{collections::BTreeSet, path::Path};

use anyhow::{Result, bail, ensure};

use super::one_judge;
use crate::exec;
use crate::exercise::{Answer, Course, Edit, Exercise};
use crate::judge::{Bench, Outcome, Switchboard};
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
    let answers: Vec<_> = chosen.iter().map(|&it| (it, answers_to(&course, it))).collect();
    let board = Switchboard::new(&bench, &answers)?;
    let (mut in_other_words, mut all_are_sound) = (Vec::new(), true);
    for &exercise in &chosen {
        let proved = passes_when_solved(&board, exercise).and_then(|()| {
            fails_when_not(&board, exercise)?;
            in_other_words.extend(takes_other_answers(&board, exercise)?.map(|it| (exercise, it)));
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
        let proved = one_judge::passes_with(&board, chapter, &in_other_words);
        report(&format!("cargo test -p {chapter}"), proved)?;
    }
    if names.is_empty() {
        report("a fresh workspace", compiles_quietly(&bench, &chosen))?;
    }
    screen::say(format!("exercises: {}, problems: {problems}", chosen.len()));
    Ok(problems == 0)
}

/// One that cannot be made is reported when its turn comes.
fn answers_to(course: &Course, exercise: &Exercise) -> Vec<Answer> {
    let edits = exercise.wrong.iter().chain(&exercise.right);
    let others = edits.map(|edit| edited(course, exercise, edit));
    let given = [Answer::solution(course, exercise), Answer::starter(course, exercise)];
    given.into_iter().chain(others).flatten().collect()
}

fn passes_when_solved(board: &Switchboard, exercise: &Exercise) -> Result<()> {
    let verdict = board.judge(exercise, &Answer::solution(board.bench.course, exercise)?)?;
    ensure!(verdict.outcome == Outcome::Passed, "its solution does not pass:\n{}", verdict.details);
    let has_snapshot = |test: &String| board.bench.course.snapshot(exercise, test).is_some();
    ensure!(
        exercise.checkpoint.tests.iter().any(has_snapshot),
        "none of its tests has a snapshot named after it"
    );
    Ok(())
}

fn fails_when_not(board: &Switchboard, exercise: &Exercise) -> Result<()> {
    must_fail(board, exercise, "its starter", &Answer::starter(board.bench.course, exercise)?)?;
    one_judge::fails_as_given(board, exercise)?;
    for (index, edit) in exercise.wrong.iter().enumerate() {
        let what = format!("wrong answer {}", index + 1);
        must_fail(board, exercise, &what, &edited(board.bench.course, exercise, edit)?)?;
    }
    Ok(())
}

/// Gives back the last of them, if there is one.
fn takes_other_answers(board: &Switchboard, exercise: &Exercise) -> Result<Option<Answer>> {
    let mut last = None;
    for (index, edit) in exercise.right.iter().enumerate() {
        let answer = edited(board.bench.course, exercise, edit)?;
        let verdict = board.judge(exercise, &answer)?;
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

fn must_fail(board: &Switchboard, exercise: &Exercise, what: &str, answer: &Answer) -> Result<()> {
    let verdict = board.judge(exercise, answer)?;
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
    let build = bench.type_check(&bench.course.starter(exercises.iter().copied())?)?;
    let said: String = build.diagnostics.iter().map(|said| said.rendered.as_str()).collect();
    ensure!(
        build.succeeded && said.is_empty(),
        "it should compile with no warning:\n{said}{}",
        build.log
    );
    Ok("compiles with no warning".into())
}
