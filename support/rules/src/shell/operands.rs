//! The files that a few well-known programs are given, so that a rule against reading `.env` also
//! sees `cat .env`. This catches slips. It cannot be complete: any program can open any file.

use std::path::PathBuf;

use super::arguments::Arguments;
use super::findings::Findings;
use super::folders::MAX_PATH_BYTES;
use super::line::{Command, File};
use super::word::{Word, is_in};

const READERS: &str = "cat tac head tail less more nl od xxd hexdump strings base64 cut sort uniq \
    diff cmp comm fold join paste rev zcat bat source . cp mv install";
/// Their first operand is a pattern or a script, unless an option gave that.
const SEARCHERS: &str = "grep egrep fgrep rg sed awk jq";
const WRITERS: &str = "tee touch truncate rm rmdir unlink shred mkdir chmod chown mv";
/// They write to their last operand, or into it.
const COPIERS: &str = "cp mv ln install";

impl Findings {
    pub(super) fn operands(&mut self, name: &str, command: &Command) {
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
        if name == "git" {
            self.output_of_git(command.arguments());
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
                Some(path) => self.file(File { path, writes: true, is_redirect: true }),
                None => self.doubt_about(&word.source, "names a file only when the line runs"),
            }
        }
    }
}
