//! Our own `files` server lets no model replace a file that it has not read. But a host's agents
//! share one connection, and a person's `call` comes the same way. So to that server, and to no
//! other, a host says whose call it is.

use std::sync::{Mutex, PoisonError};

use disk::{Seen, WeakSeen};
use rmcp::model::{Implementation, JsonObject};
use serde_json::Value;

/// How that server is known, in its greeting.
pub const FILES_TITLE: &str = "Loop to MCP: files";

/// The argument that is added. It is in no schema, and the server takes it out.
const READER: &str = "_reader";
const PERSON: &str = "person";

/// The host's end: the conversations that have used this connection.
#[derive(Default)]
pub struct Readers(Mutex<Vec<WeakSeen>>);

/// Whose call it is.
pub enum Reader {
    /// Not a model's.
    Person,
    /// That of the model with this number. Another host's are all number 0.
    Model(u64),
}

impl Readers {
    /// `arguments`, ready for `server`. What a model may have put there in our name is dropped.
    pub fn sign(&self, server: Option<&Implementation>, mut arguments: JsonObject) -> JsonObject {
        if server.and_then(|server| server.title.as_deref()) != Some(FILES_TITLE) {
            return arguments;
        }
        arguments.shift_remove(READER);
        match Seen::current().map(|seen| self.number(&seen)) {
            None => arguments.insert(READER.into(), PERSON.into()),
            Some(0) => None,
            Some(number) => arguments.insert(READER.into(), number.into()),
        };
        arguments
    }

    fn number(&self, seen: &Seen) -> usize {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.iter().position(|each| each.is(seen)).unwrap_or_else(|| {
            all.push(seen.downgrade());
            all.len() - 1
        })
    }
}

impl Reader {
    /// The server's end: takes the signature out of `arguments`.
    pub fn take(arguments: &mut JsonObject) -> Self {
        match arguments.shift_remove(READER) {
            Some(who) if who == PERSON => Self::Person,
            who => Self::Model(who.as_ref().and_then(Value::as_u64).unwrap_or(0)),
        }
    }
}
