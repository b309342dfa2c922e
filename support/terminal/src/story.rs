//! A demo, told in numbered steps on stdout, with the transcript in between.

use std::{
    fmt::Display,
    sync::atomic::{AtomicUsize, Ordering},
};

use serde_json::Value;

use crate::{
    gutter::{BOLD, CODE, DIM, paint},
    stream::Stream,
    text::{
        clean, clean_line, json,
        wrap::{self, pad, wrap},
    },
    trace,
    transcript::transcript,
};

/// Text lines up under a step's title, past its number.
const INDENT: &str = "   ";
const BETWEEN_COLUMNS: &str = "  ";

/// Columns that would be narrower than this go one under another.
const NARROWEST_COLUMN: usize = 24;

/// A narrated demo. Its steps also become the headings of a trace.
pub struct Story {
    steps: AtomicUsize,
}

impl Story {
    /// Prints the title. From now on the transcript goes to stdout, as part of the story.
    pub fn begin(title: impl Display, intro: impl Display) -> Self {
        let (title, intro) = (title.to_string(), intro.to_string());
        trace::record(|recorder| recorder.title(&title, &intro));
        let rows = wrap(&clean(&title), Stream::Stdout.width());
        let rule = "═".repeat(rows.iter().map(|row| wrap::width(row)).max().unwrap_or(0));
        tell(&format!("{}\n{}\n", paint(BOLD, &rows.join("\n")), paint(DIM, &rule)));
        tell(&paragraphs(&intro, ""));
        Self { steps: AtomicUsize::new(0) }
    }

    /// Starts the next numbered step.
    pub fn step(&self, title: impl Display, text: impl Display) {
        let number = self.steps.fetch_add(1, Ordering::Relaxed) + 1;
        let (title, text) = (format!("{number}. {title}"), text.to_string());
        trace::record(|recorder| recorder.heading(&title, &text));
        let width = Stream::Stdout.width();
        let mut heading = wrap(&clean(&title), width - INDENT.len());
        let used = heading.last().map_or(0, |row| wrap::width(row));
        let rule = "─".repeat(width.saturating_sub(used + 1));
        let rule =
            if heading.len() == 1 { format!(" {}", paint(DIM, &rule)) } else { String::new() };
        heading.iter_mut().for_each(|row| *row = paint(BOLD, row));
        tell(&format!("{}{rule}\n", heading.join(&format!("\n{INDENT}"))));
        tell(&paragraphs(&text, INDENT));
    }

    /// A paragraph.
    pub fn say(&self, text: impl Display) {
        let indent = if self.steps.load(Ordering::Relaxed) == 0 { "" } else { INDENT };
        tell(&paragraphs(&text.to_string(), indent));
    }

    /// A file, a listing or some JSON, under a label.
    pub fn show(&self, label: impl Display, block: impl Display) {
        let (label, block) = (label.to_string(), block.to_string());
        trace::record(|recorder| recorder.exhibit(&label, &block));
        let (width, bar) = (Stream::Stdout.width() - INDENT.len(), paint(DIM, "│"));
        let mut text = String::new();
        for row in wrap(&clean(&label), width) {
            text += &format!("{INDENT}{}\n", paint(CODE.bold(), &row));
        }
        for row in fit(&block, width - 2) {
            text += format!("{INDENT}{bar} {row}").trim_end();
            text.push('\n');
        }
        tell(&text);
    }

    /// Labelled blocks side by side, or one under another where there is no room.
    pub fn columns(&self, blocks: &[(impl Display, impl Display)]) {
        let room = Stream::Stdout.width() - INDENT.len() + BETWEEN_COLUMNS.len();
        let width = (room / blocks.len().max(1)).saturating_sub(BETWEEN_COLUMNS.len());
        let too_wide = |label: String| wrap::width(&clean_line(&label)) > width;
        if width < NARROWEST_COLUMN || blocks.iter().any(|(label, _)| too_wide(label.to_string())) {
            return blocks.iter().for_each(|(label, block)| self.show(label, block));
        }

        let mut columns = Vec::new();
        for (label, block) in blocks {
            let (label, block) = (label.to_string(), block.to_string());
            trace::record(|recorder| recorder.exhibit(&label, &block));
            let mut rows = vec![clean_line(&label), "─".repeat(width)];
            rows.extend(fit(&block, width));
            columns.push(rows);
        }
        let mut text = String::new();
        for index in 0..columns.iter().map(Vec::len).max().unwrap_or(0) {
            let cells = columns.iter().map(|rows| pad(rows.get(index).map_or("", |r| r), width));
            let row = INDENT.to_owned() + &cells.collect::<Vec<_>>().join(BETWEEN_COLUMNS);
            let style = [CODE.bold(), DIM].get(index).copied().unwrap_or_default();
            text += &(paint(style, row.trim_end()) + "\n");
        }
        tell(&text);
    }

    /// The closing words, under a rule.
    pub fn end(&self, text: impl Display) {
        let rule = paint(DIM, &"─".repeat(Stream::Stdout.width()));
        tell(&format!("{rule}\n{}", paragraphs(&text.to_string(), "")));
    }
}

fn tell(text: &str) {
    if !text.is_empty() {
        transcript().prose(text);
    }
}

/// Wrapped prose, with colour for whatever stands between backticks.
fn paragraphs(text: &str, indent: &str) -> String {
    let (mut shown, mut in_code) = (String::new(), false);
    for row in wrap(&clean(text), Stream::Stdout.width() - indent.len()) {
        shown += if row.is_empty() { "" } else { indent };
        for (index, piece) in row.split('`').enumerate() {
            if index > 0 {
                in_code = !in_code;
                shown += &paint(DIM, "`");
            }
            shown += &if in_code { paint(CODE, piece) } else { piece.to_owned() };
        }
        shown.push('\n');
    }
    shown
}

/// JSON that is too wide is laid out afresh, which reads better than breaking its lines.
fn fit(block: &str, width: usize) -> Vec<String> {
    let shown = clean(block);
    // In a narrow column always, so that neighbours are indented alike.
    if (width < json::NARROW || shown.lines().any(|line| wrap::width(line) > width))
        && let Ok(value @ (Value::Object(_) | Value::Array(_))) = serde_json::from_str(block)
    {
        return wrap(&clean(&json::fit(&value, width)), width);
    }
    wrap(&shown, width)
}
