use anyhow::{Context, Result, bail};
use config::Launch;
use insta::assert_snapshot;
use models::Status;
use s19_mcp::{Client, MCPClient, Timeouts};
use serde_json::{Map, json};
use terminal::Scratch;

/// Discover, connect, call. Whichever step fails, the text says so.
async fn three_levels(text: &mut String) -> Result<()> {
    let project = Scratch::with_files(&[])?;
    let servers = extensions::my_plugin(project.path(), crate::EXE.as_ref())?.servers;
    let entry = servers
        .iter()
        .find(|entry| entry.name == "words")
        .context("the manifest has no server `words`")?;
    let launch = match &entry.launch {
        Ok(Launch::Stdio(launch)) => launch,
        Ok(_) => bail!("`words` needs a `command`, not a URL"),
        Err(why) => bail!("{why}"),
    };
    *text += "discovered: words\n";

    let client = MCPClient::connect("words", launch, Timeouts::default()).await?;
    let tools = client.tools().await;
    let tool = tools
        .iter()
        .find(|tool| tool.name == "reverse")
        .context("the server lists no tool `reverse`")?;
    let (is_described, kind) =
        (!tool.description.is_empty(), &tool.input_schema["properties"]["text"]["type"]);
    *text +=
        &format!("connected: it lists reverse; described: {is_described}; type of text: {kind}\n");

    for words in ["one two three", "say \"hello\"", ""] {
        let output =
            client.call_tool("reverse", Map::from_iter([("text".into(), json!(words))])).await;
        // A failure that was asked for is in the learner's own words. Any other is worth reading.
        let is_expected = words.is_empty()
            && output.status == Status::Error
            && !output.text().starts_with("server `");
        let said = if is_expected { "(says why)".into() } else { output.text() };
        *text += &format!("called with [{words}]: {}: {said}\n", output.status);
    }
    client.close().await;
    Ok(())
}

#[tokio::test]
async fn the_manifest_leads_to_a_working_server() {
    let mut text = String::new();
    if let Err(error) = three_levels(&mut text).await {
        text += &format!("error: {error:#}");
    }
    assert_snapshot!(text);
}
