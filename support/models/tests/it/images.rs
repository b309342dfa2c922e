//! Images reach the models that take them, and never stop a conversation with one that does not.

use models::{Content, Script, Vendor};
use serde_json::json;

use crate::sample::{accepted, image, one_round, png, stream, user};
use crate::server::{Answer, Server, ask};

const GIF: &str = "R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs=";

#[test]
fn an_image_is_what_its_bytes_say_however_its_base64_is_laid_out() {
    let data = png(1, 1, 34);
    let wrapped = format!("{}\r\n{}\n", &data[..20], &data[20..]);
    for written in
        [&data, &wrapped, data.trim_end_matches('='), &format!("data:image/png;base64,{data}")]
    {
        let expected = Content::Image { mime_type: "image/png".into(), data: data.clone() };
        assert_eq!(Content::image("image/jpeg", written).unwrap(), expected);
    }
}

#[test]
fn an_image_that_vendors_would_refuse_is_refused_with_the_reason() {
    for (data, reason) in [
        ("not base64!".into(), "not valid base64"),
        (String::new(), "not a PNG, JPEG, WebP or GIF"),
        ("PHN2ZyB4bWxucz0iIj48L3N2Zz4=".into(), "not a PNG, JPEG, WebP or GIF"),
        (png(1, 1, 18), "damaged"),
        (png(0, 1, 33), "0 by 1 pixels"),
        (png(1, 8001, 33), "must be 1 to 8000"),
        (png(1, 1, 4_000_000), "limit of 5242880 bytes"),
    ] {
        let error = Content::image("image/png", data).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn an_image_reaches_every_vendor() {
    for vendor in Vendor::ALL {
        assert!(accepted(vendor, &one_round(vec![image(7)])).to_string().contains(&png(7, 1, 33)));
    }
}

#[test]
fn a_gif_becomes_a_note_for_the_one_vendor_that_takes_none() {
    let history = one_round(vec![Content::image("image/gif", GIF).unwrap()]);
    for vendor in Vendor::ALL {
        let expected = if vendor == Vendor::Gemini { "does not take image/gif" } else { GIF };
        assert!(accepted(vendor, &history).to_string().contains(expected), "{vendor}");
    }
}

#[test]
fn a_request_holds_the_newest_twenty_images() {
    let history = one_round((1..=22).map(image).collect());
    for vendor in Vendor::ALL {
        let body = accepted(vendor, &history).to_string();
        let sent: Vec<_> = (1..=22).filter(|width| body.contains(&png(*width, 1, 33))).collect();
        assert_eq!(sent, Vec::from_iter(3..=22));
        assert!(body.contains("only the newest 20 images"));
    }
}

#[test]
fn a_request_holds_only_so_many_bytes_of_images() {
    let large = Content::Image { mime_type: "image/png".into(), data: png(1, 1, 3_000_000) };
    let body = accepted(Vendor::Gemini, &one_round(vec![large; 4]));
    let response = &body["contents"][2]["parts"][0]["functionResponse"];
    assert_eq!(response["parts"].as_array().unwrap().len(), 3);
    assert!(response["response"].to_string().contains("at most 15728640 bytes of images"));
}

#[tokio::test]
async fn a_model_that_cannot_see_refuses_an_image_once_and_the_conversation_goes_on() {
    for (status, message) in [
        (400, "messages[4]: unknown variant, expected `text`"),
        (404, "No endpoints found that support image input"),
        (500, "image input is not supported"),
    ] {
        let good = Answer::ok(stream(Vendor::OpenAi, Script::new().say("Fine.")));
        let server =
            Server::start([Answer::new(status, json!({ "error": { "message": message } })), good])
                .await;
        let (model, mut history) = (server.model(Vendor::OpenAi), one_round(vec![image(1)]));
        assert_eq!(ask(&*model, &history).await.unwrap().text, "Fine.");
        history.push(user("More."));
        ask(&*model, &history).await.unwrap();
        // The fault may have been in that one image, so a new one still gets its chance.
        ask(&*model, &one_round(vec![image(2)])).await.unwrap();

        let bodies: Vec<_> = server.requests().iter().map(|(_, body)| body.to_string()).collect();
        assert_eq!(
            Vec::from_iter(bodies.iter().map(|b| b.contains("image_url"))),
            [true, false, false, true]
        );
        assert!(bodies[2].contains("[An image was left out: this model refused it.]"));
    }
}

#[tokio::test]
async fn an_image_is_not_blamed_when_leaving_it_out_does_not_help() {
    let server = Server::start([Answer::new(400, "something else")]).await;
    let (model, history) = (server.model(Vendor::OpenAi), one_round(vec![image(1)]));
    for _ in 0..2 {
        assert!(ask(&*model, &history).await.unwrap_err().to_string().contains("something else"));
    }
    let sent =
        server.requests().into_iter().map(|(_, body)| body.to_string().contains("image_url"));
    assert_eq!(Vec::from_iter(sent), [true, false, true, false]);
}
