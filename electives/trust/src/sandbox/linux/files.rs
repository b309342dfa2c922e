//! Landlock: which files a program may open. The kernel checks the file, not the path's spelling.

use std::os::fd::OwnedFd;

use anyhow::{Context, Result};
use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    Scope, path_beneath_rules,
};

use crate::sandbox::walls::Walls;

/// Before this version, which came with Linux 6.2, any file could be truncated.
const OLDEST: ABI = ABI::V3;
const MISSING: &str = "it needs Linux 6.2 or later, with Landlock switched on";

const HARMLESS_DEVICES: [&str; 5] =
    ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

pub(super) fn ruleset(walls: &Walls) -> Result<OwnedFd> {
    let everything = AccessFs::from_all(OLDEST);
    // The crate's default is to do what the kernel can, which may be nothing.
    let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let ruleset = strict.handle_access(everything).ok().context(MISSING)?;
    // An extra, from Linux 6.12 on: no signals to processes outside.
    let ruleset = ruleset.set_compatibility(CompatLevel::BestEffort).scope(Scope::Signal)?;

    let ruleset = ruleset
        .set_compatibility(CompatLevel::HardRequirement)
        .create()?
        .add_rules(path_beneath_rules(["/"], AccessFs::ReadDir))?
        .add_rules(path_beneath_rules(&walls.read, AccessFs::ReadFile | AccessFs::Execute))?
        .add_rules(path_beneath_rules(HARMLESS_DEVICES, AccessFs::ReadFile | AccessFs::WriteFile))?
        .add_rules(path_beneath_rules(&walls.write, everything))?;
    Option::from(ruleset).context(MISSING)
}
