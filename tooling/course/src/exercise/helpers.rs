//! Which of the things that a learner added to a file go with which exercise.
//!
//! Only what a function mentions goes with it, so one exercise's broken helper spoils no other.

use std::collections::HashSet;

use super::Course;
use crate::outline::{self, Item, Shape, flatten};

/// Whole lines of a learner's file.
#[derive(Clone, PartialEq)]
pub(crate) struct Piece {
    pub(super) text: String,
    /// Where the first one stands in that file.
    pub(super) line: usize,
}

impl Piece {
    pub(super) fn of(source: &str, item: &Item) -> Self {
        let text = format!(
            "{}{}",
            outline::indent_at(source, item.range.start),
            &source[item.range.clone()]
        );
        Self { text, line: outline::line_number(source, item.range.start) }
    }
}

/// Something that a learner added. It is needed once all of `names` have been mentioned.
struct Addition<'a> {
    names: Vec<&'a str>,
    piece: Piece,
    is_import: bool,
}

/// The course's file that an answer goes into.
pub(super) struct Home<'a> {
    pub(super) course: &'a Course,
    pub(super) path: &'a str,
    pub(super) items: &'a [Item],
}

impl Home<'_> {
    /// Whether this file defines or imports `name`.
    fn binds(&self, name: &str) -> bool {
        name != "_" && name != "*" && self.items.iter().any(|item| item.short_name == name)
    }

    /// Whether the crate has this method or `impl`, which may have moved to another file of it.
    fn crate_has(&self, wanted: &Item, owner: &str) -> bool {
        let has = |items: Vec<Item>| flatten(&items).any(|item| item.name == wanted.name);
        let mut likely = self.sources().filter(|source| source.contains(owner));
        likely.any(|source| outline::outline(&source).is_ok_and(has))
    }

    /// A trait or a `*` is used without being named. Of the crate's own names we know which are
    /// traits; the others may have moved since the learner's release, and must not be dragged in.
    fn may_be_used_unnamed(&self, import: &Item) -> bool {
        let name = &import.short_name;
        let is_own = ["use crate::", "use super::", "use self::"]
            .iter()
            .any(|start| import.name.starts_with(start));
        match name.as_str() {
            "_" | "*" => true,
            _ if import.name.contains(" as ") => true,
            _ if is_own => self.sources().any(|source| source.contains(&format!("trait {name}"))),
            _ => name.starts_with(char::is_uppercase),
        }
    }

    fn sources(&self) -> impl Iterator<Item = String> {
        let folder = format!("{}/src/", self.path.split("/src/").next().unwrap_or_default());
        let own = self.course.files.iter().filter(move |(path, _)| path.starts_with(&folder));
        own.map(|(_, file)| file.text())
    }
}

/// The helpers and the imports that `function` needs, of those in `items` that `home` lacks.
pub(super) fn needed_by(
    function: &Item,
    source: &str,
    items: &[Item],
    home: &Home,
) -> (Vec<Piece>, Vec<Piece>) {
    let mut waiting = additions(source, items, home);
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

fn additions<'a>(source: &str, items: &'a [Item], home: &Home) -> Vec<Addition<'a>> {
    let is_new = |item: &Item| {
        !flatten(home.items).any(|old| old.name == item.name) && !home.binds(&item.short_name)
    };
    let is_new_type = |name: &&str| items.iter().any(|item| item.name == *name && is_new(item));
    let has_moved = |item: &Item, owner: &str| !is_new_type(&owner) && home.crate_has(item, owner);
    let code = items.iter().filter(|item| item.shape != Shape::Use);
    let spoken: HashSet<&str> = code.flat_map(|item| words(&source[item.range.clone()])).collect();

    let mut additions = Vec::new();
    for item in items {
        let piece = Piece::of(source, item);
        match &item.shape {
            Shape::Methods { owner, header } => {
                for method in item
                    .children
                    .iter()
                    .filter(|method| is_new(method) && !has_moved(method, owner))
                {
                    let Piece { text, line } = Piece::of(source, method);
                    let piece = Piece { text: format!("{header}{{\n{text}\n}}"), line: line - 1 };
                    let owner = Some(owner.as_str()).filter(is_new_type);
                    let names = method.name.rsplit("::").take(1).chain(owner).collect();
                    additions.push(Addition { names, piece, is_import: false });
                }
            }
            _ if !is_new(item) => {}
            Shape::Use => {
                // What may be used without being named goes with every exercise.
                let names = Some(item.short_name.as_str()).filter(|name| {
                    (*name != "_" && spoken.contains(name)) || !home.may_be_used_unnamed(item)
                });
                let piece = Piece { text: format!("{};", item.name), ..piece };
                additions.push(Addition {
                    names: names.into_iter().collect(),
                    piece,
                    is_import: true,
                });
            }
            Shape::TraitImpl { owner } if has_moved(item, owner) => {}
            Shape::TraitImpl { owner } => {
                let names: Vec<&str> = [owner.as_str()].into_iter().filter(is_new_type).collect();
                additions.push(Addition { is_import: names.is_empty(), names, piece });
            }
            // `mod name;` stands for another file, and no other file is taken.
            Shape::Other if item.name.starts_with("mod ") && piece.text.ends_with(';') => {}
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
