//! The syntax of permission rules, what each one matches, and the files that hold them.
//!
//! Nothing here decides anything. It says whether one [`Rule`] fits one [`Act`].
//!
//! Read `act.rs` first, then `rule.rs`.
//!
//! - `act.rs`: one thing that a tool call does.
//! - `rule.rs`: `Bash(git status *)`, `Read(.env)` and the other forms.
//! - `glob.rs`, `places.rs`: patterns for files.
//! - `shell/`: what a bash line holds, and patterns for commands.
//! - `reach.rs`: the files that a wildcard or a whole folder stands for.
//! - `protected.rs`, `secrets.rs`: files that are never written unasked, and never read unasked.
//! - `sieve.rs`: which of many files a rule may be about.
//! - `tool_names.rs`, `wildcard.rs`: patterns for tools and servers.
//! - `settings.rs`, `files.rs`: the `permissions` object of a settings file, and which files count.
//! - `advice.rs`, `restrictions.rs`: warnings about rules and keys that do less than they seem to.
//! - `shown.rs`: paths and diffs, for reasons and questions.

mod act;
mod advice;
mod files;
mod glob;
mod places;
mod protected;
mod reach;
mod restrictions;
mod rule;
pub mod secrets;
mod settings;
pub mod shell;
mod shown;
mod sieve;
mod stops;
mod tool_names;
mod wildcard;

pub use act::{Act, File, Kind};
pub use files::Trust;
pub use glob::Glob;
pub use protected::Protected;
pub use rule::{Rule, Written};
pub use secrets::Secrets;
pub use settings::{List, Settings};
pub use shown::{diff, real_name, show, with_links};
pub use sieve::Sieve;
pub use stops::Stops;
