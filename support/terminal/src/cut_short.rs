//! A call that Ctrl-C has stopped. What its command had printed by then is not lost.

use models::Output;

use crate::{report::note, text::secrets::mask};

const SHOWN_LINES: usize = 4;
const SHOWN_BYTES: usize = 400;

/// Shows the user the end of `printed`, and gives the answer for the model, which says where it is.
///
/// The text itself stays out of that answer, since the hooks that vet a result do not see this one.
pub fn cut_short(printed: &str) -> Output {
    let stopped = Output::cancelled();
    if printed.trim().is_empty() {
        return stopped;
    }
    let printed = mask(printed);
    let lines: Vec<_> = disk::tail(printed.trim_end(), SHOWN_BYTES).lines().collect();
    let end = lines[lines.len().saturating_sub(SHOWN_LINES)..].join("\n");
    note(format!("The command's last words were:\n{end}"));
    Output::new(stopped.status, disk::keep_output(&printed) + &stopped.text())
}
