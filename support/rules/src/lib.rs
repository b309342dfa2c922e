//! The syntax of permission rules, what each one matches, and the files that hold them.
//!
//! Nothing here decides anything. It says whether one [`Rule`] fits one [`Act`].
//!
//! Read `act.rs` first, then `rule.rs`.
//!
//! - `act.rs`: one thing that a tool call does.
//! - `rule.rs`: `Bash(git status *)`, `Read(.env)` and the other forms.
//! - `glob.rs`: patterns for files. Those for commands are in the `shell` crate.
//! - `tool_names.rs`: patterns for tools and servers.
//! - `settings.rs`: the `permissions` object of a settings file.

mod act;
mod glob;
mod rule;
mod settings;
mod tool_names;

pub use act::{Act, File, Kind, show};
pub use glob::Glob;
pub use rule::Rule;
pub use settings::{List, Settings};
