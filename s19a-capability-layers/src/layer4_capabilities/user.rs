//! The person at the keyboard, if there is one. Forms and logins both need them.

use std::{io::Write, process::Stdio};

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

/// The real one. Piped input answers nothing, so a script cannot agree by accident.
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
        terminal::note("Open this page, if your browser does not:");
        // A note would be wrapped, and could then not be copied. A `Url` holds no escape codes.
        let _ = writeln!(std::io::stderr(), "{page}");
        let mut browser = match std::env::var_os("BROWSER").filter(|name| !name.is_empty()) {
            Some(name) => tokio::process::Command::new(name),
            None if terminal::can_ask() => system_browser(),
            None => return Ok(()),
        };
        // A server wrote this URL, so it goes as one argument and through no shell.
        browser.arg(page.as_str()).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let _ = browser.spawn();
        Ok(())
    }
}

fn system_browser() -> tokio::process::Command {
    let (program, arguments): (_, &[&str]) = match std::env::consts::OS {
        "windows" => ("rundll32", &["url.dll,FileProtocolHandler"]),
        "macos" => ("open", &[]),
        _ => ("xdg-open", &[]),
    };
    let mut command = tokio::process::Command::new(program);
    command.args(arguments);
    command
}
