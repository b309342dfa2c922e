//! When two words count as the same: `listOpenPRs`, `list_open_prs` and "listing open PRs".

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use words::{Script, UnicodeScript};

/// Words that say nothing about a tool.
const FILLER: &str = "\
    a about also am an and any are as at be been being but by can could did do does each for \
    from had has have he how i if in into is it its just mcp me my need no not of off on or our \
    out over please s she should so some than that the their them then there these they this \
    those to up us want was we were what when who whose why will with would you your";

static SYNONYMS: LazyLock<HashMap<String, BTreeSet<String>>> = LazyLock::new(|| {
    let (mut stems, mut table) = (Stems::default(), HashMap::<_, BTreeSet<_>>::new());
    for line in include_str!("synonyms.txt").lines().filter(|line| !line.starts_with('#')) {
        let (said, meant) = line.split_once(':').unwrap_or((line, line));
        let meant = stems.of(meant);
        for word in stems.of(said) {
            table.entry(word).or_default().extend(meant.clone());
        }
    }
    table
});

/// The stems that a query's `stem` may stand for.
pub(crate) fn synonyms(stem: &str) -> impl Iterator<Item = &'static str> + use<> {
    SYNONYMS.get(stem).into_iter().flatten().map(String::as_str)
}

/// Turns text into stems: "Creates directories" into `creat` and `directori`.
#[derive(Default)]
pub(crate) struct Stems {
    /// A thousand tools use the same few words. `None` is for filler.
    known: HashMap<String, Option<String>>,
}

impl Stems {
    pub(crate) fn of(&mut self, text: &str) -> Vec<String> {
        let mut stems = Vec::new();
        for run in &words::terms(text) {
            let parts = split_case(run);
            // `GitHub` is two words by its case, and one to whoever types "github".
            let whole = (parts.len() > 1).then_some(run.as_str());
            for word in parts.into_iter().chain(whole) {
                let known = self.known.entry(word.to_lowercase());
                stems.extend(known.or_insert_with_key(|word| stem(word)).clone());
            }
        }
        stems
    }

    /// The same for a query, each stem once. "time zone" may be how someone writes `timezone`, so
    /// each two words in a row are also tried as one.
    pub(crate) fn of_query(&mut self, query: &str) -> BTreeSet<String> {
        let words: Vec<_> =
            query.split(|c: char| c.is_whitespace() || c == '-').map(str::to_lowercase).collect();
        let pairs: Vec<_> = words.windows(2).map(<[String]>::concat).collect();
        self.of(query).into_iter().chain(self.of(&pairs.join(" "))).collect()
    }
}

fn stem(word: &str) -> Option<String> {
    let is_filler = word.is_empty() || FILLER.split(' ').any(|filler| filler == word);
    let language = match word.chars().next().map(|first| first.script()) {
        Some(Script::Cyrillic) => Algorithm::Russian,
        Some(Script::Greek) => Algorithm::Greek,
        Some(Script::Arabic) => Algorithm::Arabic,
        Some(Script::Tamil) => Algorithm::Tamil,
        _ => Algorithm::English,
    };
    (!is_filler).then(|| Stemmer::create(language).stem(word).into_owned())
}

/// Cuts `getHTTPStatus` into `get`, `HTTP` and `Status`, and `PRs` into `PR` and `s`.
fn split_case(run: &str) -> Vec<&str> {
    let letters: Vec<(usize, char)> = run.char_indices().collect();
    let is_lower = |index: usize| letters.get(index).is_some_and(|(_, c)| c.is_lowercase());
    let is_upper = |index: usize| letters.get(index).is_some_and(|(_, c)| c.is_uppercase());
    let is_plural = |index: usize| {
        letters.get(index).is_some_and(|&(_, c)| c == 's')
            && !is_lower(index + 1)
            && index >= 2
            && is_upper(index - 1)
            && is_upper(index - 2)
    };

    let (mut parts, mut start) = (Vec::new(), 0);
    for (index, &(at, _)) in letters.iter().enumerate().skip(1) {
        let ends_acronym = is_lower(index + 1) && !is_plural(index + 1);
        let is_hump = is_upper(index) && (!is_upper(index - 1) || ends_acronym);
        if is_hump || is_plural(index) {
            parts.push(&run[start..at]);
            start = at;
        }
    }
    parts.push(&run[start..]);
    parts
}
