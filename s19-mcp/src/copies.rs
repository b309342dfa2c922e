//! How not to do it: each host is compiled with its own copy of a tool.
//!
//! Both copies of `days_between` once forgot leap years. One host's authors noticed.

use anyhow::{Context, Result};
use async_trait::async_trait;
use models::{Output, ToolCall, ToolResult, ToolSpec};
use s01_loop::Toolbox;
use serde_json::json;
use tokio_util::sync::CancellationToken;

const DAYS_BEFORE_MONTH: [i64; 12] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];

/// A host's own `days_between`, which rests on its own way to number the days.
pub(crate) struct OwnCopy(fn(i64, usize, i64) -> i64);

pub(crate) const IN_OUR_HOST: OwnCopy = OwnCopy(|year, month, day| {
    let past = if month > 2 { year } else { year - 1 };
    let leap_days = past / 4 - past / 100 + past / 400; // The fix. It was made here, and only here.
    365 * year + DAYS_BEFORE_MONTH[month - 1] + day + leap_days
});

pub(crate) const IN_THE_SECOND_HOST: OwnCopy =
    OwnCopy(|year, month, day| 365 * year + DAYS_BEFORE_MONTH[month - 1] + day);

#[async_trait]
impl Toolbox for OwnCopy {
    async fn list(&self) -> Vec<ToolSpec> {
        let date = json!({"type": "string"});
        vec![ToolSpec {
            name: "days_between".into(),
            description: "Count the days from one date to another.".into(),
            input_schema: json!({"type": "object", "properties": {"from": date, "to": date}}),
        }]
    }

    async fn run(&self, calls: &[ToolCall], _: &CancellationToken) -> Vec<ToolResult> {
        let output = |call| match (self.day(call, "from"), self.day(call, "to")) {
            (Ok(from), Ok(to)) => Output::ok(format!("{} days", to - from)),
            (Err(why), _) | (_, Err(why)) => Output::error(why.to_string()),
        };
        calls.iter().map(|call| call.answer(output(call))).collect()
    }
}

impl OwnCopy {
    fn day(&self, call: &ToolCall, argument: &str) -> Result<i64> {
        let mut parts = call.arguments[argument].as_str().context("no date")?.split('-');
        let mut next = || parts.next().context("write YYYY-MM-DD");
        Ok(self.0(next()?.parse()?, next()?.parse()?, next()?.parse()?))
    }
}
