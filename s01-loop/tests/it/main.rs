//! The checkpoints of s01.

mod binary;
mod exercises;
mod the_conversation;
mod the_grid;
mod the_loop;
mod the_tool;
