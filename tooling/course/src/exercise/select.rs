//! Which exercises a word on the command line stands for.

use anyhow::{Context, Result};

use super::{Course, Exercise};

impl Course {
    /// The exercises that these names, numbers, chapters and electives stand for, in order.
    ///
    /// With no word, those of the chapters: an elective is there only when it is named.
    pub(crate) fn select(&self, words: &[String]) -> Result<Vec<&Exercise>> {
        if words.is_empty() {
            return Ok(self.exercises.iter().filter(|exercise| !exercise.is_elective).collect());
        }
        let mut chosen = Vec::new();
        for word in words {
            match self.find(word) {
                Ok(exercise) => chosen.push(exercise),
                Err(_) => chosen.extend(self.chapter(word).with_context(|| {
                    format!(
                        "there is no exercise `{word}`; `cargo course list` shows them, and the \
                         chapters are {}",
                        self.chapters().join(", ")
                    )
                })?),
            }
        }
        chosen.sort_by_key(|exercise| exercise.number);
        chosen.dedup_by_key(|exercise| exercise.number);
        Ok(chosen)
    }

    /// The exercises of a chapter or an elective, by its name or folder; or of `s07`, for short.
    pub(crate) fn chapter(&self, word: &str) -> Option<Vec<&Exercise>> {
        // As a shell completes it.
        let word = word.replace('\\', "/");
        let word = word.trim_start_matches("./").trim_end_matches('/');
        let is_meant = |exercise: &&Exercise| {
            let is_short_for = exercise.chapter.split('-').next() == Some(word);
            exercise.chapter == word
                || exercise.folder() == word
                || is_short_for && !exercise.is_elective
        };
        let found: Vec<&Exercise> = self.exercises.iter().filter(is_meant).collect();
        (!found.is_empty()).then_some(found)
    }

    /// The exercises that make up one's progress at `exercise`: its elective's, or the chapters'.
    pub(crate) fn track(&self, exercise: &Exercise) -> Vec<&Exercise> {
        let is_on_it = |other: &&Exercise| match exercise.is_elective {
            true => other.chapter == exercise.chapter,
            false => !other.is_elective,
        };
        self.exercises.iter().filter(is_on_it).collect()
    }

    /// The chapters that have exercises, and then the electives.
    pub(crate) fn chapters(&self) -> Vec<&str> {
        let each = self.exercises.chunk_by(|a, b| a.chapter == b.chapter);
        each.map(|exercises| exercises[0].chapter.as_str()).collect()
    }
}

impl Exercise {
    /// The crate of its chapter, or of its elective.
    pub(crate) fn folder(&self) -> String {
        format!("{}{}", if self.is_elective { "electives/" } else { "" }, self.chapter)
    }

    /// Whether it is in an elective, or in a chapter such as s19a, which widens the one before it.
    pub(crate) fn is_optional(&self) -> bool {
        let place = self.chapter.split('-').next().unwrap_or_default();
        self.is_elective || place.ends_with(char::is_alphabetic)
    }

    /// Every file or folder in which a release has had this exercise's code.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        self.places().map(|place| place.path)
    }
}
