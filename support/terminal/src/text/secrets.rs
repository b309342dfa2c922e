//! What must not be shown: secrets, and scratch paths, which differ from run to run.
//!
//! `config::secrets` says what a secret is. This file finds the known ones in a text.

use std::{
    collections::BTreeMap,
    ops::Range,
    sync::{Mutex, MutexGuard, Once},
};

use crate::lock::lock;

/// Anything shorter would turn up by chance in ordinary text.
const SHORTEST_SECRET: usize = 6;

/// Each hidden text, and what is shown in its place.
static HIDDEN: Mutex<BTreeMap<String, &str>> = Mutex::new(BTreeMap::new());

/// From now on, `secret` is shown as `[secret]` on screen and in traces.
pub fn keep_secret(secret: &str) {
    let parts = config::secrets::parts(secret).into_iter();
    parts.filter(|part| part.len() >= SHORTEST_SECRET).for_each(|part| hide(part, "[secret]"));
}

/// `text` as the screen would show it, with secrets and scratch paths masked.
///
/// The secrets are those given to [`keep_secret`], and those in this process's environment.
pub fn mask(text: &str) -> String {
    let (mut masked, mut done) = (String::with_capacity(text.len()), 0);
    for (place, stand_in) in places(text) {
        masked.push_str(&text[done..place.start]);
        masked.push_str(stand_in);
        done = place.end;
    }
    masked + &text[done..]
}

pub(crate) fn hide(text: &str, stand_in: &'static str) {
    let mut form = text.to_owned();
    // As it is, inside JSON, and inside JSON that is itself a string in a request body.
    for _ in 0..3 {
        let quoted = serde_json::Value::from(form.as_str()).to_string();
        lock(&HIDDEN).insert(form, stand_in);
        form = quoted[1..quoted.len() - 1].to_owned();
    }
}

/// A tool can print the environment, so its secrets are known before any text is looked at.
fn hidden() -> MutexGuard<'static, BTreeMap<String, &'static str>> {
    static ENVIRONMENT: Once = Once::new();
    ENVIRONMENT.call_once(|| {
        for (name, value) in std::env::vars_os() {
            let found =
                config::secrets::in_variable(&name.to_string_lossy(), &value.to_string_lossy());
            found.iter().for_each(|secret| keep_secret(secret));
        }
    });
    lock(&HIDDEN)
}

/// Where hidden texts occur, in order. Two that overlap count as one, so no part of either shows.
fn places(text: &str) -> Vec<(Range<usize>, &'static str)> {
    let mut found = Vec::new();
    for (hidden, &stand_in) in hidden().iter() {
        let first = hidden.chars().next().map_or(1, char::len_utf8);
        let mut from = 0;
        while let Some(at) = text[from..].find(hidden.as_str()).map(|at| from + at) {
            found.push((at..at + hidden.len(), stand_in));
            from = at + first;
        }
    }
    found.sort_by_key(|(place, _)| place.start);
    found.dedup_by(|(next, _), (place, _)| {
        let overlaps = next.start < place.end;
        if overlaps {
            place.end = place.end.max(next.end);
        }
        overlaps
    });
    found
}

/// How much of `text` masks the same whatever follows it.
pub(crate) fn settled(text: &str) -> usize {
    let mut end = text.len();
    for hidden in hidden().keys() {
        let mut starts = text.len().saturating_sub(hidden.len() - 1)..end;
        let may_go_on = |&at: &usize| text.get(at..).is_some_and(|rest| hidden.starts_with(rest));
        end = starts.find(may_go_on).unwrap_or(end);
    }
    places(text).iter().find(|(place, _)| place.contains(&end)).map_or(end, |(at, _)| at.start)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_secret_is_masked_inside_json_and_inside_json_in_json() {
        keep_secret("quo\"te\\slash");
        let once = json!({"key": "quo\"te\\slash"}).to_string();
        assert_eq!(mask(&once), r#"{"key":"[secret]"}"#);
        assert_eq!(mask(&json!(once).to_string()), r#""{\"key\":\"[secret]\"}""#);
    }

    #[test]
    fn overlapping_secrets_leave_no_part_showing() {
        keep_secret("first-shared");
        keep_secret("shared-second");
        assert_eq!(mask("<first-shared-second>"), "<[secret]>");
    }

    #[test]
    fn a_headers_token_is_masked_without_its_scheme() {
        keep_secret("Bearer tok-0123456");
        assert_eq!(mask("bad token tok-0123456"), "bad token [secret]");
    }

    #[test]
    fn a_short_value_is_not_masked_everywhere() {
        keep_secret("1");
        keep_secret("");
        assert_eq!(mask("1 of 10"), "1 of 10");
    }
}
