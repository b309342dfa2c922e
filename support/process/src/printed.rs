//! A run that is dropped returns nothing. So what it prints is kept where its caller can reach it.

use std::sync::Arc;

use tokio::sync::Mutex;

use crate::capture::Capture;

const DEFAULT_BYTES: usize = 8 << 20;

/// Room for a command's output: 8 MiB, or the number of bytes that it is made from. Clones share it.
#[derive(Clone)]
pub struct Printed {
    pub(crate) capture: Arc<Mutex<Capture>>,
    keep_bytes: usize,
}

impl Printed {
    /// Takes out what was printed by a run that is over. One that finished has taken its own.
    pub fn take(&self) -> String {
        let Ok(mut capture) = self.capture.try_lock() else { return String::new() };
        std::mem::replace(&mut *capture, Capture::new(self.keep_bytes)).into_text()
    }
}

impl From<usize> for Printed {
    fn from(keep_bytes: usize) -> Self {
        Self { capture: Arc::new(Capture::new(keep_bytes).into()), keep_bytes }
    }
}

impl Default for Printed {
    fn default() -> Self {
        DEFAULT_BYTES.into()
    }
}
