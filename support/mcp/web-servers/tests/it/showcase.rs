use std::time::Duration;

use rmcp::model::{GetPromptRequestParams, ReadResourceRequestParams, SubscriptionFilter};
use serde_json::json;
use web_servers::{Era, Running, Showcase};

use crate::client::{Client, User, call, connect, site};

const ERAS: [Era; 2] = [Era::Legacy, Era::Modern];

async fn open(showcase: &Showcase, era: Era, user: User) -> (Running, Client) {
    let server = site(showcase).start().await.unwrap();
    let client = connect(&server, era, user).await.unwrap();
    (server, client)
}

#[tokio::test]
async fn a_question_reaches_the_user_in_both_eras() {
    let order = json!({"action": "accept", "content": {"kind": "mint", "cups": 2}});
    let cases = [
        ("order_tea", order, "form", "Ordered 2 × mint tea."),
        ("order_tea", json!({"action": "decline"}), "form", "The user declined."),
        ("link_account", json!({"action": "accept"}), "url", "The user agreed to open the page."),
    ];
    for era in ERAS {
        for (tool, answer, mode, result) in cases.clone() {
            let user = User { answer: Some(answer), ..User::default() };
            let (_server, client) = open(&Showcase::new(), era, user).await;
            assert_eq!(call(&client, tool, json!({})).await, result);
            assert_eq!(client.service().hears(1).await, [mode]);
        }
        let (_server, client) = open(&Showcase::new(), era, User::default()).await;
        assert!(call(&client, "order_tea", json!({})).await.contains("cannot put that question"));
    }
}

#[tokio::test]
async fn each_step_of_a_count_is_reported() {
    for era in ERAS {
        let (_server, client) = open(&Showcase::new(), era, User::default()).await;
        assert_eq!(call(&client, "count", json!({"to": 3})).await, "Counted to 3.");
        assert_eq!(client.service().hears(3).await, ["1", "2", "3"]);
    }
}

#[tokio::test]
async fn a_wait_knows_that_it_was_cancelled() {
    for era in ERAS {
        let showcase = Showcase::new();
        let (_server, client) = open(&showcase, era, User::default()).await;
        tokio::select! {
            _ = call(&client, "wait", json!({"seconds": 3600})) => panic!("the wait ended"),
            () = showcase.wait_until_waiting() => {}
        }
        showcase.wait_until_cancelled().await;
        assert_eq!(call(&client, "waits", json!({})).await, "1 started, 1 cancelled");
    }
}

#[tokio::test]
async fn a_new_tool_is_announced_to_a_session_and_to_a_subscriber() {
    let showcase = Showcase::new().list_ttl(Duration::from_secs(7));
    let (server, legacy) = open(&showcase, Era::Legacy, User::default()).await;
    let modern = connect(&server, Era::Modern, User::default()).await.unwrap();
    let changes = SubscriptionFilter::builder().tools_list_changed().build();
    let mut subscription = modern.listen(changes).await.unwrap();
    let before = modern.list_tools(None).await.unwrap();
    assert_eq!(before.ttl_ms, Some(7000));

    call(&legacy, "unlock", json!({})).await;

    assert_eq!(legacy.service().hears(1).await, ["list changed"]);
    let notice = subscription.next().await.unwrap();
    assert_eq!(json!(notice)["method"], "notifications/tools/list_changed");
    assert_eq!(legacy.list_all_tools().await.unwrap().len(), before.tools.len() + 1);
    assert_eq!(call(&modern, "shout", json!({"text": "tea"})).await, "TEA");
}

#[tokio::test]
async fn resources_templates_and_prompts_are_listed_and_can_be_read() {
    let (_server, client) = open(&Showcase::new(), Era::Modern, User::default()).await;
    let read = |uri: &str| client.read_resource(ReadResourceRequestParams::new(uri));
    for resource in client.list_all_resources().await.unwrap() {
        let contents = json!(read(&resource.uri).await.unwrap().contents[0]);
        assert_eq!(contents["mimeType"], json!(resource.mime_type));
    }
    let template = &client.list_all_resource_templates().await.unwrap()[0].uri_template;
    let green = read(&template.replace("{kind}", "green")).await.unwrap();
    assert_eq!(json!(green.contents[0])["text"], "Steep for 2 minutes at 80 °C.");
    assert!(read(&template.replace("{kind}", "blue")).await.is_err());

    let review = GetPromptRequestParams::new(&client.list_all_prompts().await.unwrap()[0].name);
    assert!(client.get_prompt(review.clone()).await.is_err(), "`code` is required");
    let arguments = serde_json::from_value(json!({"code": "1 + 1"})).unwrap();
    let prompt = client.get_prompt(review.with_arguments(arguments)).await.unwrap();
    assert_eq!(json!(prompt.messages[0])["content"]["text"], "Review this code for bugs:\n\n1 + 1");
}
