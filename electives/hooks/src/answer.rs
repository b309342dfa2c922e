//! What a hook's exit status means, and what the answers of several hooks come to.

use anyhow::{Result, bail};
use plugin_files::hooks::Event;
use s07_permissions::Verdict;

use crate::protocol::{Answer, Exit};

/// 2 blocks. Any other failure, **even 1**, means that the hook itself is broken: that is an `Err`.
pub(crate) fn understand(event: Event, exit: &Exit) -> Result<Answer> {
    let is_before_a_turn = matches!(event, Event::SessionStart | Event::UserPromptSubmit);
    match (exit.code, Answer::from_json(event, &exit.stdout)) {
        (2, json) => {
            let mut answer = json.and_then(Result::ok).unwrap_or_default();
            answer.block = answer.block.filter(|why| !why.is_empty()).or(Some(exit.stderr.clone()));
            Ok(answer)
        }
        (_, Some(json)) => json,
        (0, None) => {
            let context = is_before_a_turn.then(|| exit.stdout.clone());
            Ok(Answer { context, ..Answer::default() })
        }
        (code, None) => bail!("it exited with {code}, and only 2 blocks. {}", exit.stderr),
    }
}

/// The strictest word wins, and every reason and note is kept.
pub(crate) fn combine(answers: &[Answer]) -> Answer {
    let all = |text: fn(&Answer) -> Option<&str>| {
        let texts: Vec<_> = answers.iter().filter_map(text).collect();
        (!texts.is_empty()).then(|| texts.join("\n"))
    };
    // Only one change can hold, and the other may have been what made the call safe.
    let input = answers.iter().rev().find_map(|answer| answer.input.clone());
    let is_lost = answers.iter().any(|answer| answer.input.is_some() && answer.input != input);
    let clash =
        is_lost.then(|| (Verdict::Ask, "two changed this call, and one change is lost".into()));

    // Hooks run side by side. One that allowed the call did not allow what another made of it.
    let verdicts = answers.iter().filter_map(|answer| match answer.verdict {
        Some((Verdict::Allow, _)) if answer.input != input => None,
        _ => answer.verdict.clone(),
    });
    Answer {
        verdict: verdicts.chain(clash).max(),
        block: all(|answer| answer.block.as_deref()),
        halt: all(|answer| answer.halt.as_deref()),
        context: all(|answer| answer.context.as_deref()),
        input,
        ..Answer::default()
    }
}
