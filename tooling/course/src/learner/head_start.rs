//! A new workspace needs the very crates that were just built to make it. So it starts with
//! those builds, and cargo, which checks each before it uses it, does not make them again.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use crate::exercise::Course;
use crate::tree;

/// The crates that `cargo course` is made of. They hold no exercise, and no path is built into them.
const TOOL: [&str; 4] = ["tooling/course", "tooling/features", "support/disk", "support/process"];

#[derive(Deserialize)]
struct Lock {
    package: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    /// The course's own crates have none.
    source: Option<String>,
}

/// Gives the `workspace` the builds that the course in `root` has of other people's crates, and of
/// this tool. Those of the chapters are of the solved code, and stay behind.
pub(super) fn give(course: &Course, root: &Path, workspace: &Path) -> Result<()> {
    let (from, to) = (root.join("target/debug"), workspace.join("target/debug"));
    if !from.join(".fingerprint").is_dir() {
        return Ok(());
    }
    let lock: Lock = toml::from_str(&course.text("Cargo.lock")?)?;
    let theirs = lock.package.into_iter().filter(|package| package.source.is_some());
    let mut packages: HashSet<_> = theirs.map(|package| package.name).collect();
    for folder in TOOL.into_iter().filter(|folder| root.join(folder).is_dir()) {
        packages.insert(course.package(folder)?);
        for name in course.files.keys().filter(|name| Path::new(name).starts_with(folder)) {
            keep_time(&root.join(name), &workspace.join(name))?;
        }
    }

    // Each file or folder of one build has that build's hash in its name: `serde-0123abcd`.
    let mut hashes = HashSet::new();
    for entry in fs::read_dir(from.join(".fingerprint"))? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let build = name.rsplit_once('-').filter(|(package, _)| packages.contains(*package));
        hashes.extend(build.map(|(_, hash)| hash.to_owned()));
    }
    // Fingerprints go last: a build counts only once it has one.
    for folder in ["deps", "build", ".fingerprint"].map(|name| from.join(name)) {
        for name in if folder.is_dir() { tree::walk(&folder, |_, _| false)? } else { Vec::new() } {
            let stem = name.split(['/', '.']).next().unwrap_or_default();
            if stem.rsplit('-').next().is_some_and(|hash| hashes.contains(hash)) {
                let file = folder.join(name);
                share(&file, &to.join(file.strip_prefix(&from)?))?;
            }
        }
    }
    Ok(())
}

/// The compiler replaces a library and never changes one, so two folders can hold the same file.
fn share(from: &Path, to: &Path) -> std::io::Result<()> {
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    let is_library = from.extension().is_some_and(|it| it == "rlib" || it == "rmeta");
    if is_library && fs::hard_link(from, to).is_ok() {
        return Ok(());
    }
    fs::copy(from, to)?;
    keep_time(from, to)
}

/// Cargo tells what is out of date by these times.
fn keep_time(from: &Path, to: &Path) -> std::io::Result<()> {
    fs::File::options().write(true).open(to)?.set_modified(from.metadata()?.modified()?)
}
