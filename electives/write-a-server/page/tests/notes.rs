use notes::Notes;
use rmcp::{ServiceExt, model::CallToolRequestParams};
use serde_json::json;

#[tokio::test]
async fn a_note_is_saved_once_and_found() -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let (ours, theirs) = tokio::io::duplex(4096);
    let (server, client) = tokio::join!(Notes::new(folder.path()).serve(theirs), ().serve(ours));
    let (_server, client) = (server?, client?);

    let mut transcript = String::new();
    for (tool, arguments) in [
        ("add_note", json!({"title": "Mint", "text": "Six minutes."})),
        ("add_note", json!({"title": "Mint", "text": "Never."})),
        ("read_note", json!({"title": "../Mint"})),
        ("search_notes", json!({"text": "six"})),
    ] {
        let arguments = serde_json::from_value(arguments)?;
        let request = CallToolRequestParams::new(tool).with_arguments(arguments);
        let result = client.call_tool(request).await?;
        let status = if result.is_error == Some(true) { "error" } else { "ok" };
        transcript += &format!("{tool}, {status}: {}\n", result.content[0].as_text().unwrap().text);
    }
    insta::assert_snapshot!(transcript, @r#"
    add_note, ok: Saved `Mint`.
    add_note, error: `Mint` is taken. Choose another title.
    read_note, error: A title is 1 to 60 letters, digits, spaces, - and _.
    search_notes, ok: {"skipped":[],"titles":["Mint"],"total":1}
    "#);
    Ok(())
}
