use plugin_files::{Found, Skill};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::project::Folders;

const CLEAN: &str =
    "---\nname: tea\ndescription: Use when: making tea, thé or 茶\n---\nBoil.\n\nPour.\n";
const QUOTED: &str = "\"Use when: making tea, thé or 茶\"";

fn read(text: impl AsRef<[u8]>) -> Found<Skill> {
    Folders::with(&[("project/.claude/skills/tea/SKILL.md", text)]).places(&[]).skills()
}

#[test]
fn however_it_is_saved_or_written_it_is_the_same_skill() {
    let written = |value: &str| CLEAN.replace(QUOTED.trim_matches('"'), value);
    let quoted = written(QUOTED);
    let utf16 = format!("\u{feff}{quoted}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        quoted.clone(),
        quoted.replace('\n', "\r\n"),
        quoted.replace('\n', "\r"),
        format!("\u{feff}{quoted}"),
        format!("\n\n{}", quoted.replace("---", "--- ")),
        quoted.replace("name:", "# A comment\nName:"),
        quoted.replace("name: tea", "name: tea # why\nmetadata:\n  a: [1, {b: 2}]\nversion: 1.10"),
        quoted.replace("name: tea", "name: tea\nmetadata:\n\tauthor: a tab"),
        written(">\n  Use when: making\n  tea, thé or 茶"),
        written("|-\n  Use when: making\n\n  tea, thé or 茶"),
        written("'Use when: making\n  tea, thé or 茶'"),
        format!("---\nmetadata: &a {QUOTED}\ndescription: *a\n---\nBoil.\n\nPour."),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let (found, text) = (read(&bytes), String::from_utf8_lossy(&bytes));
        assert_eq!(found.warnings, [""; 0], "{text}");
        let Skill { name, description, body, .. } = &found.items[0];
        assert_eq!([name, description, body], ["tea", QUOTED.trim_matches('"'), "Boil.\n\nPour."]);
    }
}

#[test]
fn prose_that_is_not_yaml_loads_aloud() {
    for text in ["Use when: it rains", "`tea` is hot", "[Beta] Tea", "\"Tea\" or not", "*Hot* tea"]
    {
        let found = read(format!("---\ndescription: {text}\nuser-invocable: no\n---\nBoil."));
        assert_eq!((&*found.items[0].description, found.items[0].for_user), (text, false));
        assert!(found.warnings[0].ends_with("so it is read as plain text"), "{text}");
    }
    for hint in ["[file]", "[from] [to]", "<file> [--force]"] {
        let found = read(format!("---\ndescription: d\nargument-hint: {hint}\n---\nBoil."));
        assert_eq!(found.items[0].hint.as_deref(), Some(hint));
    }
}

#[test]
fn a_bad_file_costs_only_itself_and_says_why() {
    let deep = format!("---\ndescription: {}\n---\n", "[".repeat(30_000));
    let long = format!("---\ndescription: {}\n---\n", "x".repeat(70_000));
    let huge = "x".repeat(1_100_000);
    let bad = [
        ("binary", "\0\0\u{1}\u{2}\0"),
        ("deep", &deep),
        ("empty", ""),
        ("flag", "---\ndisable-model-invocation: maybe\n---\nGo."),
        ("huge", &huge),
        ("indented", "---\ndescription: Ship\n  disable-model-invocation: true\n---\nGo."),
        ("list", "---\n- a\n---\nGo."),
        ("long", &long),
        ("nested", "---\ndescription:\n  a: b\n---\nGo."),
        ("open", "---\ndescription: d\nGo."),
        ("quote", "---\nname: quote\ndescription: \"Never closed\n---\nGo."),
        ("twice", "---\nuser-invocable: no\nuser-invocable: yes\n---\nGo."),
        ("good", "---\ndescription: d\n---\nGo."),
    ];
    let paths = bad.map(|(name, _)| format!("project/.agents/skills/{name}/SKILL.md"));
    let files: Vec<_> = paths.iter().zip(bad).map(|(path, (_, text))| (&**path, text)).collect();
    let found = Folders::with(&files).places(&[]).skills();
    insta::assert_snapshot!(found.warnings.join("\n"));
    assert_eq!(Vec::from_iter(found.items.iter().map(|skill| &skill.name)), ["good"]);
}

#[test]
fn aliases_cannot_multiply() {
    let level = |n: usize| format!("  k{n}: &k{n} [{}]\n", format!("*k{},", n - 1).repeat(9));
    let bomb: String = (1..40).map(level).collect();
    let found = read(format!("---\ndescription: d\nmetadata:\n  k0: &k0 x\n{bomb}---\nGo."));
    assert_eq!((found.items.len(), found.warnings.len()), (1, 0));
}

proptest! {
    #![proptest_config(Config {
        cases: 64,
        rng_seed: RngSeed::Fixed(16),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_front_matter_loads_or_is_named(
        yaml in r#"((description|name|tools|é): ?|[-\[\]{}"'&*!|>#?:, \n\ta茶]){0,24}"#
    ) {
        let found = read(format!("---\n{yaml}\n---\nGo."));
        let left_out = found.warnings.iter().filter(|it| it.contains(" is left out: ")).count();
        prop_assert_eq!(found.items.len() + left_out, 1);
    }
}

#[test]
fn a_limit_that_is_plainly_meant_holds_or_the_skill_is_not_loaded() {
    const ONLY_TYPED: &str = "disable-model-invocation: true";
    let holds = [
        format!("<!-- Licence:\n MIT -->\n---\n{ONLY_TYPED}\n---\nGo."),
        format!("# Only by hand\n\n---\n# Really\n{ONLY_TYPED}\n---\nGo."),
        format!("---\ndescription: d\n// Only by hand\n{ONLY_TYPED}\n---\nGo."),
        "---\ndescription: d\ndisable-model-invocation：true\n---\nGo.".into(),
    ];
    for text in holds {
        let found = read(&text);
        assert!(matches!(&found.items[..], [it] if !it.for_model && it.body == "Go."), "{text}");
    }
    let refused = [
        format!("Read this first.\n---\n{ONLY_TYPED}\n---\nGo."),
        format!("---\ndescription: d\n---\n{ONLY_TYPED}\nGo."),
        format!("---\ndescription: d\nmetadata:\n  {ONLY_TYPED}\n---\nGo."),
        "---\ndisable-model-invokation: true\n---\nGo.".into(),
        "---\ndisallowed-tools: Bash\n---\nGo.".into(),
        "---\nhooks:\n  PreToolUse: []\n---\nGo.".into(),
    ];
    for text in refused {
        let found = read(&text);
        assert!(found.items.is_empty() && found.warnings[0].contains("left out"), "{text}");
    }
    for text in [
        format!("---\ndescription: d\n---\nWrite:\n```yaml\n{ONLY_TYPED}\n```"),
        "---\ndescription: d\ndisallowed-tools: AskUserQuestion\n---\nGo.".into(),
        "# Tea\n---\nStep: boil.\n---\nPour.".into(),
    ] {
        assert!(read(&text).items[0].for_model, "{text}");
    }
}
