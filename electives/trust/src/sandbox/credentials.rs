//! Where programs usually keep keys. No such list is complete.

use std::path::{Path, PathBuf};
use std::{env, fs};

const IN_HOME: &str = ".ssh .gnupg .aws .azure .kube .docker .netrc .git-credentials .npmrc \
    .pypirc .pgpass .password-store .vault-token .claude.json .claude/.credentials.json \
    .codex/auth.json .mozilla .bash_history .zsh_history";

/// A folder's usual place, the variable that moves it, and the keys in it.
const MOVABLE: [(&str, &str, &str); 3] = [
    (".config", "XDG_CONFIG_HOME", "gcloud gh git/credentials google-chrome chromium loop-to-mcp"),
    (".local/share", "XDG_DATA_HOME", "keyrings"),
    (".cargo", "CARGO_HOME", "credentials credentials.toml"),
];

/// The real places of the usual keys of whoever lives in `home`, and of `more`. They need not exist.
pub(crate) fn credentials(home: &Path, more: &Path) -> Vec<PathBuf> {
    let mut places: Vec<_> = IN_HOME.split_whitespace().map(|name| home.join(name)).collect();
    for (usual, variable, names) in MOVABLE {
        let moved = env::var_os(variable).map(PathBuf::from).filter(|it| it.is_absolute());
        for folder in moved.into_iter().chain([home.join(usual)]) {
            places.extend(names.split_whitespace().map(|name| folder.join(name)));
        }
    }
    places.push(more.into());

    // People keep `~/.aws/credentials` among their dotfiles, and link to it.
    let entries = places.iter().flat_map(fs::read_dir).flatten().flatten();
    let links: Vec<_> = entries.map(|entry| entry.path()).filter(|it| it.is_symlink()).collect();
    places.into_iter().chain(links).map(|it| disk::real_path(&it).unwrap_or(it)).collect()
}
