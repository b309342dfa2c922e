//! The part of `verify` that makes each known mistake, and reads what the learner is told.

use std::collections::VecDeque;

use anyhow::{Context, Result, bail, ensure};

use crate::exercise::{Answer, Exercise, Mistake};
use crate::judge::{Outcome, Switchboard, Verdict};
use crate::screen::{self, BOLD};

/// One `[[wrong]]`, made.
struct Case<'a> {
    exercise: &'a Exercise,
    number: usize,
    mistake: &'a Mistake,
    answer: Answer,
}

/// Tries the wrong answers that compile. With `show`, it prints what each learner would see.
pub(super) fn that_compile(board: &Switchboard, exercise: &Exercise, show: bool) -> Result<()> {
    exercise.expects_all_its_advice()?;
    let mut problems = Vec::new();
    for case in cases(board, exercise, true)? {
        problems.extend(case.read(&board.judge(exercise, &case.answer)?, show).err());
    }
    all_of(problems)
}

/// Tries the others, for exercises of one crate. One build takes a mistake of each exercise, and
/// ends at the type check.
pub(super) fn that_do_not(
    board: &Switchboard,
    exercises: &[&Exercise],
    show: bool,
) -> Result<String> {
    let mut queues: Vec<VecDeque<Case>> =
        exercises.iter().map(|it| cases(board, it, false)).collect::<Result<_>>()?;
    let count: usize = queues.iter().map(VecDeque::len).sum();
    let mut problems = Vec::new();
    loop {
        queues.retain(|queue| !queue.is_empty());
        let round: Vec<_> = queues.iter().map(|it| (it[0].exercise, &it[0].answer)).collect();
        if round.is_empty() {
            return all_of(problems).map(|()| format!("explains {count}"));
        }
        let verdicts = board.compile_together(&round)?;
        let has_errors = verdicts.iter().any(Option::is_some);
        for (queue, verdict) in queues.iter_mut().zip(verdicts) {
            let case = &queue[0];
            let verdict = match verdict {
                Some(verdict) => verdict,
                // The compiler may not have reached it: a binary waits for its library.
                None if has_errors => continue,
                None => board.judge(case.exercise, &case.answer)?,
            };
            problems.extend(case.read(&verdict, show).context(case.exercise.name.clone()).err());
            queue.pop_front();
        }
    }
}

fn cases<'a>(
    board: &Switchboard,
    exercise: &'a Exercise,
    compiles: bool,
) -> Result<VecDeque<Case<'a>>> {
    let chosen = (1..).zip(&exercise.wrong).filter(|(_, mistake)| mistake.compiles() == compiles);
    chosen
        .map(|(number, mistake)| {
            let answer = Answer::edited(board.bench.course, exercise, &mistake.edit)?;
            Ok(Case { exercise, number, mistake, answer })
        })
        .collect()
}

impl Case<'_> {
    fn read(&self, verdict: &Verdict, show: bool) -> Result<()> {
        let what = format!("wrong answer {}", self.number);
        let (outcome, details) = (<&str>::from(verdict.outcome), verdict.details.trim_end());
        if show {
            screen::show(BOLD, format!("\n{}, {what}: {outcome}\n", self.exercise.name));
            screen::say(format!("{details}\n"));
        }
        match (verdict.outcome, self.mistake.compiles()) {
            (Outcome::Failed, true) | (Outcome::DoesNotCompile, false) => {}
            (Outcome::Passed, _) => bail!("{what} passes the checkpoint"),
            (_, true) => bail!("{what} should compile and fail, but: {outcome}\n{details}"),
            (_, false) => bail!("{what} should not compile, but: {outcome}\n{details}"),
        }
        match self.mistake.is_taught_by(details, &verdict.advice) {
            Err(why) if show => bail!("{what}: {why}"),
            Err(why) => bail!("{what}: {why}. It sees:\n{details}"),
            Ok(()) => Ok(()),
        }
    }
}

fn all_of(problems: Vec<anyhow::Error>) -> Result<()> {
    let problems: Vec<String> = problems.iter().map(|problem| format!("{problem:#}")).collect();
    ensure!(problems.is_empty(), "{}", problems.join("\n"));
    Ok(())
}
