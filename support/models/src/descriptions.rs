//! Azure takes only 1,024 characters in a tool's description, and a list of three skills is longer.
//! It takes any number in an argument's. So the rest goes there, and the model still reads it all.

use serde_json::Value;

use crate::json::{list, string};
use crate::rejection::Rejection;

const GOES_ON: &str = " [This goes on under the arguments.]";
const THE_REST: &str = "[The rest of this tool's description:]";
/// A smaller number in a refusal is not the limit, but a tool's place in the list.
const MIN_LIMIT: usize = 200;

/// The characters in the longest description of `body`, in either of OpenAI's formats.
pub(crate) fn longest(body: &Value) -> Option<usize> {
    let functions = list(&body["tools"]).iter().map(|tool| tool.get("function").unwrap_or(tool));
    let functions = functions.filter(|function| function["parameters"].is_object());
    functions.map(|function| string(&function["description"]).chars().count()).max()
}

/// The limit, if `rejection` says that a description of `longest` characters is over one.
pub(crate) fn limit(longest: usize, rejection: &Rejection) -> Option<usize> {
    let is_about_it = rejection.objects_to("description")
        && rejection.mentions(&["too long", "length", "characters"]);
    let stated = rejection.numbers().filter_map(|number| usize::try_from(number).ok());
    let limit = stated.filter(|&number| number >= MIN_LIMIT).min().unwrap_or(1024);
    (is_about_it && limit < longest).then_some(limit)
}

/// Moves what is over `limit` in each description.
pub(crate) fn fit(tools: &mut Value, limit: usize) {
    for tool in tools.as_array_mut().into_iter().flatten() {
        let function = if tool.get("function").is_some() { &mut tool["function"] } else { tool };
        let whole = string(&function["description"]).to_owned();
        if whole.chars().count() <= limit || !function["parameters"].is_object() {
            continue;
        }
        let room = whole.char_indices().nth(limit - GOES_ON.len()).map_or(0, |(at, _)| at);
        let (start, rest) = whole.split_at(whole[..room].rfind('\n').unwrap_or(room));
        function["description"] = format!("{start}{GOES_ON}").into();

        let schema = &mut function["parameters"];
        let mut arguments = schema["properties"].as_object().into_iter().flatten();
        let holder = match arguments.find(|(_, it)| it.is_object()).map(|(name, _)| name.clone()) {
            Some(name) => &mut schema["properties"][name],
            None => schema,
        };
        let text = format!("{}\n{THE_REST}\n{}", string(&holder["description"]), rest.trim_start());
        holder["description"] = text.trim_start().into();
    }
}
