//! `verify`: proves that the exercises are exercises.

use std::{collections::BTreeSet, path::Path};

use anyhow::{Context, Result, bail, ensure};

use super::{mistakes, one_judge};
use crate::exercise::{Answer, Course, Exercise};
use crate::judge::{Bench, Outcome, Switchboard};
use crate::screen::{self, GREEN, RED};
use crate::{exec, outline};

pub(crate) fn run(root: &Path, names: &[String], show: bool) -> Result<bool> {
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
            uses_what_is_there(&course, exercise)?;
            fails_as_given(&board, exercise)?;
            mistakes::that_compile(&board, exercise, show)?;
            in_other_words.extend(takes_other_answers(&board, exercise)?.map(|it| (exercise, it)));
            let wrong = exercise.wrong.iter().filter(|it| it.compiles()).count();
            let right = exercise.right.len();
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
    // Last, and from the last crate back, so that no crate is built again after it was broken.
    for exercises in by_crate(&chosen).iter().rev() {
        if exercises.iter().flat_map(|it| &it.wrong).any(|mistake| !mistake.compiles()) {
            let name = format!("what does not compile in {}", exercises[0].checkpoint.folder);
            report(&name, mistakes::that_do_not(&board, exercises, show))?;
        }
    }
    if names.is_empty() {
        report("a fresh workspace", compiles_quietly(&bench, &chosen))?;
    }
    screen::say(format!("exercises: {}, problems: {problems}", chosen.len()));
    Ok(problems == 0)
}

/// In the order in which the course first comes to each crate.
fn by_crate<'a>(exercises: &[&'a Exercise]) -> Vec<Vec<&'a Exercise>> {
    let mut crates: Vec<Vec<&Exercise>> = Vec::new();
    for &exercise in exercises {
        match crates.iter_mut().find(|it| it[0].checkpoint.folder == exercise.checkpoint.folder) {
            Some(others) => others.push(exercise),
            None => crates.push(vec![exercise]),
        }
    }
    crates
}

/// Those that compile. One that cannot be made is reported when its turn comes.
fn answers_to(course: &Course, exercise: &Exercise) -> Vec<Answer> {
    let wrong = exercise.wrong.iter().filter(|it| it.compiles()).map(|it| &it.edit);
    let others = wrong.chain(&exercise.right).map(|edit| Answer::edited(course, exercise, edit));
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

fn uses_what_is_there(course: &Course, exercise: &Exercise) -> Result<()> {
    for (path, names) in &exercise.uses {
        let items = outline::outline(&course.text(path)?)?;
        for name in names {
            outline::find(&items, name).with_context(|| format!("[uses] {path}"))?;
        }
    }
    Ok(())
}

fn fails_as_given(board: &Switchboard, exercise: &Exercise) -> Result<()> {
    let verdict = board.judge(exercise, &Answer::starter(board.bench.course, exercise)?)?;
    let (outcome, details) = (<&str>::from(verdict.outcome), &verdict.details);
    match verdict.outcome {
        Outcome::Failed => {}
        Outcome::Passed => bail!("its starter passes the checkpoint"),
        _ => bail!("its starter should compile and fail, but: {outcome}\n{details}"),
    }
    ensure!(verdict.advice.is_empty(), "its starter is advised, before any turn:\n{details}");
    one_judge::fails_as_given(board, exercise)
}

/// Gives back the last of them, if there is one.
fn takes_other_answers(board: &Switchboard, exercise: &Exercise) -> Result<Option<Answer>> {
    let mut last = None;
    for (index, edit) in exercise.right.iter().enumerate() {
        let answer = Answer::edited(board.bench.course, exercise, edit)?;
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
