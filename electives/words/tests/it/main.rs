//! The same boundaries, whatever the script.

use words::{arguments, mentions, terms};

/// What `prose` names, on a disk that has these files.
fn named(prose: &str) -> Vec<String> {
    let files =
        ["a.md", "docs/a.md", "文档/规范.md", "v2的规则.md", "报告（终）.md", "my notes.md"];
    let all = mentions(prose);
    let found = all.iter().filter_map(|it| it.readings().find(|path| files.contains(path)));
    found.map(String::from).collect()
}

#[test]
fn a_mention_begins_and_ends_at_any_scripts_boundary() {
    for prose in [
        "See @docs/a.md.",
        "规范：@docs/a.md",
        "@docs/a.md。",
        "请看@docs/a.md中的规则",
        "（@docs/a.md），然后",
        "「@docs/a.md」を読む",
        "@docs/a.md을 읽으세요",
        "见\u{3000}@docs/a.md\u{3000}吧",
        "[@docs/a.md](docs/a.md)",
        "_@docs/a.md_",
        "|@docs/a.md#top|",
        "«@docs/a.md»'s",
    ] {
        assert_eq!(named(prose), ["docs/a.md"], "{prose}");
    }
    assert_eq!(
        named("@文档/规范.md、@v2的规则.md和@报告（终）.md。@my\\ notes.md"),
        ["文档/规范.md", "v2的规则.md", "报告（终）.md", "my notes.md"]
    );
    let none = "me@a.md é@a.md http://x/@a.md \\@a.md @a.md.bak @a.mdx @a.md/b @ a.md @";
    assert_eq!(named(none), [""; 0]);
}

#[test]
fn any_space_parts_arguments_and_any_quotes_group_them() {
    for (typed, expected) in [
        ("甲\u{3000}乙\u{a0}丙", &["甲", "乙", "丙"][..]),
        ("“两个 词” 「a b」 'c d'", &["两个 词", "a b", "c d"]),
        ("don't won't", &["don't", "won't"]),
        (r#"--title="a b" "" "open"#, &["--title=a b", "", "\"open"]),
    ] {
        assert_eq!(arguments(typed), expected);
    }
}

#[test]
fn a_term_is_found_inside_what_is_glued_to_it() {
    for (query, text) in [
        ("회의록 검색", "회의록을 검색합니다"),
        ("책", "책을"),
        ("GitHub", "GitHub에서"),
        ("天气", "查询天气预报"),
        ("カレンダー", "ｶﾚﾝﾀﾞｰイベントを作成"),
        ("ค้นหา", "ใช้ค้นหาเอกสาร"),
        ("café PDF", "cafe\u{301}，ＰＤＦ"),
        ("open pull_request", "é open.pull-request"),
    ] {
        let (wanted, there) = (terms(query), terms(text));
        assert!(!wanted.is_empty() && wanted.iter().all(|it| there.contains(it)), "{there:?}");
    }
}
