//! Finds a function by its indentation, for a file whose brackets do not match.

use std::ops::Range;

use crate::outline;

/// `source` with the function `name` emptied. The other lines keep their numbers.
pub(super) fn without_function(source: &str, reference: &str, name: &str) -> String {
    let mut lines: Vec<String> = source.lines().map(str::to_owned).collect();
    if let Some(range) = lines_of(source, reference, name) {
        lines[range.clone()].fill(String::new());
        // Its doc comment is still there, and needs something to stand on.
        let indent = source.lines().nth(range.start).map_or("", |line| outline::indent_at(line, 0));
        lines[range.start] = format!("{indent}fn {}() {{}}", bare(name));
    }
    lines.join("\n")
}

/// `source` with the function `name` as it is in `donor`, if that leaves a well-formed file.
pub(crate) fn replace_function(source: &str, donor: &str, name: &str) -> Option<String> {
    let range = |text| Some(outline::find(&outline::outline(text).ok()?, name).ok()?.range.clone());
    if let Some(old) = range(source) {
        return Some([&source[..old.start], &donor[range(donor)?], &source[old.end..]].concat());
    }
    let mut lines: Vec<&str> = source.lines().collect();
    let new = lines_of(donor, donor, name)?;
    lines.splice(lines_of(source, donor, name)?, donor.lines().take(new.end).skip(new.start));
    let mended = lines.join("\n") + "\n";
    outline::outline(&mended).is_ok().then_some(mended)
}

/// The function's lines in `source`, counted from 0. `reference` says which `fn` of that name it is.
fn lines_of(source: &str, reference: &str, name: &str) -> Option<Range<usize>> {
    let items = outline::outline(reference).ok()?;
    let body = outline::find(&items, name).ok()?.body.clone()?;
    let bare = bare(name);
    let declares =
        |line: &str| line.contains(&format!("fn {bare}(")) || line.contains(&format!("fn {bare}<"));
    let nth =
        reference[..body.start].lines().filter(|line| declares(line)).count().checked_sub(1)?;

    let lines: Vec<&str> = source.lines().collect();
    let start = (0..lines.len()).filter(|&at| declares(lines[at])).nth(nth)?;
    let depth = |line: &str| line.len() - line.trim_start().len();
    let is_inside = |line: &str| {
        let goes_on = [")", "{", "where"].iter().any(|start| line.trim_start().starts_with(start));
        line.trim().is_empty() || depth(line) > depth(lines[start]) || goes_on
    };
    let end = (start + 1..lines.len()).find(|&at| !is_inside(lines[at])).unwrap_or(lines.len());
    let closes = lines.get(end).is_some_and(|line| {
        depth(line) == depth(lines[start]) && line.trim_start().starts_with('}')
    });
    Some(start..end + usize::from(closes))
}

fn bare(name: &str) -> &str {
    name.rsplit("::").next().unwrap_or(name)
}
