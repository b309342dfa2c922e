//! What stands in for a hook that has failed. A guard that saw the call and crashed has no say, as in
//! Claude Code. One that never saw it, or never finished, leaves the call to the user.

use anyhow::{Result, anyhow};
use plugin_files::hooks::{Event, Hook, OnFailure};
use s07_permissions::Verdict;

use crate::protocol::{Answer, Exit, WITHHELD, scripts};

/// The hook's own answer, or else ours. `exit` is missing if it did not end by itself.
pub(crate) fn settle(hook: &Hook, exit: Option<&Exit>, answer: Result<Answer>) -> Answer {
    let is_guard = hook.event == Event::PreToolUse;
    let (why, has_run) = match (answer, exit) {
        (Ok(answer), Some(exit))
            if is_guard && answer == Answer::default() && lacks_a_program(exit) =>
        {
            (anyhow!("a program that it needs is missing. {}", exit.stderr), false)
        }
        (Ok(answer), _) => return answer,
        // A shell's words for "cannot be run", "not found" and "killed", and then Windows's.
        (Err(_), Some(Exit { code: code @ (126..=159 | 9009), stderr, .. })) => {
            (anyhow!("it could not be run, and gave the status {code}. {stderr}"), false)
        }
        (Err(why), exit) => (why, exit.is_some()),
    };
    let advice = if has_run || hook.cannot_run.is_some() { "" } else { advice(hook) };
    let why = format!("{advice}{why:#}");

    let mut answer = Answer { failure: Some(why.clone()), ..Answer::default() };
    match hook.on_failure {
        Some(OnFailure::Block) => {
            answer.block = Some(format!("it failed: {why}"));
            // After a call, all that is left to block is its result.
            let is_after = matches!(hook.event, Event::PostToolUse | Event::PostToolUseFailure);
            answer.output = is_after.then(|| WITHHELD.into());
        }
        None if is_guard && !has_run => {
            let why = format!("the guard at {} did not run: {}", hook.at, disk::head(&why, 180));
            answer.verdict = Some((Verdict::Ask, terminal::mask(&why)));
        }
        Some(OnFailure::Continue) | None => {}
    }
    answer
}

/// With no `jq`, a script reads an empty command, finds nothing wrong with it, and exits with 0.
fn lacks_a_program(exit: &Exit) -> bool {
    exit.stderr
        .lines()
        .any(|line| line.ends_with(": command not found") || line.ends_with(": not found"))
}

/// The system's own word for this is that the file does not exist.
fn advice(hook: &Hook) -> &'static str {
    let has_crlf = |script: &std::path::PathBuf| {
        let text = disk::read_text(script, 1 << 20).map(|it| it.text).unwrap_or_default();
        text.starts_with("#!") && text.split('\n').next().is_some_and(|line| line.ends_with('\r'))
    };
    if scripts(hook).iter().any(has_crlf) {
        "its script has CRLF line ends; save it with LF. "
    } else {
        ""
    }
}
