//! A result may have structured data beside its content. Often the two say the same, and a model
//! that got both would pay twice. But some servers put only a summary in the content.

use std::iter::successors;

use models::Content;
use rmcp::model::ContentBlock;
use serde_json::Value;

/// How deep a value may be wrapped.
const WRAPPERS: usize = 2;

/// A shorter text is as cheap to repeat as to point to.
const WORTH_POINTING_TO: usize = 200;

/// What `data` adds to `blocks`, as text for the model.
pub(crate) fn news(data: Option<Value>, blocks: &[ContentBlock]) -> Option<Content> {
    let mut data = data.filter(|data| !data.is_null())?;
    let size = data.to_string().len();

    // SDKs wrap a tool's return value in an object with one key, such as `result` or `content`.
    let layers = successors(Some(&data), |outer| {
        outer.as_object().filter(|fields| fields.len() == 1)?.values().next()
    });
    if layers.take(WRAPPERS + 1).any(|layer| is_said(layer, blocks, size)) {
        return None;
    }
    if let Some(first) = blocks.first().and_then(ContentBlock::as_text) {
        point_back(&mut data, &first.text);
    }
    Some(Content::Text { text: data.to_string() })
}

/// By one block or, if it is a list, by one block for each item.
fn is_said(data: &Value, blocks: &[ContentBlock], size: usize) -> bool {
    let items = data.as_array().filter(|items| !items.is_empty() && items.len() == blocks.len());
    blocks.iter().any(|block| says(block, data, size))
        || items.is_some_and(|items| {
            blocks.iter().zip(items).all(|(block, item)| says(block, item, size))
        })
}

fn says(block: &ContentBlock, data: &Value, size: usize) -> bool {
    let Some(text) = block.as_text().map(|block| block.text.as_str()) else {
        return data.get("type").is_some()
            && serde_json::to_value(block).is_ok_and(|it| it == *data);
    };
    // Indenting makes JSON longer, but not without end. A far longer text is not worth parsing.
    let is_its_json = || {
        text.len() <= 8 * size + 100
            && serde_json::from_str::<Value>(text).is_ok_and(|it| it == *data)
    };
    data == text || (data["type"] == "text" && data["text"] == text) || is_its_json()
}

/// Where the data has the text among other facts, only those facts are kept.
fn point_back(data: &mut Value, said: &str) {
    match data {
        Value::String(text) if text.len() >= WORTH_POINTING_TO && text == said => {
            *text = "[the text above]".into();
        }
        Value::Array(items) => items.iter_mut().for_each(|item| point_back(item, said)),
        Value::Object(fields) => fields.values_mut().for_each(|field| point_back(field, said)),
        _ => {}
    }
}
