//! Fits text to a width, counted in terminal columns.

use unicode_width::UnicodeWidthChar;

const TAB: usize = 4;

pub(crate) fn width(text: &str) -> usize {
    text.chars().map(columns).sum()
}

fn columns(c: char) -> usize {
    c.width().unwrap_or(1)
}

pub(crate) fn pad(text: &str, to: usize) -> String {
    format!("{text}{}", " ".repeat(to.saturating_sub(width(text))))
}

/// Breaks lines between words. Blank lines at either end are dropped.
pub(crate) fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut flow = Flow::new(width);
    (flow.push(text) + &flow.finish()).lines().map(str::to_owned).collect()
}

/// Breaks one line wherever it meets the edge, and keeps every space.
pub(crate) fn chop(line: &str, width: usize) -> Vec<String> {
    let (mut rows, mut row, mut used) = (Vec::new(), String::new(), 0);
    for c in line.replace('\t', &" ".repeat(TAB)).chars() {
        if used > 0 && used + columns(c) > width {
            rows.push(std::mem::take(&mut row));
            used = 0;
        }
        row.push(c);
        used += columns(c);
    }
    rows.push(row);
    rows
}

/// Wraps text as it arrives. Only the word in progress is held back.
pub(crate) struct Flow {
    width: usize,
    /// Columns used on this row, or `None` if nothing is on it yet.
    used: Option<usize>,
    /// The rest of a broken line lines up under its start.
    indent: usize,
    started: bool,
    newlines: usize,
    spaces: usize,
    word: String,
    word_width: usize,
    ready: String,
}

impl Flow {
    pub(crate) fn new(width: usize) -> Self {
        Self {
            width: width.max(8),
            used: None,
            indent: 0,
            started: false,
            newlines: 0,
            spaces: 0,
            word: String::new(),
            word_width: 0,
            ready: String::new(),
        }
    }

    /// What can be shown now. It never ends in a space or a line break.
    pub(crate) fn push(&mut self, text: &str) -> String {
        for c in text.chars() {
            // Chinese and Japanese have no spaces, and may break before any character.
            if matches!(c, '\n' | ' ' | '\t') || columns(c) > 1 {
                self.place_word();
            }
            match c {
                '\n' => (self.newlines, self.spaces, self.used) = (self.newlines + 1, 0, None),
                ' ' => self.spaces += 1,
                '\t' => self.spaces += TAB,
                _ => self.lengthen_word(c),
            }
        }
        std::mem::take(&mut self.ready)
    }

    pub(crate) fn finish(mut self) -> String {
        self.place_word();
        self.ready
    }

    fn lengthen_word(&mut self, c: char) {
        if self.used.is_none() {
            self.indent = self.spaces.min(self.width / 2);
        }
        if self.indent + self.word_width + columns(c) > self.width {
            self.place_word();
        }
        self.word.push(c);
        self.word_width += columns(c);
    }

    fn place_word(&mut self) {
        if self.word.is_empty() {
            return;
        }
        let (mut newlines, mut spaces) = (self.newlines, self.spaces);
        let mut used = self.used.unwrap_or(0);
        if used + spaces + self.word_width > self.width {
            newlines = newlines.max(1);
            (used, spaces) = (0, self.indent);
        }
        if self.started {
            self.ready.push_str(&"\n".repeat(newlines));
        }
        self.ready.push_str(&" ".repeat(spaces));
        self.ready.push_str(&std::mem::take(&mut self.word));
        self.used = Some(used + spaces + self.word_width);
        (self.started, self.newlines, self.spaces, self.word_width) = (true, 0, 0, 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_broken_line_keeps_its_indent() {
        assert_eq!(
            wrap("\none two three\n\n  four five six\n", 11),
            ["one two", "three", "", "  four five", "  six"]
        );
    }

    #[test]
    fn no_row_is_too_wide_and_no_character_is_lost() {
        let text = format!("{0}{1} a{0}b\t日本語の長い文章です é", " ".repeat(50), "x".repeat(50));
        for limit in 8..60 {
            let rows = wrap(&text, limit);
            assert!(rows.iter().all(|row| width(row) <= limit), "{limit}: {rows:?}");
            assert_eq!(rows.concat().replace(' ', ""), text.replace([' ', '\t'], ""));
        }
    }

    #[test]
    fn chopping_keeps_the_spaces_too() {
        assert_eq!(chop("ab    cd 日本", 4), ["ab  ", "  cd", " 日", "本"]);
    }
}
