//! **Layer 4: capabilities.** What does a server offer besides tools, and what may it ask of us?
//!
//! What tells them apart is who decides:
//!
//! | | Who decides | Where |
//! |---|---|---|
//! | A tool is called | the model | s19 |
//! | A resource is read | the user, or the model through the gate | `resources.rs` |
//! | A prompt is sent | the user | `prompts.rs` |
//! | A question is asked | the server | `handler.rs`, then `elicitation.rs` |
//!
//! `user.rs` is who answers.
//!
//! The edges, which you may skip: `form.rs` and `field.rs` ask for a form's fields and check them,
//! and `pages.rs` reads a list whose pages may never end.

mod elicitation;
mod field;
mod form;
mod handler;
mod pages;
pub(crate) mod prompts;
pub(crate) mod resources;
mod user;

use rmcp::model::ServerCapabilities;

pub(crate) use self::{handler::Handler, user::SharedUser};
pub use self::{resources::Resources, user::User};

/// s19's client, with this layer's answers to what a server may ask.
pub(crate) type Connection = crate::layer2_transport::Connection<Handler>;

/// What the server said that it offers. To ask for anything else is an error.
fn offers(client: &Connection) -> ServerCapabilities {
    client.service().peer_info().map(|server| server.capabilities.clone()).unwrap_or_default()
}
