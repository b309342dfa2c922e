//! One word of a command, as far as it can be known before the command runs.

use std::path::PathBuf;

/// Stands for text that is known only at run time. No line that we read holds this character.
pub(crate) const HOLE: char = '\0';

#[derive(Clone, Debug, Default)]
pub(crate) struct Word {
    /// As written: `"$dir"/a\ b`.
    pub(crate) source: String,
    /// Without its quotes, and with a [`HOLE`] for each expansion.
    pub(crate) text: String,
    pub(crate) count: Count,
}

/// How many arguments a word becomes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Count {
    #[default]
    One,
    /// Several, each of the same shape: `*.rs`.
    Several,
    /// Any number, of any shape: `$flags`.
    Any,
}

pub(crate) fn ends_word(c: char) -> bool {
    " \t\n;&|<>()".contains(c)
}

pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// `rm`, for `/bin/rm` and also for `RM.EXE`: macOS and Windows would run either.
pub(crate) fn program_name(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase();
    name.strip_suffix(".exe").unwrap_or(&name).to_owned()
}

impl Word {
    pub(crate) fn hole(&mut self, count: Count) {
        if !self.text.ends_with(HOLE) {
            self.text.push(HOLE);
        }
        self.count = self.count.max(count);
    }

    /// The text, if all of it is known.
    pub(crate) fn known(&self) -> Option<&str> {
        Some(self.text.as_str()).filter(|text| !text.contains(HOLE))
    }

    /// Whether this word might turn out to be `text`.
    pub(crate) fn could_be(&self, text: &str) -> bool {
        match (self.text.split_once(HOLE), self.text.rsplit_once(HOLE)) {
            (Some((start, _)), Some((_, end))) => {
                self.count == Count::Any || text.starts_with(start) && text.ends_with(end)
            }
            _ => self.text == text,
        }
    }

    pub(crate) fn could_be_option(&self) -> bool {
        self.text.starts_with(['-', HOLE])
    }

    /// The variable that this word sets, if it has the form `NAME=value` or `NAME+=value`.
    pub(crate) fn assigns(&self) -> Option<&str> {
        let (name, _) = self.source.split_once('=')?;
        // `xargs -I` may have put a hole in the name.
        let name = Some(name).filter(|name| self.text.starts_with(name))?;
        Some(name.strip_suffix('+').unwrap_or(name)).filter(|name| is_name(name))
    }

    /// The file that this word names, if that is known.
    pub(crate) fn path(&self) -> Option<PathBuf> {
        let text = self.known()?;
        if self.source == "~" || self.source.starts_with("~/") {
            return Some(std::env::home_dir()?.join(text[1..].trim_start_matches('/')));
        }
        Some(PathBuf::from(text))
    }
}
