//! Reads one word, taking its quotes off as bash would: `r"m"`, `\rm` and `$'\x72m'` are all `rm`.

use super::reader::{Reader, UNKNOWN_SYNTAX};
use super::word::{Count, HOLE, Word, ends_word};

impl Reader<'_> {
    /// Gives an empty `source` if no word starts here.
    pub(super) fn word(&mut self) -> Word {
        let start = self.at;
        let mut word = Word::default();
        let (mut bracket, mut brace, mut has_list) = (None, None, false);
        let mut pattern_from = usize::MAX;
        while let Some(c) = self.peek() {
            if self.at_process_substitution() && self.substitution(false) {
                word.hole(Count::One);
                continue;
            }
            if ends_word(c) || ["\\\n ", "\\\n\t"].iter().any(|b| self.rest().starts_with(b)) {
                break;
            }
            if self.eat("$'") {
                self.escaped_string(&mut word);
                continue;
            }
            if self.expansion(&mut word, Count::Any) {
                continue;
            }
            self.take();
            match c {
                '[' => bracket = bracket.or(Some(word.text.len())),
                '{' => brace = brace.or(Some(word.text.len())),
                ',' | '.' if brace.is_some() => has_list |= c == ',' || self.peek() == Some('.'),
                ']' => pattern_from = pattern_from.min(bracket.unwrap_or(usize::MAX)),
                '}' if has_list => pattern_from = pattern_from.min(brace.unwrap_or(usize::MAX)),
                _ => {}
            }
            match c {
                '\'' => self.single_quotes(&mut word),
                '"' => self.double_quotes(&mut word),
                '\\' if self.eat("\n") => self.doubt_from(start, "is split over two lines"),
                '\\' => word.text.push(self.take().unwrap_or('\\')),
                '*' | '?' => word.hole(Count::Several),
                _ => word.text.push(c),
            }
        }
        word.source = self.text[start..self.at].to_owned();
        word.uncut = (pattern_from != usize::MAX).then(|| word.text.clone());
        // `~/` is the user's home. `~name`, `~+` and `~-` could be anywhere.
        if word.source.starts_with('~') && word.source != "~" && !word.source.starts_with("~/") {
            pattern_from = 0;
        }
        // `a[bc]` and `a{b,c}` start with `a`, and that is all we claim to know.
        if pattern_from != usize::MAX {
            word.text.truncate(pattern_from);
            word.hole(Count::Several);
        }
        word
    }

    pub(super) fn at_process_substitution(&self) -> bool {
        self.rest().starts_with("<(") || self.rest().starts_with(">(")
    }

    fn single_quotes(&mut self, word: &mut Word) {
        let Some((inside, _)) = self.rest().split_once('\'') else {
            return self.found.doubt("a quote is never closed");
        };
        word.text.push_str(inside);
        self.at += inside.len() + 1;
    }

    fn double_quotes(&mut self, word: &mut Word) {
        loop {
            if self.expansion(word, Count::One) || self.eat("\\\n") {
                continue;
            }
            match self.take() {
                Some('"') => return,
                Some('\\') if self.rest().starts_with(['$', '`', '"', '\\']) => {
                    word.text.extend(self.take());
                }
                Some(c) => word.text.push(c),
                None => return self.found.doubt("a quote is never closed"),
            }
        }
    }

    /// The rest of `$'..'`, in which escapes are decoded as in C.
    fn escaped_string(&mut self, word: &mut Word) {
        let start = self.at - 2;
        loop {
            let c = match self.take() {
                Some('\'') => return,
                Some('\\') => self.escape(),
                Some(c) => Some(c),
                None => return self.found.doubt("a quote is never closed"),
            };
            if c.is_none() {
                self.doubt_from(start, UNKNOWN_SYNTAX);
            }
            word.text.push(c.unwrap_or(HOLE));
        }
    }

    fn escape(&mut self) -> Option<char> {
        let (radix, most) = match self.peek()? {
            '0'..='7' => (8, 3),
            'x' if self.eat("x") => (16, 2),
            _ => {
                let position = "ntre\\'\"".find(self.take()?)?;
                return "\n\t\r\x1b\\'\"".chars().nth(position);
            }
        };
        let length = self.rest().chars().take(most).take_while(|c| c.is_digit(radix)).count();
        let code = u8::from_str_radix(&self.rest()[..length], radix).ok()?;
        self.at += length;
        Some(char::from(code)).filter(|c| c.is_ascii_graphic() || " \t\n\x1b".contains(*c))
    }
}
