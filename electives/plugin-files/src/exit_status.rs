//! `bash` says how a command ended in a line of its result. Snippets and hooks need the number.

/// The exit status in `result`, and all else that it says.
pub fn exit_status(result: &str) -> Option<(i32, String)> {
    let (before, rest) = result.rsplit_once("[Exit status ")?;
    let (status, after) = rest.split_once(".]")?;
    Some((status.parse().ok()?, format!("{}{after}", before.trim_end())))
}
