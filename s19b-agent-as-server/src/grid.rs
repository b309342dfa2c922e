//! This chapter's payoff: every host with every server.

use std::{fs, path::Path, time::Duration};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use terminal::{Cell, Grid, Story};

use crate::hosts::{self, Host, Kind, TASK};

const SERVERS: [&str; 3] = ["files", "text", "agent"];
const PATIENCE: Duration = Duration::from_secs(120);

pub(crate) async fn run(exe: &Path) -> Result<()> {
    let story = Story::begin(
        "s19b payoff: hosts × servers",
        "So far the columns were models, all inside our program. Now they are hosts. Each cell \
         starts a server process, uses it, and checks what came back. The models are scripted.",
    );
    story.step(
        "Three hosts, three servers",
        "Our agent is the whole of s19. Bare rmcp is the SDK's client, in the new era. By hand is \
         lines of JSON, in the old era. None has a line of code for any one server. In the row \
         `agent`, each holds a whole conversation, with an approval.",
    );

    let (mut rows, mut passed, quiet) = (Vec::new(), 0, terminal::quietly());
    for server in SERVERS {
        let mut cells = Vec::new();
        for host in Kind::ALL {
            let checked = tokio::time::timeout(PATIENCE, check(host, server, exe)).await;
            let outcome = checked.context("no answer").flatten();
            passed += usize::from(outcome.is_ok());
            cells.push(
                outcome.map_or_else(|why| Cell::Failed(format!("{why:#}")), |()| Cell::Passed),
            );
        }
        rows.push((server.to_owned(), cells));
    }
    drop(quiet);

    let columns = Kind::ALL.map(|host| host.name().to_owned()).into();
    let pairs: usize = rows.iter().map(|(_, cells)| cells.len()).sum();
    let (hosts, servers) = (Kind::ALL.len(), rows.len());
    Grid { title: "Every host, with every server".into(), columns, rows }.draw("ok");
    terminal::print(format!(
        "  {passed} of {pairs} pairs work, from {} pieces: {hosts} hosts + {servers} servers.",
        hosts + servers
    ));
    ensure!(passed == pairs, "{} of the pairs failed", pairs - passed);
    story.end("Two more hosts, in Python and JavaScript, are in s19b-agent-as-server/hosts.");
    Ok(())
}

async fn check(kind: Kind, server: &str, exe: &Path) -> Result<()> {
    let scratch = hosts::scratch()?;
    let launch = hosts::launch(exe, &scratch, server);
    let mut host = kind.connect(&launch).await?;
    let (found, expected) = match server {
        "files" => (host.call("read_file", json!({"path": "notes.txt"})).await?, "pelican-42"),
        "text" => {
            (host.call("extract", json!({"text": "a1 b22", "pattern": r"\d+"})).await?, "1\n22")
        }
        _ => (converse(&mut *host, &launch.cwd.join("RELEASE.txt")).await?, "pelican-42"),
    };
    ensure!(found == expected, "expected {expected:?}, got {found:?}");
    Ok(())
}

/// Hands over the task, allows the write, and returns what was written.
async fn converse(host: &mut dyn Host, file: &Path) -> Result<String> {
    let sent = host.call("messages_send", json!({"conversation": "release", "text": TASK})).await?;
    let request = next_pause(host, &serde_json::from_str::<Value>(&sent)?["cursor"]).await?;
    ensure!(!file.exists(), "the file was written before anyone allowed it");

    host.call("permissions_respond", json!({"request": request["id"], "decision": "allow"}))
        .await?;
    let ending = next_pause(host, &request["id"]).await?;
    ensure!(ending["outcome"] == "done", "the turn did not end well: {ending}");
    fs::read_to_string(file).context("the file was not written")
}

async fn next_pause(host: &mut dyn Host, after: &Value) -> Result<Value> {
    let page = host.call("events_wait", json!({"after": after, "until_pause": true})).await?;
    let page: Value = serde_json::from_str(&page)?;
    page["events"].as_array().and_then(|events| events.last()).cloned().context("nothing happened")
}
