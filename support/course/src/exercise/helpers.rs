//! Which of the things that a learner added to a file go with which exercise.
//!
//! Only what a function mentions goes with it, so one exercise's broken helper spoils no other.

use std::collections::HashSet;

use super::answer::Piece;
use crate::outline::{Item, Shape, flatten};

/// Something that a learner added. It is needed once all of `names` have been mentioned.
struct Addition<'a> {
    names: Vec<&'a str>,
    piece: Piece,
    is_import: bool,
}

/// The helpers and the imports that `function` needs, of those in `items` but not in `known`.
pub(super) fn needed_by(
    function: &Item,
    source: &str,
    items: &[Item],
    known: &[Item],
) -> (Vec<Piece>, Vec<Piece>) {
    let mut waiting = additions(source, items, known);
    let mut mentioned: HashSet<String> =
        words(&source[function.range.clone()]).map(str::to_owned).collect();
    let (mut helpers, mut imports) = (Vec::new(), Vec::new());
    while let Some(at) =
        waiting.iter().position(|added| added.names.iter().all(|name| mentioned.contains(*name)))
    {
        let Addition { piece, is_import, .. } = waiting.remove(at);
        mentioned.extend(words(&piece.text).map(str::to_owned));
        if is_import { imports.push(piece) } else { helpers.push(piece) }
    }
    helpers.sort_by_key(|piece| piece.line);
    (helpers, imports)
}

fn additions<'a>(source: &str, items: &'a [Item], known: &[Item]) -> Vec<Addition<'a>> {
    let is_new = |item: &Item| !flatten(known).any(|old| old.name == item.name);
    let is_bound =
        |name: &str| name != "_" && name != "*" && known.iter().any(|old| old.short_name == name);
    let is_new_type = |name: &&str| items.iter().any(|item| item.name == *name && is_new(item));
    let code = items.iter().filter(|item| item.shape != Shape::Use);
    let spoken: HashSet<&str> = code.flat_map(|item| words(&source[item.range.clone()])).collect();

    let mut additions = Vec::new();
    for item in items {
        let piece = Piece::of(source, item);
        match &item.shape {
            Shape::Methods { owner, header } => {
                for method in item.children.iter().filter(|method| is_new(method)) {
                    let Piece { text, line } = Piece::of(source, method);
                    let piece = Piece { text: format!("{header}{{\n{text}\n}}"), line: line - 1 };
                    let owner = Some(owner.as_str()).filter(is_new_type);
                    let names = method.name.rsplit("::").take(1).chain(owner).collect();
                    additions.push(Addition { names, piece, is_import: false });
                }
            }
            _ if !is_new(item) => {}
            Shape::Use if is_bound(&item.short_name) => {}
            Shape::Use => {
                // A trait or a `*` is used without being named, so it goes with every exercise.
                let names = Some(item.short_name.as_str())
                    .filter(|name| *name != "_" && spoken.contains(name));
                let piece = Piece { text: format!("{};", item.name), ..piece };
                additions.push(Addition {
                    names: names.into_iter().collect(),
                    piece,
                    is_import: true,
                });
            }
            Shape::TraitImpl { owner } => {
                let names: Vec<&str> = [owner.as_str()].into_iter().filter(is_new_type).collect();
                additions.push(Addition { is_import: names.is_empty(), names, piece });
            }
            Shape::Other => {
                additions.push(Addition { names: vec![&item.short_name], piece, is_import: false })
            }
        }
    }
    additions
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_')
}
