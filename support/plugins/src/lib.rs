//! Skills, commands, agents and hooks, in the files that people already have.

mod places;
pub mod tool_names;

pub use places::{Owner, Part, Place, Places, Plugin};
