//! A vendor refuses a request with too many tools. The longest lists give way, so that one
//! crowded server cannot push out the others.

use std::sync::Arc;

use models::ToolSpec;

use crate::Client;

/// As much of each client's list as fits beside the native tools.
pub(crate) fn fit<'a>(
    clients: &[Arc<dyn Client>],
    lists: &'a [Arc<[ToolSpec]>],
    native: usize,
    max_tools: usize,
) -> Vec<&'a [ToolSpec]> {
    let mut kept: Vec<&[ToolSpec]> = lists.iter().map(|list| &list[..]).collect();
    let total = native + kept.iter().map(|list| list.len()).sum::<usize>();
    for _ in max_tools..total {
        if let Some(longest) = kept.iter_mut().max_by_key(|list| list.len()) {
            longest.split_off_last();
        }
    }
    for ((client, all), kept) in clients.iter().zip(lists).zip(&kept) {
        if kept.len() < all.len() {
            terminal::warn(format!(
                "server `{}` keeps only {} of its {} tools: this model's limit is {max_tools} in all",
                client.name(),
                kept.len(),
                all.len()
            ));
        }
    }
    kept
}
