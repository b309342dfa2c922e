//! A hard edge: these lists come in pages too, and the pages may never end.

use std::collections::HashSet;

use rmcp::ServiceError;
use rmcp::model::{ErrorCode, PaginatedRequestParams};

const PAGE_LIMIT: usize = 256;
const ITEM_LIMIT: usize = 100_000;

/// `ask` fetches a page, and `open` splits it into its items and the cursor of the next.
pub(super) async fn all<
    Page,
    Item: PartialEq,
    Asked: Future<Output = Result<Page, ServiceError>>,
>(
    server: &str,
    ask: impl Fn(Option<PaginatedRequestParams>) -> Asked,
    open: fn(Page) -> (Vec<Item>, Option<String>),
) -> Result<Vec<Item>, ServiceError> {
    let (mut items, mut cursors, mut cursor) = (Vec::new(), HashSet::new(), None);
    while cursors.len() < PAGE_LIMIT && items.len() < ITEM_LIMIT {
        let (page, next) =
            match ask(Some(PaginatedRequestParams::default().with_cursor(cursor))).await {
                Ok(page) => open(page),
                // Many a server that offers resources has never heard of templates.
                Err(ServiceError::McpError(error)) if error.code == ErrorCode::METHOD_NOT_FOUND => {
                    return Ok(items);
                }
                Err(error) => return Err(error),
            };
        if !items.ends_with(&page) {
            items.extend(page);
        }
        cursor = next.filter(|next| cursors.insert(next.clone()));
        if cursor.is_none() {
            return Ok(items);
        }
    }
    terminal::warn(format!(
        "a list of `{server}` is cut off at the limit of {PAGE_LIMIT} pages or {ITEM_LIMIT} items"
    ));
    Ok(items)
}
