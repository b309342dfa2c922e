//! The compiler's errors about async code, which are long, and written for those who know it.

use super::bench::Diagnostic;

const NOT_AWAITED: &str = "An `.await` is missing. Calling an async function runs none of it: you get \
    a future, the work not yet begun. Put `.await` after that call to get its value, or `.await?` if \
    that is a `Result`. See docs/async.md, \"A future, and `.await`\".";

const AWAITED_TOO_SOON: &str = "There is an `.await` too many: this is a finished value, where a future \
    is wanted. A function that is not async needs none. And one that limits a wait takes the work \
    before it has begun, as in `timeout(limit, work()).await`. See docs/async.md, \"To cancel a \
    future, drop it\".";

const NO_ATTRIBUTE: &str = "If this is an `async fn` of one of our traits, put `#[async_trait]` above \
    the `impl`, with `use async_trait::async_trait;`. See docs/async.md, \"`async fn` in a trait\".";

/// How the compiler writes the futures that the course's functions give.
const FUTURES: [&str; 6] =
    ["Future<", "impl Future", "found future", "Pin<Box<...>>", "`Timeout<", "`JoinAll<"];

/// Using a value as what it is not: a wrong type, or a trait, method, operator or field that it lacks.
const MISUSES: [&str; 7] = ["E0308", "E0277", "E0599", "E0369", "E0600", "E0608", "E0609"];

const SUGGESTION: &str = "consider `await`ing";

/// What this comes to in plain words, if it is about async. The learner's code, which it quotes,
/// is not searched.
pub(super) fn explain(said: &Diagnostic) -> Option<&'static str> {
    let labels = said.spans.iter().filter_map(|span| span.label.as_deref());
    let words = labels.fold(said.message.clone(), |words, label| words + "\n" + label);
    let notes_say = |text| said.children.iter().any(|note| note.message.contains(text));
    let code = said.code.as_ref().map_or("", |code| &code.code);

    if said.message.ends_with("is not a future") {
        Some(AWAITED_TOO_SOON)
    } else if code == "E0195" {
        Some(NO_ATTRIBUTE)
    } else {
        let is_misused = MISUSES.contains(&code) && FUTURES.iter().any(|it| words.contains(it));
        let is_unused = code == "unused_must_use" && words.contains("Future");
        (is_misused || is_unused || notes_say(SUGGESTION)).then_some(NOT_AWAITED)
    }
}

/// Such an error's place, and where the compiler would put an `.await`, without its notes on traits.
pub(super) fn shorten(rendered: &str) -> String {
    let mut is_kept = true;
    let lines = rendered.lines().filter(|line| {
        if ["= ", "note: ", "help: "].iter().any(|start| line.trim_start().starts_with(start)) {
            is_kept = line.starts_with("help: ") && line.contains(SUGGESTION);
        }
        is_kept
    });
    lines.map(|line| format!("{line}\n")).collect()
}
