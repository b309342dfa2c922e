//! `--trace`: the run as one page that works offline.
//!
//! `recorder.rs` turns events into steps, `store.rs` keeps their payloads without repeats, and
//! `page.html`, `page.css` and `page.js` show them.

mod recorder;
mod store;

use std::{
    path::{Path, PathBuf},
    sync::Mutex,
};

use anyhow::{Context, Result};

use crate::lock::lock;
use recorder::Recorder;

static TRACE: Mutex<Option<(PathBuf, Recorder)>> = Mutex::new(None);

/// Writes an empty page now, so that a path which will not do is known before the run, not after.
pub(crate) fn begin(path: &Path) -> Result<()> {
    let recorder = Recorder::new();
    write(path, &recorder)?;
    *lock(&TRACE) = Some((path.to_owned(), recorder));
    Ok(())
}

/// Does nothing, and so costs nothing, without `--trace`.
pub(crate) fn record<T>(step: impl FnOnce(&mut Recorder) -> T) -> Option<T> {
    lock(&TRACE).as_mut().map(|(_, recorder)| step(recorder))
}

pub(crate) fn finish(failure: Option<&str>) -> Result<()> {
    let Some((path, mut recorder)) = lock(&TRACE).take() else { return Ok(()) };
    recorder.end(failure);
    write(&path, &recorder)
}

fn write(path: &Path, recorder: &Recorder) -> Result<()> {
    // Inside a script element, `</script` and `<!--` mean something even in a JSON string.
    let run = serde_json::to_string(recorder)?.replace('<', "\\u003c");
    // The run goes in last, so that nothing in it is taken for a marker.
    let page = include_str!("page.html")
        .replace("/* page.css */", include_str!("page.css"))
        .replace("/* page.js */", include_str!("page.js"))
        .replace("/* the run */", &run);
    // It holds every file that the agent read, and any secret that could not be recognised.
    disk::write_private(path, page.as_bytes())
        .with_context(|| format!("cannot write the --trace to {}", path.display()))
}
