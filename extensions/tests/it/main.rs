//! The checkpoints of the extensions.

mod count_lines;
mod grid;
mod manners;
mod plugin;
mod prompted;

const EXE: &str = env!("CARGO_BIN_EXE_extensions");
