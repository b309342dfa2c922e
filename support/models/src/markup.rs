//! A model writes its calls as markup, and its server turns that into calls. When the server fails
//! to, the markup arrives as the answer: nothing has run, and the task seems done.
//!
//! We do not run it either. Text may only quote a call, from a page that the model has read.

use serde_json::Value;

use crate::ToolSpec;
use crate::oddities::{CALL_TAGS, CALL_TOKENS};

/// Whether `text` is, or ends in, a tool call in some model's own markup. An answer that speaks of
/// such markup, in a sentence or as code, is not.
pub fn is_call_markup(text: &str) -> bool {
    let ends_as_markup = text.trim_end().ends_with(['>', '}', ']']);
    outside_code(text, &['<', '[']).any(|at| {
        let begins_line = || {
            let before = text[..at].trim_end_matches([' ', '\t']);
            before.is_empty() || before.ends_with('\n')
        };
        opens_call(&text[at..]) && (ends_as_markup || begins_line())
    })
}

fn opens_call(text: &str) -> bool {
    // The bars of a special token come out in several forms, and sometimes twice.
    let token = text[1..].trim_start_matches(['｜', '|', '‖', ' ']);
    let has_bar = text[1..text.len() - token.len()].contains(|c| c != ' ');
    (has_bar && CALL_TOKENS.iter().any(|name| starts_with(token, name)))
        || CALL_TAGS.iter().any(|tag| starts_with(text, tag))
}

/// Whether all of `text` is the JSON of a call to one of `tools`, as small models write it.
pub(crate) fn is_call_json(text: &str, tools: &[ToolSpec]) -> bool {
    let text = text.trim().trim_matches('`').trim_start_matches("json");
    let call: Value = serde_json::from_str(text).unwrap_or_default();
    let call = call.get(0).unwrap_or(&call);
    (call["arguments"].is_object() || call["parameters"].is_object())
        && call["description"].is_null()
        && tools.iter().any(|tool| call["name"] == tool.name)
}

/// Each place of one of `marks` in `text`, but for those between backticks.
pub(crate) fn outside_code<'a>(
    text: &'a str,
    marks: &'a [char],
) -> impl Iterator<Item = usize> + 'a {
    // How many backticks opened the code that we are in, and how many have just gone by.
    let (mut open, mut run) = (0, 0);
    text.char_indices().filter_map(move |(at, c)| {
        if c == '`' {
            run += 1;
            return None;
        }
        match std::mem::take(&mut run) {
            ticks if open == 0 => open = ticks,
            ticks if ticks == open => open = 0,
            _ => {}
        }
        // Only a fence goes on past the end of its line.
        if c == '\n' && open < 3 {
            open = 0;
        }
        (open == 0 && marks.contains(&c)).then_some(at)
    })
}

pub(crate) fn starts_with(text: &str, start: &str) -> bool {
    text.get(..start.len()).is_some_and(|first| first.eq_ignore_ascii_case(start))
}
