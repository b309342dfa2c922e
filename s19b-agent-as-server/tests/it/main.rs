//! The chapter's checkpoints. Each starts the real binary, and speaks JSON-RPC to it by hand.

mod approvals;
mod binary;
mod both_directions;
mod caller;
mod conversations;
mod crashes;
mod exercises;
