//! Programs that walk a folder: `grep -r`, `rg`, `git grep`, `find`, `diff -r`, `tar`.

use std::path::PathBuf;

use globset::{GlobBuilder, GlobMatcher};
use regex::{Regex, RegexBuilder};

use super::arguments::Arguments;
use super::line::Command;
use super::walk::Walk;
use super::word::{HOLE, Word, is_in, program_name};

pub(super) const READERS: &str = "cat tac head tail less more nl od xxd hexdump strings base64 cut \
    sort uniq diff cmp comm fold join paste rev zcat bat source . cp mv install base32 bzcat column expand \
    fmt hd iconv pr sdiff shuf split unexpand xzcat zless";
/// Their first operand is a pattern or a script, unless an option gave that.
pub(super) const SEARCHERS: &str = "grep egrep fgrep rgrep rg ag ack sed awk jq yq";
pub(super) const WRITERS: &str = "tee touch truncate rm rmdir unlink shred mkdir chmod chown mv";

const LONG_WITH_VALUE: &str = "regexp file include exclude exclude-dir directories glob iglob type \
    type-not max-count max-depth after-context before-context context";
/// With only these, a search prints nothing of a file in which its pattern is not found.
const PLAIN_OPTIONS: &str = "r R n i l w x c o q s h H I a b E F G P S N u . e g t T m d A B C \
    recursive dereference-recursive line-number ignore-case smart-case files-with-matches count \
    word-regexp line-regexp only-matching quiet no-messages with-filename no-filename no-heading \
    extended-regexp fixed-strings color colour hidden no-ignore binary-files regexp include exclude \
    exclude-dir directories glob iglob type type-not max-count max-depth after-context \
    before-context context";

/// What one command does to the files below some folders.
#[derive(Default)]
pub(super) struct Walker {
    /// None, for a search that takes only the files that it is given.
    pub(super) folders: Vec<PathBuf>,
    pub(super) reads: bool,
    pub(super) writes: bool,
    pub(super) walk: Walk,
}

impl Walker {
    pub(super) fn of(name: &str, command: &Command) -> Option<Self> {
        let (words, arguments) = (command.arguments(), Arguments::of(command));
        let whole = || {
            let folders = arguments.operands.iter().filter_map(|word| word.likely_path()).collect();
            Self { folders, reads: true, ..Self::default() }
        };
        let first = words.first().map_or("", |word| &word.text);
        let packs = first == "--create" || !first.starts_with("--") && first.contains('c');
        match name {
            "grep" | "egrep" | "fgrep" | "rgrep" | "rg" | "ag" | "ack" => search(name, words),
            "git" if first == "grep" => search(name, &words[1..]),
            "find" => Some(find(words)),
            "diff" | "zip" | "scp" if arguments.has('r', "--recursive") => Some(whole()),
            "tar" if packs => Some(whole()),
            "rsync" => Some(whole()),
            _ => None,
        }
    }
}

/// An option with no dashes, and its value if that is known.
type Given = (String, Option<String>);

fn search(program: &str, words: &[Word]) -> Option<Walker> {
    let is_rg = program == "rg";
    let (options, mut operands) = parse(words, if is_rg { "efmABCdgtTjMrE" } else { "efmABCdD" });
    let has = |names: &str| options.iter().any(|(name, _)| is_in(names, name));
    if has("files") {
        return None;
    }
    let given = options.iter().filter(|(name, _)| is_in("e regexp", name));
    let mut patterns: Vec<_> = given.map(|(_, value)| value.clone()).collect();
    if patterns.is_empty() && !has("f file") && !operands.is_empty() {
        patterns.push(operands.remove(0).known().map(Into::into));
    }

    let mut walk = filters(&options);
    walk.skips_hidden = is_rg && !has("hidden . u unrestricted g glob iglob t type");
    if options.iter().all(|(name, _)| is_in(PLAIN_OPTIONS, name)) && !is_in("ag ack", program) {
        let translate = match program {
            _ if program == "fgrep" || has("F fixed-strings") => {
                |text: &str| Some(regex::escape(text))
            }
            _ if is_in("rg egrep", program) || has("E P extended-regexp") => extended,
            _ => basic,
        };
        walk.wanted = any_of(&patterns, translate, has("i S ignore-case smart-case"));
    }

    let recurses = !is_in("grep egrep fgrep", program)
        || has("r R d recursive dereference-recursive directories");
    let mut folders: Vec<_> = operands.iter().filter_map(|word| word.likely_path()).collect();
    folders.extend(operands.is_empty().then(|| ".".into()));
    folders.retain(|_| recurses);
    Some(Walker { folders, reads: true, writes: false, walk })
}

/// The options and the operands. Each letter of `with_value` takes one.
fn parse<'a>(words: &'a [Word], with_value: &str) -> (Vec<Given>, Vec<&'a Word>) {
    let (mut options, mut operands, mut rest) = (Vec::new(), Vec::new(), words.iter());
    while let Some(word) = rest.next() {
        let (name, attached) = match word.text.strip_prefix('-') {
            Some("-") => break,
            Some(long) if long.starts_with('-') => match long[1..].split_once('=') {
                Some((name, value)) => (name, Some(value)),
                None if is_in(LONG_WITH_VALUE, &long[1..]) => (&long[1..], None),
                None => (&long[1..], Some("")),
            },
            Some(letters) => {
                let end = letters.find(|c| with_value.contains(c)).unwrap_or(letters.len());
                let switches = letters[..end].chars().filter(|c| !c.is_ascii_digit());
                options.extend(switches.map(|letter| (letter.to_string(), None)));
                let Some((name, value)) = letters[end..].split_at_checked(1) else { continue };
                (name, Some(value).filter(|value| !value.is_empty()))
            }
            None => {
                operands.push(word);
                continue;
            }
        };
        let value = match attached {
            Some(text) => value_of(word, text),
            None => rest.next().and_then(|next| value_of(next, &next.text)),
        };
        options.push((name.to_owned(), value));
    }
    operands.extend(rest);
    (options, operands)
}

