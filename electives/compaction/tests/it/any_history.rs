//! Random conversations, from fixed seeds. Each vendor refuses a request that is too long, a call
//! that has lost its result, and thinking that is missing or out of place.

use compaction::SUMMARISER;
use fastrand::Rng;
use models::{Message, Origin, Output, Prompt, Script, Vendor};
use serde_json::json;

use crate::{Bench, holds, text};

const SEEDS: u64 = 6;
const STEPS: usize = 40;

#[tokio::test]
async fn every_vendor_takes_every_view_and_nothing_vital_is_lost() {
    let mut summaries = 0;
    for seed in 0..SEEDS {
        for vendor in Vendor::ALL {
            summaries += converse(vendor, seed).await;
        }
    }
    assert!(summaries > 4 * SEEDS as usize, "only {summaries} summaries were tried");
}

/// Every reply is the vendor's own, with its signatures. Some think at length.
fn any_script(rng: &mut Rng) -> Script {
    let mut script = Script::new().say("SUMMARY").when(SUMMARISER).in_order().thinking();
    script = script.call("load_skill", json!({})).and_call("read", json!({}));
    for _ in 1..STEPS {
        let thinking = "hmm ".repeat(if rng.u8(0..4) == 0 { rng.usize(0..600) } else { 0 });
        script =
            script.say(format!("<think>{thinking}</think>{}", text("said", rng.usize(0..300))));
        for _ in 0..rng.usize(0..5).saturating_sub(1) {
            let name = if rng.u8(0..5) == 0 { "run_agent" } else { "read" };
            script = script.and_call(name, json!({}));
        }
    }
    script
}

/// What the user asks for, in words or by a skill, and the same with what hooks have added.
fn any_task(rng: &mut Rng, step: usize) -> (String, Prompt) {
    let note = || Prompt::new(Origin::Hook, "[From a hook] It is Friday.");
    // Some of what is typed looks like the host's words.
    let lead = ["", "", "[From a hook] ", "[Earlier work was summarised ", "\u{fdd3}"];
    let task = format!("{}{}", lead[rng.usize(..lead.len())], text(&format!("task-{step}"), 30));
    let prompt = Prompt::new(if rng.u8(0..4) == 0 { Origin::Skill } else { Origin::User }, &task);
    let prompt = if rng.bool() { note().and(prompt) } else { prompt };
    (task, if rng.bool() { prompt.and(note()) } else { prompt })
}

async fn converse(vendor: Vendor, seed: u64) -> usize {
    let mut rng = Rng::with_seed(seed);
    let (window, is_told) = (rng.u64(4000..6000), seed.is_multiple_of(2));
    let bench = Bench::new(vendor, any_script(&mut rng).window(window), is_told.then_some(window));
    let (mut task, prompt) = any_task(&mut rng, 0);
    let (mut history, mut unseen) = (vec![Message::from(prompt)], 0);
    let skill = text("skill", 150);

    for step in 1..=STEPS {
        let case = format!("{vendor}, seed {seed}, step {step}");
        let (view, reply) =
            bench.ask(&history).await.unwrap_or_else(|why| panic!("{case}: {why:#}"));
        let mut mended = view.clone();
        models::repair(&mut mended);
        assert!(mended == view, "{case}: a call and its result were parted");
        assert!(reply.usage.unwrap().input <= window, "{case}: it does not fit");
        assert!(view.ends_with(&history[unseen..]), "{case}: unseen work is lost");
        assert!(holds(&view, &task), "{case}: the task is lost");
        assert!(step == 1 || holds(&view, &skill), "{case}: the skill is lost");
        for pair in view.windows(2) {
            let [Message::Assistant(asked), Message::Results(results)] = pair else { continue };
            for (call, result) in asked.calls.iter().zip(results) {
                let is_cleared = result.output.text().contains("cleared");
                assert!(call.name == "read" || !is_cleared, "{case}: {} was cleared", call.name);
            }
        }

        let output = |name: &str| match name {
            "load_skill" => skill.clone(),
            _ => text(name, rng.usize(0..300)),
        };
        let outputs = reply.calls.iter().map(|call| call.name.as_str()).map(output);
        let results: Vec<_> =
            reply.calls.iter().zip(outputs).map(|(call, it)| call.answer(Output::ok(it))).collect();
        history.push(Message::Assistant(reply));
        unseen = history.len();
        let has_answered = results.is_empty();
        history.extend((!has_answered).then_some(Message::Results(results)));
        if has_answered && rng.u8(0..3) > 0 {
            history.push(Prompt::new(Origin::Hook, text("not-yet", rng.usize(0..200))).into());
        } else if has_answered || rng.u8(0..10) == 0 {
            // After results, the prompt follows a turn that was stopped.
            let (next, prompt) = any_task(&mut rng, step);
            task = next;
            history.push(prompt.into());
        }
    }
    let refused = bench.sent(|sent| !sent.was_taken).len();
    assert!(refused <= if is_told { 0 } else { 3 }, "{vendor}, seed {seed}: {refused} refusals");
    bench.sent(|sent| sent.is_for_summary).len()
}
