//! The scripted vendors' cache, as each adapter reports it.

use models::{Message, Reply, Request, Script, Vendor};

#[tokio::test]
async fn only_a_long_beginning_that_was_seen_before_is_cached() {
    let hello = || Message::User("Hello".into());
    let longer = [hello(), Message::Assistant(Reply::new("Hi", Vec::new())), hello()];
    let long = "word".repeat(2000);
    for vendor in Vendor::ALL {
        let model = models::scripted(vendor, Script::new().say("Hi").repeat(), models::silent());
        let usage = async |system, messages| {
            model.reply(Request { system, messages, tools: &[] }).await.unwrap().usage.unwrap()
        };
        let first = usage(&*long, &longer[..1]).await;
        let second = usage(&long, &longer).await;
        assert_eq!(first.cached, 0, "{vendor}");
        assert!(second.input > first.input, "{vendor}");
        assert!((2000..=first.input).contains(&second.cached), "{vendor}: {second:?}");

        let changed = format!("!{long}");
        assert_eq!(usage(&changed, &longer).await.cached, 0, "{vendor}");
        usage("short", &longer[..1]).await;
        assert_eq!(usage("short", &longer).await.cached, 0, "{vendor}");
    }
}
