//! What the bundled tools say of themselves. A host may use this to decide when to ask its user.

use rmcp::model::ToolAnnotations;

/// None of them reaches beyond the workspace.
pub(crate) fn of(tool: &str) -> ToolAnnotations {
    let hints = match tool {
        "write_file" => ToolAnnotations::new().read_only(false).destructive(true).idempotent(true),
        "edit_file" => ToolAnnotations::new().read_only(false).destructive(true).idempotent(false),
        "read_file" | "list_files" | "search_files" | "count" | "diff" | "sha256" | "extract"
        | "query_json" | "days_between" => ToolAnnotations::new().read_only(true),
        // With no hints, a host must assume the worst.
        _ => return ToolAnnotations::new(),
    };
    hints.open_world(false)
}
