//! Models take text and a few kinds of image. MCP has more kinds of content, which get a note.

use models::Content;
use rmcp::model::{ContentBlock, ResourceContents};

pub(crate) fn to_content(block: ContentBlock) -> Content {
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
