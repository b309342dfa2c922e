//! The YAML between two lines of `---`, as people write it.
//!
//! Every value stays the text that was typed, so `name: 1.10` is not a number and `name: no` is not
//! false. Nothing nested is built, so no file can make the reader recurse or multiply.

use std::collections::HashMap;
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, bail, ensure};
use regex_lite::Regex;
use saphyr_parser::{Event, Parser, ScalarStyle};

const MAX_BYTES: usize = 64 * 1024;
const MAX_KEYS: usize = 200;

/// The keys whose values are prose, and so may begin with any character.
const PROSE: [&str; 3] = ["description", "whentouse", "argumenthint"];
/// The keys that take a power away. A slip must not turn one into part of a description.
const RESTRICTIONS: [&str; 7] = [
    "disablemodelinvocation",
    "disallowedtools",
    "permissionmode",
    "maxturns",
    "allowedtools",
    "tools",
    "hooks",
];
/// How many of those, from the first, are never ordinary words at the start of a line of prose.
const UNMISTAKABLE: usize = 3;
/// How far into the body a misplaced one is looked for.
const TOP_LINES: usize = 30;

static KEY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"^["']?([\w-]+)["']?[ \t]*[:：]"#).expect("a valid pattern"));

#[derive(Clone)]
enum Value {
    Text(String),
    List(Vec<String>),
    Nested,
    /// It costs the file only if the key is one that we need.
    Broken(String),
}

/// A Markdown file, taken apart. Reading a key removes it, so what is left is what nobody read.
pub(crate) struct FrontMatter {
    fields: Vec<(String, Value)>,
    /// The front matter as it is written.
    pub(crate) written: String,
    pub(crate) body: String,
    /// The keys that are not YAML, and were taken as plain text.
    pub(crate) mended: Vec<String>,
}

