//! Patterns for files, as in `.gitignore`: `.env`, `src/**`, `~/.ssh`, `//etc/*.conf`.
//!
//! As with commands there are two comparisons: a strict one to allow, and a generous one to stop.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use globset::{GlobBuilder, GlobMatcher};

/// A pattern for files.
#[derive(Clone, Debug)]
pub struct Glob {
    /// The pattern's leading folders, up to the first wildcard.
    base: PathBuf,
    /// What a single leading slash would mean to someone who took it for the file system's root.
    other_base: Option<PathBuf>,
    /// A bare name such as `.env`, which matches at any depth.
    floats: bool,
    strict: GlobMatcher,
    generous: GlobMatcher,
    /// Whether the last name has no wildcard. If it is a folder's, all that is inside is allowed.
    ends_in_a_name: bool,
}

impl Glob {
    /// `//` starts at the root, `~/` at the user's home, `/` at `source`, all else at `workspace`.
    pub fn new(text: &str, workspace: &Path, source: &Path) -> Result<Self> {
        ensure!(!text.starts_with('!'), "a pattern cannot start with `!`; write a deny rule");
        let text = text.trim();
        let root = workspace.ancestors().last().unwrap_or(workspace);
        let (start, rest) = if let Some(rest) = text.strip_prefix("//") {
            (root.to_owned(), rest)
        } else if text == "~" || text.starts_with("~/") {
            let home = std::env::home_dir().context("there is no home folder for `~` to mean")?;
            (disk::real_path(&home)?, &text[1..])
        } else {
            (if text.starts_with('/') { source } else { workspace }.to_owned(), text)
        };
        let floats = !text.trim_end_matches('/').contains('/')
            && !["~", ".", "..", ""].contains(&text.trim_end_matches('/'));

        let names: Vec<&str> = rest.split('/').filter(|name| !name.is_empty()).collect();
        let is_plain = |name: &str| !name.contains(['*', '?', '[', '{', '\\']);
        let plain = names.iter().take_while(|name| is_plain(name) && !floats).count();
        let from = |start: &Path| tidy(&start.join(names[..plain].join("/")));
        let mut wild = names[plain..].join("/");
        ensure!(!names[plain..].contains(&".."), "`..` cannot follow a wildcard");
        if floats {
            wild.insert_str(0, "**/");
        }
        // `secrets/**` is meant to keep `rm -r secrets` away, too.
        let generous = wild.strip_suffix("/**").unwrap_or(if wild == "**" { "" } else { &wild });
        Ok(Self {
            base: from(&start),
            other_base: Some(from(root))
                .filter(|base| text.starts_with('/') && !workspace.starts_with(base)),
            floats,
            strict: compile(&wild)?,
            generous: compile(&generous.to_lowercase())?,
            ends_in_a_name: text.ends_with('/') || names.last().is_none_or(|name| is_plain(name)),
        })
    }

    /// The text of a pattern for `path` and nothing beside it.
    pub(crate) fn narrowest(path: &Path, workspace: &Path) -> String {
        let inside = path.strip_prefix(workspace).ok();
        let names = inside.unwrap_or(path).components().filter_map(|part| match part {
            Component::Normal(name) => Some(name.to_string_lossy().into_owned()),
            Component::Prefix(drive) => Some(drive.as_os_str().to_string_lossy().into_owned()),
            _ => None,
        });
        let mut text = String::from(if inside.is_some() { "./" } else { "//" });
        for c in names.collect::<Vec<_>>().join("/").chars() {
            text.extend("*?[]{}\\".contains(c).then_some('\\').into_iter().chain([c]));
        }
        text
    }

    /// The strict comparison. `path` is absolute and tidy.
    pub(crate) fn allows(&self, path: &Path) -> bool {
        let Ok(rest) = path.strip_prefix(&self.base) else { return false };
        let depth = if self.ends_in_a_name { usize::MAX } else { 1 };
        rest.ancestors().take(depth).any(|path| self.strict.is_match(path))
    }

    /// The generous comparison. It ignores case, as macOS and Windows do. It follows links in the
    /// pattern, so that a file has no second name. A bare name also holds outside the workspace.
    pub fn catches(&self, path: &Path) -> bool {
        let path = folded(path);
        let below = |base: &Path| {
            let Ok(rest) = path.strip_prefix(folded(base)) else { return false };
            rest.ancestors().any(|path| self.generous.is_match(path))
        };
        if self.floats {
            let rest = path.strip_prefix(folded(&self.base)).unwrap_or(&path);
            let name = self.strict.glob().glob().trim_start_matches("**/");
            let target = disk::real_path(&self.base.join(name));
            return rest.ancestors().any(|path| self.generous.is_match(path))
                || target.is_ok_and(|target| path.starts_with(folded(&target)));
        }
        let mut bases = [Some(&self.base), self.other_base.as_ref()].into_iter().flatten();
        bases.any(|base| below(base) || disk::real_path(base).is_ok_and(|real| below(&real)))
    }

    /// A pattern for one file or folder, which must be absolute, and all that is in it.
    pub fn under(path: &Path) -> Self {
        let nothing = compile("").expect("the empty pattern is valid");
        let (strict, generous) = (nothing.clone(), nothing);
        let base = path.to_owned();
        Self { base, other_base: None, floats: false, strict, generous, ends_in_a_name: true }
    }
}

/// Removes `.` and `..` from a path without looking at the disk.
pub(crate) fn tidy(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut tidy, part| {
        match part {
            Component::ParentDir => drop(tidy.pop()),
            Component::CurDir => {}
            _ => tidy.push(part),
        }
        tidy
    })
}

fn compile(pattern: &str) -> Result<GlobMatcher> {
    const MAX_BYTES: usize = 1024;
    ensure!(pattern.len() <= MAX_BYTES, "the pattern is over the limit of {MAX_BYTES} bytes");
    ensure!(pattern.matches('{').count() <= 32, "the pattern is over the limit of 32 braces");
    let glob = GlobBuilder::new(pattern).literal_separator(true).backslash_escape(true).build();
    Ok(glob.map_err(|error| anyhow::anyhow!("{}", error.kind()))?.compile_matcher())
}

/// One spelling for all that some file system treats as one name. Windows also ignores a name's
/// final dots and spaces, and `.env::$DATA` is `.env` there.
fn folded(path: &Path) -> PathBuf {
    let fold = |part: Component| {
        let name = part.as_os_str().to_string_lossy().to_uppercase().to_lowercase();
        match part {
            Component::Normal(_) if cfg!(windows) => {
                name.split(':').next().unwrap_or_default().trim_end_matches(['.', ' ']).to_owned()
            }
            _ => name,
        }
    };
    path.components().map(fold).collect()
}
