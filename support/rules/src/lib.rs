//! The syntax of permission rules, what each one matches, and the files that hold them.
//!
//! Nothing here decides anything. It says whether one [`Rule`] fits one [`Act`].
//!
//! Read `act.rs` first, then `rule.rs`.
//!
//! - `act.rs`: one thing that a tool call does.
//! - `rule.rs`: `Bash(git status *)`, `Read(.env)` and the other forms.
//! - `glob.rs`, `places.rs`: patterns for files.
//! - `protected.rs`: a set of those patterns.
//! - `shell/`: what a bash line holds, and patterns for commands.
//! - `tool_names.rs`, `wildcard.rs`: patterns for tools and servers.
//! - `settings.rs`: the `permissions` object of a settings file.
//! - `advice.rs`, `restrictions.rs`: warnings about rules and keys that do less than they seem to.
//! - `shown.rs`: paths and diffs, for reasons and questions.

mod act;
mod advice;
mod glob;
mod places;
mod protected;
mod restrictions;
mod rule;
pub mod secrets;
mod settings;
pub mod shell;
mod shown;
mod tool_names;
mod wildcard;

pub use act::{Act, File, Kind};
pub use glob::Glob;
pub use protected::Protected;
pub use rule::Rule;
pub use settings::{List, Settings};
pub use shown::{diff, real_name, show, with_links};
