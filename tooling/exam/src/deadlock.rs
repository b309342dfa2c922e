//! A server answers at once. So if a program runs out of time, each is waiting for the other.

use crate::server::Note;

/// What the program is most likely waiting for, by each server's notes. `None` if it started none.
pub(crate) fn cause(notes: impl Iterator<Item = Vec<Note>>) -> Option<String> {
    let method = |note| if let Note::Heard(method) = note { Some(method) } else { None };
    let started = notes.filter(|notes| !notes.is_empty());
    let heard: Vec<_> = started.map(|notes| notes.into_iter().rev().find_map(method)).collect();
    let flush = "End each message with a newline, and then flush the server's stdin.";
    if heard.is_empty() {
        None
    } else if heard.iter().flatten().any(|method| method.starts_with("notifications/")) {
        Some(format!(
            "The last line that a server got was a notification. That has no reply, so do not \
             wait for one. If you did send more, it never arrived. {flush}"
        ))
    } else if heard.contains(&None) {
        Some(format!("You started a server, and no whole line ever reached it. {flush}"))
    } else {
        Some(format!("Each server has answered all that reached it. {flush}"))
    }
}
