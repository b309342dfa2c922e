//! The `User` of the command line.

use std::{io::Write, process::Stdio};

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

    /// Prints `page`, and opens it with the program in `BROWSER` or, at a terminal, with the
    /// system's. If that fails the user still has the URL, so it is no error.
    async fn open(&self, page: &Url) -> Result<()> {
        terminal::note("Open this page, if your browser does not:");
        // A note would be wrapped, and could then not be copied. A `Url` holds no escape codes.
        let _ = writeln!(std::io::stderr(), "{page}");

        let page = page.to_string();
        if let Some(program) = std::env::var_os("BROWSER").filter(|name| !name.is_empty()) {
            // A server wrote this URL, so it goes as one argument and through no shell.
            let mut browser = tokio::process::Command::new(program);
            browser.arg(page).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
            let _ = browser.spawn();
        } else if terminal::can_ask() {
            std::thread::spawn(|| open::that_detached(page));
        }
        Ok(())
    }
}
