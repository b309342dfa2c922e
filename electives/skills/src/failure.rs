//! When a snippet has failed. `grep` exits with 1 to say "none", and `diff` to say "they differ".

use models::{Output, Status, ToolCall};

/// For these, 1 is an answer. The list is Claude Code's.
const ANSWER_WITH_1: [&str; 10] =
    ["grep", "egrep", "fgrep", "rg", "find", "diff", "test", "[", "git diff", "git grep"];

/// What `call` gave, if it worked.
pub(crate) fn text_of(call: &ToolCall, output: &Output) -> Option<String> {
    if output.status == Status::Ok {
        return Some(output.text());
    }
    let (status, text) = plugin_files::exit_status(&output.text())?;
    let line = call.arguments["command"].as_str()?.lines().next_back()?;
    let words = shlex::split(line)?;
    let last = words.rsplit(|word| ["|", "||", "&&"].contains(&&**word) || word.ends_with(';'));
    let last = last.take(1).flatten().fold(String::new(), |all, word| all + word + " ");
    let is_answer = ANSWER_WITH_1.iter().any(|name| last.starts_with(&format!("{name} ")));
    (output.status == Status::Error && status == 1 && is_answer).then_some(text)
}