impl FrontMatter {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let lines: Vec<&str> = text.lines().collect();
        let (fields, written, body, mended) = Default::default();
        let mut file = Self { fields, written, body, mended };
        let mut body = lines.iter().position(|line| !line.trim().is_empty()).unwrap_or(0);
        if let Some(first) = opening(&lines, body) {
            let rest = &lines[first + 1..];
            let end = rest.iter().position(|line| matches!(line.trim_end(), "---" | "..."));
            let end = end.context("its front matter never ends; close it with a line of ---")?;
            file.read(&rest[..end], first + 2)?;
            body = first + end + 2;
        }
        refuse_strays(&lines[body..])?;
        file.body = lines[body..].join("\n").trim_start_matches('\n').trim_end().into();
        Ok(file)
    }

    fn read(&mut self, lines: &[&str], mut number: usize) -> Result<()> {
        let whole = lines.join("\n");
        ensure!(
            whole.len() <= MAX_BYTES,
            "its front matter is over the limit of {MAX_BYTES} bytes"
        );
        self.written.clone_from(&whole);
        if let Ok(fields) = strictly(&whole, number) {
            self.fields = fields;
            return Ok(());
        }
        // Other hosts are lenient, so such files are common. Each key is now read by itself.
        for entry in lines.chunk_by(|_, next| !KEY.is_match(next)) {
            match (strictly(&entry.join("\n"), number), KEY.captures(entry[0])) {
                (Ok(fields), _) => self.fields.extend(fields),
                (Err(why), None) => return Err(why),
                (Err(why), Some(key)) => {
                    let text = as_plain_text(&key[1], &entry[0][key[0].len()..], &entry[1..]);
                    ensure!(!entry[1..].iter().any(|line| is_restriction(line)), why);
                    self.mended.extend(text.is_some().then(|| key[1].to_owned()));
                    let value = text.map_or_else(|| Value::Broken(why.to_string()), Value::Text);
                    self.fields.push((key[1].to_owned(), value));
                }
            }
            ensure!(self.fields.len() <= MAX_KEYS, "it has over {MAX_KEYS} keys, the limit");
            number += entry.len();
        }
        Ok(())
    }

    /// The value of `key`, on one line. An empty one counts as none.
    pub(crate) fn text(&mut self, key: &str) -> Result<Option<String>> {
        let text = match self.take(key)? {
            None => return Ok(None),
            Some(Value::Text(text)) => text,
            // `argument-hint: [file]` is a list to YAML, but not to its author.
            Some(Value::List(items)) if key == "argument-hint" => format!("[{}]", items.join(", ")),
            Some(_) if key == "argument-hint" => "...".into(),
            Some(_) => bail!("`{key}` must be text; put it in double quotes"),
        };
        Ok(Some(one_line(&text)).filter(|text| !text.is_empty()))
    }

    pub(crate) fn flag(&mut self, key: &str) -> Result<Option<bool>> {
        let flag = |text: String| match text.to_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Ok(true),
            "false" | "no" | "off" | "0" => Ok(false),
            _ => Err(anyhow!("`{key}` must be true or false")),
        };
        self.text(key)?.map(flag).transpose()
    }

    /// A YAML list, or names with commas or spaces between them.
    pub(crate) fn list(&mut self, key: &str) -> Result<Option<Vec<String>>> {
        Ok(match self.take(key)? {
            None => None,
            Some(Value::Text(text)) => Some(split(&text)),
            Some(Value::List(items)) => Some(split(&items.join(", "))),
            Some(_) => bail!("`{key}` must be a list of names"),
        })
    }

    /// The keys that nobody has read, but for those that only describe the file.
    pub(crate) fn unread(&self, harmless: &[&str]) -> Vec<String> {
        let keys = self.fields.iter().map(|(key, _)| key);
        let keys = keys.filter(|key| !harmless.iter().any(|it| plain(it) == plain(key)));
        keys.map(|key| format!("`{}`", disk::head(key, 60))).collect()
    }

    /// The keys that nobody has read, as they are written.
    pub(crate) fn keys(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|(key, _)| key.as_str())
    }

    fn take(&mut self, key: &str) -> Result<Option<Value>> {
        let is_it = |line: &str| key_of(line.trim_start()) == Some(plain(key));
        let is_buried = RESTRICTIONS.contains(&&*plain(key)) && self.written.lines().any(is_it);
        let mut found = self.fields.extract_if(.., |(name, _)| plain(name) == plain(key));
        match (found.next(), found.next()) {
            (_, Some(_)) => bail!("it has `{key}` twice; keep one"),
            (Some((_, Value::Broken(why))), _) => bail!(why),
            (None, _) if is_buried => bail!("`{key}` is inside another key; do not indent it"),
            (field, _) => Ok(field.map(|(_, value)| value)),
        }
    }
}

/// Skills write `disallowed-tools` and agents `disallowedTools`, so people mix them up.
pub(crate) fn plain(key: &str) -> String {
    key.to_lowercase().replace(['-', '_'], "")
}

fn is_restriction(line: &str) -> bool {
    key_of(line.trim_start()).is_some_and(|key| RESTRICTIONS.contains(&key.as_str()))
}

fn key_of(line: &str) -> Option<String> {
    KEY.captures(line).map(|key| plain(&key[1]))
}

/// The line of `---` that opens the front matter. People put a comment or a title above it.
fn opening(lines: &[&str], first: usize) -> Option<usize> {
    let mut is_in_comment = false;
    for (number, line) in lines.iter().map(|line| line.trim()).enumerate().skip(first) {
        if is_in_comment || line.starts_with("<!--") {
            is_in_comment = !line.contains("-->");
        } else if line == "---" {
            // Under a title it may be only a rule across the page.
            let mut rest = lines[number + 1..].iter().map(|line| line.trim());
            let next = rest.find(|line| !line.is_empty() && !line.starts_with('#'));
            let has_key =
                next.is_some_and(|it| it.starts_with(char::is_lowercase) && KEY.is_match(it));
            return (number == first || has_key && rest.any(|it| it == "---")).then_some(number);
        } else if !line.is_empty() && !line.starts_with('#') && !line.starts_with("//") {
            break;
        }
    }
    None
}

/// A restriction at the top of the body was meant for the front matter. In an example it was not.
fn refuse_strays(body: &[&str]) -> Result<()> {
    let top = body.iter().take(TOP_LINES).enumerate();
    let prose = top.take_while(|(number, line)| *number == 0 || !line.starts_with("```"));
    for (_, line) in prose {
        if key_of(line).is_some_and(|key| RESTRICTIONS[..UNMISTAKABLE].contains(&key.as_str())) {
            let line = disk::head(line, 60);
            bail!("`{line}` is outside its front matter; begin the file with a line of ---");
        }
    }
    Ok(())
}

