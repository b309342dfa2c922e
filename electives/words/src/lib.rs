//! Where a word begins and ends, in any script. Spaces are no guide: Chinese has none, and Korean
//! glues its endings on. Imports, snippets, arguments and tool search all ask here.
//!
//! - `pieces.rs`: Unicode's word boundaries. The rest is built on them.
//! - `mentions.rs`: `@path` in prose.
//! - `arguments.rs`: what is typed after a command's name.
//! - `terms.rs`: what a search compares.

mod arguments;
mod mentions;
mod pieces;
mod terms;

pub use arguments::arguments;
pub use mentions::{Mention, mentions};
pub use pieces::{ends_in_a_word, starts_in_a_word};
pub use terms::terms;
pub use unicode_script::{Script, UnicodeScript};
