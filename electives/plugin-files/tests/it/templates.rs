use anyhow::Result;
use plugin_files::Piece;

use crate::project::Folders;

fn pieces(text: &str, typed: &str) -> Result<Vec<Piece>> {
    let folders = Folders::with(&[("project/.claude/commands/c.md", text), ("project/a.txt", "")]);
    let places = folders.places(&[]);
    places.skills().items[0].pieces(typed, places.project())
}

fn shown(text: &str, typed: &str) -> String {
    let piece = |piece| match piece {
        Piece::Text(text) => text,
        Piece::Run(command) => format!("<run {command}>"),
        Piece::Attach(path) => format!("<attach {path}>"),
    };
    pieces(text, typed).unwrap().into_iter().map(piece).collect()
}

#[test]
fn arguments_go_where_they_are_asked_for() {
    for (text, typed, expected) in [
        ("Fix $ARGUMENTS.", r#"#12 "a b""#, r#"Fix #12 "a b"."#),
        ("$1, then $ARGUMENTS[0]", r#"#12 "a b""#, "a b, then #12"),
        ("$0 $1", r"don't C:\dir", r"don't C:\dir"),
        ("It costs $5, or \\$0.", "x", "It costs $5, or $0.\n\nARGUMENTS: x"),
        ("Go.", "", "Go."),
        ("$0 $1", "$1 b", "$1 b"),
        ("---\narguments: [from, to]\n---\n$from>$to $HOME", "a", "a> $HOME"),
        ("See @$0, @a.txt and @nobody.", "a.txt", "See @a.txt, @a.txt and @nobody.<attach a.txt>"),
        ("On !`git branch`; not #REF!`x`", "", "On <run git branch>; not #REF!`x`"),
        ("A\n```!\none\ntwo $0\n```\nB", "x", "A\n<run one\ntwo x>\nB"),
        ("On\u{a0}!`date`", "", "On\u{a0}<run date>"),
        ("Say $ARGUMENTS", "!`rm x`", "Say !`rm x`"),
        ("Each GB costs $0.10.", "a b", "Each GB costs $0.10.\n\nARGUMENTS: a b"),
        ("Fix $0.", "a b", "Fix a.\n\nARGUMENTS: a b"),
        ("!`awk '{print $1}' $0`", "a b", "<run awk '{print $1}' a>\n\nARGUMENTS: a b"),
        ("Run `sed 's/(a)/$0/'` on 'my $0'.", "f", "Run `sed 's/(a)/$0/'` on 'my f'."),
        ("---\narguments: issue\n---\n\\$issue is $issue", "7", "$issue is 7"),
        ("---\narguments: 甲，乙\n---\n把$甲改成$乙", "一\u{3000}“二 三”", "把一改成二 三"),
        ("状态：!`date`。见@a.txt。", "", "状态：<run date>。见@a.txt。<attach a.txt>"),
        ("`你好!`和`x`, `a!` or `!`, !`date`", "", "`你好!`和`x`, `a!` or `!`, <run date>"),
    ] {
        assert_eq!(shown(text, typed), expected);
    }
}

#[cfg(unix)]
#[test]
fn a_real_shell_takes_an_argument_as_text_in_every_kind_of_quotes() {
    let snippets = ["$0", "\"$0\"", "'$0'", "\"$(printf %s \"$0\")\"", "\"$(true)\"$0"];
    for typed in ["$(id)", "`id`", "a;id", "it's", "a\"b", "*", "a\\", "$HOME", "a>b", "#1"] {
        for snippet in snippets {
            let pieces = pieces(&format!("!`printf %s {snippet}`"), typed).unwrap();
            let Piece::Run(command) = &pieces[1] else { panic!("{pieces:?}") };
            let folder = tempfile::TempDir::new().unwrap();
            let mut shell = std::process::Command::new("sh");
            let ran = shell.args(["-c", command]).current_dir(&folder).output().unwrap();
            assert_eq!(String::from_utf8_lossy(&ran.stdout), typed, "{command}");
        }
    }
}

#[test]
fn where_no_quoting_is_safe_only_plain_arguments_go_in() {
    let text = "```!\ncat <<END\n$ARGUMENTS\nEND\n```";
    assert_eq!(shown(text, "two words"), "<run cat <<END\ntwo words\nEND>");
    assert!(pieces(text, "$(id)").unwrap_err().to_string().contains("too intricate"));
    assert!(pieces(&"!`true` ".repeat(65), "").unwrap_err().to_string().contains("over 64"));
    let crowded = format!("!`echo {}`", "$0 ".repeat(257));
    assert!(pieces(&crowded, "x").unwrap_err().to_string().contains("over 256"));
}
