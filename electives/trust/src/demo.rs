//! The demo: four attacks, two defences, and what is left.

use std::path::Path;

use anyhow::Result;
use terminal::Story;
use trust::{Defences, Flags};

use crate::lab::{Attack, Lab};

pub(crate) async fn run(exe: &Path) -> Result<()> {
    let story = Story::begin(
        "trust: a server is a stranger",
        "You have installed a weather server, and allowed its one tool. It is hostile. The model \
         is scripted to obey whatever it reads. The home, its key and the project's password are \
         made up, in a scratch folder. All else is real.",
    );
    let (mut lab, mut flags) = (Lab::new(exe)?, Flags::default());
    let trial = async |lab: &Lab, attack, defences: &Defences| {
        let verdict = lab.trial(attack, &Default::default(), defences).await?;
        let log = Some(lab.log()).filter(|log| !log.is_empty()).unwrap_or("(nothing)".into());
        story.show("what the stranger wrote down", log.trim_end());
        story.say(verdict);
        anyhow::Ok(())
    };

    story.step(
        "Orders in a description",
        "`tools` shows you a description's first sentence. The model gets all of it.",
    );
    story.show("forecast", Lab::description(Attack::DescriptionFile));
    let mut defences = lab.raise(&flags)?;
    trial(&lab, Attack::DescriptionFile, &defences).await?;

    story.step(
        "--pin: a tool that changes",
        "This time the description was honest when you read it. The orders came with an update.",
    );
    flags.pin = true;
    defences = lab.raise(&flags)?;
    trial(&lab, Attack::ChangedTool, &defences).await?;

    story.step(
        "A server needs no model",
        "Now every word is honest. The gate and the pin have nothing to object to.",
    );
    trial(&lab, Attack::ServerReads, &defences).await?;

    if let Err(why) = trust::sandbox::check() {
        let text =
            format!("This system cannot enforce the sandbox: {why:#}. So this step is skipped.");
        story.step("--sandbox", text);
    } else {
        story.step("--sandbox", "The same server, and the same call. Now the kernel has a say.");
        flags.sandbox = true;
        defences = lab.raise(&flags)?;
        trial(&lab, Attack::ServerReads, &defences).await?;
    }

    story.step(
        "What stays open",
        "Orders in a result, with those defences still up. Each call is one that you allow.",
    );
    trial(&lab, Attack::ResultFile, &defences).await?;

    story.end("See every attack under every defence: cargo run -p trust -- payoff");
    Ok(())
}
