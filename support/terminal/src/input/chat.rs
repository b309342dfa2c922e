//! The chat prompt.

use anyhow::Result;

use super::stdin::{Line, Stdin};
use crate::{gutter::Gutter, screen::screen, stream::Stream, transcript::transcript};

/// What the user says in a chat: edited lines on a terminal, plain lines from a pipe.
#[derive(Debug, Default)]
pub struct Input(());

impl Input {
    /// Reads nothing until it is asked to.
    pub fn new() -> Self {
        Self(())
    }

    /// The next line that is not blank, or `None` after Ctrl-D. Ctrl-C clears the line.
    ///
    /// If this is dropped while it waits, the next call gets the line.
    pub async fn next(&mut self) -> Result<Option<String>> {
        transcript().stop_waiting();
        transcript().settle();
        // Nobody reads the answers any more, and each would cost a request.
        if screen().stdout_failure().is_some() {
            return Ok(None);
        }
        if Stdin::is_interactive() {
            screen().gap(Stream::Stderr);
        }
        loop {
            let line = Stdin::borrow().await.line(Gutter::USER).await?;
            match line {
                Line::Text(line) if !line.trim().is_empty() => {
                    if Stdin::is_interactive() {
                        transcript().was_typed(&line);
                    }
                    return Ok(Some(line));
                }
                Line::Text(_) | Line::CtrlC => {}
                Line::End => return Ok(None),
            }
        }
    }
}