pub(crate) fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// `description: Use when: ...`. Not if it opens a quote or a bracket that is never closed.
fn as_plain_text(key: &str, first: &str, more: &[&str]) -> Option<String> {
    let first = if ["|", "|-", ">", ">-"].contains(&first.trim()) { "" } else { first };
    let more = more.iter().filter(|line| !line.starts_with('#'));
    let text = one_line(&more.fold(first.to_owned(), |text, line| text + " " + line));
    let is_prose = PROSE.contains(&&*plain(key));
    let is_text = match text.chars().next()? {
        '[' => is_prose && text.contains(']'),
        '{' => is_prose && text.contains('}'),
        quote @ ('"' | '\'') => is_prose && text[1..].contains(quote),
        _ => is_prose || !first.trim().is_empty(),
    };
    is_text.then_some(text)
}

/// Splits at commas and spaces, but not inside the brackets of `Bash(git add *)`.
fn split(text: &str) -> Vec<String> {
    let mut depth = 0_usize;
    let between = |c: char| {
        depth = (depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
        depth == 0 && (",;，、；".contains(c) || c.is_whitespace())
    };
    let names = text.split(between).map(|name| name.trim_matches(['"', '\'', '“', '”', '‘', '’']));
    names.filter(|name| !name.is_empty()).map(String::from).collect()
}

/// The top-level keys of `yaml`, which begins on line `number` of its file.
fn strictly(yaml: &str, number: usize) -> Result<Vec<(String, Value)>> {
    let (mut nodes, mut anchors) = (Vec::new(), HashMap::<usize, Value>::new());
    let (mut depth, mut open) = (0, (0, Value::Nested));
    for event in Parser::new_from_str(yaml) {
        let (event, _) = event.map_err(|error| {
            let line = number + error.marker().line().clamp(1, yaml.lines().count().max(1)) - 1;
            anyhow!("line {line} is not YAML: {}", error.info())
        })?;
        let whole = match (event, depth) {
            (Event::MappingStart(..), 0) => None,
            (Event::Scalar(..) | Event::SequenceStart(..), 0) => {
                bail!("line {number} of its front matter must have the form `key: value`")
            }
            (Event::Scalar(text, style, anchor, _), 1) => {
                let is_null = style == ScalarStyle::Plain && matches!(&*text, "~" | "null");
                Some((anchor, Value::Text(if is_null { String::new() } else { text.into() })))
            }
            (Event::Alias(anchor), 1) => {
                Some((0, anchors.get(&anchor).cloned().unwrap_or(Value::Nested)))
            }
            (Event::SequenceEnd | Event::MappingEnd, 2) => {
                depth -= 1;
                Some(std::mem::replace(&mut open, (0, Value::Nested)))
            }
            (Event::SequenceEnd | Event::MappingEnd, _) => {
                depth -= 1;
                continue;
            }
            (Event::SequenceStart(anchor, _), 1) => {
                open = (anchor, Value::List(Vec::new()));
                None
            }
            (Event::MappingStart(..) | Event::SequenceStart(..), _) => {
                open.1 = Value::Nested;
                None
            }
            (event, _) => {
                match (event, &mut open.1) {
                    (Event::Scalar(item, ..), Value::List(items)) => items.push(item.into()),
                    _ => open.1 = Value::Nested,
                }
                continue;
            }
        };
        // Whatever is not a whole value has opened a list or a map.
        let Some((anchor, value)) = whole else {
            depth += 1;
            continue;
        };
        anchors.insert(anchor, value.clone());
        nodes.push(value);
        ensure!(nodes.len() <= 2 * MAX_KEYS, "it has over {MAX_KEYS} keys, the limit");
    }
    let field = |pair: &[Value]| match pair {
        [Value::Text(key), value] => Ok((key.clone(), value.clone())),
        _ => Err(anyhow!("a key of its front matter is not text")),
    };
    nodes.chunks(2).map(field).collect()
}
