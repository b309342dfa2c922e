//! `measure`: times the real `watch` and the real `grade`, on generated answers.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Instant, SystemTime};

use anyhow::{Context, Result, ensure};

use crate::exercise::{Course, Exercise, replace_function};
use crate::judge::Bench;
use crate::learner::make_workspace;
use crate::tree::{self, File, Files};
use crate::{outline, screen};

#[derive(clap::Subcommand)]
pub(crate) enum What {
    /// From saving a right answer to the verdict of `watch`, for each exercise
    Verdict,
    /// Grading a class whose answers all differ; each learner has one wrong and two not started
    Grading {
        #[arg(long, default_value_t = 30)]
        submissions: usize,
    },
}

pub(crate) fn run(root: &Path, what: &What) -> Result<()> {
    let mut course = Course::load(root)?;
    course.exercises.retain(|exercise| !exercise.is_elective);
    ensure!(course.exercises.len() >= 3, "there are too few exercises to measure");
    let scratch = tempfile::tempdir()?;
    match what {
        What::Verdict => verdict(root, &course, scratch.path()),
        What::Grading { submissions } => grading(root, &course, scratch.path(), *submissions),
    }
}

fn verdict(root: &Path, course: &Course, folder: &Path) -> Result<()> {
    let all = course.select(&[])?;
    make_workspace(root, course, folder, &all, &all)?;
    let mut times = Vec::new();
    for exercise in &course.exercises {
        let mut watch = Command::new(std::env::current_exe()?);
        watch
            .args(["watch", &exercise.name])
            .current_dir(folder)
            .env("CARGO_TARGET_DIR", Bench::target(root));
        let mut watch =
            watch.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let mut lines =
            BufReader::new(watch.stdout.take().context("no stdout")?).lines().map_while(Result::ok);

        // A learner reads the task while `watch` makes its first build.
        lines.find(|line| line.starts_with("Watching"));
        let saved = Instant::now();
        save(folder, exercise, &in_other_words(exercise, course.solution(exercise))?)?;
        let verdict = lines.find(|line| line.starts_with("PASSED") || line.starts_with("NOT YET"));
        let seconds = saved.elapsed().as_secs_f64();

        _ = watch.stdin.take().context("no stdin")?.write_all(b"q\n");
        let rest: Vec<String> = lines.collect();
        watch.wait()?;
        ensure!(
            verdict.is_some_and(|line| line.starts_with("PASSED")),
            "`{}` did not pass:\n{}",
            exercise.name,
            rest.join("\n")
        );
        screen::say(format!("{seconds:5.1} s  {}", exercise.name));
        times.push(seconds);
    }
    times.sort_by(f64::total_cmp);
    screen::say(format!(
        "median {:.1} s, slowest {:.1} s",
        times[times.len() / 2],
        times[times.len() - 1]
    ));
    Ok(())
}

fn grading(root: &Path, course: &Course, folder: &Path, submissions: usize) -> Result<()> {
    let count = course.exercises.len();
    let mut grade = Command::new(std::env::current_exe()?);
    grade.args(["grade", "--json"]).current_dir(root).stderr(Stdio::inherit());
    for learner in 0..submissions {
        let workspace = folder.join(format!("learner-{learner}"));
        // Steps of 7 spread the mistakes over the whole course.
        let [wrong, skipped, also_skipped] =
            [0, 1, 2].map(|step| &course.exercises[(learner * 7 + step) % count]);
        tree::store(&course.starter([skipped, also_skipped])?, &workspace)?;
        for exercise in course
            .exercises
            .iter()
            .filter(|exercise| ![&skipped.name, &also_skipped.name].contains(&&exercise.name))
        {
            let mut files = course.solution(exercise);
            if exercise.name == wrong.name {
                match exercise.wrong.first() {
                    Some(mistake) => mistake.edit.apply(exercise, &mut files)?,
                    None => files = course.start_of(exercise)?,
                }
            }
            save(&workspace, exercise, &in_other_words(exercise, files)?)?;
        }
        grade.arg(workspace);
    }

    let started = Instant::now();
    let output = grade.output()?;
    let seconds = started.elapsed().as_secs();
    let rows: Vec<serde_json::Value> =
        serde_json::from_slice(&output.stdout).context("`grade` failed")?;
    for row in &rows {
        ensure!(row["passed"] == count - 3, "this row should have {} passes: {row:#}", count - 3);
    }
    screen::say(format!(
        "{submissions} submissions of {count} exercises: {} min {} s",
        seconds / 60,
        seconds % 60
    ));
    Ok(())
}

/// The same answer as new code, so that neither the compiler nor `grade` has seen it before.
fn in_other_words(exercise: &Exercise, mut files: Files) -> Result<Files> {
    let unique = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH)?.as_nanos();
    for (_, file) in files.iter_mut().filter(|(path, _)| path.ends_with(".rs")) {
        let mut text = file.text();
        let items = outline::outline(&text)?;
        let function = match &exercise.function {
            Some(name) => Some(outline::find(&items, name)?),
            None => outline::flatten(&items)
                .filter(|item| {
                    item.children.is_empty()
                        && item.shape == outline::Shape::Other
                        && item.body.is_some()
                })
                .last(),
        };
        if let Some(body) = function.and_then(|function| function.body.as_ref()) {
            text.insert_str(
                body.start + 1,
                &format!("\n        std::hint::black_box({unique}_u128);"),
            );
        }
        *file = File::new(text);
    }
    Ok(files)
}

/// Changes one exercise in a workspace, and leaves its neighbours as they are.
fn save(workspace: &Path, exercise: &Exercise, files: &Files) -> Result<()> {
    let Some(function) = &exercise.function else { return tree::store(files, workspace) };
    let path = workspace.join(&exercise.path);
    let text = replace_function(&tree::read(&path)?, &files[&exercise.path].text(), function);
    tree::write(&path, &text.context("the function is gone")?)
}
