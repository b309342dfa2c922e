//! The files that a few well-known programs are given, so that a rule against reading `.env` also
//! sees `cat .env`. This catches slips. It cannot be complete: any program can open any file.

use std::path::PathBuf;

use crate::arguments::Arguments;
use crate::findings::Findings;
use crate::line::{Command, File};
use crate::reader::is_in;
use crate::word::Word;

const READERS: &str = "cat tac head tail less more nl od xxd hexdump strings base64 cut sort uniq \
    diff cmp source . cp mv install";
/// Their first operand is a pattern or a script, unless an option gave that.
const SEARCHERS: &str = "grep egrep fgrep rg sed awk jq";
const WRITERS: &str = "tee touch truncate rm rmdir unlink shred mkdir chmod chown mv";
/// They write to their last operand, or into it.
const COPIERS: &str = "cp mv ln install";

/// No system opens a longer path.
const MAX_PATH_BYTES: usize = 4096;

impl Findings {
    pub(crate) fn change_folder(&mut self, command: &Command) {
        let target = command.arguments().last().and_then(Word::path);
        // One plain `cd` leaves two places to be in. With `..`, bash does not follow links as we do.
        let is_plain = command.words[command.program].text == "cd"
            && command.arguments().len() == 1
            && !command.arguments()[0].text.starts_with('-')
            && target.as_ref().is_some_and(|path| !path.iter().any(|part| part == ".."))
            && std::env::var_os("CDPATH").is_none();
        match is_plain && self.plain_cd.is_none() {
            true => self.plain_cd = Some(command.to_string()),
            false => self.moved_by = Some(command.to_string()),
        }
        self.folder.extend(target.iter());
        if self.folder.as_os_str().len() > MAX_PATH_BYTES {
            self.folder.clear();
            self.moved_by = Some(command.to_string());
        }
    }

    pub(crate) fn operands(&mut self, name: &str, command: &Command) {
        let arguments = Arguments::of(command);
        let operands = &arguments.operands;
        let has_pattern = arguments.has('e', "--regexp") || arguments.has('f', "--file");
        let has_pattern = has_pattern || arguments.has('e', "--expression");
        let skipped = usize::from(is_in(SEARCHERS, name) && !has_pattern);
        let paths: Vec<PathBuf> = operands.iter().skip(skipped).filter_map(|w| w.path()).collect();

        let edits = is_in(WRITERS, name) || name == "sed" && arguments.has('i', "--in-place");
        let reads = is_in(READERS, name) || is_in(SEARCHERS, name);
        let last = || operands.last().and_then(|word| word.path());
        let copies_to = match name {
            "sort" => arguments.value('o', "--output"),
            "uniq" if operands.len() == 2 => last(),
            _ if is_in(COPIERS, name) => arguments.value('t', "--target-directory").or_else(last),
            _ => None,
        };
        let copies_to = copies_to.filter(|path| path.as_os_str().len() <= MAX_PATH_BYTES);
        if let Some(target) = copies_to.as_ref().filter(|target| !paths.contains(target)) {
            self.operand(target.clone(), true);
        }
        for path in paths {
            if let Some(target) = copies_to.as_ref().filter(|target| **target != path) {
                self.operand(target.join(path.file_name().unwrap_or_default()), true);
            }
            let is_target = copies_to.as_ref() == Some(&path);
            if reads && !is_target {
                self.operand(path.clone(), false);
            }
            if edits || is_target {
                self.operand(path, true);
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

    /// We cannot tell whether an earlier `cd` ran, so the file is listed in both places.
    fn operand(&mut self, path: PathBuf, writes: bool) {
        if path.as_os_str().len() > MAX_PATH_BYTES {
            return;
        }
        let moved = Some(self.folder.join(&path)).filter(|moved| *moved != path);
        for path in [Some(path), moved].into_iter().flatten() {
            self.file(File { path, writes, is_redirect: false });
        }
    }
}
