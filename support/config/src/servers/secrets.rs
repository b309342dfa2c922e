//! Which values must never be shown.
//!
//! Masking every value would be safe and useless: with `DEBUG=true` in an entry, each "true" in a
//! trace would vanish. So a value counts as secret by where it stands: in a header, under a name
//! such as `API_KEY`, after a flag such as `--token`, or as the password in a URL.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use crate::Launch;

/// Anything shorter would be masked inside ordinary words and numbers.
const MIN_SECRET_BYTES: usize = 4;

const SECRET_WORDS: [&str; 12] = [
    "auth",
    "authorization",
    "bearer",
    "cookie",
    "credential",
    "credentials",
    "jwt",
    "key",
    "pass",
    "pat",
    "sig",
    "signature",
];
/// These count at the end of a word too: `PGPASSWORD`.
const SECRET_ENDINGS: [&str; 8] =
    ["accesskey", "apikey", "passphrase", "passwd", "password", "privatekey", "secret", "token"];
/// `TOKEN_FILE` says where a secret is, and `AUTH_MODE` how it is used. Neither is one.
const ABOUT_A_SECRET: [&str; 14] = [
    "dir", "enabled", "endpoint", "file", "host", "limit", "method", "mode", "name", "path",
    "port", "type", "uri", "url",
];
const ORDINARY_VALUES: [&str; 7] = ["true", "false", "null", "none", "bearer", "basic", "token"];
const ORDINARY_HEADERS: [&str; 4] = ["accept", "content-", "mcp-protocol-version", "user-agent"];

#[derive(Default)]
pub(super) struct Secrets(BTreeSet<String>);

impl Secrets {
    /// Longest first, so that masking a part never leaves the rest of a longer secret showing.
    pub(super) fn longest_first(self) -> Vec<String> {
        let mut secrets: Vec<String> = self.0.into_iter().collect();
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        secrets
    }

    pub(super) fn scan_launch(&mut self, launch: &Launch) {
        match launch {
            Launch::Stdio(stdio) => {
                self.scan_arguments(stdio.command.split(' '));
                self.scan_arguments(stdio.args.iter().map(String::as_str));
                stdio.env.iter().for_each(|(name, value)| self.scan_pair(name, value));
            }
            Launch::Http(remote) | Launch::Sse(remote) => {
                self.scan_url(&remote.url);
                remote.headers.iter().for_each(|(name, value)| self.scan_header(name, value));
            }
        }
    }

    /// An entry is shown to the user even when it is broken, and under keys that we do not know.
    pub(super) fn scan_written(&mut self, written: &Value) {
        for (key, value) in written.as_object().into_iter().flatten() {
            match value {
                Value::String(line) if key == "command" || key == "args" => {
                    self.scan_arguments(line.split(' '));
                }
                Value::String(text) => self.scan_pair(key, text),
                Value::Array(items) => {
                    self.scan_arguments(items.iter().filter_map(Value::as_str));
                    items
                        .iter()
                        .filter_map(Value::as_str)
                        .for_each(|item| self.scan_pair(key, item));
                }
                Value::Object(headers) if key == "headers" => {
                    for (name, value) in headers {
                        self.scan_header(name, value.as_str().unwrap_or_default());
                    }
                }
                _ => self.scan_written(value),
            }
        }
    }

    pub(super) fn scan_pair(&mut self, name: &str, value: &str) {
        if is_secret_name(name) {
            self.add(value);
        }
        self.scan_url(value);
        // Some servers take all their headers as JSON in one variable.
        if value.starts_with('{')
            && let Ok(nested) = serde_json::from_str(value)
        {
            self.scan_written(&nested);
        }
    }

    fn scan_header(&mut self, name: &str, value: &str) {
        if !ORDINARY_HEADERS.iter().any(|start| name.to_lowercase().starts_with(start)) {
            self.add(value);
        }
    }

    /// `--token abc`, `--token=abc`, Docker's `-e TOKEN=abc`, and `--header "X-Api-Key: abc"`.
    fn scan_arguments<'a>(&mut self, arguments: impl Iterator<Item = &'a str>) {
        let mut flag = "";
        for argument in arguments {
            let is_flag = argument.starts_with('-');
            self.scan_pair(if is_flag { "" } else { flag }, argument);
            if let Some((name, value)) = argument.split_once(['=', ':'])
                && !name.contains([' ', '{'])
            {
                self.scan_pair(name, value);
            }
            flag = if is_flag && !argument.contains('=') { argument } else { "" };
        }
    }

    fn scan_url(&mut self, text: &str) {
        let Some((_, rest)) = text.split_once("://") else { return };
        let authority = rest.split(['/', '?']).next().unwrap_or_default();
        if let Some((user, _)) = authority.rsplit_once('@') {
            match user.split_once(':') {
                Some((_, password)) if !password.is_empty() => self.add(password),
                // With no password, a web URL's "user" is a token; a database's is just a user.
                _ if text.starts_with("http") => self.add(user.trim_end_matches(':')),
                _ => {}
            }
        }
        let query = rest.split_once('?').map_or("", |(_, query)| query);
        for (name, value) in query.split(['&', '#']).filter_map(|pair| pair.split_once('=')) {
            if is_secret_name(name) {
                self.add(value);
            }
        }
    }

    fn add(&mut self, value: &str) {
        let value = value.trim();
        let is_placeholder = value.contains("${") && value.ends_with('}');
        let is_path = value.starts_with("./")
            || (Path::new(value).is_absolute() && Path::new(value).exists());
        let is_ordinary = ORDINARY_VALUES.contains(&value.to_lowercase().as_str());
        if value.len() < MIN_SECRET_BYTES || is_placeholder || is_path || is_ordinary {
            return;
        }
        self.0.insert(value.to_owned());
        // A server that rejects "Bearer abc" tends to quote only the "abc".
        if let Some((scheme, token)) = value.split_once(' ')
            && ORDINARY_VALUES.contains(&scheme.to_lowercase().as_str())
            && token.trim().len() >= MIN_SECRET_BYTES
        {
            self.0.insert(token.trim().to_owned());
        }
    }
}

/// Goes by whole words, so that `apiKey` and `API_KEY` count, and `KEYBOARD` and `AUTHOR` do not.
fn is_secret_name(name: &str) -> bool {
    let mut spaced = String::new();
    let mut after_lowercase = false;
    for character in name.chars() {
        if after_lowercase && character.is_uppercase() {
            spaced.push(' ');
        }
        after_lowercase = character.is_lowercase();
        spaced.push(if character.is_alphabetic() { character.to_ascii_lowercase() } else { ' ' });
    }
    let words: Vec<&str> = spaced.split_whitespace().collect();
    let is_secret = |word: &&str| {
        SECRET_WORDS.contains(word)
            || SECRET_ENDINGS.iter().any(|ending| word.ends_with(ending))
            // Alone, PWD is the current folder.
            || (*word == "pwd" && words.len() > 1)
    };
    words.iter().any(is_secret) && words.last().is_some_and(|last| !ABOUT_A_SECRET.contains(last))
}
