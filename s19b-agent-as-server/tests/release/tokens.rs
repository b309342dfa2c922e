//! The file has two logins. The server and the issuer of the first are moved to a port of ours.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};

use crate::{assert_holds, parse, s19b, store, stored};

const TOKENS: &str = include_str!("0.1.0/home/tokens.json");
const ISSUER: &str = "http://127.0.0.1:33757";
const SERVER: &str = "http://127.0.0.1:44921";
const OTHER_ISSUER: &str = "http://127.0.0.1:40583";

/// A server that finds every token stale, and its issuer. Gives each form sent to `/token`.
fn start_issuer() -> (String, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    let (send, forms) = channel();
    let url = origin.clone();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let (first_line, form) = read_request(&stream);
            let (status, body) = if first_line.contains("oauth-protected-resource") {
                (200, json!({"resource": format!("{url}/mcp"), "authorization_servers": [url]}))
            } else if first_line.contains("oauth-authorization-server") {
                (200, metadata(&url))
            } else if first_line.contains("/token") {
                send.send(form).ok();
                (200, json!({"access_token": "access-renewed", "token_type": "bearer"}))
            } else {
                (401, json!({}))
            };
            let headers = "content-type: application/json\r\nwww-authenticate: Bearer";
            let reply =
                format!("HTTP/1.1 {status} \r\n{headers}\r\nconnection: close\r\n\r\n{body}");
            stream.write_all(reply.as_bytes()).ok();
        }
    });
    (origin, forms)
}

fn metadata(url: &str) -> Value {
    json!({
        "issuer": url,
        "authorization_endpoint": format!("{url}/authorize"),
        "token_endpoint": format!("{url}/token"),
        "response_types_supported": ["code"],
        "code_challenge_methods_supported": ["S256"],
    })
}

fn read_request(stream: &TcpStream) -> (String, String) {
    let mut reader = BufReader::new(stream);
    let lines = (&mut reader).lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let length = |line: &String| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok();
    let mut body = String::new();
    reader.take(head.iter().find_map(length).unwrap_or(0)).read_to_string(&mut body).ok();
    (head.into_iter().next().unwrap_or_default(), body)
}

#[test]
fn a_login_is_renewed_and_the_other_is_kept() {
    let (origin, forms) = start_issuer();
    let s19b = s19b();
    let entry = json!({"type": "http", "url": format!("{origin}/mcp")});
    store(&s19b, "mcp.json", &json!({"mcpServers": {"tea": entry}}).to_string());
    store(&s19b, "tokens.json", &TOKENS.replace(ISSUER, &origin).replace(SERVER, &origin));
    let ran = s19b.run(&["mcp", "list"]);

    let (release, today) = (parse(TOKENS), parse(&stored(&s19b, "tokens.json")));
    let login = &release["issuers"][ISSUER][format!("{SERVER}/mcp")]["credentials"];
    let form = forms.try_recv().unwrap_or_else(|_| panic!("the login was not used:\n{ran}"));
    for stored in [&login["client_id"], &login["token_response"]["refresh_token"]] {
        assert!(form.contains(stored.as_str().unwrap()), "no {stored} in {form}");
    }
    assert!(today["issuers"][&origin].to_string().contains("access-renewed"), "{today}");
    assert_holds(&today["issuers"][OTHER_ISSUER], &release["issuers"][OTHER_ISSUER], "the other");
}
