//! Assignments. `RUST_LOG=debug git log` runs git, and `GIT_PAGER=./x git log` also runs `./x`.
//!
//! A few variables are known to be harmless, and a rule may leave them out. Any other stays part of
//! the command, so a rule must spell it out. Those that steer bash or the loader are a doubt.

use super::findings::Findings;
use super::line::Command;
use super::word::{Count, Word, is_in, is_private};

const HARMLESS: &str = "RUST_LOG RUST_BACKTRACE RUST_LIB_BACKTRACE RUST_TEST_THREADS \
    CARGO_TERM_COLOR CARGO_INCREMENTAL NODE_ENV PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE GOOS \
    GOARCH CGO_ENABLED CI DEBUG NO_COLOR FORCE_COLOR CLICOLOR CLICOLOR_FORCE COLUMNS LINES TERM TZ";
const STEERS_THE_SHELL: &str = "PATH HOME PWD OLDPWD CDPATH ENV IFS SHELL SHELLOPTS GLOBIGNORE \
    EXECIGNORE POSIXLY_CORRECT PROMPT_COMMAND PS0 PS1 PS2 PS3 PS4 RANDOM SRANDOM SECONDS OPTIND \
    HISTCMD MAILCHECK GCONV_PATH LOCPATH PIPESTATUS";
const STEERING_PREFIXES: [&str; 4] = ["BASH", "LD_", "DYLD_", "TEXTDOMAIN"];

impl Findings {
    /// Whether `word`, which assigns to `name`, cannot change what a program does.
    pub(super) fn is_harmless(&mut self, name: &str, word: &Word) -> bool {
        self.assignment(name, None);
        let value = word.text.split_once('=').map_or("", |(_, value)| value);
        let is_locale = name == "LANG" || name.starts_with("LC_");
        // In some older encodings a backslash can be half of a character, which moves the quotes.
        let usual = word.known().is_some() && (is_in("C POSIX", value) || value.ends_with("UTF-8"));
        // `IFS= read` is the usual way to read whole lines.
        if word.source == "IFS=" || is_locale && usual && !value.contains('/') {
            return true;
        }
        let steers = STEERING_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
        if steers || is_locale || is_in(STEERS_THE_SHELL, name) {
            self.doubt_about(name, "is a variable that changes what commands mean");
        }
        is_in(HARMLESS, name)
    }

    /// A rule for `export *` is not enough: it must name each variable that is not harmless.
    pub(super) fn export(&mut self, command: &Command) -> bool {
        const MAX_VARIABLES: usize = 16;
        let mut arguments = command.words.iter().enumerate().skip(command.program + 1);
        if arguments.len() > MAX_VARIABLES {
            self.doubt(format!(
                "the line is over the limit of {MAX_VARIABLES} variables in one export"
            ));
        }
        arguments.len() <= MAX_VARIABLES
            && arguments.all(|(program, word)| {
                let Some(name) = word.assigns() else { return false };
                if !self.is_harmless(name, word) {
                    self.line.commands.push(Command { program, ..command.clone() });
                }
                word.count == Count::One
            })
    }

    /// `for` and `read` give a variable values that we cannot see.
    pub(super) fn loop_variable(&mut self, name: &Word) {
        self.assignment(&name.source, None);
        if !is_private(&name.source) {
            self.doubt_about(&name.source, "may be a variable that programs read; use lower case");
        }
    }
}
