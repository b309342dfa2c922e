//! How a run appears in the transcript and in the trace.

use plugin_files::hooks::{Event, Hook};
use s07_permissions::Verdict;
use serde_json::{Value, json};

use super::{Answer, Exit, Moment};

const SHOWN_BYTES: usize = 1000;
const TRACED_BYTES: usize = 20_000;

/// Reports one run of `hook`. `exit` is missing if it did not end by itself.
pub(crate) fn show(hook: &Hook, moment: &Moment<'_>, exit: Option<&Exit>, answer: &Answer) {
    // A search has hundreds of files.
    if *answer == Answer::default() && moment.call().is_some_and(|call| call.is_of_a_search) {
        return;
    }
    let name = format!("{} at {}", hook.event, hook.at);
    let text = match answer {
        Answer { failure: None, .. } => format!("{name} {}", deeds(hook.event, answer)),
        Answer { block: Some(_), .. } => format!("{name} fails, which counts as a block"),
        Answer { verdict: Some(_), .. } => format!("{name} did not run, so the call asks"),
        _ => format!("{name} fails, which stops nothing"),
    };
    let detail = json!({
        "stdin": moment,
        "exit": exit.map(|exit| exit.code),
        "stdout": exit.map(|exit| disk::clip(&exit.stdout, TRACED_BYTES)),
        "stderr": exit.map(|exit| disk::clip(&exit.stderr, TRACED_BYTES)),
    });
    terminal::report(terminal::Event::Act { who: "hook", text: &text, detail: Some(&detail) });

    let warn = |text: &str| terminal::warn(format!("{name}: {}", disk::clip(text, SHOWN_BYTES)));
    // Of a hook that cannot be run, the user was told on loading.
    if let Some(why) = answer.failure.as_ref().filter(|_| hook.cannot_run.is_none()) {
        warn(why);
    }
    if !answer.ignored.is_empty() {
        warn(&format!("in its JSON, these have no effect: {}", answer.ignored.join(", ")));
    }
    if answer.is_untidy {
        warn("its answer is obeyed, but is not in the format. It should print one JSON object");
    } else if let Some(Exit { stdout, .. }) = exit
        && stdout.starts_with('{')
        && let Err(why) = serde_json::from_str::<Value>(stdout)
    {
        warn(&format!("its output begins like JSON, but is taken as text: {why}"));
    }
    if let Some(message) = &answer.message {
        terminal::note(message);
    }
}

fn deeds(event: Event, answer: &Answer) -> String {
    let short = |text: &str| disk::clip(text, SHOWN_BYTES).into_owned();
    let objects = match event {
        Event::PreToolUse | Event::UserPromptSubmit => "blocks",
        _ => "objects",
    };
    let deeds = [
        answer.input.as_ref().map(|_| "changes the call".into()),
        answer.output.as_ref().map(|_| "replaces the result".into()),
        answer.context.as_ref().map(|text| format!("adds {} characters", text.chars().count())),
        answer.verdict.as_ref().map(|(verdict, why)| match verdict {
            Verdict::Allow => "says allow".into(),
            _ => format!("says ask: {}", short(why)),
        }),
        answer.block.as_ref().map(|why| format!("{objects}: {}", short(why))),
        answer.halt.as_ref().map(|why| format!("ends the turn: {}", short(why))),
    ];
    let deeds: Vec<String> = deeds.into_iter().flatten().collect();
    if deeds.is_empty() { "has no objection".into() } else { deeds.join(", and ") }
}
