//! Which files are read, in what order, and what is said about those that are not.

use std::sync::Mutex;

use anyhow::{Result, ensure};
use async_trait::async_trait;
use instructions::files::{File, Guard, Places, Wanted, read};
use terminal::Scratch;

/// Refuses what is outside.
#[derive(Default)]
struct Strict(Mutex<Vec<String>>);

#[async_trait]
impl Guard for Strict {
    async fn permit(&self, wanted: Wanted<'_>) -> Result<()> {
        ensure!(!wanted.is_outside, "outside");
        Ok(())
    }

    fn warn(&self, warning: String) {
        self.0.lock().unwrap().push(terminal::mask(&warning).replace('\\', "/"));
    }
}

/// The workspace is `repo/app`.
async fn read_in(scratch: &Scratch, visited: &[&str]) -> (Vec<File>, Vec<String>) {
    let workspace = scratch.path().join("repo").join("app");
    let visited: Vec<_> = visited.iter().map(|path| workspace.join(path)).collect();
    let guard = Strict::default();
    let places = Places::find(&workspace, &config::Home::apart(&scratch.path().join("home")));
    (read(&places, &visited, &guard).await, guard.0.into_inner().unwrap())
}

async fn texts(files: &[(&str, &str)], visited: &[&str]) -> (Vec<String>, Vec<String>) {
    let scratch = Scratch::with_files(&[files, &[("repo/.git", "")]].concat()).unwrap();
    let (files, warnings) = read_in(&scratch, visited).await;
    (files.into_iter().map(|file| file.text).collect(), warnings)
}

#[tokio::test]
async fn the_nearest_comes_last() {
    let names = [
        "home/AGENTS.md",
        "repo/AGENTS.override.md",
        "repo/CLAUDE.md",
        "repo/app/AGENTS.md",
        "repo/app/.claude/CLAUDE.md",
        "repo/app/.claude/rules/a/b.md",
        "repo/app/CLAUDE.local.md",
        "repo/app/src/AGENTS.md",
        "repo/app/src/db/CLAUDE.md",
    ];
    let unread = ["repo/AGENTS.md", "repo/app/docs/AGENTS.md", "repo/other/AGENTS.md"];
    let files: Vec<_> = names.iter().chain(&unread).map(|name| (*name, *name)).collect();
    assert_eq!(texts(&files, &["src/db/a.rs"]).await, (names.map(String::from).into(), vec![]));
}

#[tokio::test]
async fn a_cycle_ends_and_a_copy_is_sent_once() {
    let files = [
        ("repo/app/AGENTS.md", "See @docs/a.md."),
        ("repo/app/CLAUDE.md", "See @docs/a.md."),
        ("repo/app/docs/a.md", "(@../AGENTS.md) @a.md **@my\\ notes.md#top**"),
        ("repo/app/docs/my notes.md", "notes"),
    ];
    let (texts, warnings) = texts(&files, &[]).await;
    assert_eq!(texts, [files[0].1, files[2].1, "notes"]);
    assert_eq!(warnings, [""; 0]);
}

#[tokio::test]
async fn code_comments_and_addresses_import_nothing() {
    let text = "`@a.md` me@a.md @alice @types/node\n\n```\n@a.md\n<!-- kept -->\n```\n\n    @a.md";
    let whole = format!("<!-- for people:\n@a.md -->\n{text}");
    let files = [("repo/app/AGENTS.md", &*whole), ("repo/app/a.md", "A")];
    assert_eq!(texts(&files, &[]).await, (vec![text.to_owned()], vec![]));
}

#[tokio::test]
async fn what_is_left_out_is_named_with_the_cause() {
    let (large, huge) = ("x".repeat(200_000), "x".repeat(300_000));
    let other = large.replace('x', "y");
    let files = [
        ("AGENTS.md", "@gone.md @1.md @huge.md @large.md @other.md @./docs @nul.md"),
        ("1.md", "@2.md"),
        ("2.md", "@3.md"),
        ("3.md", "@4.md"),
        ("4.md", "@5.md"),
        ("5.md", "five"),
        ("huge.md", &huge),
        ("large.md", &large),
        ("other.md", &other),
        ("docs/a.md", ""),
        ("nul.md", "\0\0\0\u{1}\0"),
    ];
    let files = files.map(|(name, text)| (format!("repo/app/{name}"), text));
    let files: Vec<_> = files.iter().map(|(name, text)| (name.as_str(), *text)).collect();
    let (texts, warnings) = texts(&files, &[]).await;
    assert_eq!(texts.len(), 6);
    let causes = [
        "gone.md, which AGENTS.md imports, is left out: no such file",
        "5.md, which 4.md imports, is left out: it is over 4 imports deep",
        "it has 300000 bytes, over the limit of 262144",
        "other.md, which AGENTS.md imports, is left out: it would take the instructions over",
        "it is a folder",
        "nul.md",
    ];
    assert_eq!(warnings.len(), causes.len(), "{warnings:#?}");
    warnings.iter().zip(causes).for_each(|(said, cause)| assert!(said.contains(cause), "{said}"));
}

