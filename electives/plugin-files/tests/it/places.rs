use crate::project::Folders;

const SKILL: &str = "---\ndescription: d\n---\nGo.";

fn listed(folders: &Folders, plugins: &[&str]) -> String {
    let found = folders.places(plugins).skills();
    let lines =
        found.items.iter().map(|skill| format!("{:16} {}", skill.name, skill.file.display()));
    folders.plain(&lines.chain(found.warnings).collect::<Vec<_>>())
}

#[test]
fn every_place_is_read_and_a_clash_is_named() {
    let manifest =
        r#"{"name": " kit ", "skills": "./extra", "commands": ["./cmd/a.md", "./gone"]}"#;
    let folders = Folders::with(&[
        ("project/.agent/skills/a/SKILL.md", SKILL),
        ("project/.agents/skills/group/b/SKILL.md", SKILL),
        ("project/.agents/skills/group/b/references/inner/SKILL.md", SKILL),
        ("project/.claude/skills/c/skill.md", "---\nname: Not One Word\ndescription: d\n---\nGo."),
        ("project/.claude/skills/loose.md", SKILL),
        ("project/.claude/commands/c.md", "Go."),
        ("project/.claude/commands/git/push it.md", "Go."),
        ("project/.claude/commands/help.md", "Go."),
        ("home/skills/a/SKILL.md", SKILL),
        ("home/commands/d.md", "Go."),
        ("p1/.claude-plugin/plugin.json", manifest),
        ("p1/skills/a/SKILL.md", SKILL),
        ("p1/extra/e/SKILL.md", SKILL),
        ("p1/commands/replaced.md", "Go."),
        ("p1/cmd/a.md", "Go."),
        ("solo/SKILL.md", "---\nname: only\ndescription: d\n---\nGo."),
        ("out/.claude-plugin/plugin.json", r#"{"name": "out", "commands": "../home"}"#),
    ]);
    insta::assert_snapshot!(listed(&folders, &["p1", "solo", "out", "p1"]));
}

#[cfg(unix)]
#[test]
fn a_projects_link_may_not_lead_out_of_it() {
    let folders = Folders::with(&[
        ("project/.agents/skills/a/SKILL.md", SKILL),
        ("project/.claude/commands/real.md", "Go."),
        ("project/inside.md", SKILL),
        ("outside/key", "swordfish"),
    ]);
    for (link, target) in [
        ("project/.claude/skills", "project/.agents/skills"),
        ("project/.claude/commands/key.md", "outside/key"),
        ("project/.claude/commands/round", "project/.claude/commands"),
        ("project/.agents/skills/wide", "outside"),
        ("outside/SKILL.md", "project/inside.md"),
    ] {
        std::os::unix::fs::symlink(folders.root.join(target), folders.root.join(link)).unwrap();
    }
    insta::assert_snapshot!(listed(&folders, &[]));
}

#[test]
fn a_plugins_contents_name_each_unsupported_thing_once() {
    let command = "---\nallowed-tools: Bash(git *)\nmodel: opus\n---\nGo.";
    let folders = Folders::with(&[
        ("kit/.claude-plugin/plugin.json", r#"{"name": "kit", "version": "2.0.0"}"#),
        ("kit/commands/a.md", command),
        ("kit/commands/b.md", command),
        (
            "kit/skills/s/SKILL.md",
            "---\ndescription: d\ndisallowed-tools: Bash\n---\n${CLAUDE_EFFORT}",
        ),
        ("kit/agents/x.md", "---\nname: x\ndescription: d\ntools: Read, WebFetch\ncolor: red\n---"),
        ("kit/.lsp.json", "{}"),
    ]);
    let mut contents = folders.places(&["kit"]).contents().remove(0);
    contents.folder = "kit".into();
    contents.unsupported.iter_mut().for_each(|it| *it = folders.plain(std::slice::from_ref(it)));
    insta::assert_snapshot!(serde_json::to_string_pretty(&contents).unwrap());
}

#[test]
fn the_list_keeps_to_its_budget_and_says_what_that_cost() {
    let long = "é".repeat(1000);
    for (count, lines, warning) in [
        (1, 1, "a description is cut at 1536 bytes: some-skill"),
        (200, 200, "so descriptions are cut at 186 bytes"),
        (4000, 3076, "so the model sees only the first 3076 names"),
    ] {
        let (list, said) = plugin_files::menu(&vec![("some-skill", &*long); count]);
        assert!(said.as_ref().is_some_and(|said| said.ends_with(warning)), "{said:?}");
        assert!(list.len() <= 40_000);
        assert_eq!(list.lines().count(), lines);
    }
    assert_eq!(
        plugin_files::menu(&[("a", "One."), ("b", "Two.")]),
        ("- a: One.\n- b: Two.".into(), None)
    );
}
