//! Resources and prompts come in pages too, and the pages may never end.

use rmcp::ServiceError;
use rmcp::model::{ErrorCode, PaginatedRequestParams};
use wire::Cursors;

const ITEM_LIMIT: usize = 100_000;

/// A whole list, which warnings call `what`. `ask` fetches a page, and `open` splits it into its
/// items and the cursor of the next.
pub(super) async fn every_page<Page, Item, Asked>(
    what: &str,
    ask: impl Fn(Option<PaginatedRequestParams>) -> Asked,
    open: fn(Page) -> (Vec<Item>, Option<String>),
) -> Result<Vec<Item>, ServiceError>
where
    Item: PartialEq,
    Asked: Future<Output = Result<Page, ServiceError>>,
{
    let (mut items, mut cursors, mut cursor) = (Vec::new(), Cursors::new(what), None);
    loop {
        let request = PaginatedRequestParams::default().with_cursor(cursor);
        let (page, next) = match ask(Some(request)).await {
            Ok(page) => open(page),
            // Many a server that offers resources has never heard of templates.
            Err(ServiceError::McpError(error)) if error.code == ErrorCode::METHOD_NOT_FOUND => {
                break;
            }
            Err(error) => return Err(error),
        };
        if !items.ends_with(&page) {
            items.extend(page);
        }
        cursor = cursors.follow(next);
        if cursor.is_none() {
            break;
        } else if items.len() >= ITEM_LIMIT {
            terminal::warn(format!("{what} is cut off at the limit of {ITEM_LIMIT} items"));
            break;
        }
    }
    Ok(items)
}
