//! A vendor refuses a request with too many tools. The longest lists give way, so that one
//! crowded server cannot push out the others.

use std::sync::Arc;

use futures_util::future::join_all;
use models::ToolSpec;
use s02_tools::Pool;

use crate::Client;

/// A router's clients, and how many tools there is room for.
#[derive(Default)]
pub(crate) struct Lineup {
    pub(crate) clients: Vec<Arc<dyn Client>>,
    max_tools: Option<usize>,
}

impl Lineup {
    /// Each client's whole list.
    pub(crate) async fn lists(&self) -> Vec<Arc<[ToolSpec]>> {
        join_all(self.clients.iter().map(|client| client.tools())).await
    }

    /// Sets the limit, and says whether that may change a pool which has `count` tools.
    pub(crate) fn limit(&mut self, max_tools: usize, count: usize) -> bool {
        self.max_tools.replace(max_tools).is_some_and(|old| old < max_tools) || count > max_tools
    }

    /// As much of each list as fits beside the native tools.
    pub(crate) fn fit<'a>(
        &self,
        native: &Pool,
        lists: &'a [Arc<[ToolSpec]>],
    ) -> Vec<&'a [ToolSpec]> {
        let mut kept: Vec<&[ToolSpec]> = lists.iter().map(|list| &list[..]).collect();
        let Some(max_tools) = self.max_tools else { return kept };

        let total = native.count() + kept.iter().map(|list| list.len()).sum::<usize>();
        for _ in max_tools..total {
            if let Some(longest) = kept.iter_mut().max_by_key(|list| list.len()) {
                longest.split_off_last();
            }
        }
        for ((client, all), kept) in self.clients.iter().zip(lists).zip(&kept) {
            let dropped: Vec<_> = all[kept.len()..].iter().map(|tool| &*tool.name).collect();
            if !dropped.is_empty() {
                terminal::warn(format!(
                    "server `{}` keeps only {} of its {} tools: this model's limit is {max_tools} in all. \
                     To choose which, give its entry \"includeTools\". Left out: {}",
                    client.name(),
                    kept.len(),
                    all.len(),
                    dropped.join(", ")
                ));
            }
        }
        kept
    }
}
