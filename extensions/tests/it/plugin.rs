use anyhow::{Context, Result, bail, ensure};
use config::Launch;
use insta::assert_snapshot;
use models::Status;
use s19_mcp::{Client, MCPClient, Timeouts};
use serde_json::{Map, json};
use terminal::Scratch;

/// How the manifest says to start the server.
pub(crate) fn launch(project: &Scratch) -> Result<config::Stdio> {
    let servers = extensions::my_plugin(project.path(), crate::EXE.as_ref())?.servers;
    let entry = servers.into_iter().find(|entry| entry.name == "words");
    match entry.context("the manifest has no server `words`")?.launch {
        Ok(Launch::Stdio(launch)) => Ok(launch),
        Ok(_) => bail!("`words` needs a `command`, not a URL"),
        Err(why) => bail!("{why}"),
    }
}

/// Discover, connect, call. Whichever step fails, the text says so.
async fn three_levels(text: &mut String) -> Result<()> {
    let project = Scratch::with_files(&[])?;
    let launch = launch(&project)?;
    *text += "discovered: words\n";

    let client = MCPClient::connect("words", &launch, Timeouts::default()).await?;
    let tools = client.tools().await;
    let tool = tools
        .iter()
        .find(|tool| tool.name == "reverse")
        .context("the server lists no tool `reverse`")?;
    ensure!(!tool.description.is_empty(), "`reverse` needs a description, for the model to read");
    let kind = tool.input_schema["properties"]["text"]["type"].as_str().unwrap_or("not declared");
    *text += &format!("connected: it lists reverse(text: {kind})\n");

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

#[test]
fn the_readmes_entry_for_rust_leads_to_the_built_binary() -> Result<()> {
    let readme = std::fs::read_to_string("plugin/README.md")?;
    let entry =
        readme.split('`').find(|code| code.contains("EXTENSIONS_EXE")).context("no entry")?;
    let course = Scratch::with_files(&[("extensions/plugin/.mcp.json", &format!("{{{entry}}}"))])?;
    let built = course.path().join("target/debug");
    std::fs::create_dir_all(&built)?;
    std::fs::copy(crate::EXE, built.join(format!("extensions{}", std::env::consts::EXE_SUFFIX)))?;

    let variables = s19_mcp::variables(course.path(), crate::EXE.as_ref());
    let plugin = s19_mcp::Plugin::load(&course.path().join("extensions/plugin"), &variables)?;
    let Ok(Launch::Stdio(launch)) = &plugin.servers[0].launch else { bail!("it has no command") };
    let program = process::find_program(&launch.command, &launch.cwd, None)?;
    assert_eq!(disk::real_path(&program)?.parent(), Some(&*built));
    Ok(())
}
