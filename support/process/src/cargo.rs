//! Running cargo from a program that cargo started.

use std::{env, process::Command};

/// `cargo`, without the variables that describe the running program's own package. The build script
/// of `ring` watches them, so it would be built again, and once more at the user's next command.
pub fn cargo() -> Command {
    let mut cargo = Command::new("cargo");
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(&name);
        }
    }
    cargo
}
