//! The one way from a server's bytes to messages. Every transport goes through here, so each has
//! the same limits and the same mends.

use rmcp::model::{JsonRpcMessage, RequestId, ServerJsonRpcMessage};
use serde_json::{Value, json};
use terminal::Event;

use crate::mends::{MendKind, Notes, excerpt, mended};
use crate::salvage::{self, error_reply};
use crate::{Line, mend, typed::typed};

/// What a line held.
pub struct Read {
    /// One, unless the server misbehaves.
    pub messages: Vec<ServerJsonRpcMessage>,
    /// Whether the line needed no mending.
    pub is_clean: bool,
}

/// Reads a line that `server` wrote in some `place`, such as "on stdout". Over HTTP it may be known
/// that a reply in it can only be the one to `request`.
pub fn read(server: &str, place: &str, line: &Line, request: Option<&RequestId>) -> Read {
    let mut notes = Notes::new();
    let (values, skipped) = salvage::read(line, request, &mut notes);
    let as_sent = terminal::wants_frames().then(|| values.clone());

    let mut messages = Vec::with_capacity(values.len());
    for mut value in values {
        if let Some(request) = request {
            claim(&mut value, request, &mut notes);
        }
        let Some(mut message) = typed(value, &mut notes) else { continue };
        if let JsonRpcMessage::Response(reply) = &mut message {
            mend::result(&mut reply.result, &mut notes);
        }
        messages.push(message);
    }
    if let Some(text) = skipped {
        notes.push((MendKind::Noise, format!("wrote this {place}, and it is skipped: {text}")));
    }

    // A frame shows what the host understood. Where that is not what was sent, both are shown.
    let is_understood = |sent: Vec<Value>| Value::from(sent) == json!(messages);
    if !line.too_long && as_sent.is_some_and(|sent| !notes.is_empty() || !is_understood(sent)) {
        terminal::report(Event::Raw { server, line: &line.bytes });
    }
    for (kind, what) in &notes {
        mended(server, *kind, what);
    }
    Read { messages, is_clean: notes.is_empty() }
}

