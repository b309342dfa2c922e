//! A path that is nearly right. Models put a space between Chinese and digits, straighten a curly
//! quote, or change a name's case, and then cannot see what is wrong with it.

use std::path::{Path, PathBuf};
use std::{error, fmt, fs, io};

/// The most names that are looked at in one folder.
const MAX_NAMES: usize = 100_000;

/// The error for a `path` that is not there. It names one that is, if that is spelled nearly the same.
pub fn missing(path: &Path) -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, Missing(path.into()))
}

/// Most missing files are optional ones, so the search waits until somebody reads the error.
#[derive(Debug)]
struct Missing(PathBuf);

impl error::Error for Missing {}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match near_miss(&self.0) {
            Some(near) => write!(f, "no such file; {near}"),
            None => f.write_str("no such file"),
        }
    }
}

/// In words, each name in `path` that is not there, and the one like it that is.
pub fn near_miss(path: &Path) -> Option<String> {
    let (mut here, mut slips) = (PathBuf::new(), Vec::new());
    for name in path {
        if here.join(name).exists() {
            here.push(name);
            continue;
        }
        let wanted = folded(&name.to_string_lossy());
        let entries = fs::read_dir(Path::new(".").join(&here)).into_iter().flatten().flatten();
        let names = entries.take(MAX_NAMES).map(|entry| entry.file_name());
        let alike = names.filter(|it| it != name && folded(&it.to_string_lossy()) == wanted);
        let Some(near) = alike.min().filter(|_| !wanted.is_empty()) else { break };
        slips.push(format!("`{}` for `{}`", near.display(), name.display()));
        here.push(near);
    }
    (!slips.is_empty()).then(|| format!("did you mean {}?", slips.join(" and ")))
}

/// Letters and digits alone, in one case and one width. A leading dot counts, as it hides a file.
fn folded(name: &str) -> String {
    let narrow = |c: char| match c {
        '！'..='～' => {
            char::from_u32(u32::from(c) - u32::from('！') + u32::from('!')).unwrap_or(c)
        }
        _ => c,
    };
    let plain = name.chars().map(narrow).filter(|c| c.is_alphanumeric());
    let dot = name.starts_with('.').then_some('.');
    dot.into_iter().chain(plain.flat_map(char::to_lowercase)).collect()
}
