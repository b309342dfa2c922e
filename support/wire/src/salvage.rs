//! Making what we can of a line. Skipping a reply that cannot be read would leave its call
//! waiting for the timeout, so such a reply becomes an error with the same id.

use serde_json::{Value, json};

use crate::lines::{ENDS, LINE_LIMIT, Line};

/// The most JSON values in one message. Parsed, each takes far more room than it did as text.
const VALUE_LIMIT: usize = 100_000;

/// One line of the child's stdout.
#[derive(Debug, PartialEq)]
pub(crate) enum Incoming {
    /// A JSON-RPC message.
    Message(Value),
    /// The start of something else, such as a log line.
    Noise(String),
}

/// An error reply that stands in for a reply which could not be read.
pub(crate) fn error_reply(id: &Value, why: &str) -> Value {
    let message = format!("its reply cannot be read: {why}");
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": -32700, "message": message}})
}

pub(crate) fn read(line: &Line) -> Incoming {
    let text = String::from_utf8_lossy(&line.bytes);
    let noise = || {
        Incoming::Noise(disk::head(&terminal::mask(disk::head(text.trim(), 64 * 1024)), 200).into())
    };

    // A byte order mark, or a log message with no newline, may come before the message.
    let Some(json) = text.find('{').map(|start| &text[start..]) else { return noise() };
    let parsed = if line.too_long {
        Err(format!("it is over the limit of {} MiB for one line", LINE_LIMIT >> 20))
    } else if json.len() > VALUE_LIMIT && count_values(json) > VALUE_LIMIT {
        Err(format!("it is over the limit of {VALUE_LIMIT} JSON values in one message"))
    } else {
        parse(json)
    };
    match parsed {
        Ok(message) if message.get("jsonrpc").is_some() => Incoming::Message(tidy(message)),
        Ok(_) => noise(),
        Err(why) => {
            reply_id(json).map_or_else(noise, |id| Incoming::Message(error_reply(&id, &why)))
        }
    }
}

fn parse(json: &str) -> Result<Value, String> {
    let parsed = first_message(json).or_else(|_| first_message(&mend_halves(json)));
    parsed.map_err(|error| match error.to_string() {
        deep if deep.starts_with("recursion") => {
            "it is over the limit of 128 levels of nesting".into()
        }
        other => other,
    })
}

/// A log line with no newline of its own may share the line, before the message or after it.
fn first_message(json: &str) -> serde_json::Result<Value> {
    let mut values = serde_json::Deserializer::from_str(json).into_iter::<Value>();
    let is_log = |value: &Value| value.get("jsonrpc").is_none();
    values.find(|value| !value.as_ref().is_ok_and(is_log)).unwrap_or(Ok(Value::Null))
}

/// Servers that are written by hand send both `result` and `error`, or an error with no code.
fn tidy(mut message: Value) -> Value {
    let Some(fields) = message.as_object_mut() else { return message };
    match fields.shift_remove("error") {
        None | Some(Value::Null) => {}
        Some(error) => {
            let code = error["code"].as_i64().and_then(|code| i32::try_from(code).ok());
            let text = error["message"].as_str().or(error.as_str());
            let text = text.map_or_else(|| error.to_string(), Into::into);
            let mut whole = json!({"code": code.unwrap_or(-32603), "message": text});
            if let Some(data) = error.get("data") {
                whole["data"] = data.clone();
            }
            fields.shift_remove("result");
            fields.insert("error".into(), whole);
        }
    }
    message
}

/// JavaScript can cut a string in the middle of an emoji, and writes the half as `\ud83d`.
pub(crate) fn mend_halves(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(at) = rest.find('\\') {
        mended += &rest[..at];
        rest = &rest[at..];
        let (length, whole) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => (12, true),
            (Some(0xD800..=0xDFFF), _) => (6, false),
            _ => (if rest.starts_with("\\\\") { 2 } else { 1 }, true),
        };
        mended += if whole { &rest[..length] } else { "\u{fffd}" };
        rest = &rest[length..];
    }
    mended + rest
}

/// About how many values `json` holds, found without building them.
fn count_values(json: &str) -> usize {
    let (mut count, mut in_string, mut escaped) = (0, false, false);
    for byte in json.bytes() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => in_string = !in_string,
            b',' | b'[' | b'{' if !in_string => count += 1,
            _ => {}
        }
    }
    count
}

