//! Every failure says what happened and what to do, and none gives the key away.

use models::{Script, Vendor};
use serde_json::json;
use tokio::net::TcpSocket;

use crate::sample::{request, stream, tool, user};
use crate::server::{Answer, KEY, Server, ask};

fn error(status: u16, message: &str) -> Answer {
    Answer::new(status, json!({ "error": { "message": message } }))
}

async fn message(vendor: Vendor, answer: Answer) -> String {
    Server::start([answer]).await.error(vendor).await
}

#[tokio::test]
async fn each_failure_says_what_to_do() {
    let stop = |reason: &str| Answer::ok(json!({ "content": [], "stop_reason": reason }));
    let mut transcript = String::new();
    for (what, vendor, answer) in [
        ("wrong key", Vendor::Anthropic, error(401, "invalid x-api-key")),
        ("wrong key, as Gemini says it", Vendor::Gemini, error(400, "API key not valid.")),
        ("no access", Vendor::OpenAi, error(403, "not allowed")),
        ("no credit", Vendor::Anthropic, error(400, "Your credit balance is too low")),
        (
            "unknown model",
            Vendor::OpenAi,
            Answer::new(404, json!({ "error": "model 'm' not found" })),
        ),
        ("model with no tools", Vendor::OpenAi, error(400, "m does not support tools")),
        (
            "model that needs Responses",
            Vendor::OpenAi,
            error(400, "Please use /v1/responses instead"),
        ),
        ("long conversation", Vendor::Anthropic, error(400, "prompt is too long")),
        ("rate limit", Vendor::OpenAi, error(429, "slow down").header("retry-after", "0")),
        ("long wait", Vendor::OpenAi, error(429, "slow down").header("retry-after", "3600")),
        ("server down", Vendor::OpenAi, error(503, "down").header("retry-after", "0")),
        ("cut off", Vendor::Anthropic, Answer::ok(r#"{"content": ["#)),
        ("token limit", Vendor::Anthropic, stop("max_tokens")),
        ("full context", Vendor::Anthropic, stop("model_context_window_exceeded")),
        ("refusal", Vendor::Anthropic, stop("refusal")),
        (
            "blocked prompt",
            Vendor::Gemini,
            Answer::ok(json!({ "promptFeedback": { "blockReason": "SAFETY" } })),
        ),
        (
            "malformed call",
            Vendor::Gemini,
            Answer::ok(json!({ "candidates": [{ "finishReason": "MALFORMED_FUNCTION_CALL" }] })),
        ),
        ("a web page", Vendor::OpenAi, Answer::ok("<html>\n<h1>Sign in</h1>")),
        ("another format", Vendor::OpenAi, stop("end_turn")),
    ] {
        transcript += &format!("# {what}\n{}\n\n", message(vendor, answer).await);
    }
    insta::assert_snapshot!("failures", transcript);
}

#[tokio::test]
async fn an_overlong_conversation_is_known_in_every_vendors_words() {
    for answer in [
        error(400, "This model's maximum context length is 8192 tokens"),
        error(400, "The input token count (9) exceeds the maximum number of tokens allowed (8)"),
        Answer::new(400, json!({ "error": { "type": "exceed_context_size_error" } })),
        Answer::new(413, "<html>Request Entity Too Large</html>"),
        Answer::ok(json!({ "status": "failed", "error": { "code": "context_length_exceeded" } })),
    ] {
        let message = message(Vendor::OpenAiResponses, answer).await;
        assert!(message.contains("too long for the model's context"), "{message}");
    }
}

#[tokio::test]
async fn a_whole_call_in_a_reply_that_hit_a_limit_or_a_filter_is_not_run() {
    let incomplete =
        |reason| format!(r#""status":"incomplete","incomplete_details":{{"reason":"{reason}"}}"#);
    let quoted = |reason| format!(r#"reason":"{reason}""#);
    for (vendor, normal, limit, filter) in [
        (Vendor::Anthropic, quoted("tool_use"), quoted("max_tokens"), quoted("refusal")),
        (Vendor::OpenAi, quoted("tool_calls"), quoted("length"), quoted("content_filter")),
        (Vendor::Gemini, "STOP".into(), "MAX_TOKENS".into(), "SAFETY".into()),
        (
            Vendor::OpenAiResponses,
            r#""status":"completed""#.into(),
            incomplete("max_output_tokens"),
            incomplete("content_filter"),
        ),
    ] {
        let text = stream(vendor, Script::new().call("read_file", json!({})));
        for (stop, expected) in [(limit, "output token limit"), (filter, "refused to answer")] {
            let message = message(vendor, Answer::ok(text.replace(&normal, &stop))).await;
            assert!(message.contains(expected), "{message}");
        }
    }
}

#[tokio::test]
async fn a_refused_connection_says_to_start_the_server() {
    // Bound but not listening, so the port is ours and refuses.
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let address = socket.local_addr().unwrap();
    let url = format!("http://user:password@{address}/v1?key=secret");
    let model = models::live_with(
        "openai",
        |name| (name == "OPENAI_BASE_URL").then(|| url.clone()),
        models::silent(),
    );
    let message = format!("{:?}", ask(&*model.unwrap(), &[user("Go.")]).await.unwrap_err());
    assert!(
        message.contains(&format!("could not connect to http://{address}/v1/chat/completions (")),
        "{message}"
    );
    assert!(
        message.contains("start its server")
            && !message.contains("password")
            && !message.contains("secret")
    );
}

#[tokio::test]
async fn too_many_tools_are_refused_before_anything_is_sent() {
    for (vendor, limit) in
        [(Vendor::OpenAi, 128), (Vendor::Gemini, 512), (Vendor::OpenAiResponses, 128)]
    {
        let server = Server::start([Answer::ok(stream(vendor, Script::new().say("Fine.")))]).await;
        let tools: Vec<_> = (0..=limit).map(|n| tool(&format!("tool_{n}"))).collect();
        let (model, history) = (server.model(vendor), [user("Go.")]);
        let error = model.reply(request(&history, &tools)).await.unwrap_err().to_string();
        assert!(
            error.contains(&format!("limit is {limit}")) && server.requests().is_empty(),
            "{error}"
        );
        assert!(vendor.check(&vendor.encode(request(&history, &tools))).is_err());
        model.reply(request(&history, &tools[..model.max_tools()])).await.unwrap();
    }
}

#[tokio::test]
async fn a_servers_words_are_quoted_short_with_no_key_and_no_escape_code() {
    let words = format!("bad {KEY} \u{1b}[2J\n{}", "é".repeat(9000));
    for answer in [error(400, &words), error(401, &words), error(200, &words), Answer::ok(&words)] {
        let message = message(Vendor::OpenAi, answer).await;
        assert!(!message.contains(KEY) && !message.contains(char::is_control), "{message}");
        assert!(message.chars().count() < 800);
    }
}

#[tokio::test]
async fn a_redirect_to_another_server_is_not_followed() {
    for vendor in Vendor::ALL {
        let other = Server::start([Answer::ok("")]).await;
        let message = message(vendor, Answer::new(307, "").header("location", &other.url)).await;
        assert!(message.contains(&format!("redirects to {}", other.url)), "{message}");
        assert!(other.requests().is_empty());
    }
}

#[tokio::test]
async fn a_redirect_within_the_server_is_followed_but_not_for_ever() {
    let moved = Answer::new(308, "").header("location", "/moved");
    let good = Answer::ok(stream(Vendor::OpenAi, Script::new().say("Fine.")));
    let server = Server::start([moved.clone(), good]).await;
    assert_eq!(server.ask(Vendor::OpenAi).await.unwrap().text, "Fine.");
    assert!(message(Vendor::OpenAi, moved).await.contains("redirects to <server>/moved"));
}
