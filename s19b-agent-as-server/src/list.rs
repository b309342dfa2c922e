//! A hard edge: a list that is too long for one result. A host would cut it in the middle.

use anyhow::{Result, ensure};
use serde::Serialize;
use serde_json::{Value, json};

use crate::view::PAGE_BYTES;

/// One page of `all`, under `name`. The cursor is the last item's `key` and not its place, so it
/// holds while items come and go.
pub(crate) fn page_of<T: Serialize, K: Ord + Serialize>(
    name: &str,
    mut all: Vec<T>,
    key: fn(&T) -> K,
    after: Option<K>,
    limit: Option<usize>,
) -> Result<Value> {
    ensure!(limit != Some(0), "the limit must be 1 or more");
    all.retain(|item| Some(key(item)) > after);
    all.sort_by_key(key);

    let (mut length, mut bytes) = (0, 0);
    for item in all.iter().take(limit.unwrap_or(usize::MAX)) {
        bytes += serde_json::to_string(item)?.len();
        if bytes > PAGE_BYTES && length > 0 {
            break;
        }
        length += 1;
    }
    let (page, rest) = all.split_at(length);
    Ok(json!({name: page, "cursor": page.last().map(key).or(after), "more": !rest.is_empty()}))
}
