//! How a run appears in the transcript and in the trace.

use anyhow::Result;
use plugin_files::hooks::{Event, Hook};
use s07_permissions::Verdict;
use serde_json::{Value, json};

use super::{Answer, Exit, Moment};

const SHOWN_BYTES: usize = 1000;
const TRACED_BYTES: usize = 20_000;

/// Reports one run of `hook`. `exit` is missing if it did not end by itself.
pub(crate) fn show(hook: &Hook, moment: &Moment<'_>, exit: Option<&Exit>, answer: &Result<Answer>) {
    let name = format!("{} at {}", hook.event, hook.at);
    let text = match answer {
        Ok(answer) => format!("{name} {}", deeds(hook.event, answer)),
        Err(_) if hook.blocks_on_failure => format!("{name} fails, which counts as a block"),
        Err(_) => format!("{name} fails, which stops nothing"),
    };
    let detail = json!({
        "stdin": moment,
        "exit": exit.map(|exit| exit.code),
        "stdout": exit.map(|exit| disk::clip(&exit.stdout, TRACED_BYTES)),
        "stderr": exit.map(|exit| disk::clip(&exit.stderr, TRACED_BYTES)),
    });
    terminal::report(terminal::Event::Act { who: "hook", text: &text, detail: Some(&detail) });

    let warn = |text: &str| terminal::warn(format!("{name}: {}", disk::clip(text, SHOWN_BYTES)));
    match answer {
        Err(why) => warn(&format!("{why:#}")),
        Ok(Answer { ignored, .. }) if !ignored.is_empty() => {
            warn(&format!("in its JSON, these have no effect: {}", ignored.join(", ")));
        }
        Ok(_) => {}
    }
    if let Some(Exit { stdout, .. }) = exit
        && stdout.starts_with('{')
        && let Err(why) = serde_json::from_str::<Value>(stdout)
    {
        warn(&format!("its output begins like JSON, but is taken as text: {why}"));
    }
    if let Ok(Answer { message: Some(message), .. }) = answer {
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
