//! From MCP's result to ours. Models take text and a few kinds of image; the rest gets a note.

use models::{Content, Output, Status};
use rmcp::model::{CallToolResult, ContentBlock, ResourceContents};
use serde_json::Value;

/// A server's result, as the same `Output` that a native tool gives.
pub fn to_output(result: CallToolResult) -> Output {
    // The request worked, so JSON-RPC calls this a success. Only the flag says that the tool failed.
    let status = if result.is_error == Some(true) { Status::Error } else { Status::Ok };
    let mut content: Vec<_> = result.content.into_iter().map(to_content).collect();

    // Some servers repeat their structured data as text. Others put only a summary there.
    if let Some(data) = result.structured_content.filter(|data| !data.is_null()) {
        let text = data.to_string();
        if !content.iter().any(|piece| repeats(piece, &data, text.len())) {
            content.push(Content::Text { text });
        }
    }
    Output { status, content }
}

fn repeats(piece: &Content, data: &Value, compact_length: usize) -> bool {
    // Indenting makes JSON longer, but not without end. A far longer text is not worth parsing.
    matches!(piece, Content::Text { text } if text.len() <= 8 * compact_length + 100
        && serde_json::from_str::<Value>(text).is_ok_and(|parsed| parsed == *data))
}

fn to_content(block: ContentBlock) -> Content {
    let text = match block {
        ContentBlock::Text(block) => block.text,
        ContentBlock::Image(image) => return to_image(&image.mime_type, image.data),
        ContentBlock::Audio(audio) => {
            format!("[Audio ({}), which is not sent to the model.]", audio.mime_type)
        }
        ContentBlock::ResourceLink(link) => format!("[A link to {}: {}]", link.name, link.uri),
        ContentBlock::Resource(embedded) => match embedded.resource {
            ResourceContents::TextResourceContents { uri, text, .. } => format!("[{uri}]\n{text}"),
            ResourceContents::BlobResourceContents { mime_type: Some(kind), blob, .. }
                if kind.starts_with("image/") =>
            {
                return to_image(&kind, blob);
            }
            ResourceContents::BlobResourceContents { uri, .. } => format!("[Binary data: {uri}]"),
            _ => "[A resource that this host cannot read.]".into(),
        },
        _ => "[Content that this host cannot read.]".into(),
    };
    Content::Text { text }
}

/// One bad image in the history would make the vendor refuse every later request.
fn to_image(mime_type: &str, data: String) -> Content {
    let note = |why| Content::Text { text: format!("[An image was left out: {why:#}]") };
    Content::image(mime_type, data).unwrap_or_else(note)
}
