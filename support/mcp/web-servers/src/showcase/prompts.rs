//! Prompts: messages that the server writes and the user chooses to send.

use rmcp::{
    ErrorData,
    model::{GetPromptResult, JsonObject, Prompt, PromptArgument, PromptMessage, Role},
};

pub(super) fn list() -> Vec<Prompt> {
    let arguments = vec![
        PromptArgument::new("code").with_description("What to review").with_required(true),
        PromptArgument::new("focus").with_description("What to look for"),
    ];
    vec![
        Prompt::new("review", Some("Asks for a review of some code"), Some(arguments)),
        Prompt::new("greet", Some("Asks for a greeting"), None),
    ]
}

pub(super) fn get(name: &str, arguments: &JsonObject) -> Result<GetPromptResult, ErrorData> {
    let argument = |name| arguments.get(name).and_then(|value| value.as_str());
    let text = match (name, argument("code")) {
        ("review", Some(code)) => {
            format!("Review this code for {}:\n\n{code}", argument("focus").unwrap_or("bugs"))
        }
        ("review", None) => return Err(ErrorData::invalid_params("review needs code", None)),
        ("greet", _) => "Greet the guests of the tea room.".into(),
        _ => return Err(ErrorData::invalid_params(format!("no prompt named {name}"), None)),
    };
    Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)]))
}
