//! What a call will do, for the person who must agree to it.

use std::path::Path;
use std::time::Duration;

use models::ToolCall;
use rules::show;
use s02_tools::{Change, Effect};
use similar::TextDiff;

const MAX_FILE_BYTES: u64 = 4 * 1024 * 1024;
/// Past this many lines, finding the shortest diff could take too long.
const MAX_LINES_TO_SEARCH: usize = 5000;

pub(crate) fn preview(call: &ToolCall, effect: &Effect, root: &Path) -> String {
    match effect {
        Effect::Read(path) => format!("read {}", real_name(path, root)),
        Effect::Write { path, change } => {
            format!("write {}\n{}", real_name(path, root), diff(path, change))
        }
        Effect::Run(line) => {
            // The line is on the screen, but where a link in it leads is not.
            let paths = shell::read(line).files.into_iter().map(|file| root.join(file.path));
            let links = paths.filter(|path| disk::real_path(path).is_ok_and(|real| real != *path));
            links.fold(line.clone(), |text, path| format!("{text}\n# {}", real_name(&path, root)))
        }
        Effect::Remote { server, tool } => {
            format!("call {tool} on the server {server}, with\n{:#}", call.arguments)
        }
        Effect::None | Effect::Unknown => format!("call {} with\n{:#}", call.name, call.arguments),
    }
}

fn real_name(path: &Path, root: &Path) -> String {
    match disk::real_path(path) {
        Ok(real) if real != path => {
            format!("{}, which is really {}", show(path, root), show(&real, root))
        }
        _ => show(path, root),
    }
}

fn diff(path: &Path, change: &Change) -> String {
    let (note, before) = match disk::read_text(path, MAX_FILE_BYTES) {
        Ok(file) => (String::new(), file.text),
        Err(error) if disk::is_missing(&error) => ("(a new file)\n".into(), String::new()),
        Err(error) => (format!("(what it holds now cannot be shown: {error:#})\n"), String::new()),
    };
    let lf = |text: &str| text.replace("\r\n", "\n");
    let before = lf(&before);
    let (before, after) = match change {
        Change::Whole(content) => (before, lf(content)),
        Change::Part { old, new } if before.contains(&lf(old)) => {
            let after = before.replacen(&lf(old), &lf(new), 1);
            (before, after)
        }
        Change::Part { old, new } => (lf(old), lf(new)),
    };
    let mut config = TextDiff::configure();
    // With no time at all, the common start and end are still found, and the same on every run.
    if before.lines().count() + after.lines().count() > MAX_LINES_TO_SEARCH {
        config.timeout(Duration::ZERO);
    }
    let diff = config.diff_lines(&before, &after);
    note + diff.unified_diff().missing_newline_hint(false).to_string().trim_end()
}