/// A reply with another id would leave `request` waiting, and might end some other call.
fn claim(message: &mut Value, request: &RequestId, notes: &mut Notes) {
    let id = message["id"].to_string();
    if message.get("method").is_some() || id.trim_matches('"') == request.to_string() {
        return;
    }
    if message.get("error").is_some() {
        let what = format!("sent an error with the id {}; it goes to its request", excerpt(&id));
        notes.push((MendKind::Envelope, what));
        message["id"] = json!(request);
    } else {
        *message = error_reply(&json!(request), "it has the id of another request", notes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const REPLY: &str = r#"{"jsonrpc":"2.0","id":7,"result":"hi"}"#;

    /// The messages in `bytes`, and the kinds of mend that they took.
    fn reading(bytes: impl Into<Vec<u8>>) -> (Value, Vec<MendKind>) {
        static READINGS: std::sync::atomic::AtomicUsize = std::sync::atomic::AtomicUsize::new(0);
        let server = READINGS.fetch_add(1, std::sync::atomic::Ordering::Relaxed).to_string();
        let read = read(&server, "here", &Line { bytes: bytes.into(), too_long: false }, None);
        (json!(read.messages), crate::mends(&server).iter().map(|mend| mend.kind).collect())
    }

    fn reply(result: impl Into<Value>) -> Value {
        json!([{"jsonrpc": "2.0", "id": 7, "result": result.into()}])
    }

    #[test]
    fn a_clean_line_takes_no_mend() {
        assert_eq!(reading(format!(" {REPLY}\r")), (reply("hi"), vec![]));
        assert_eq!(reading("\r"), (json!([]), vec![]));
    }

    #[test]
    fn what_stands_around_a_message_is_cut_off() {
        for (before, after) in
            [("\u{feff}", ""), ("Loading {'a': 1}...", ""), ("{\"log\":1}", "done"), ("[", "]")]
        {
            assert_eq!(
                reading([before, REPLY, after].concat()),
                (reply("hi"), vec![MendKind::Glued])
            );
        }
        assert_eq!(reading(REPLY.repeat(2)).0.as_array().unwrap().len(), 2);
    }

    #[test]
    fn a_log_line_is_noise_even_when_it_is_json_or_quotes_a_message() {
        let quoting = format!(r#"{{"sent":{REPLY}}}"#);
        for line in
            ["ready", r#"{"level":30,"id":7,"error":"x"}"#, r#"{"id":7,"error": oops"#, &quoting]
        {
            assert_eq!(reading(line), (json!([]), vec![MendKind::Noise]));
        }
    }

    #[test]
    fn a_sloppy_reply_keeps_its_meaning() {
        for line in
            [r#"{"jsonrpc":"2.0","id":7,"result":"hi","error":null}"#, r#"{"id":7,"result":"hi"}"#]
        {
            assert_eq!(reading(line), (reply("hi"), vec![MendKind::Envelope]));
        }
        let tidy =
            json!([{"jsonrpc": "2.0", "id": 7, "error": {"code": -32603, "message": "down"}}]);
        for error in [r#""down""#, r#"{"message":"down"}"#] {
            let line = format!(r#"{{"jsonrpc":"2.0","id":7,"result":null,"error":{error}}}"#);
            assert_eq!(reading(line), (tidy.clone(), vec![MendKind::Envelope]));
        }
    }

    #[test]
    fn a_secret_is_masked_before_a_line_is_cut_short() {
        terminal::keep_secret("tok-0123456789abcdefghij");
        let bytes = ("x".repeat(185) + "tok-0123456789abcdefghij").into();
        read("leaky", "here", &Line { bytes, too_long: false }, None);
        assert!(crate::mends("leaky")[0].what.ends_with("x[secret]"));
    }

    #[test]
    fn a_broken_character_does_not_cost_the_reply() {
        let halves = r#"{"jsonrpc":"2.0","id":7,"result":"\ud83d\ude00 \ud83d \\ud83d \ude00"}"#;
        let broken = vec![MendKind::BrokenCharacter];
        assert_eq!(reading(halves), (reply("😀 \u{fffd} \\ud83d \u{fffd}"), broken.clone()));
        let latin1 = b"{\"jsonrpc\":\"2.0\",\"id\":7,\"result\":\"caf\xe9\"}";
        assert_eq!(reading(*latin1), (reply("caf\u{fffd}"), broken));
    }

    #[test]
    fn a_number_keeps_its_digits_or_is_said_to_be_rounded() {
        let with = |result: &str| reading(REPLY.replace("\"hi\"", result));
        assert_eq!(with("94.52706955539223"), (reply(94.52706955539223), vec![]));
        for number in ["25000000000000000001", "-1e999", "1e-999", "0.12345678901234567890123"] {
            assert_eq!(with(number), (reply(number), vec![MendKind::QuotedNumber]));
        }
        let (list, mends) =
            with(r#"{"tools":[{"name":"a","inputSchema":{"minimum":-9223372036854776000}}]}"#);
        assert!(list[0]["result"]["tools"][0]["inputSchema"]["minimum"].is_number());
        assert_eq!(mends, [MendKind::RoundedNumber]);
    }

    #[test]
    fn a_reply_that_cannot_be_read_fails_its_own_call() {
        let deep = format!("{}{}", "[".repeat(200), "]".repeat(200));
        let wide = format!("[{}0]", "0,".repeat(100_000));
        for (result, why) in
            [(&*deep, "128 levels"), (&wide, "JSON values"), ("NaN", "expected value")]
        {
            let id_first =
                format!(r#"{{"jsonrpc":"2.0","id":7,"result":{{"id":1,"x":{result}}}}}"#);
            let id_last =
                format!(r#"{{"result":{{"id":1,"x":{result}}},"jsonrpc":"2.0","id": 7}}"#);
            for line in [format!("a \" {id_first}"), id_first, id_last] {
                let (messages, mends) = reading(line);
                assert_eq!((&messages[0]["id"], mends[0]), (&json!(7), MendKind::Unreadable));
                assert!(messages[0]["error"]["message"].as_str().unwrap().contains(why));
            }
        }
    }

    #[test]
    fn one_bad_item_costs_only_itself_in_every_list() {
        let ui = json!({"ui": {"visibility": ["app"]}});
        for (key, good) in [
            ("tools", json!({"name": "a", "inputSchema": {"x": 1}, "title": "A", "_meta": ui})),
            ("prompts", json!({"name": "a", "title": "A"})),
            ("resources", json!({"name": "a", "uri": "memo://a"})),
            ("resourceTemplates", json!({"name": "a", "uriTemplate": "memo://{a}"})),
        ] {
            let mut odd = good.clone();
            odd["description"] = 42.into();
            let sent = reply(json!({key: [null, good, odd, {}], "nextCursor": 2, "ttlMs": 5}));
            let (read, mends) = reading(sent[0].to_string());
            assert_eq!(read, reply(json!({key: [good, good], "nextCursor": "2", "ttlMs": 5})));
            for kind in [MendKind::DroppedItem, MendKind::ItemField, MendKind::ResultField] {
                assert!(mends.contains(&kind), "{key}: {mends:?}");
            }
        }
    }
}
