//! A host that mends a server's mistakes in silence lets them live on, to fail in other hosts.
//! So each mend is said aloud, and kept. Like the screen, the record is one for the whole process,
//! so a server that restarts does not draw the same warnings again.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The most mends of one kind that are kept for one server.
const KEPT: usize = 100;

static RECORD: Mutex<BTreeMap<String, Vec<Mend>>> = Mutex::new(BTreeMap::new());

/// One mistake of a server's, and what the host did about it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mend {
    /// What sort of mistake it was.
    pub kind: MendKind,
    /// The rest of a sentence that begins with the server's name. Secrets are masked.
    pub what: String,
}

/// The sorts of mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MendKind {
    /// Something that is no message was skipped.
    Noise,
    /// A message was cut loose from other text.
    Glued,
    /// Bytes that are not UTF-8, or half an emoji, became U+FFFD.
    BrokenCharacter,
    /// `jsonrpc`, `id` or `error` was put right.
    Envelope,
    /// A number that parsing would change was kept as text.
    QuotedNumber,
    /// Such a number was rounded, since text is not allowed where it stood.
    RoundedNumber,
    /// A field of a result was filled in, converted or left out.
    ResultField,
    /// A field of a tool, resource or prompt was filled in or left out.
    ItemField,
    /// A whole tool, resource or prompt was left out.
    DroppedItem,
    /// It was asked for its tools, though it declared none.
    Undeclared,
    /// A reply could not be read, and failed its request.
    Unreadable,
    /// An answer to a notification was skipped.
    Unasked,
    /// An error had no id, and it was not clear which request it was about.
    Unplaced,
    /// A field such as `is_error` was read as the one that MCP has.
    Spelling,
    /// A request was accepted over HTTP with no reply, and one was awaited on the event stream.
    Deferred,
}

/// What has been mended for `server` so far, each once, and up to 100 of a kind.
pub fn mends(server: &str) -> Vec<Mend> {
    record().get(server).cloned().unwrap_or_default()
}

/// Records a mend, and says it if it is the first of its kind.
pub fn mended(server: &str, kind: MendKind, what: &str) {
    let mend = Mend { kind, what: terminal::mask(what) };
    let mut record = record();
    let known = record.entry(server.into()).or_default();
    let earlier = known.iter().filter(|it| it.kind == kind).count();
    if earlier == KEPT || known.contains(&mend) {
        return;
    }
    let sentence = format!("server `{server}` {}", mend.what);
    known.push(mend);
    match (kind, earlier) {
        (MendKind::Unreadable, _) => {} // The request's own error says it.
        (MendKind::Noise, 0..3) => terminal::note(sentence),
        // Each of these is something that the user cannot use, so each is named.
        (MendKind::DroppedItem, _) | (_, 0) => terminal::warn(sentence),
        _ => {}
    }
}

fn record() -> MutexGuard<'static, BTreeMap<String, Vec<Mend>>> {
    RECORD.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The mends of one line, before they are recorded.
pub(crate) type Notes = Vec<(MendKind, String)>;

/// The start of a server's text. It is masked first: half of a secret could not be recognised.
pub(crate) fn excerpt(text: &str) -> String {
    disk::head(&terminal::mask(disk::head(text.trim(), 64 * 1024)), 200).into()
}
