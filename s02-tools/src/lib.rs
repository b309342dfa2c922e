//! **s02: tools.** One shape for every tool, so that M models and N tools cost M + N pieces.
//!
//! ```text
//! Agent(model, Batch(Pool[read_file, write_file, edit_file, bash]))
//! ```
//!
//! Read `tool.rs` first, then `pool.rs` and `batch.rs`.
//!
//! - `tool.rs`: the `Tool` trait, and `AnyTool`, the one type that every tool ends as.
//! - `effect.rs`: what a call would do.
//! - `dispatch.rs`: the trait for handling one call.
//! - `pool.rs`: from a name to a tool.
//! - `batch.rs`: one turn's calls, side by side where that is safe.
//! - `native/`: the four tools.
//! - `commands.rs`: `tools` and `call`.
//!
//! The hard edges are `arguments.rs`, `cap.rs`, `secrets.rs`, `stopping.rs`,
//! `native/line_endings.rs` and `native/unseen.rs`.

pub mod arguments;
mod batch;
mod cap;
pub mod commands;
mod dispatch;
mod effect;
mod native;
mod pool;
mod secrets;
mod stopping;
mod tool;

pub use batch::Batch;
pub use dispatch::Dispatch;
pub use effect::{Change, Effect};
pub use native::{Bash, EditFile, ReadFile, WriteFile, native_probes, native_tools};
pub use pool::Pool;
pub use stopping::before_the_call;
pub use tool::Tool;
