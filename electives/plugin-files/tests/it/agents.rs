use crate::project::Folders;

const TOOLS: [&str; 7] =
    ["read_file", "write_file", "edit_file", "bash", "run_agent", "mcp__db__get", "mcp__db2__get"];

#[test]
fn a_list_only_ever_takes_tools_away() {
    let mut table = Vec::new();
    for keys in [
        "",
        "tools: Read, Grep, WebFetch",
        "tools: [\"Read\", \"Bash\"]",
        "tools:\n  - Edit\n  - Task",
        "tools:read write",
        "tools: []",
        "tools: *",
        "tools: mcp__db",
        "tools: mcp__plugin_kit_db__get",
        "tools: Bash(git log *), Read(src/**)",
        "disallowedTools: Write, Bash(rm *), mcp__plugin_other_kit_db",
        "tools: Read, Bash\ndisallowed-tools: Bash",
        "permissionMode: plan",
        "permissionMode: bypassPermissions",
        "allowed-tools: Read",
        "allowedTools: Read\ntools: Bash",
        "disallowedTools：Write，Bash",
        "readonly: true",
        "disalowedTools: Bash",
        "deniedTools: Bash",
        "permission:\n  edit: deny",
        "permissionMode: read-only",
        "metadata:\n  tools: Read",
        "isolation: worktree",
        "hooks:\n  PreToolUse:\n    - hooks: [{type: command, command: ./guard.sh}]",
        "hooks:\n  Stop: []",
        "tools: [Read",
        "tools: Read\ntools: Bash",
        "maxTurns: 0",
    ] {
        let text = format!("---\nname: a\ndescription: d\n{keys}\n---\nGo.");
        let folders = Folders::with(&[("kit/agents/a.md", text)]);
        let found = folders.places(&["kit"]).agents();
        table.push(format!("{keys:?}"));
        for tools in found.items.iter().map(|agent| &agent.tools) {
            let kept: Vec<_> = TOOLS.into_iter().filter(|name| tools.keeps(name)).collect();
            let reads = if tools.only_reads() { ", only to read" } else { "" };
            let commands = tools.commands().iter().map(|rule| format!(", only {rule}"));
            table.push(format!(
                "    keeps [{}]{reads}{}",
                kept.join(" "),
                String::from_iter(commands)
            ));
        }
        table.extend(found.warnings.into_iter().map(|it| format!("    {}", folders.plain(&[it]))));
    }
    insta::assert_snapshot!(table.join("\n"));
}

#[test]
fn the_project_beats_the_user_and_a_plugins_agent_has_its_name_in_front() {
    let agent = |prompt| format!("---\nname: a\ndescription: d\nmaxTurns: '7'\n---\n{prompt}");
    let folders = Folders::with(&[
        ("project/.claude/agents/deep/any.md", agent("Project.")),
        ("home/agents/a.md", agent("User.")),
        ("kit/agents/a.md", agent("${CLAUDE_PLUGIN_ROOT}")),
    ]);
    let found = folders.places(&["kit"]).agents();
    let lines =
        found.items.iter().map(|it| format!("{} {} {:?}", it.name, it.prompt, it.max_turns));
    assert_eq!(
        folders.plain(&lines.chain(found.warnings).collect::<Vec<_>>()),
        "a Project. Some(7)\nkit:a /kit Some(7)\n\
         /home/agents/a.md is left out: .claude/agents/deep/any.md is also called `a`"
    );
}
