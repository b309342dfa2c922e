//! `watch`: check on every save.
//!
//! It looks at one exercise's files ten times a second. Unlike change notifications, that works
//! on network drives and in containers, and with editors that save by renaming.

use std::io::IsTerminal;
use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, SystemTime};

use anyhow::Result;

use super::commands::{hint, judge_and_record, set_aside};
use super::{Workspace, show};
use crate::exercise::{Answer, Exercise, Kind};
use crate::judge::{Bench, Outcome};
use crate::screen::{self, DIM};
use crate::{exec, tree};

const POLL: Duration = Duration::from_millis(100);

enum Then {
    MoveOn,
    Quit,
}

/// It stays on an exercise that is named. Otherwise it moves on after each pass.
pub(crate) fn watch(workspace: &mut Workspace, name: Option<String>) -> Result<()> {
    let course = workspace.course.clone();
    let keys = typed_lines();
    let mut named = name.as_ref().and_then(|name| course.find(name).ok());
    let among = match named {
        Some(exercise) => course.track(exercise),
        None => course.select(name.as_slice())?,
    };
    while let Some(exercise) = named.or_else(|| workspace.next(&among)) {
        workspace.turn_to(exercise)?;
        show::progress(workspace, &workspace.counted(&among));
        show::past_the_course(workspace, exercise);
        show::task(workspace, exercise);
        if let Then::Quit = work_on(workspace, exercise, named.take().is_some(), &keys)? {
            return Ok(());
        }
    }
    show::progress(workspace, &among);
    show::the_end(workspace, &among);
    Ok(())
}

fn work_on(
    workspace: &mut Workspace,
    exercise: &Exercise,
    stay: bool,
    keys: &Receiver<String>,
) -> Result<Then> {
    let path = workspace.root.join(&exercise.path);
    let untouched = Answer::starter(&workspace.course, exercise)?.fingerprint();
    let mut seen = None;
    loop {
        exec::unless_interrupted()?;
        let now = stamp(&path);
        if seen.as_ref() != Some(&now) {
            // Some editors empty a file before they fill it.
            std::thread::sleep(POLL / 4);
            if stamp(&path) != now {
                continue;
            }
            let is_first = seen.replace(now).is_none();
            if !is_first {
                clear_screen();
                screen::show(DIM, format!("Checking {}...\n", exercise.name));
            }
            let answer = workspace.answer(exercise);
            if is_first && exercise.kind != Kind::Find && answer.fingerprint() == untouched {
                Bench::open(&workspace.root, &workspace.course)?
                    .explaining_waits()
                    .warm_up(exercise)?;
                prompt(exercise);
                continue;
            }
            let verdict = judge_and_record(workspace, exercise, &answer)?;
            show::verdict(exercise, &verdict);
            if verdict.outcome == Outcome::Passed {
                show::chapter_done(workspace, exercise);
                if !stay {
                    return Ok(Then::MoveOn);
                }
            }
            prompt(exercise);
        }
        let Ok(key) = keys.try_recv() else {
            std::thread::sleep(POLL);
            continue;
        };
        workspace.reload()?;
        match key.trim() {
            "h" => hint(workspace, Some(exercise.name.clone()))?,
            "t" => show::task(workspace, exercise),
            "s" => return set_aside(workspace, exercise).map(|()| Then::MoveOn),
            "q" => return Ok(Then::Quit),
            _ => {}
        }
        prompt(exercise);
    }
}

fn prompt(exercise: &Exercise) {
    screen::show(
        DIM,
        format!("Watching {}. With Enter: h hint, t task, s skip, q quit.", exercise.path),
    );
}

fn clear_screen() {
    if std::io::stdout().is_terminal() {
        anstream::print!("\x1b[2J\x1b[H");
    }
}

/// Changes whenever a file at or under `path` is saved.
fn stamp(path: &Path) -> Vec<Option<(SystemTime, u64)>> {
    let inside = tree::files(path).unwrap_or_default().into_iter().map(|name| path.join(name));
    let of = |path: &Path| path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok();
    inside.chain([path.to_owned()]).map(|path| of(&path)).collect()
}

fn typed_lines() -> Receiver<String> {
    let (send, receive) = channel();
    std::thread::spawn(move || {
        let mut stdin = disk::Lines::new(std::io::stdin());
        std::iter::from_fn(|| stdin.read().ok()?)
            .try_for_each(|line| send.send(line.text.trim_end().into()))
    });
    receive
}
