use insta::assert_snapshot;

use crate::tiny::{SUMS, Tiny};

const PAGE: &str = r#"# Sums, `doubled`

<!-- code: s01-sums/src/lib.rs double, Counter::next -->
```rust
```

1. In a list:
   <!-- code: s01-sums/src/lib.rs ## from "Four" lines 2 -->

<!-- run: cargo run -p s01-sums -- ask "two words" ## stdin "typed" -->
```text
old output
```

<!-- exercises: s02-signs -->

```md
<!-- code: inside a block, this is only text -->
```

[Top](#sums-doubled), [source](../s01-sums/src/lib.rs#L4), [web](https://example.org).

<!-- not run: needs a key -->
```sh
cargo course check double   # a comment
```
"#;

fn book() -> Tiny {
    let tiny = Tiny::new();
    tiny.write("course/docs/s01-sums.md", PAGE);
    tiny.write("course/docs/SUMMARY.md", "- [Sums](s01-sums.md)\n");
    tiny.ok("course", "book docs/s01-sums.md");
    tiny
}

#[test]
fn blocks_are_filled_from_the_source_and_from_real_runs() {
    let tiny = book();
    assert_snapshot!(tiny.read("course/docs/s01-sums.md"));
    tiny.ok("course", "book --check");
}

#[test]
fn a_stale_excerpt_fails_the_check_and_is_left_alone() {
    let tiny = book();
    let before = tiny.read("course/docs/s01-sums.md");
    tiny.edit("course", SUMS, "n * 2", "n + n");
    let ran = tiny.run("course", "book --check");
    assert!(ran.code == 1 && ran.stderr.contains("+    n + n"), "{}", ran.stderr);
    assert_eq!(tiny.read("course/docs/s01-sums.md"), before);
}

#[test]
fn what_no_longer_works_is_named_with_its_line() {
    let tiny = book();
    let page = [
        "<!-- code: s01-sums/src/lib.rs triple -->",
        "<!-- run: cargo run -p s01-sums -- --old -->",
        "```sh\ncargo run -p s01-sums -- \\\n  --old | head\n```",
        "<!-- not run: needs a key -->\n```sh\nKEY=1 cargo run -p s01-sums -- --old\n```",
        "<!-- exit: 2 -->\n```sh\ncargo run -p s01-sums -- --old\n```",
        "[a](gone.md) [b](s01-sums.md#gone) [c](../Cargo.toml#L99) <img src=\"gone.png\">",
    ];
    tiny.write("course/docs/broken.md", &page.join("\n\n"));
    let ran = tiny.run("course", "book --check");
    assert_eq!(ran.code, 1);
    assert_snapshot!(ran.stderr);
}
