//! The `calendar` server: one tool, and about as small as a server can be.

use anyhow::{Context, Result};
use jiff::civil::Date;
use s02_tools::Pool;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::function::Function;

pub(crate) fn tools() -> Result<Pool> {
    Pool::default().with(Function("days_between", "Count the days from one date to another.", days))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Dates {
    /// As YYYY-MM-DD
    from: String,
    /// As YYYY-MM-DD
    to: String,
}

fn days(Dates { from, to }: Dates) -> Result<String> {
    let date = |text: &str| {
        text.parse::<Date>()
            .ok()
            .with_context(|| format!("`{text}` is not a date; write YYYY-MM-DD"))
    };
    Ok(format!("{} days", date(&from)?.until(date(&to)?)?.get_days()))
}
