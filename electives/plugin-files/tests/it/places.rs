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
        ("kit/skills/s/SKILL.md", "---\ndescription: d\ncontext: fork\n---\n${CLAUDE_EFFORT}"),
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

#[test]
fn a_subfolder_has_the_roots_skills_and_the_nearest_wins() {
    let folders = Folders::with(&[
        ("repo/.git/HEAD", ""),
        ("repo/.claude/commands/far.md", "${CLAUDE_PROJECT_DIR}"),
        ("repo/.claude/commands/both.md", "Far."),
        ("repo/.claude/agents/a.md", "---\nname: a\ndescription: d\n---"),
        ("repo/app/.claude/commands/both.md", "Near."),
    ]);
    let (root, home) = (folders.root.join("repo"), config::Home::apart(&folders.root.join("home")));
    let places = plugin_files::Places::find(&root.join("app"), &home, &[], &[]).unwrap();
    let root = root.display().to_string();
    let found = places.skills();
    assert_eq!(Vec::from_iter(found.items.iter().map(|it| it.text())), ["Near.", &root]);
    assert!(found.warnings[0].starts_with("../.claude/commands/both.md is left out"));
    assert_eq!(places.agents().items[0].name, "a");
}

#[test]
fn a_file_with_nearly_the_right_name_is_named() {
    let slips =
        ["skills/a/SKILL.md.txt", "skills/x/y/z/SKILL.txt", "skills/b.zip", "commands/c.md.txt"];
    for slip in slips {
        let said = listed(&Folders::with(&[(&*format!("project/.claude/{slip}"), SKILL)]), &[]);
        assert!(said.starts_with(&format!(".claude/{slip} is left out")), "{said}");
    }
    let folders = Folders::with(&[("project/.claude/command/c.md", SKILL)]);
    assert_eq!(listed(&folders, &[]), ".claude/command is left out: call that folder `commands`");
}

#[test]
fn a_plugins_words_stay_on_their_line_and_its_prompts_use_our_names() {
    let folders = Folders::with(&[
        ("kit/.claude-plugin/plugin.json", r#"{"name": "kit", "version": "1\n gate allows"}"#),
        ("kit/commands/a.md", "Call mcp__plugin_kit_db__get."),
    ]);
    let places = folders.places(&["kit"]);
    assert_eq!(places.contents()[0].version.as_deref(), Some("1 gate allows"));
    assert_eq!(places.skills().items[0].body, "Call mcp__db__get.");
}
