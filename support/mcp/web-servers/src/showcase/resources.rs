//! Resources: things to read, each named by a URI.

use rmcp::{
    ErrorData,
    model::{ReadResourceResult, Resource, ResourceContents, ResourceTemplate},
};

pub(super) const TEAS: [(&str, &str); 3] = [
    ("green", "Steep for 2 minutes at 80 °C."),
    ("black", "Steep for 4 minutes at 95 °C."),
    ("mint", "Steep for 6 minutes at 100 °C."),
];

const MENU: &str = "showcase://menu";
const LOGO: &str = "showcase://logo";
const TEA: &str = "showcase://tea/";

/// One green pixel.
const LOGO_PNG: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGNwWJAAAAJkAUHlmHtPAAAAAElFTkSuQmCC";

pub(super) fn list() -> Vec<Resource> {
    vec![
        Resource::new(MENU, "menu").with_description("The teas").with_mime_type("text/plain"),
        Resource::new(LOGO, "logo").with_description("A picture").with_mime_type("image/png"),
    ]
}

pub(super) fn templates() -> Vec<ResourceTemplate> {
    let tea = ResourceTemplate::new(format!("{TEA}{{kind}}"), "tea");
    vec![tea.with_description("How to brew one kind of tea").with_mime_type("text/plain")]
}

pub(super) fn read(uri: &str) -> Result<ReadResourceResult, ErrorData> {
    let text = |text: &str| ResourceContents::text(text, uri).with_mime_type("text/plain");
    let tea = TEAS.iter().find(|(kind, _)| uri.strip_prefix(TEA) == Some(kind));
    let contents = match (uri, tea) {
        (MENU, _) => text(&format!("Teas: {}", TEAS.map(|(kind, _)| kind).join(", "))),
        (LOGO, _) => ResourceContents::blob(LOGO_PNG, uri).with_mime_type("image/png"),
        (_, Some((_, brewing))) => text(brewing),
        _ => return Err(ErrorData::resource_not_found(format!("no resource at {uri}"), None)),
    };
    Ok(ReadResourceResult::new(vec![contents]))
}
