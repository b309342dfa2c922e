//! The files that a few well-known programs are given, so that a rule against reading `.env` also
//! sees `cat .env`. This catches slips. It cannot be complete: any program can open any file.

use std::path::PathBuf;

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
        self.moved_by = Some(command.to_string());
        self.folder.extend(command.arguments().last().and_then(Word::path).iter());
        if self.folder.as_os_str().len() > MAX_PATH_BYTES {
            self.folder.clear();
        }
    }

    pub(crate) fn operands(&mut self, name: &str, command: &Command) {
        let (options, operands): (Vec<&Word>, Vec<&Word>) =
            command.arguments().iter().partition(|word| word.text.starts_with('-'));
        let has = |starts: &[&str]| {
            options.iter().any(|word| starts.iter().any(|start| word.text.starts_with(start)))
        };
        let skipped = usize::from(is_in(SEARCHERS, name) && !has(&["-e", "-f"]));
        let paths: Vec<PathBuf> = operands.iter().skip(skipped).filter_map(|w| w.path()).collect();

        let edits = is_in(WRITERS, name) || name == "sed" && has(&["-i", "-Ei", "--in-place"]);
        let reads = is_in(READERS, name) || is_in(SEARCHERS, name);
        let copies_to = operands.last().filter(|_| is_in(COPIERS, name)).and_then(|w| w.path());
        let copies_to = copies_to.filter(|path| path.as_os_str().len() <= MAX_PATH_BYTES);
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
