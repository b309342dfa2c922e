//! The checkpoints of s01.

mod binary;
mod the_loop;
mod the_tool;
