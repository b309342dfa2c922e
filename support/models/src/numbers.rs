//! JSON puts no limit on a number, but a `Value` has 64 bits for one, and rounds the rest away
//! without a word. An id or a sum of money that changes on its way is worse than an error.

use std::ops::Range;

use anyhow::{Result, bail};
use serde_json::Value;

/// How much of a number goes into an error.
const MAX_SHOWN_BYTES: usize = 60;

/// Parses `json`, but refuses it if that would change one of its numbers.
pub fn parse_exact(json: &str) -> Result<Value> {
    let value = serde_json::from_str(json)?;
    let Some(number) = inexact_numbers(json).next().map(|place| &json[place]) else {
        return Ok(value);
    };
    let more = if number.len() > MAX_SHOWN_BYTES { "..." } else { "" };
    bail!(
        "the number {number:.MAX_SHOWN_BYTES$}{more} does not fit in 64 bits, and would be \
         changed; give fewer digits, or give it as a string"
    )
}

/// Where `json` has numbers that parsing would change: an integer outside the range of `i64` and
/// `u64`, or a fraction with digits that an `f64` would lose.
pub fn inexact_numbers(json: &str) -> impl Iterator<Item = Range<usize>> + '_ {
    let mut bytes = json.bytes().enumerate().peekable();
    let mut in_string = false;
    std::iter::from_fn(move || {
        while let Some((start, byte)) = bytes.next() {
            match byte {
                b'"' => in_string = !in_string,
                b'\\' => drop(bytes.next()),
                b'-' | b'0'..=b'9' if !in_string => {
                    let mut end = start + 1;
                    while bytes.next_if(|(_, byte)| b"0123456789+-.eE".contains(byte)).is_some() {
                        end += 1;
                    }
                    if is_changed(&json[start..end]) {
                        return Some(start..end);
                    }
                }
                _ => {}
            }
        }
        None
    })
}

fn is_changed(number: &str) -> bool {
    if number.parse::<i64>().is_ok() || number.parse::<u64>().is_ok() {
        return false;
    }
    let Ok(float) = number.parse::<f64>() else { return false };
    if !number.contains(['.', 'e', 'E']) || float.is_infinite() {
        return true;
    }
    // C prints the float 0.1 as 0.10000000000000001. Those digits are the float's own.
    let written = digits(number);
    let places = written.len().saturating_sub(1).min(u8::MAX.into());
    written != digits(&format!("{float:e}")) && written != digits(&format!("{float:.places$e}"))
}

/// The digits that count: `-0.0120e5` has `12`.
fn digits(number: &str) -> String {
    let mantissa = number.split(['e', 'E']).next().unwrap_or_default();
    mantissa.replace(['-', '.'], "").trim_matches('0').into()
}