#[tokio::test]
async fn a_flood_of_imports_is_cut_short() {
    let flood: String = (0..20_000).map(|number| format!("@{number}.md ")).collect();
    let (_, warnings) = texts(&[("repo/app/AGENTS.md", &flood)], &[]).await;
    assert_eq!(warnings.len(), 500);
    assert!(warnings[499].starts_with("over 500 instruction files"));
}

#[tokio::test]
async fn only_the_users_own_files_reach_outside() {
    let files = [
        ("home/AGENTS.md", "@../mine.md @../repo/app/theirs.md"),
        ("mine.md", "mine"),
        ("repo/app/theirs.md", "@~/key.md"),
        ("repo/AGENTS.md", "@docs/style.md"),
        ("repo/docs/style.md", "style"),
        ("repo/app/AGENTS.md", "@../docs/private.md"),
        ("repo/docs/private.md", "secret"),
        ("home/key.md", "secret"),
    ];
    let (texts, warnings) = texts(&files, &[]).await;
    assert_eq!(texts, files[..6].iter().map(|(_, text)| *text).collect::<Vec<_>>());
    assert_eq!(warnings.iter().filter(|it| it.ends_with(": outside")).count(), 2, "{warnings:?}");
}

#[cfg(unix)]
#[tokio::test]
async fn a_link_is_judged_by_where_it_leads() {
    let scratch = Scratch::with_files(&[("key", "secret"), ("repo/app/a", "")]).unwrap();
    std::os::unix::fs::symlink("../../key", scratch.path().join("repo/app/AGENTS.md")).unwrap();
    let warning = "AGENTS.md is left out: outside".to_owned();
    assert_eq!(read_in(&scratch, &[]).await, (vec![], vec![warning]));
}

#[tokio::test]
async fn how_a_file_was_saved_makes_no_difference() {
    let clean = "Café\n\n@a.md\n";
    let crlf = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let utf16: Vec<u8> = crlf.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let scratch = Scratch::with_files(&[("repo/app/a.md", "A")]).unwrap();
    let cr = clean.replace('\n', "\r");
    for bytes in [clean.as_bytes(), cr.as_bytes(), crlf.as_bytes(), &utf16] {
        std::fs::write(scratch.path().join("repo/app/AGENTS.md"), bytes).unwrap();
        let texts: Vec<_> = read_in(&scratch, &[]).await.0.into_iter().map(|it| it.text).collect();
        assert_eq!(texts, [clean.trim(), "A"]);
    }
}

#[tokio::test]
async fn an_import_is_the_same_in_chinese() {
    for text in
        ["规范：@docs/a.md", "@docs/a.md。", "[@docs/a.md](docs/a.md)", "见@docs/a.md中的规则"]
    {
        let files = [("repo/app/AGENTS.md", text), ("repo/app/docs/a.md", "A")];
        assert_eq!(texts(&files, &[]).await, (vec![text.into(), "A".into()], vec![]));
        let warning = "docs/a.md, which AGENTS.md imports, is left out: no such file";
        assert_eq!(texts(&files[..1], &[]).await.1, [warning]);
    }
}

#[tokio::test]
async fn a_file_with_nearly_the_right_name_is_read_or_named() {
    for name in ["agents.md", "AGENT.md", "AGENTS.md.txt", "Claude.md", ".claude/rules/a.md.txt"] {
        let (texts, warnings) = texts(&[(&format!("repo/{name}"), "A")], &[]).await;
        // Some systems take no notice of a name's case.
        let is_named = warnings.iter().any(|it| it.contains(&format!("{name} is not read")));
        assert!(is_named || texts == ["A"], "{name}: {warnings:?}");
    }
}
