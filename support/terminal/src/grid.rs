//! A payoff's grid: one cell for each pair of a tool and a model.

use anstyle::Style;

use crate::{
    gutter::{BAD, BOLD, CAUTION, GOOD, paint},
    stream::Stream,
    text::{
        clean, clean_line,
        wrap::{pad, width, wrap},
    },
    trace,
    transcript::transcript,
};

const INDENT: &str = "   ";

/// What came of driving every pair.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grid {
    /// Shown above it.
    pub title: String,
    /// The models.
    pub columns: Vec<String>,
    /// Each tool, with a cell for each model.
    pub rows: Vec<(String, Vec<Cell>)>,
}

/// What came of one pair.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// The right value came back.
    Passed,
    /// It did not, for this reason.
    Failed(String),
    /// It cannot run on this machine, for this reason.
    Skipped(String),
}

impl Cell {
    /// Words, not only colours, so that the grid reads the same when piped.
    fn look<'a>(&self, passed: &'a str) -> (&'a str, Style) {
        match self {
            Self::Passed => (passed, GOOD),
            Self::Failed(_) => ("FAILED", BAD.bold()),
            Self::Skipped(_) => ("skipped", CAUTION),
        }
    }
}

impl Grid {
    /// Draws the grid on stdout, and under it the reason for each cell that did not pass.
    /// `passed` is the word for one that did, such as "ok" or "refused".
    pub fn draw(&self, passed: &str) {
        let mut text = String::new();
        for row in wrap(&clean(&self.title), Stream::Stdout.width() - INDENT.len()) {
            text += &format!("{INDENT}{}\n", paint(BOLD, &row));
        }
        let body = self.table(passed) + &self.reasons();
        let plain = anstream::adapter::strip_str(&body).to_string();
        trace::record(|recorder| recorder.exhibit(&self.title, &plain));
        transcript().write_apart(&(text + &body));
    }

    fn table(&self, passed: &str) -> String {
        let plain = Style::new();
        let mut lines = vec![vec![(String::new(), plain)]];
        lines[0].extend(self.columns.iter().map(|model| (clean_line(model), BOLD)));
        for (tool, cells) in &self.rows {
            let mut line = vec![(clean_line(tool), plain)];
            line.extend(
                cells
                    .iter()
                    .map(|cell| cell.look(passed))
                    .map(|(word, style)| (word.into(), style)),
            );
            line.resize(lines[0].len(), (String::new(), plain));
            lines.push(line);
        }

        let widest = |column: usize| lines.iter().map(|line| width(&line[column].0)).max();
        let widths: Vec<usize> = (0..lines[0].len()).filter_map(widest).collect();
        let rule = |left: char, middle: &str, right: char| {
            let dashes: Vec<String> = widths.iter().map(|width| "─".repeat(width + 2)).collect();
            format!("{INDENT}{left}{}{right}\n", dashes.join(middle))
        };

        let mut text = rule('┌', "┬", '┐');
        for (index, line) in lines.iter().enumerate() {
            let cells = line.iter().zip(&widths);
            let cells: Vec<_> =
                cells.map(|((word, style), &w)| paint(*style, &pad(word, w))).collect();
            text += &format!("{INDENT}│ {} │\n", cells.join(" │ "));
            if index == 0 {
                text += &rule('├', "┼", '┤');
            }
        }
        text + &rule('└', "┴", '┘')
    }

    /// A broken adapter fails a whole column in the same words, so each reason is given once.
    fn reasons(&self) -> String {
        let mut groups: Vec<(&Cell, &str, Vec<String>)> = Vec::new();
        for (tool, cells) in &self.rows {
            for (model, cell) in self.columns.iter().zip(cells) {
                let (Cell::Failed(reason) | Cell::Skipped(reason)) = cell else { continue };
                let pair = format!("{model} × {tool}");
                match groups.iter_mut().find(|(seen, ..)| *seen == cell) {
                    Some((.., pairs)) => pairs.push(pair),
                    None => groups.push((cell, reason, vec![pair])),
                }
            }
        }

        let (mut text, room) = (String::new(), Stream::Stdout.width() - INDENT.len());
        for (cell, reason, pairs) in groups {
            let (word, style) = cell.look("");
            for row in wrap(&clean(&format!("{word}: {}", pairs.join(", "))), room) {
                text += &format!("{INDENT}{}\n", paint(style, &row));
            }
            for row in wrap(&clean(reason), room - 2) {
                text += format!("{INDENT}  {row}").trim_end();
                text.push('\n');
            }
        }
        text
    }
}
