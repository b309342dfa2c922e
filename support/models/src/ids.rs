//! Call ids. Some servers send none, some start again from 0 in every turn, and some send ids
//! that another vendor would refuse.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::adapters::{Adapter, openai};
use crate::oddities::NAMES_IN_IDS;
use crate::{ToolCall, ToolResult, name};

/// OpenAI's limit, which is the lowest.
const MAX_ID_LENGTH: usize = 40;

/// The ids that a conversation has used so far.
pub(crate) struct Ids {
    used: HashSet<String>,
    made: usize,
    must_name_tool: bool,
}

impl Ids {
    pub(crate) fn new(adapter: &Adapter, model: &str) -> Self {
        let must_name_tool =
            adapter.name == openai::ADAPTER.name && model.to_lowercase().contains(NAMES_IN_IDS);
        Self { used: HashSet::new(), made: 0, must_name_tool }
    }

    /// Gives `call` a new id if it has none, or one that is taken. An id that the model we are
    /// talking to did not choose itself must also suit every vendor.
    pub(crate) fn mend(&mut self, call: &mut ToolCall, is_own: bool) {
        // A model that numbers its calls, as in `functions.read:0`, keeps that form.
        let form = match stem(&call.id).filter(|_| is_own) {
            _ if self.must_name_tool => Some(format!("functions.{}", call.name)),
            own => own.map(String::from),
        };
        let is_portable = call.id.len() <= MAX_ID_LENGTH && call.id.chars().all(name::is_plain);
        let mut suits = match &form {
            Some(wanted) => stem(&call.id) == Some(wanted.as_str()),
            None => !call.id.is_empty() && (is_own || is_portable),
        };
        let mut number = self.used.len();
        while !(suits && self.used.insert(call.id.clone())) {
            call.id = if let Some(stem) = &form {
                number += 1;
                format!("{stem}:{}", number - 1)
            } else {
                self.made += 1;
                format!("call_{}", self.made)
            };
            suits = true;
        }
    }
}

/// What comes before the colon in `NAME:NUMBER`.
fn stem(id: &str) -> Option<&str> {
    let (stem, number) = id.rsplit_once(':')?;
    number.parse::<u64>().is_ok().then_some(stem)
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
