//! `$ARGUMENTS`, `$0`, `$name` and `${VARIABLE}`. Not every `$1` is one: it may be a price, or
//! belong to `awk`.

use anyhow::{Result, ensure};

use crate::Skill;
use crate::quoting::{open_quote, quote_after};

const MAX_BYTES: usize = 4 * 1024 * 1024;
/// The most placeholders in a command's snippets. For each, all the text before it is read again.
const MAX_QUOTED: usize = 256;
/// How far back in a line of prose an open quote is looked for.
const NEAR_BYTES: usize = 500;

#[derive(Clone, Copy)]
enum Placeholder {
    /// `$ARGUMENTS`
    All,
    /// `$0`, which is also how other things are written.
    Number(usize),
    /// `$ARGUMENTS[0]`
    Indexed(usize),
    /// `$name`, by its place in `arguments`.
    Named(usize),
    /// `${NAME}`, by its place in the skill's variables.
    Variable(usize),
}

pub(crate) struct Filler<'a> {
    skill: &'a Skill,
    typed: &'a str,
    words: Vec<String>,
    /// For each word, whether it has been put anywhere.
    is_placed: Vec<bool>,
    quoted: usize,
}

impl<'a> Filler<'a> {
    pub(crate) fn new(skill: &'a Skill, typed: &'a str) -> Self {
        let words = words::arguments(typed);
        Self { skill, typed, is_placed: vec![false; words.len()], words, quoted: 0 }
    }

    /// Whether all that was typed has gone somewhere.
    pub(crate) fn has_placed_all(&self) -> bool {
        !self.is_placed.contains(&false)
    }

    /// One pass, so that a `$1` inside an argument stays as it is.
    pub(crate) fn fill(&mut self, template: &str, is_shell: bool) -> Result<String> {
        let (mut filled, mut done, mut is_in_fence) = (String::new(), 0, false);
        for (at, _) in template.match_indices('$') {
            let Some((placeholder, length)) = self.placeholder(&template[at + 1..]) else {
                continue;
            };
            let (before, end) = (&template[..at], at + 1 + length);
            let (written, after) = (&template[at..end], &template[end..]);
            is_in_fence ^= template[done..at].matches("```").count() % 2 == 1;
            filled += &template[done..at];
            done = end;

            self.quoted += usize::from(is_shell);
            ensure!(
                self.quoted <= MAX_QUOTED,
                "its snippets have over {MAX_QUOTED} placeholders, the limit"
            );
            let is_escaped = before.ends_with('\\') && !before.ends_with(r"\\");
            let stays = match placeholder {
                Placeholder::Variable(_) if !is_shell => false,
                _ if is_escaped => {
                    // In a snippet the backslash is the shell's to take away.
                    filled.truncate(filled.len() - usize::from(!is_shell));
                    true
                }
                Placeholder::Number(_) if before.ends_with('\'') && after.starts_with('\'') => {
                    false
                }
                Placeholder::Number(_) if is_shell => open_quote(&filled) == Some('\''),
                Placeholder::Number(_) => is_price(after) || is_in_program(before, is_in_fence),
                _ => false,
            };
            filled += &match if stays { None } else { self.value(placeholder) } {
                Some((text, words)) if is_shell => quote_after(&filled, &text, &words)?,
                Some((text, _)) => text,
                None => written.into(),
            };
            let limit = if is_shell { MAX_BYTES / 64 } else { MAX_BYTES };
            ensure!(
                filled.len() <= limit,
                "with its arguments it is over the limit of {limit} bytes"
            );
        }
        Ok(filled + &template[done..])
    }

    /// The one that `rest`, which follows a `$`, begins with, and its length.
    fn placeholder(&self, rest: &str) -> Option<(Placeholder, usize)> {
        let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        let is_whole = |after: &str| !after.starts_with('_') && !words::starts_in_a_word(after);
        let begins = |name: &str| rest.strip_prefix(name).is_some_and(is_whole);

        if let Some(inside) = rest.strip_prefix('{') {
            let mut names = self.skill.variables.iter().map(|(name, _)| *name).enumerate();
            let is_it = |name| inside.strip_prefix(name).is_some_and(|it| it.starts_with('}'));
            let (index, name) = names.find(|(_, name)| is_it(*name))?;
            return Some((Placeholder::Variable(index), name.len() + 2));
        }
        if let Some(inside) = rest.strip_prefix("ARGUMENTS[")
            && let (number, after) = inside.split_at(digits(inside))
            && let (Ok(index), Some(after)) = (number.parse(), after.strip_prefix(']'))
        {
            return Some((Placeholder::Indexed(index), rest.len() - after.len()));
        }
        if begins("ARGUMENTS") {
            return Some((Placeholder::All, "ARGUMENTS".len()));
        }
        let names = self.skill.arguments.iter().enumerate();
        let names = names.filter(|(_, name)| !name.contains('$') && begins(name));
        if let Some((index, name)) = names.max_by_key(|(_, name)| name.len()) {
            return Some((Placeholder::Named(index), name.len()));
        }
        let number = &rest[..digits(rest)];
        let index = number.parse().ok().filter(|_| begins(number))?;
        Some((Placeholder::Number(index), number.len()))
    }

    /// What a placeholder stands for: as text, and as words.
    fn value(&mut self, placeholder: Placeholder) -> Option<(String, Vec<String>)> {
        let word = match placeholder {
            Placeholder::All => {
                self.is_placed.fill(true);
                return Some((self.typed.into(), self.words.clone()));
            }
            Placeholder::Variable(index) => self.skill.variables[index].1.to_string_lossy().into(),
            Placeholder::Named(index) => self.place(index).unwrap_or_default(),
            // `$5` with no sixth argument may well be a price.
            Placeholder::Number(index) | Placeholder::Indexed(index) => self.place(index)?,
        };
        Some((word.clone(), vec![word]))
    }

    fn place(&mut self, index: usize) -> Option<String> {
        *self.is_placed.get_mut(index)? = true;
        Some(self.words[index].clone())
    }
}

/// `$0.10` or `$1,000`, by what comes after the first digits.
fn is_price(after: &str) -> bool {
    matches!(after.as_bytes(), [b'.' | b',', b'0'..=b'9', ..])
}

/// Whether prose that ends with `before` is showing a quoted program, as in `awk '{print $1}'`.
fn is_in_program(before: &str, is_in_fence: bool) -> bool {
    let line = disk::tail(before, NEAR_BYTES).rsplit('\n').next().unwrap_or_default();
    let mut open = None;
    for (at, _) in line.match_indices('\'') {
        // An apostrophe opens nothing.
        open = (open.is_none() && !words::ends_in_a_word(&line[..at])).then_some(at);
    }
    let is_code = is_in_fence || line.matches('`').count() % 2 == 1;
    open.is_some_and(|at| is_code || line[at..].contains('{'))
}
