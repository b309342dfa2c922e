//! The hard cases, one by one.

use compaction::SUMMARISER;
use models::{Failure, FailureKind, Message, Script, Vendor};
use s01_loop::{Agent, ReadFile, Workspace};
use session::Session;

use crate::{Bench, holds, round, said, script, text, user};

/// A chat that only a summary can shorten: 200 tokens for each answer.
pub(crate) fn long_chat(answers: usize) -> Vec<Message> {
    let exchange = |it| [said(&text(&format!("a{it}"), 200)), user(&format!("prompt {it}."))];
    [user("the task")].into_iter().chain((0..answers).flat_map(exchange)).collect()
}

pub(crate) fn agent(bench: &Bench) -> Agent {
    let tools = ReadFile(Workspace::confined(&std::env::temp_dir()).unwrap());
    Agent::new(Box::new(bench.model.clone()), tools)
}

#[tokio::test]
async fn a_history_that_fits_is_sent_as_it_is() {
    let history = [vec![user("task")], round(&[("read", "a", 900)]), round(&[("read", "b", 900)])];
    assert_eq!(Bench::told(4000).send(&history.concat()).await.unwrap(), history.concat());
}

#[tokio::test]
async fn a_history_of_ten_windows_can_be_resumed_and_all_of_it_is_summarised() {
    for vendor in Vendor::ALL {
        for window in [Some(4000), None] {
            let bench = Bench::new(vendor, script(4000), window);
            let view = bench.send(&long_chat(200)).await.unwrap();
            assert!(["the task", "SUMMARY", "prompt 199."].iter().all(|it| holds(&view, it)));

            let pages = bench.sent(|sent| sent.is_for_summary && sent.was_taken);
            let read: String = pages.iter().map(|it| s01_loop::transcript(&it.messages)).collect();
            let lost = (0..150).filter(|it| {
                ![format!("<a{it}>"), format!("</a{it}>")].iter().any(|end| read.contains(end))
            });
            assert_eq!(lost.count(), 0, "{vendor}");
            assert!(holds(&pages[1].messages, "SUMMARY"), "a page comes with the summary so far");
            let refused = bench.sent(|sent| !sent.was_taken).len();
            assert!(refused <= if window.is_some() { 0 } else { 10 }, "{vendor}: {refused}");
        }
    }
}

#[tokio::test]
async fn a_failed_summary_loses_nothing() {
    let failures = [FailureKind::Refused, FailureKind::CutOff, FailureKind::TooLong];
    let failing = failures.map(|kind| Script::new().say("half a").and_fail(kind));
    for failing in failing.into_iter().chain([Script::new().say(" ")]) {
        let script = failing.when(SUMMARISER).say("Done.").repeat().window(4000);
        // Past three quarters, yet it fits: the request goes out whole.
        let bench = Bench::new(Vendor::OpenAi, script.clone(), Some(4000));
        assert_eq!(bench.send(&long_chat(14)).await.unwrap(), long_chat(14));
        assert!(!bench.sent(|sent| sent.is_for_summary).is_empty());

        let bench = Bench::new(Vendor::OpenAi, script, Some(4000));
        let error = bench.send(&long_chat(30)).await.unwrap_err();
        assert!(error.to_string().starts_with("cannot summarise"), "{error:#}");
    }
}

#[tokio::test]
async fn a_result_that_is_larger_than_the_window_keeps_its_two_ends() {
    for vendor in Vendor::ALL {
        for window in [Some(4000), None] {
            let calls = [("read", "huge", 12_000), ("read", "small", 200)];
            let history = [vec![user("task")], round(&calls)].concat();
            let view = Bench::new(vendor, script(4000), window).send(&history).await.unwrap();
            let parts = ["<huge>", "bytes cut", "</huge>", &text("small", 200)];
            assert!(parts.iter().all(|part| holds(&view, part)), "{vendor}");
        }
    }
}

#[tokio::test]
async fn a_prompt_that_can_never_fit_costs_the_history_nothing() {
    for window in [Some(4000), None] {
        let bench = Bench::new(Vendor::OpenAiResponses, script(4000), window);
        let history = [vec![user("task")], round(&[("read", "a", 500)]), vec![said("ok")]].concat();
        let and = |prompt: &str| [history.clone(), vec![user(prompt)]].concat();
        let error = bench.send(&and(&text("paste", 9000))).await.unwrap_err();
        assert_eq!(error.downcast_ref::<Failure>().unwrap().kind, FailureKind::TooLong);
        assert_eq!(bench.send(&and("again")).await.unwrap(), and("again"));
    }
}

#[tokio::test]
async fn a_window_that_was_given_too_large_is_corrected() {
    for vendor in Vendor::ALL {
        let bench = Bench::new(vendor, script(4000), Some(1_000_000));
        assert!(holds(&bench.send(&long_chat(25)).await.unwrap(), "SUMMARY"), "{vendor}");
    }
}

#[tokio::test]
async fn the_vendors_counts_correct_the_estimate() {
    // In a body each of these characters takes two bytes, so our estimate is half of the truth.
    let (bench, mut history) = (Bench::told(8000), vec![user("task")]);
    for _ in 0..30 {
        history.extend([said(&"\"".repeat(1200)), user("more")]);
        bench.send(&history).await.unwrap();
    }
    assert_eq!(bench.sent(|sent| !sent.was_taken).len(), 0);
}

#[tokio::test]
async fn conversations_that_share_a_model_do_not_share_a_summary() {
    let (bench, other) = (Bench::told(4000), [user("another task")]);
    let view = bench.send(&long_chat(20)).await.unwrap();
    let summaries = bench.sent(|sent| sent.is_for_summary).len();
    assert_eq!(bench.send(&other).await.unwrap(), other);
    assert!(bench.send(&long_chat(21)).await.unwrap().starts_with(&view));
    assert_eq!(bench.sent(|sent| sent.is_for_summary).len(), summaries);
}

#[tokio::test]
async fn compact_shows_the_summariser_the_focus_and_the_newest_work() {
    let bench = Bench::new(Vendor::Gemini, script(100_000), None);
    let history = [long_chat(3), round(&[("read", "a", 300)]), vec![said("the end")]].concat();
    let agent = agent(&bench);
    let mut session = Session::new(&agent).with(&*bench.model).resume(history.clone());
    assert_eq!(session.say("/compact the tests").await.unwrap(), None);
    session.say("go on").await.unwrap();

    let sent = bench.sent(|_| true);
    assert!(["the tests", &text("a", 300)].iter().all(|it| holds(&sent[0].messages, it)));
    assert!(holds(&sent[1].messages, "SUMMARY") && !holds(&sent[1].messages, "<a>"));
    assert!(session.history().starts_with(&history));
}
