//! Which failures pass with time, and how long to wait for them.

use std::time::{Duration, SystemTime};

use reqwest::header::HeaderMap;
use serde_json::Value;

use crate::failure::Failure;
use crate::json::list;

const MAX_RETRIES: u32 = 4;
/// Doubled for each retry, when the vendor names no wait of its own.
const FIRST_WAIT: Duration = Duration::from_millis(500);
/// Limits per minute are the usual ones. Anything longer is for the user to decide.
pub(crate) const MAX_WAIT: Duration = Duration::from_secs(60);

/// How long to wait before retry `number`, counted from 1, or why there will be none.
pub(crate) fn wait(failure: Failure, number: u32) -> Result<Duration, Failure> {
    let (may_pass, asked) = match &failure {
        Failure::Dropped(_) => (true, None),
        Failure::Rejected(rejection) => {
            let is_passing = matches!(rejection.status, 408 | 409 | 429 | 500 | 502..)
                && !rejection.is_about_credit()
                && !rejection.is_about_length();
            (rejection.should_retry.unwrap_or(is_passing), rejection.retry_after)
        }
        _ => (false, None),
    };
    match asked {
        _ if !may_pass => Err(failure),
        _ if number > MAX_RETRIES => Err(Failure::Repeated(failure.into(), number)),
        Some(wait) if wait > MAX_WAIT => Err(Failure::Postponed(failure.into(), wait)),
        Some(wait) => Ok(wait),
        None => Ok(FIRST_WAIT * 2u32.pow(number - 1)),
    }
}

/// The wait that the headers ask for: in milliseconds, in seconds, or until a date.
pub(crate) fn in_headers(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let date = |name| httpdate::parse_http_date(header(name)?).ok();
    let until_date = || {
        // The server's clock wrote the date, and ours may differ.
        let now = date("date").unwrap_or_else(SystemTime::now);
        Some(date("retry-after")?.duration_since(now).unwrap_or_default())
    };
    (header("retry-after-ms").and_then(seconds).map(|wait| wait / 1000))
        .or_else(|| header("retry-after").and_then(seconds))
        .or_else(until_date)
}

/// Gemini puts the wait in the error, as in `"retryDelay": "1.5s"`.
pub(crate) fn in_body(error: &Value) -> Option<Duration> {
    let delay = list(&error["details"]).iter().find_map(|detail| detail["retryDelay"].as_str())?;
    seconds(delay.strip_suffix('s')?)
}

pub(crate) fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.trim().parse().ok()?).ok()
}
