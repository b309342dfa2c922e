//! Keeps JSON values so that equal parts are stored once.
//!
//! Every request repeats the whole history, so n turns send about n²/2 messages. Here a list is its
//! last item plus the list before it. A history that has grown by one message costs one more node.

use std::collections::HashMap;

use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::text::secrets::mask;

/// A node's place in the store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Id(usize);

#[derive(PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
enum Node {
    /// A number, `true`, `false` or `null`, as written. JavaScript would round a large number.
    Literal(#[serde(serialize_with = "masked")] String),
    Empty(()),
    /// A list, and one more item.
    List(Id, Id),
    Object(Vec<(Id, Id)>),
    #[serde(untagged)]
    Text(#[serde(serialize_with = "masked")] String),
}

/// Masked on the way out, so that a secret is hidden also in steps from before it was known.
fn masked<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&mask(text))
}

#[derive(Default)]
pub(super) struct Store {
    nodes: HashMap<Node, Id>,
}

impl Store {
    pub(super) fn value(&mut self, value: &Value) -> Id {
        match value {
            Value::String(text) => self.text(text),
            Value::Array(items) => {
                let items: Vec<Id> = items.iter().map(|item| self.value(item)).collect();
                self.list(&items)
            }
            Value::Object(fields) => {
                let fields = fields.iter().map(|(k, v)| (self.text(k), self.value(v))).collect();
                self.add(Node::Object(fields))
            }
            literal => self.add(Node::Literal(literal.to_string())),
        }
    }

    pub(super) fn serialized(&mut self, value: &impl Serialize) -> Id {
        self.value(&serde_json::to_value(value).unwrap_or_default())
    }

    pub(super) fn text(&mut self, text: &str) -> Id {
        self.add(Node::Text(text.to_owned()))
    }

    pub(super) fn list(&mut self, items: &[Id]) -> Id {
        let empty = self.add(Node::Empty(()));
        items.iter().fold(empty, |list, &item| self.push(list, item))
    }

    pub(super) fn push(&mut self, list: Id, item: Id) -> Id {
        self.add(Node::List(list, item))
    }

    pub(super) fn object(&mut self, fields: &[(&str, Id)]) -> Id {
        let fields = fields.iter().map(|&(key, value)| (self.text(key), value)).collect();
        self.add(Node::Object(fields))
    }

    fn add(&mut self, node: Node) -> Id {
        let next = Id(self.nodes.len());
        *self.nodes.entry(node).or_insert(next)
    }
}

impl Serialize for Store {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut nodes: Vec<_> = self.nodes.iter().collect();
        nodes.sort_unstable_by_key(|(_, id)| id.0);
        serializer.collect_seq(nodes.into_iter().map(|(node, _)| node))
    }
}
