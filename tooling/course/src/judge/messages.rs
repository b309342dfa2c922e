//! What the compiler and the tests said, cut to what matters, with the learner's line numbers.

use super::bench::{Build, Diagnostic};
use super::futures;
use crate::exercise::{Exercise, Spliced};

/// Later errors are often echoes of the first.
const MAX_DIAGNOSTICS: usize = 3;
const MAX_PRINTED_LINES: usize = 40;
const MAX_LINE_BYTES: usize = 400;

/// The errors that a learner is shown. One `.await` out of place makes many, so its first is enough.
pub(super) fn first_errors(build: &Build) -> Vec<&Diagnostic> {
    let mut errors = errors(build);
    let is_about_async = errors.first().is_some_and(|first| futures::explain(first).is_some());
    errors.truncate(if is_about_async { 1 } else { MAX_DIAGNOSTICS });
    errors
}

fn errors(build: &Build) -> Vec<&Diagnostic> {
    let is_error =
        |said: &&Diagnostic| said.level == "error" && !said.rendered.starts_with("error: aborting");
    build.diagnostics.iter().filter(is_error).collect()
}

pub(super) fn warnings<'a>(
    build: &'a Build,
    spliced: &Spliced,
    exercise: &Exercise,
) -> Vec<&'a Diagnostic> {
    let own = build.diagnostics.iter().filter(|warning| is_about(warning, spliced, exercise));
    own.take(MAX_DIAGNOSTICS).collect()
}

/// Why the build failed.
pub(super) fn failure(build: &Build, spliced: &Spliced) -> String {
    let first = first_errors(build);
    let shown = render(&first, spliced);
    match (first.len(), errors(build).len()) {
        (_, 0) => first_lines(&build.log, MAX_PRINTED_LINES),
        (some, all) if some == all => shown,
        (1, all) => format!("{shown}This is the first of {all} errors."),
        (some, all) => format!("{shown}These are the first {some} of {all} errors."),
    }
}

pub(super) fn render(diagnostics: &[&Diagnostic], spliced: &Spliced) -> String {
    let each = diagnostics.iter().map(|said| match futures::explain(said) {
        Some(_) => relocate(&futures::shorten(&said.rendered), spliced) + "\n",
        None => relocate(&said.rendered, spliced),
    });
    each.collect()
}

pub(super) fn is_about(said: &Diagnostic, spliced: &Spliced, exercise: &Exercise) -> bool {
    said.spans.iter().any(|span| spliced.is_from(exercise, &span.file_name, span.line_start))
}

/// Renumbers a diagnostic: each `--> FILE:LINE:COLUMN`, and the margin below it.
fn relocate(rendered: &str, spliced: &Spliced) -> String {
    let mut file = "";
    let old_width = rendered.lines().find_map(|line| line.find("--> ")).unwrap_or(0);
    let width = old_width.max(3);
    let mut text = String::new();
    for line in rendered.lines() {
        let margin = line
            .get(..old_width)
            .filter(|margin| margin.chars().all(|c| c == ' ' || c.is_ascii_digit()));
        let Some(margin) = margin.filter(|_| old_width > 0) else {
            text += &format!("{line}\n");
            continue;
        };
        let mut rest = line[old_width..].to_owned();
        if rest.starts_with("--> ") || rest.starts_with("::: ") {
            file = line[old_width + 4..].rsplitn(3, ':').last().unwrap_or_default();
            rest = renumber(&rest, file, spliced);
        }
        let number = margin.trim().parse().map(|line| spliced.learner_line(file, line).to_string());
        text += &format!("{:>width$}{rest}\n", number.unwrap_or_default());
    }
    first_lines(&text, usize::MAX)
}

pub(super) fn relocate_panics(text: &str, spliced: &Spliced, exercise: &Exercise) -> String {
    renumber(
        &text.replace(&exercise.path.replace('/', "\\"), &exercise.path),
        &exercise.path,
        spliced,
    )
}

/// Renumbers every `FILE:LINE` in `text`.
fn renumber(text: &str, file: &str, spliced: &Spliced) -> String {
    let place = format!("{file}:");
    let mut parts = text.split(&place);
    let mut renumbered = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (digits, rest) =
            part.split_at(part.find(|c: char| !c.is_ascii_digit()).unwrap_or(part.len()));
        let line = digits
            .parse()
            .map_or(digits.to_owned(), |line| spliced.learner_line(file, line).to_string());
        renumbered += &format!("{place}{line}{rest}");
    }
    renumbered
}

/// What the learner's code printed, and its panic, without the test runner's own lines.
pub(super) fn without_harness(output: &str, test: &str) -> String {
    let is_harness = |line: &str| {
        ["", ".", "F", "failures:", test].contains(&line.trim())
            || ["running ", "test result: ", "note: run with ", test]
                .iter()
                .any(|start| line.starts_with(start))
    };
    let mut lines: Vec<String> = Vec::new();
    for line in output.lines().filter(|line| !is_harness(line)) {
        let panic =
            line.split_once(" panicked at ").filter(|(thread, _)| thread.starts_with("thread "));
        lines.push(panic.map_or(line.to_owned(), |(_, place)| format!("panicked at {place}")));
    }
    if lines.len() > MAX_PRINTED_LINES {
        // The panic comes last.
        lines
            .splice(MAX_PRINTED_LINES / 2..lines.len() - MAX_PRINTED_LINES / 2, ["...".to_owned()]);
    }
    if lines.is_empty() { String::new() } else { first_lines(&lines.join("\n"), usize::MAX) + "\n" }
}

/// Of what `without_harness` gave: all but a last panic of the test's own. A test runs on past a
/// snapshot that differs, and an assertion that then fails may name the wrong cause.
pub(super) fn without_last_assertion(printed: &str) -> &str {
    let is_in_a_test = |place: &str| place.replace('\\', "/").contains("/tests/");
    let last = printed.rsplit_once("panicked at ");
    let own = last.filter(|(_, panic)| panic.lines().next().is_some_and(is_in_a_test));
    own.map_or(printed, |(before, _)| before)
}

/// Of what `without_harness` gave: the last panic's message, or else the test's own error.
pub(super) fn last_words(printed: &str) -> String {
    match printed.rsplit_once("panicked at ") {
        Some((_, panic)) => format!("panicked: {}", panic.split_once('\n').unwrap_or_default().1),
        None => printed.rsplit("Error: ").next().unwrap_or_default().to_owned(),
    }
}

pub(super) fn first_lines(text: &str, count: usize) -> String {
    let cut = |line: &str| {
        format!(
            "{}{}\n",
            disk::head(line, MAX_LINE_BYTES),
            if line.len() > MAX_LINE_BYTES { "..." } else { "" }
        )
    };
    let more = text.lines().count().saturating_sub(count);
    let notice = (more > 0).then(|| format!("... and {more} more lines\n"));
    text.lines().take(count).map(cut).chain(notice).collect()
}
