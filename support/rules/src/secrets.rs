//! Files that usually hold secrets: the one definition, for the gate and for the sandbox.
//!
//! It goes by names alone. To look inside a file would be slow, and nobody could predict the answer.

use std::env;
use std::path::{Path, PathBuf};

/// In any folder, and in any case. A `*` is any text.
pub const NAMES: &[&str] = &[
    ".env",
    ".env.*",
    ".env-*",
    ".env_*",
    "*.env",
    ".envrc",
    ".dev.vars",
    ".secrets",
    "secrets.json",
    "secrets.toml",
    "secrets.yaml",
    "secrets.yml",
    "credentials.json",
    ".credentials.json",
    "client_secret*.json",
    "service-account*.json",
    "id_rsa*",
    "id_dsa*",
    "id_ecdsa*",
    "id_ed25519*",
    "*.pem",
    "*.key",
    "*.p8",
    "*.p12",
    "*.pfx",
    "*.ppk",
    "*.jks",
    "*.keystore",
    "*.kdbx",
    ".netrc",
    "_netrc",
    ".npmrc",
    ".pypirc",
    ".pgpass",
    ".htpasswd",
    ".git-credentials",
    ".vault-token",
    "kubeconfig",
    "*.tfvars",
    "*.tfstate",
    "*.tfstate.backup",
];

/// Files and folders below `~`.
pub const IN_HOME: &[&str] = &[
    ".ssh",
    ".gnupg",
    ".aws",
    ".azure",
    ".kube",
    ".docker",
    ".netrc",
    ".git-credentials",
    ".npmrc",
    ".pypirc",
    ".pgpass",
    ".my.cnf",
    ".s3cfg",
    ".password-store",
    ".vault-token",
    ".gem/credentials",
    ".terraform.d/credentials.tfrc.json",
    ".cache/huggingface/token",
    ".claude.json",
    ".claude/.credentials.json",
    ".claude/history.jsonl",
    ".claude/projects",
    ".codex/auth.json",
    ".codex/sessions",
    ".gemini/oauth_creds.json",
    ".mozilla",
    ".bash_history",
    ".zsh_history",
    ".python_history",
    ".psql_history",
    ".mysql_history",
    ".config/gcloud",
    ".config/gh",
    ".config/git/credentials",
    ".config/rclone",
    ".config/google-chrome",
    ".config/chromium",
    ".config/loop-to-mcp",
    ".local/share/keyrings",
    ".cargo/credentials",
    ".cargo/credentials.toml",
    "Library/Keychains",
];

/// Folders of [`IN_HOME`], and the variable that moves each.
const MOVABLE: [(&str, &str); 4] = [
    (".config/", "XDG_CONFIG_HOME"),
    (".local/share/", "XDG_DATA_HOME"),
    (".cargo/", "CARGO_HOME"),
    (".claude/", "CLAUDE_CONFIG_DIR"),
];

/// Where [`IN_HOME`] is for whoever lives in `tilde`, and wherever a variable has moved a part of
/// it. The places need not exist.
pub fn in_home(tilde: &Path) -> Vec<PathBuf> {
    let mut places: Vec<_> = IN_HOME.iter().map(|name| tilde.join(name)).collect();
    for (usual, variable) in MOVABLE {
        let Some(moved) = env::var_os(variable).map(PathBuf::from) else { continue };
        let names = IN_HOME.iter().filter_map(|name| name.strip_prefix(usual));
        places.extend(names.map(|name| moved.join(name)).filter(|path| path.is_absolute()));
    }
    places
}
