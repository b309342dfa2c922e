//! `@path` in prose. Where the path ends, often only the disk can say: `@a.md的规则` names `a.md`,
//! and `@v2的规则.md` names all of that.

use crate::pieces::{Kind, Piece, pieces};

/// For one mention. Each reading costs its caller a look at the disk.
const MAX_READINGS: usize = 16;

/// What follows an `@`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// The shortest first. There is at least one.
    readings: Vec<String>,
}

impl Mention {
    /// Each path that it may name, the longest first.
    pub fn readings(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.readings.iter().rev().map(String::as_str)
    }
}

/// Every mention in `prose`. `\ ` is a space within one. An address or a URL has none.
pub fn mentions(prose: &str) -> Vec<Mention> {
    if !prose.contains('@') {
        return Vec::new();
    }
    let prose = prose.replace("\\ ", "\0");
    let pieces = pieces(&prose);
    let opens = |before: &Piece<'_>, piece: &Piece<'_>| {
        piece.text == "@" && before.kind != Kind::Word && !["/", "\\", "@"].contains(&before.text)
    };
    let runs = pieces.chunk_by(|before, next| next.kind != Kind::Space && !opens(before, next));
    runs.filter_map(|run| mention(&prose, run)).collect()
}

fn mention(prose: &str, run: &[Piece<'_>]) -> Option<Mention> {
    let [sign, path @ ..] = run else { return None };
    if sign.text != "@" {
        return None;
    }
    let ends = (1..=path.len()).filter(|&count| may_end(&path[count - 1], &path[count..]));
    let reading = |count: usize| {
        let last = &path[count - 1];
        prose[path[0].at..last.at + last.text.len()].replace('\0', " ")
    };
    let readings: Vec<String> = ends.take(MAX_READINGS).map(reading).collect();
    (!readings.is_empty()).then_some(Mention { readings })
}

/// `a.md` does not end in the middle of `a.md.bak`, or of `a.md/b`.
fn may_end(last: &Piece<'_>, rest: &[Piece<'_>]) -> bool {
    let is_letters = |piece: &Piece<'_>| matches!(piece.kind, Kind::Word | Kind::Unspaced);
    let goes_on = match rest {
        [next, ..] if ["/", "\\", "\0"].contains(&next.text) => true,
        [next, after, ..] if [".", "-", "_"].contains(&next.text) => after.kind == Kind::Word,
        [next, ..] => next.kind == Kind::Word,
        [] => false,
    };
    is_letters(last) && !goes_on
}
