//! One shape for messages and tools, and one adapter for each vendor's wire format.

mod message;
mod model;

pub use message::{Content, Message, Output, Reply, Status, ToolCall, ToolResult, ToolSpec};
pub use model::{Listener, Model, Progress, Request};
