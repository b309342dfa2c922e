//! Random conversations, from fixed seeds. Each vendor refuses a call that has lost its result.

use fastrand::Rng;
use models::{Message, Vendor};

use crate::{Bench, holds, round, said, script, text, user};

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

async fn converse(vendor: Vendor, seed: u64) -> usize {
    let mut rng = Rng::with_seed(seed);
    let (window, is_told) = (rng.u64(3000..5000), seed.is_multiple_of(2));
    let bench = Bench::new(vendor, script(window).thinking(), is_told.then_some(window));
    let mut task = "task-0.".to_owned();
    let mut history = [vec![user(&task)], round(&[("load_skill", "skill", 150)])].concat();

    for step in 1..=STEPS {
        let case = format!("{vendor}, seed {seed}, step {step}");
        let kind = rng.u8(0..10);
        if kind < 3 {
            // With no answer before it, the prompt follows a turn that was stopped.
            history.extend((kind > 0).then(|| said(&text("answer", rng.usize(0..500)))));
            task = format!("task-{step}.");
            history.push(user(&task));
        } else {
            let ids: Vec<_> = (0..rng.usize(1..=4)).map(|it| format!("c{step}_{it}")).collect();
            let calls: Vec<_> = ids.iter().map(|id| ("read", &**id, rng.usize(0..300))).collect();
            let mut round = round(&calls);
            if let Message::Assistant(reply) = &mut round[0] {
                reply.text = "word".repeat(rng.usize(0..400));
            }
            history.extend(round);
        }

        let view = bench.send(&history).await.unwrap_or_else(|why| panic!("{case}: {why:#}"));
        let mut mended = view.clone();
        models::repair(&mut mended);
        assert!(mended == view, "{case}: a call and its result were parted");
        let last_reply = history.iter().rposition(|it| matches!(it, Message::Assistant(_)));
        assert!(view.ends_with(&history[last_reply.unwrap() + 1..]), "{case}: unseen work is lost");
        for vital in ["task-0.", &task, &text("skill", 150)] {
            assert!(holds(&view, vital), "{case}: {vital} is lost");
        }
    }
    let refused = bench.sent(|sent| !sent.was_taken).len();
    assert!(refused <= if is_told { 0 } else { 3 }, "{vendor}, seed {seed}: {refused} refusals");
    bench.sent(|sent| sent.is_for_summary).len()
}
