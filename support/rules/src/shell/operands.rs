//! The files that a few well-known programs are given, so that a rule against reading `.env` also
//! sees `cat .env`. This catches slips. It cannot be complete: any program can open any file.

use std::path::PathBuf;
use std::sync::Arc;

use super::arguments::Arguments;
use super::braces::MAX_STEPS;
use super::findings::Findings;
use super::folders::MAX_PATH_BYTES;
use super::line::{Command, File, How};
use super::walkers::{READERS, SEARCHERS, WRITERS, Walker};
use super::word::{Word, is_in};

/// These jobs of git print what is in the files that they are given.
const GIT_READERS: &str = "annotate blame cat-file diff log show";
/// They write to their last operand, or into it.
const COPIERS: &str = "cp mv ln install";

impl Findings {
    pub(super) fn operands(&mut self, name: &str, command: &Command) {
        let first = self.line.files.len();
        self.named_files(name, command);
        let first_vague = self.line.files.len();

        let spelled_out = command.spelled_out();
        match &spelled_out {
            _ if command.arguments().iter().all(|word| word.uncut.is_none()) => {}
            Some(spelled_out) => self.named_files(name, spelled_out),
            None if first == first_vague => {}
            None => {
                self.doubt(format!("a word is over the limit of {MAX_STEPS} choices in braces"))
            }
        }
        let walk = Walker::of(name, spelled_out.as_ref().unwrap_or(command)).map(|walker| {
            for (writes, applies) in [(false, walker.reads), (true, walker.writes)] {
                let folders = walker.folders.iter().filter(|_| applies);
                folders.for_each(|folder| self.operand(&folder.join("**"), writes));
            }
            Arc::new(walker.walk)
        });

        let (shared, may_be_text) = (Arc::new(command.clone()), is_in(SEARCHERS, name));
        for (index, file) in self.line.files.iter_mut().enumerate().skip(first) {
            let (command, is_vague) = (Some(shared.clone()), index >= first_vague);
            file.how = How { command, walk: walk.clone(), is_vague, may_be_text, is_edit: false };
        }
        if name == "git" {
            self.output_of_git(command.arguments());
        }
    }

    fn named_files(&mut self, name: &str, command: &Command) {
        let arguments = Arguments::of(command);
        let operands = &arguments.operands;
        let has_pattern = arguments.has('e', "--regexp") || arguments.has('f', "--file");
        let has_pattern = has_pattern || arguments.has('e', "--expression");
        let skipped = usize::from(is_in(SEARCHERS, name) && !has_pattern);
        let paths: Vec<PathBuf> =
            operands.iter().skip(skipped).filter_map(|w| w.likely_path()).collect();

        let edits = is_in(WRITERS, name) || name == "sed" && arguments.has('i', "--in-place");
        let reads = is_in(READERS, name) || is_in(SEARCHERS, name);
        let last = || operands.last().and_then(|word| word.likely_path());
        let copies_to = match name {
            "sort" => arguments.value('o', "--output"),
            "uniq" if operands.len() == 2 => last(),
            _ if is_in(COPIERS, name) => arguments.value('t', "--target-directory").or_else(last),
            _ => None,
        };
        let copies_to = copies_to.filter(|path| path.as_os_str().len() <= MAX_PATH_BYTES);
        if let Some(target) = copies_to.as_ref().filter(|target| !paths.contains(target)) {
            self.operand(target, true);
        }
        let recurses = ['r', 'R'].iter().any(|&short| arguments.has(short, "--recursive"));
        let takes_folders = name == "mv"
            || is_in("rm cp chmod chown", name) && (recurses || arguments.has('a', "--archive"));
        for path in paths {
            if let Some(target) = copies_to.as_ref().filter(|target| **target != path) {
                self.operand(&target.join(path.file_name().unwrap_or_default()), true);
            }
            let is_target = copies_to.as_ref() == Some(&path);
            for (writes, applies) in [(false, reads && !is_target), (true, edits || is_target)] {
                if applies {
                    self.operand(&path, writes);
                }
                if applies && takes_folders && !is_target {
                    self.operand(&path.join("**"), writes);
                }
            }
        }
        for word in operands.iter().filter_map(|word| word.known()).filter(|_| name == "dd") {
            if let Some((key @ ("if" | "of"), path)) = word.split_once('=') {
                self.operand(path.as_ref(), key == "of");
            }
        }
        if name == "git" && operands.first().is_some_and(|job| is_in(GIT_READERS, &job.text)) {
            // `HEAD:.env` is that file as it once was.
            for word in operands[1..].iter().filter_map(|word| word.known()) {
                self.operand(word.rsplit(':').next().unwrap_or(word).as_ref(), false);
            }
        }
        self.makes_links |= name == "ln";
        if name == "cp" || name == "mv" {
            // They can put a link in a new place, under one of the names that they were given.
            let whole = |word: &&Word| !word.text.ends_with('.') || word.text == ".";
            let known = operands.iter().all(|word| word.path().is_some() && whole(word));
            self.makes_links |= !known || operands.first().is_some_and(|word| word.text == ".");
            let named = operands.iter().filter_map(|word| word.path()).chain(copies_to);
            self.placed.extend(named.filter_map(|path| path.file_name().map(Into::into)));
        }
    }

    /// `git diff --output=FILE` is a redirect in all but name, so to allow `git diff *` is not to
    /// allow it.
    fn output_of_git(&mut self, arguments: &[Word]) {
        for (index, word) in arguments.iter().enumerate() {
            let path = match word.text.strip_prefix("--output") {
                Some("") => arguments.get(index + 1).and_then(Word::path),
                Some(rest) if rest.starts_with('=') => word.known().map(|_| rest[1..].into()),
                _ => continue,
            };
            match path {
                Some(path) => self.file(File::new(path, true, true)),
                None => self.doubt_about(&word.source, "names a file only when the line runs"),
            }
        }
    }
}
