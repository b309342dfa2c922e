//! Every call looks at its server's whole offer again. Nearly always nothing has changed.

use std::sync::{Arc, Mutex, MutexGuard};

use models::ToolSpec;

use crate::pins::Stamp;

/// All that decides which of a server's tools are trusted.
#[derive(PartialEq)]
pub(crate) struct Sight {
    pub(crate) pins: Option<Stamp>,
    pub(crate) instructions: Option<String>,
    pub(crate) tools: Arc<[ToolSpec]>,
}

type Look = (Sight, Arc<[ToolSpec]>);

/// What was last seen, and the tools that were trusted then.
#[derive(Default)]
pub(crate) struct LastLook(Mutex<Option<Look>>);

impl LastLook {
    pub(crate) fn trusted(&self, now: &Sight) -> Option<Arc<[ToolSpec]>> {
        self.look().as_ref().filter(|(then, _)| then == now).map(|(_, trusted)| trusted.clone())
    }

    pub(crate) fn remember(&self, sight: Sight, trusted: Arc<[ToolSpec]>) -> Arc<[ToolSpec]> {
        *self.look() = Some((sight, trusted.clone()));
        trusted
    }

    fn look(&self) -> MutexGuard<'_, Option<Look>> {
        self.0.lock().expect("never held over a panic")
    }
}
