//! A file's comments and its `@` imports. Code is neither: `@Override` in a fence is just text.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};
use words::{Mention, mentions};

/// The text without its block comments, which are notes for people, and each import in it.
pub(crate) fn parse(source: &str) -> (String, Vec<Mention>) {
    let source = source.replace("\r\n", "\n").replace('\r', "\n");
    // Each range that holds no import, and whether it is sent.
    let mut inert: Vec<(Range<usize>, bool)> = Vec::new();
    for (event, range) in Parser::new(&source).into_offset_iter() {
        let piece = &source[range.clone()];
        match event {
            Event::Code(_) | Event::Start(Tag::CodeBlock(_)) => inert.push((range, true)),
            Event::InlineHtml(_) if piece.starts_with("<!--") => inert.push((range, true)),
            Event::Start(Tag::HtmlBlock) if piece.trim_start().starts_with("<!--") => {
                // What follows a comment on its line is not part of it.
                if let Some(end) = piece.find("-->") {
                    inert.push((range.start..range.start + end + "-->".len(), false));
                }
            }
            _ => {}
        }
    }
    inert.push((source.len()..source.len(), false));

    let (mut text, mut imports, mut at) = (String::new(), Vec::new(), 0);
    for (range, is_sent) in inert {
        let prose = &source[at.min(range.start)..range.start];
        imports.extend(mentions(prose));
        text.extend([prose, if is_sent { &source[range.clone()] } else { "" }]);
        at = range.end;
    }
    (text.trim().to_owned(), imports)
}

/// Whether a missing file deserves a warning. `@alice`, `@types/node` and `@/components` do not.
pub(crate) fn is_surely_a_path(mention: &str) -> bool {
    let starts = ["./", "../", "~/"].iter().any(|start| mention.starts_with(start));
    starts || [".md", ".txt"].iter().any(|end| mention.ends_with(end))
}
