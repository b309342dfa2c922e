//! Who wrote a prompt.

use models::{Message, Origin, Prompt, Request, Script, Vendor};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const ORIGINS: [Origin; 4] = [Origin::User, Origin::Skill, Origin::Hook, Origin::Summary];

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_text_can_change_who_wrote_it(
        parts in prop::collection::vec((0..ORIGINS.len(), "[a\n，\u{fdd0}-\u{fdd5}]{0,6}"), 1..4),
    ) {
        let parts = parts.into_iter().map(|(origin, text)| Prompt::new(ORIGINS[origin], text));
        let prompt = parts.reduce(Prompt::and).unwrap();
        let stored = serde_json::to_string(&Message::from(prompt.clone())).unwrap();
        prop_assert_eq!(serde_json::from_str::<Message>(&stored).unwrap().prompt(), Some(prompt));
    }
}

#[test]
fn a_typed_prompt_is_a_plain_string_and_the_marks_never_change() {
    assert_eq!(Message::from(Prompt::from("Go.")), Message::User("Go.".into()));
    let all = ORIGINS.into_iter().rev().map(|origin| Prompt::new(origin, "x")).reduce(Prompt::and);
    assert_eq!(all.unwrap().marked(), "\u{fdd4}x\n\n\u{fdd3}x\n\n\u{fdd2}x\n\n\u{fdd1}x");
}

#[tokio::test]
async fn a_vendor_gets_the_words_alone() {
    let prompt = Prompt::new(Origin::Hook, "It is Friday.").and("Go.".into());
    let request = Request { system: "", messages: &[prompt.into()], tools: &[] };
    for vendor in Vendor::ALL {
        let model = models::scripted(vendor, Script::new().say("{{prompt}}"), models::silent());
        assert_eq!(model.reply(request).await.unwrap().text, "It is Friday.\n\nGo.");
    }
}
