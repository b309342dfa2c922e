//! The person at the keyboard, if there is one. Forms and logins both need them.

use std::sync::Arc;

use anyhow::Result;
use async_trait::async_trait;
use reqwest::Url;

/// Whoever answers for the user.
#[async_trait]
pub trait User: Send + Sync {
    /// Asks for a yes or a no. With nobody to ask, it is no.
    async fn agrees(&self, question: &str, details: &str) -> bool;

    /// Asks for a line of text. `None` if the user walks away.
    async fn types(&self, prompt: &str) -> Option<String>;

    /// Sends the user to a web page. The host never sees what happens there.
    async fn open(&self, page: &Url) -> Result<()>;
}

/// There are many servers and one user, so their questions take turns.
pub(crate) type SharedUser = Arc<tokio::sync::Mutex<Arc<dyn User>>>;
