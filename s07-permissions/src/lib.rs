//! **s07: permissions.** One gate, which every call passes just before it runs.
//!
//! ```text
//! Agent(model, Batch(Gate(policy, Pool)))
//! ```
//!
//! Read `decide.rs` first, then `gate.rs`.
//!
//! - `decide.rs`: the order of the decision. Deny beats ask beats allow; then the mode decides.
//! - `gate.rs`: judges a call, asks if it must, and runs or refuses it.
//! - `act.rs`: from a call's effect to the single things that are judged.
//! - `rule.rs`: what `Bash(git status *)` and `Read(.env)` mean.
//! - `policy.rs`: the rules and the mode.
//! - `question.rs`: asking a person.
//! - `settings.rs`: rules from flags and from files.
//!
//! The hard edges are `protected.rs`, `tool_names.rs` and `preview.rs`. Reading a shell line is
//! the job of the `shell` crate.

mod act;
mod decide;
mod gate;
mod policy;
mod preview;
mod protected;
mod question;
mod rule;
mod settings;
mod tool_names;

pub use decide::{Decision, Verdict};
pub use gate::Gate;
pub use policy::{Mode, Policy};
pub use question::{Answer, Approver, AtTerminal, Nobody, Question};
pub use settings::Flags;
