//! **Compaction.** A history grows without end, and a model's window does not.
//!
//! ```text
//! Agent(Compacting(model), Batch(Gate(policy, Pool)))
//! ```
//!
//! Read `compacting.rs` first, then `steps.rs`.
//!
//! - `compacting.rs`: the wrapper. It sends a shorter *view* of the history, which it never changes.
//! - `steps.rs`: where to cut, what to clear, and what to keep.
//! - `summary.rs`: asking the model for a summary.
//! - `window.rs`: how much room there is, as told or as learnt.
//! - `guess.rs`: one try with less, when the vendor refuses in words that we do not know.
//! - `cuts.rs`: remembering a view, so that the next request extends it.
//! - `stored.rs`: the same after a restart.
//! - `command.rs`: `--context-window` and `/compact`.

mod command;
mod compacting;
mod cuts;
mod guess;
mod steps;
mod stored;
mod summary;
mod window;

pub use command::Flags;
pub use compacting::Compacting;
pub use steps::{clear, newest};
pub use stored::Cut;
pub use summary::SUMMARISER;
