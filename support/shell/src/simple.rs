//! One simple command: words, with redirects anywhere among them.

use std::path::Path;

use crate::line::File;
use crate::reader::{Reader, UNKNOWN_SYNTAX, is_in};
use crate::word::{HOLE, Word};

/// Longest first, so that `>>` is not read as `>`.
const REDIRECTS: [&str; 11] = ["<<<", "&>>", "<<", "<>", "<&", ">>", ">|", ">&", "&>", "<", ">"];
const NOT_FILES: &str = "/dev/null /dev/stdout /dev/stderr /dev/zero /dev/random /dev/urandom";

impl Reader<'_> {
    pub(crate) fn simple_command(&mut self) {
        let mut words = Vec::new();
        loop {
            self.skip_blanks();
            if self.rest().starts_with('#') {
                break;
            }
            if self.redirect() {
                continue;
            }
            let word = self.word();
            if word.source.is_empty() {
                break;
            }
            // `{name}> file` sets a variable.
            if word.source.starts_with('{') && self.rest().starts_with(['<', '>']) {
                self.found.doubt_about(&word.source, UNKNOWN_SYNTAX);
            }
            words.push(word);
        }
        self.found.simple_command(words);
    }

    /// Reads a redirect, if one starts here.
    fn redirect(&mut self) -> bool {
        let start = self.at;
        let digits = self.rest().bytes().take_while(u8::is_ascii_digit).count();
        let (stream, rest) = self.rest().split_at(digits);
        let Some(operator) = REDIRECTS.into_iter().find(|operator| rest.starts_with(operator))
        else {
            return false;
        };
        if rest.starts_with("<(") || rest.starts_with(">(") || digits > 0 && rest.starts_with('&') {
            return false;
        }
        self.at += digits + operator.len();

        // Only the three usual streams, each in its usual direction: after `1< file`, a write to
        // /dev/stdout would open that file again, for writing.
        let usual = if operator.starts_with('<') { "0" } else { "1 2" };
        if operator == "<&" || digits > 0 && !is_in(usual, stream) {
            self.doubt_from(start, "redirects an unusual stream");
        }
        if operator == "<<" {
            self.heredoc_marker();
            return true;
        }
        self.skip_blanks();
        // Bash ends the word after the dash of `>&-`, whatever follows.
        if operator == ">&" && self.eat("-") {
            return true;
        }
        let is_pipe = self.at_process_substitution();
        let target = self.word();
        match operator {
            _ if target.source.is_empty() || target.source.starts_with('#') => {
                self.doubt_from(start, UNKNOWN_SYNTAX);
            }
            "<<<" => {}
            ">&" if is_in("1 2", &target.source) => {}
            ">&" => {
                self.doubt_from(start, "redirects an unusual stream");
                self.file(&target, true);
            }
            _ if is_pipe && target.source.ends_with(')') && target.text.chars().eq([HOLE]) => {}
            "<>" => [false, true].into_iter().for_each(|writes| self.file(&target, writes)),
            _ => self.file(&target, operator != "<"),
        }
        true
    }

    fn file(&mut self, target: &Word, writes: bool) {
        match target.path() {
            _ if is_in(NOT_FILES, &target.text) => {}
            Some(path) if !is_special(&path) => {
                self.found.file(File { path, writes, is_redirect: true });
            }
            Some(_) => self.found.doubt_about(&target.source, "is not an ordinary file"),
            None => self.found.doubt_about(&target.source, "names a file only when the line runs"),
        }
    }
}

/// `/dev/tcp/..` is the network, and `/dev/fd/0` or `/proc/self/..` differ from process to process.
pub(crate) fn is_special(path: &Path) -> bool {
    let names: Vec<&str> = path.iter().filter_map(|name| name.to_str()).collect();
    names.windows(2).any(|pair| match pair[0] {
        "dev" => is_in("fd stdin stdout stderr tcp udp tty", pair[1]),
        "proc" => is_in("self thread-self", pair[1]) || pair[1].parse::<u32>().is_ok(),
        _ => false,
    })
}
