//! Bash's own commands. Many can run text as code or change what a later name means:
//! `printf -v 'a[$(rm x)]' y` runs `rm`, and `hash -p /bin/rm ls` turns `ls` into it.

use super::arguments::are_plain_options;
use super::findings::Findings;
use super::line::Command;
use super::word::{Count, KEYWORDS, Word, is_in};

/// Every builtin and keyword that is neither plain, like `echo`, nor dealt with by name.
const NOT_UNDERSTOOD: &str = "alias bind caller compgen complete compopt coproc declare enable fc \
    function getopts hash history let local mapfile readarray readonly select shopt trap typeset \
    unalias [[ ]]";

impl Findings {
    pub(super) fn builtin(&mut self, name: &str, command: &Command) {
        let arguments = command.arguments();
        let no_options = !arguments.iter().any(|w| w.could_be_option() && w.source != "$!");
        let understood = match name {
            "printf" => arguments.first().is_none_or(|w| !w.could_be_option() || w.text == "--"),
            "test" | "[" => self.is_plain_test(arguments),
            "set" => are_plain_options(arguments),
            "wait" | "jobs" => {
                no_options && arguments.iter().all(|word| !word.source.contains('['))
            }
            "read" | "unset" => {
                let words = arguments.iter().filter(|word| word.source != "-r");
                let (options, names): (Vec<_>, Vec<_>) = words.partition(|w| w.could_be_option());
                names.into_iter().for_each(|name| self.loop_variable(name));
                options.is_empty()
            }
            "export" => self.export(command),
            "cd" | "pushd" | "popd" => {
                self.change_folder(name, command);
                true
            }
            _ => !is_in(NOT_UNDERSTOOD, name) && !is_in(KEYWORDS, name),
        };
        if !understood {
            self.doubt_about(&command.to_string(), "may run text as code or change what runs");
        }
        if name == "trap" {
            arguments.iter().take(1).filter_map(Word::known).for_each(|code| self.script(code));
        }
    }

    /// `test -v 'a[$(rm x)]'` runs `rm`, and so does `test $x` for the right `x`.
    fn is_plain_test(&mut self, arguments: &[Word]) -> bool {
        let could_index = |word: &Word| word.known().is_none_or(|text| text.contains('['));
        arguments.iter().all(|word| word.count == Count::One || self.number(&word.source))
            && !arguments.windows(2).any(|pair| pair[0].could_be("-v") && could_index(&pair[1]))
    }
}
