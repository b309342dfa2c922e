//! The `User` of the command line.

use anyhow::Result;
use async_trait::async_trait;
use reqwest::Url;

use crate::layer4_capabilities::User;

/// Piped input answers nothing, so a script cannot agree by accident.
pub(crate) struct Keyboard;

#[async_trait]
impl User for Keyboard {
    async fn agrees(&self, question: &str, details: &str) -> bool {
        terminal::choose(question, details, &[('y', "yes"), ('n', "no")]).await == Some('y')
    }

    async fn types(&self, prompt: &str) -> Option<String> {
        terminal::read_line(&format!("{prompt}:")).await
    }

    async fn open(&self, page: &Url) -> Result<()> {
        crate::layer5_auth::browser::open_in_browser(page);
        Ok(())
    }
}