/// The id of a reply. It stands before the result, or else at the very end.
fn reply_id(json: &str) -> Option<Value> {
    let number = |after_key: &str| {
        let digits = after_key.trim_start_matches([':', ' ']);
        digits.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u64>().ok()
    };
    let (head, tail) = (disk::head(json, ENDS), disk::tail(json, ENDS));
    let body = ["\"result\"", "\"error\""].iter().filter_map(|key| head.find(key)).min()?;
    if !head.contains("\"jsonrpc\"") && !tail.contains("\"jsonrpc\"") {
        return None;
    }
    let (_, after_key) = head[..body].split_once("\"id\"").or(tail.rsplit_once("\"id\""))?;
    number(after_key).map(Value::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_bytes(bytes: impl Into<Vec<u8>>) -> Incoming {
        read(&Line { bytes: bytes.into(), too_long: false })
    }

    fn reply(result: &str) -> Incoming {
        Incoming::Message(json!({"jsonrpc": "2.0", "id": 7, "result": result}))
    }

    #[test]
    fn what_stands_around_a_message_is_ignored() {
        for (before, after) in
            [("\u{feff}", ""), ("Loading...", ""), ("", "\r"), ("{\"log\":1}", "done")]
        {
            let line = format!(r#"{before}{{"jsonrpc":"2.0","id":7,"result":"hi"}}{after}"#);
            assert_eq!(read_bytes(line), reply("hi"));
        }
    }

    #[test]
    fn a_log_line_is_noise_even_when_it_is_json() {
        for line in ["ready", r#"{"level":30,"id":7,"error":"x"}"#, r#"{"id":7,"error": oops"#] {
            assert_eq!(read_bytes(line), Incoming::Noise(line.into()));
        }
    }

    #[test]
    fn a_sloppy_reply_keeps_its_meaning() {
        assert_eq!(
            read_bytes(r#"{"jsonrpc":"2.0","id":7,"result":"hi","error":null}"#),
            reply("hi")
        );
        let tidy = json!({"jsonrpc": "2.0", "id": 7, "error": {"code": -32603, "message": "down"}});
        for error in [r#""down""#, r#"{"message":"down"}"#] {
            let line = format!(r#"{{"jsonrpc":"2.0","id":7,"result":null,"error":{error}}}"#);
            assert_eq!(read_bytes(line), Incoming::Message(tidy.clone()));
        }
    }

    #[test]
    fn a_secret_is_masked_before_a_line_is_cut_short() {
        terminal::keep_secret("tok-0123456789abcdefghij");
        let Incoming::Noise(noise) = read_bytes("x".repeat(185) + "tok-0123456789abcdefghij")
        else {
            panic!("it is no message")
        };
        assert!(noise.ends_with("x[secret]"), "{noise}");
    }

    #[test]
    fn a_broken_character_does_not_cost_the_reply() {
        let halves = r#"{"jsonrpc":"2.0","id":7,"result":"\ud83d\ude00 \ud83d \\ud83d \ude00"}"#;
        assert_eq!(read_bytes(halves), reply("😀 \u{fffd} \\ud83d \u{fffd}"));
        let latin1 = b"{\"jsonrpc\":\"2.0\",\"id\":7,\"result\":\"caf\xe9\"}";
        assert_eq!(read_bytes(*latin1), reply("caf\u{fffd}"));
    }

    #[test]
    fn a_reply_that_cannot_be_read_fails_its_own_call() {
        let deep = format!("{}{}", "[".repeat(200), "]".repeat(200));
        let wide = format!("[{}0]", "0,".repeat(VALUE_LIMIT));
        for (result, why) in
            [(&*deep, "128 levels"), (&wide, "JSON values"), ("NaN", "expected value")]
        {
            let id_first =
                format!(r#"{{"jsonrpc":"2.0","id":7,"result":{{"id":1,"x":{result}}}}}"#);
            let id_last =
                format!(r#"{{"result":{{"id":1,"x":{result}}},"jsonrpc":"2.0","id": 7}}"#);
            for line in [id_first, id_last] {
                let Incoming::Message(error) = read_bytes(line) else { panic!("it was skipped") };
                assert_eq!(error["id"], 7);
                assert!(error["error"]["message"].as_str().unwrap().contains(why), "{error}");
            }
        }
    }
}