/// In `--include=*.rs` the star is as good as quoted. Any other hole could be anything.
fn value_of(word: &Word, text: &str) -> Option<String> {
    let is_known = !text.contains(HOLE) || !word.source.contains(['$', '`', '?', '[']);
    is_known.then(|| text.replace(HOLE, "*"))
}

/// The last filter that fits a name decides, so one that picks undoes those that skip before it.
fn filters(options: &[Given]) -> Walk {
    let (mut walk, mut picks_all) = (Walk::default(), false);
    for (name, value) in options {
        let negated = value.as_deref().and_then(|value| value.strip_prefix('!'));
        match (name.as_str(), value.as_deref()) {
            ("exclude-dir", value) => walk.but_folders.extend(name_glob(value, false)),
            ("exclude", value) => {
                picks_all |= walk.only.is_empty();
                walk.but_files.extend(name_glob(value, false));
            }
            ("g" | "glob" | "iglob", _) if negated.is_some() => {
                walk.but_files.extend(name_glob(negated, false));
                walk.but_folders.extend(name_glob(negated, false));
            }
            ("include" | "g" | "glob" | "iglob", value) => {
                let glob = name_glob(value, true);
                picks_all |= glob.is_none();
                walk.only.extend(glob);
                walk.but_files.clear();
            }
            _ => {}
        }
    }
    walk.only.retain(|_| !picks_all);
    walk
}

fn name_glob(text: Option<&str>, ignores_case: bool) -> Option<GlobMatcher> {
    let text = text.filter(|text| text.len() <= 100 && !text.contains('/'))?;
    Some(GlobBuilder::new(text).case_insensitive(ignores_case).build().ok()?.compile_matcher())
}

fn any_of(
    patterns: &[Option<String>],
    translate: fn(&str) -> Option<String>,
    ignores_case: bool,
) -> Option<Regex> {
    let mut choices = Vec::new();
    for pattern in patterns {
        for line in pattern.as_ref().filter(|text| text.len() <= 1000)?.split('\n') {
            choices.push(format!("(?:{})", translate(line)?));
        }
    }
    let mut regex = RegexBuilder::new(&choices.join("|"));
    regex.case_insensitive(ignores_case).size_limit(1 << 20).build().ok()
}

/// `None` for what the dialects read differently: most escapes, and some sets.
fn extended(pattern: &str) -> Option<String> {
    let escapes = pattern.split('\\').skip(1).filter_map(|rest| rest.chars().next());
    let is_shared = |c: char| "bBsSwW".contains(c) || !c.is_alphanumeric() && !"`'".contains(c);
    let sets = pattern.split('[').skip(1).filter_map(|rest| rest.split(']').next());
    let is_plain = |set: &str| !set.contains(['\\', '&', '~']) && !set.contains("--");
    let is_same = escapes.into_iter().all(is_shared) && sets.into_iter().all(is_plain);
    is_same.then(|| pattern.into())
}

/// In grep's own dialect `(` is plain text, and `\(` is not.
fn basic(pattern: &str) -> Option<String> {
    let (mut swapped, mut rest) = (String::new(), pattern.chars());
    while let Some(c) = rest.next() {
        let (is_escaped, c) = if c == '\\' { (true, rest.next()?) } else { (false, c) };
        swapped.extend((is_escaped != "+?(){}|".contains(c)).then_some('\\'));
        swapped.push(c);
    }
    // In the middle of a pattern these are plain text too.
    let is_anchored_inside = |part: &str| {
        part.trim_start_matches('^').trim_end_matches('$').replace("[^", "").contains(['^', '$'])
    };
    extended(&swapped).filter(|_| !swapped.split('|').any(is_anchored_inside))
}

/// By itself `find` only names files. It is its actions that read or change them.
fn find(words: &[Word]) -> Walker {
    let words = &words[words.iter().take_while(|word| is_in("-H -L -P", &word.text)).count()..];
    let count = words.iter().take_while(|word| !word.text.starts_with(['-', '(', '!'])).count();
    let (starts, tests) = words.split_at(count);
    let has = |names: &str| tests.iter().any(|word| is_in(names, &word.text));
    let after = |names: &'static str| {
        tests.windows(2).filter(move |pair| is_in(names, &pair[0].text)).map(|pair| &pair[1])
    };
    let runs = |names: &str| {
        after("-exec -execdir -ok -okdir").any(|word| is_in(names, &program_name(&word.text)))
    };

    let mut walker = Walker {
        folders: starts.iter().filter_map(Word::likely_path).collect(),
        reads: runs(READERS) || runs(SEARCHERS),
        writes: has("-delete") || runs(WRITERS) || runs("sed") && has("-i --in-place"),
        walk: Walk::default(),
    };
    walker.folders.extend(starts.is_empty().then(|| ".".into()));
    // A name narrows the walk if it must fit, and is tested before any action.
    let first = tests.iter().position(|word| is_in("-name -iname", &word.text));
    let narrows = |at: &usize| {
        let undoes = "! -not -delete -exec -execdir -ok -okdir";
        !has("-o -or ,") && !tests[..*at].iter().any(|word| is_in(undoes, &word.text))
    };
    let name = first.filter(narrows).and_then(|at| tests.get(at + 1));
    walker.walk.only.extend(name_glob(name.and_then(|it| value_of(it, &it.text)).as_deref(), true));
    walker
}
