//! Call ids. Some servers send none, some start again from 0 in every turn, and some send ids
//! that another vendor would refuse.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::{ToolCall, ToolResult, name};

/// OpenAI's limit, which is the lowest.
const MAX_ID_LENGTH: usize = 40;

/// The ids that a conversation has used so far.
#[derive(Default)]
pub(crate) struct Ids {
    used: HashSet<String>,
    made: usize,
}

impl Ids {
    /// Gives `call` a new id if it has none, or one that is taken. An id that the model we are
    /// talking to did not choose itself must also suit every vendor.
    pub(crate) fn mend(&mut self, call: &mut ToolCall, is_own: bool) {
        let is_portable = call.id.len() <= MAX_ID_LENGTH && call.id.chars().all(name::is_plain);
        let mut suits = !call.id.is_empty() && (is_own || is_portable);
        while !(suits && self.used.insert(call.id.clone())) {
            self.made += 1;
            call.id = format!("call_{}", self.made);
            suits = true;
        }
    }
}

/// Results that are waiting to be paired with their calls. Calls that share an id take the
/// results with that id in order.
pub(crate) struct Answers(HashMap<String, VecDeque<(usize, ToolResult)>>);

impl Answers {
    pub(crate) fn new(results: impl IntoIterator<Item = ToolResult>) -> Self {
        let mut by_id: HashMap<_, VecDeque<_>> = HashMap::new();
        for (position, result) in results.into_iter().enumerate() {
            by_id.entry(result.call_id.clone()).or_default().push_back((position, result));
        }
        Self(by_id)
    }

    pub(crate) fn take(&mut self, call_id: &str) -> Option<ToolResult> {
        self.0.get_mut(call_id)?.pop_front().map(|(_, result)| result)
    }

    /// The results that no call took, in their first order.
    pub(crate) fn rest(self) -> impl Iterator<Item = ToolResult> {
        let mut rest: Vec<_> = self.0.into_values().flatten().collect();
        rest.sort_by_key(|(position, _)| *position);
        rest.into_iter().map(|(_, result)| result)
    }
}
