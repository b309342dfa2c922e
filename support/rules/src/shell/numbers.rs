//! Arithmetic evaluates text: if `x` holds `a[$(rm y)]`, then `$((x))` and `[[ $x -eq 1 ]]` run
//! `rm`. So it is understood only on values that are sure to be numbers.

use super::findings::Findings;
use super::word::{is_in, is_name, is_private};

const SIGNS: [char; 8] = [' ', '+', '-', '*', '/', '%', '(', ')'];

impl Findings {
    /// Notes `name=value`. `None` stands for a value that is not in the line.
    pub(super) fn assignment(&mut self, name: &str, value: Option<&str>) {
        *self.holds_a_number.entry(name.into()).or_insert(true) &= value.is_some_and(is_number);
    }

    /// Whether `source` may be used in arithmetic. For a variable, the end of the line will tell.
    pub(super) fn number(&mut self, source: &str) -> bool {
        let name = variable(unquoted(source));
        self.used_as_numbers.extend(name.map(String::from));
        name.is_some() || is_number(source)
    }

    /// A variable holds a number if the line sets it, and never to anything else.
    pub(super) fn settle_numbers(&mut self) {
        for name in std::mem::take(&mut self.used_as_numbers) {
            if name == "_" || !is_private(&name) || self.holds_a_number.get(&name) != Some(&true) {
                let problem = "may hold more than a number, and so evaluate text as code";
                self.doubt_about(&format!("${name}"), problem);
            }
        }
    }
}

/// The values in a sum.
pub(super) fn terms(sum: &str) -> impl Iterator<Item = &str> {
    sum.split(SIGNS).filter(|term| !term.is_empty())
}

fn is_number(source: &str) -> bool {
    let source = unquoted(source);
    let between = |start, end| source.strip_prefix(start)?.strip_suffix(end);
    is_plain_number(source.strip_prefix('-').unwrap_or(source))
        || between("$(", ")").is_some_and(counts_lines)
        || between("$((", "))")
            .is_some_and(|sum| terms(sum).all(|t| is_plain_number(t) || variable(t).is_some()))
}

fn is_plain_number(source: &str) -> bool {
    let length_of = source.strip_prefix("${#").and_then(|rest| rest.strip_suffix('}'));
    source.bytes().all(|byte| byte.is_ascii_digit())
        || is_in("$? $# $$ ${PIPESTATUS[0]} ${PIPESTATUS[1]}", source)
        || length_of.is_some_and(is_name)
}

/// One pipeline, of which only `wc -l` prints.
fn counts_lines(script: &str) -> bool {
    let is_one_pipeline = !script.contains(|c| ";&\n#>()`\\".contains(c)) && !script.contains("||");
    let file = script.strip_prefix("wc -l < ");
    is_one_pipeline
        && (script.ends_with("| wc -l")
            || file.is_some_and(|file| !file.contains([' ', '\t', '|', '$', '*', '?', '[', '{'])))
}

fn variable(source: &str) -> Option<&str> {
    let in_braces = source.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
    Some(in_braces.or(source.strip_prefix('$')).unwrap_or(source)).filter(|name| is_name(name))
}

fn unquoted(source: &str) -> &str {
    source.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(source)
}
