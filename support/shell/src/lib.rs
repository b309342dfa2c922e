//! Which commands and files a bash line holds, and what about it cannot be known.
//!
//! [`read`] turns `ls && echo $(rm x) > log` into three [`Command`]s and one [`File`]. It works
//! from a list of the syntax that it understands, not from a list of dangers. Whatever is not on
//! the list becomes a *doubt*, and a line with a doubt may do anything.
//!
//! Read `line.rs` first, then `pattern.rs`. The rest is how a line is read, from the outside in:
//!
//! - `grammar.rs`: tree-sitter finds the structure of the line.
//! - `reader.rs`: walks that structure, and accounts for every byte.
//! - `simple.rs`, `heredoc.rs`: the words and redirects of one command.
//! - `word.rs`, `quoting.rs`, `expansion.rs`: what one word stands for.
//! - `wrappers.rs`, `scripts.rs`: programs that run other programs.
//! - `builtins.rs`, `variables.rs`: ways to change what later commands mean.
//! - `operands.rs`: the files that `cat`, `tee` and the like are given.

mod arguments;
mod builtins;
mod expansion;
mod findings;
mod grammar;
mod heredoc;
mod line;
mod operands;
mod pattern;
mod quoting;
mod reader;
mod scripts;
mod simple;
mod variables;
mod word;
mod wrappers;

pub use findings::read;
pub use line::{Command, File, Line};
pub use pattern::{Match, Pattern};
