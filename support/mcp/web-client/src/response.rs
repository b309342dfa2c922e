//! The headers and the body of a response.

use reqwest::{Response, header::CONTENT_TYPE};
use wire::Line;

pub(crate) fn header(response: &Response, name: &str) -> Option<String> {
    Some(String::from_utf8_lossy(response.headers().get(name)?.as_bytes()).into())
}

pub(crate) fn is(response: &Response, media_type: &str) -> bool {
    let said = header(response, CONTENT_TYPE.as_str()).unwrap_or_default();
    said.split(';').next().is_some_and(|said| said.trim().eq_ignore_ascii_case(media_type))
}

/// The body, which is read no further than the limit.
pub(crate) async fn body(mut response: Response) -> reqwest::Result<Line> {
    let mut body = Line::default();
    while !body.too_long
        && let Some(chunk) = response.chunk().await?
    {
        body.push(&chunk);
    }
    Ok(body)
}
