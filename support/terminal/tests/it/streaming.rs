use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    process::Stdio,
};

use serde_json::json;

use crate::stage;

#[test]
fn a_reply_is_shown_as_it_arrives_and_cleaned_across_its_pieces() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut child = stage::command(&["ask", "Hello", "--model", "openai:local"])
        .env("OPENAI_BASE_URL", format!("http://{}/v1", listener.local_addr().unwrap()))
        .env("SHOP_TOKEN", "Qx7 and Zy9")
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();

    let mut request = BufReader::new(listener.accept().unwrap().0);
    let head = request.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
    let lengths = head.filter_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let length = lengths.last().unwrap();
    request.read_exact(&mut vec![0; length]).unwrap();
    let mut socket = request.into_inner();
    socket.write_all(b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n\r\n").unwrap();
    let mut send = |text: &str, finish: Option<&str>| {
        let choice = json!({"index": 0, "delta": {"content": text}, "finish_reason": finish});
        write!(socket, "data: {}\n\n", json!({"choices": [choice]})).unwrap();
    };

    send("First words! Qx7 ", None);
    // The rest is not sent until these have been seen.
    let (mut stderr, mut shown) = (BufReader::new(child.stderr.take().unwrap()), Vec::new());
    stderr.read_until(b'!', &mut shown).unwrap();
    for piece in ["and Z", "y9 \x1b", "[2J\r", "\nlast"] {
        send(piece, None);
    }
    send("", Some("stop"));
    socket.write_all(b"data: [DONE]\n\n").unwrap();
    drop(socket);

    stderr.read_to_end(&mut shown).unwrap();
    assert_eq!(
        String::from_utf8(shown).unwrap(),
        "   user │ Hello\n  model │ First words! [secret] \\u001b[2J\n        │ last\n"
    );
    assert!(child.wait().unwrap().success());
}
