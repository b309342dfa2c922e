//! What must not be shown: secrets, and scratch paths, which differ from run to run.

use std::{collections::BTreeMap, ops::Range, sync::Mutex};

use crate::lock;

/// Anything shorter would turn up by chance in ordinary text.
const SHORTEST_SECRET: usize = 6;

/// Each hidden text, and what is shown in its place.
static HIDDEN: Mutex<BTreeMap<String, &str>> = Mutex::new(BTreeMap::new());

/// From now on, `secret` is shown as `[secret]` on screen and in traces.
pub fn keep_secret(secret: &str) {
    let secret = secret.trim();
    if secret.len() >= SHORTEST_SECRET {
        hide(secret, "[secret]");
    }
    // A server that echoes a header's token leaves out the scheme.
    if let Some((scheme, token)) = secret.split_once(' ')
        && ["bearer", "basic", "token"].contains(&scheme.to_ascii_lowercase().as_str())
    {
        keep_secret(token);
    }
}

/// `text` as the screen would show it, with secrets and scratch paths masked.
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

/// Where hidden texts occur, in order. Two that overlap count as one, so no part of either shows.
fn places(text: &str) -> Vec<(Range<usize>, &'static str)> {
    let mut found = Vec::new();
    for (hidden, &stand_in) in lock(&HIDDEN).iter() {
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
    for hidden in lock(&HIDDEN).keys() {
        let mut starts = text.len().saturating_sub(hidden.len() - 1)..end;
        let may_go_on = |&at: &usize| text.get(at..).is_some_and(|rest| hidden.starts_with(rest));
        end = starts.find(may_go_on).unwrap_or(end);
    }
    places(text).iter().find(|(place, _)| place.contains(&end)).map_or(end, |(at, _)| at.start)
}

/// A tool can print the environment, so what looks like a secret there is masked too.
pub(crate) fn keep_environment_secrets() {
    for (name, value) in std::env::vars_os() {
        if let Some(secret) = secret_in(&name.to_string_lossy(), &value.to_string_lossy()) {
            keep_secret(secret);
        }
    }
}

fn secret_in<'a>(name: &str, value: &'a str) -> Option<&'a str> {
    let secret = if names_a_secret(name) { value } else { password_in_url(value)? };
    // `ollama` and `postgres` are common placeholders. Masking them would garble ordinary words.
    let placeholder = secret.len() < 12 && secret.bytes().all(|byte| byte.is_ascii_lowercase());
    (!placeholder).then_some(secret)
}

fn names_a_secret(name: &str) -> bool {
    const ENDINGS: [&str; 7] =
        ["TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "APIKEY", "CREDENTIALS"];
    const WORDS: [&str; 5] = ["KEY", "PASS", "PAT", "AUTHORIZATION", "COOKIE"];
    const ABOUT_A_SECRET: [&str; 7] = ["FILE", "PATH", "DIR", "URL", "NAME", "TYPE", "HEADER"];

    let name = name.to_ascii_uppercase();
    let secret = |word: &str| WORDS.contains(&word) || ENDINGS.iter().any(|e| word.ends_with(e));
    let only_about = name.rsplit('_').next().is_some_and(|last| ABOUT_A_SECRET.contains(&last));
    // Git passes settings such as `safe.directory` to its children in GIT_CONFIG_KEY_0 and so on.
    let gits = name.starts_with("GIT_CONFIG_KEY_");
    models::KEY_VARIABLES.contains(&name.as_str())
        || (name.split('_').any(secret) && !only_about && !gits)
}

fn password_in_url(value: &str) -> Option<&str> {
    let authority = value.split_once("://")?.1.split('/').next()?;
    Some(authority.rsplit_once('@')?.0.split_once(':')?.1)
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

    #[test]
    fn variables_are_judged_by_name_and_urls_by_their_password() {
        for name in ["GITHUB_TOKEN", "PGPASSWORD", "AWS_SECRET_ACCESS_KEY", "db_pass"] {
            assert_eq!(secret_in(name, "Zx81-k3y"), Some("Zx81-k3y"), "{name}");
        }
        for name in ["PATH", "PWD", "KEYBOARD", "TOKEN_FILE", "MAX_TOKENS", "SSH_AUTH_SOCK"] {
            assert_eq!(secret_in(name, "Zx81-k3y"), None, "{name}");
        }
        assert_eq!(secret_in("DB", "postgres://app:Zx81-k3y@localhost/db"), Some("Zx81-k3y"));
        assert_eq!(secret_in("OPENAI_API_KEY", "ollama"), None);
    }
}
