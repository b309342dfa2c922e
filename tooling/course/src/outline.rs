//! Finds the items of a Rust file by name, so that neither the book nor an exercise needs a
//! marker in the source.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Result, anyhow, bail, ensure};
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use syn::spanned::Spanned;

/// A function, a type, an `impl` block, a `use` line...
#[derive(Clone)]
pub(crate) struct Item {
    /// Unique in its file: `connect`, `Agent::run`, `<Pool as Dispatch>::run`, `impl Agent`.
    pub(crate) name: String,
    /// The name without its trait, which is nearly always enough: `Pool::run`.
    pub(crate) short_name: String,
    pub(crate) shape: Shape,
    /// Its bytes, with its doc comment and attributes.
    pub(crate) range: Range<usize>,
    /// The bytes of its body, with the braces.
    pub(crate) body: Option<Range<usize>>,
    /// Only a function has one.
    pub(crate) heading: Option<Heading>,
    /// What an `impl`, `trait` or `mod` holds.
    pub(crate) children: Vec<Item>,
}

/// The bytes of a function's `pub(...) `, which may be none, and of its name.
#[derive(Clone)]
pub(crate) struct Heading {
    pub(crate) visibility: Range<usize>,
    pub(crate) name: Range<usize>,
}

impl Heading {
    fn of(visibility: &syn::Visibility, signature: &syn::Signature) -> Self {
        let end = signature.span().byte_range().start;
        let start = match visibility {
            syn::Visibility::Inherited => end,
            written => written.span().byte_range().start,
        };
        Self { visibility: start..end, name: signature.ident.span().byte_range() }
    }
}

/// What must be known about an item to move it to another file.
#[derive(Clone, PartialEq)]
pub(crate) enum Shape {
    /// One name of a `use` line. Its short name is the name that it binds.
    Use,
    /// `impl Type`, with everything before its brace. Its methods can move one by one.
    Methods {
        owner: String,
        header: String,
    },
    /// `impl Trait for Type`.
    TraitImpl {
        owner: String,
    },
    Other,
}

/// Far deeper than anyone writes, and far shallower than would overflow the parser's stack.
const MAX_NESTING: usize = 64;

/// The items at the top of a file.
///
/// They are remembered, since showing progress asks about the same few files many times, and
/// this tool is built without optimisation.
pub(crate) fn outline(source: &str) -> Result<Vec<Item>> {
    thread_local!(static SEEN: RefCell<HashMap<String, Vec<Item>>> = RefCell::default());
    SEEN.with_borrow_mut(|seen| {
        if !seen.contains_key(source) {
            seen.insert(source.to_owned(), parse(source)?);
        }
        Ok(seen[source].clone())
    })
}

fn parse(source: &str) -> Result<Vec<Item>> {
    let tokens: TokenStream = source.parse().map_err(|error: proc_macro2::LexError| {
        anyhow!("line {}: a bracket or quote has no partner", error.span().start().line)
    })?;
    let file: syn::File = syn::parse2(without_bodies(tokens, 0)?)
        .map_err(|error| anyhow!("line {}: {error}", error.span().start().line))?;
    let mut items = Vec::new();
    for item in &file.items {
        match item {
            syn::Item::Use(line) => {
                describe_use(&line.tree, "", &item.span().byte_range(), &mut items)
            }
            _ => items.push(describe(item, source)),
        }
    }
    Ok(items)
}

/// Each item, and then what it holds.
pub(crate) fn flatten(items: &[Item]) -> impl Iterator<Item = &Item> {
    items.iter().flat_map(|item| [item].into_iter().chain(&item.children))
}

/// The one item that goes by `name`.
pub(crate) fn find<'a>(items: &'a [Item], name: &str) -> Result<&'a Item> {
    let all: Vec<&Item> = flatten(items).filter(|item| item.shape != Shape::Use).collect();
    // The first of several with one full name: they are `cfg` variants, or `impl` blocks.
    if let Some(item) = all.iter().find(|item| item.name == name) {
        return Ok(item);
    }
    let names = |items: &[&Item]| {
        items.iter().map(|item| item.name.as_str()).collect::<Vec<_>>().join(", ")
    };
    let matches: Vec<&Item> = all.iter().copied().filter(|item| item.short_name == name).collect();
    match matches[..] {
        [item] => Ok(item),
        [] => bail!("there is no `{name}`; the file has: {}", names(&all)),
        _ => bail!("`{name}` could be any of: {}", names(&matches)),
    }
}

/// The whole lines that `range` touches, without their common indent.
pub(crate) fn excerpt(source: &str, range: &Range<usize>) -> String {
    let start = line_start(source, range.start);
    let indent = indent_at(source, range.start);
    let lines =
        source[start..range.end].lines().map(|line| line.strip_prefix(indent).unwrap_or(line));
    lines.flat_map(|line| [line, "\n"]).collect()
}

/// The indent of the line that holds byte `at`.
pub(crate) fn indent_at(source: &str, at: usize) -> &str {
    let line = &source[line_start(source, at)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// The first byte of the line that holds byte `at`.
pub(crate) fn line_start(source: &str, at: usize) -> usize {
    source[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

/// The number of the line that holds byte `at`, from 1.
pub(crate) fn line_number(source: &str, at: usize) -> usize {
    source[..at].matches('\n').count() + 1
}

/// Empties every function, so that a half-written one does not hide its neighbours.
fn without_bodies(tokens: TokenStream, depth: usize) -> Result<TokenStream> {
    ensure!(depth < MAX_NESTING, "brackets are nested more than {MAX_NESTING} deep");
    let mut in_signature = false;
    let mut kept = Vec::new();
    for mut token in tokens {
        match &mut token {
            TokenTree::Ident(word) if word == "fn" => in_signature = true,
            TokenTree::Punct(mark) if mark.as_char() == ';' => in_signature = false,
            TokenTree::Group(group) => {
                let is_body =
                    group.delimiter() == Delimiter::Brace && std::mem::take(&mut in_signature);
                let inside = if is_body {
                    TokenStream::new()
                } else {
                    without_bodies(group.stream(), depth + 1)?
                };
                let span = group.span();
                *group = Group::new(group.delimiter(), inside);
                group.set_span(span);
            }
            _ => {}
        }
        kept.push(token);
    }
    Ok(kept.into_iter().collect())
}

fn describe_use(tree: &syn::UseTree, prefix: &str, range: &Range<usize>, items: &mut Vec<Item>) {
    let path = |last: &syn::Ident| format!("{prefix}{last}").trim_end_matches("::self").to_owned();
    let path = match tree {
        syn::UseTree::Path(step) => {
            return describe_use(&step.tree, &format!("{prefix}{}::", step.ident), range, items);
        }
        syn::UseTree::Group(group) => {
            return group.items.iter().for_each(|tree| describe_use(tree, prefix, range, items));
        }
        syn::UseTree::Name(name) => path(&name.ident),
        syn::UseTree::Rename(name) => format!("{} as {}", path(&name.ident), name.rename),
        syn::UseTree::Glob(_) => format!("{prefix}*"),
    };
    let short_name = path.rsplit([':', ' ']).next().unwrap_or_default().to_owned();
    items.push(Item {
        short_name,
        shape: Shape::Use,
        ..leaf(format!("use {path}"), range.clone(), None)
    });
}

fn describe(item: &syn::Item, source: &str) -> Item {
    let range = item.span().byte_range();
    let named = |name: &dyn ToString| leaf(name.to_string(), range.clone(), None);
    match item {
        syn::Item::Fn(function) => Item {
            heading: Some(Heading::of(&function.vis, &function.sig)),
            ..leaf(function.sig.ident.to_string(), range, Some(&function.block))
        },
        syn::Item::Impl(block) => describe_impl(block, source),
        syn::Item::Trait(block) => {
            let methods = block.items.iter().filter_map(|member| {
                let syn::TraitItem::Fn(method) = member else { return None };
                let name = format!("{}::{}", block.ident, method.sig.ident);
                Some(leaf(name, method.span().byte_range(), method.default.as_ref()))
            });
            let body = Some(block.brace_token.span.join().byte_range());
            Item { body, children: methods.collect(), ..named(&block.ident) }
        }
        syn::Item::Mod(module) => {
            Item { short_name: module.ident.to_string(), ..named(&format!("mod {}", module.ident)) }
        }
        syn::Item::Struct(item) => named(&item.ident),
        syn::Item::Enum(item) => named(&item.ident),
        syn::Item::Const(item) => named(&item.ident),
        syn::Item::Static(item) => named(&item.ident),
        syn::Item::Type(item) => named(&item.ident),
        syn::Item::Macro(syn::ItemMacro { ident: Some(name), .. }) => named(name),
        _ => named(&&source[range.clone()]),
    }
}

fn describe_impl(block: &syn::ItemImpl, source: &str) -> Item {
    let last = |path: &syn::Path| {
        path.segments.last().map(|part| part.ident.to_string()).unwrap_or_default()
    };
    let owner = match &*block.self_ty {
        syn::Type::Path(owner) => last(&owner.path),
        other => source[other.span().byte_range()].to_owned(),
    };
    let body = block.brace_token.span.join().byte_range();
    let (name, prefix, shape) = match block.trait_.as_ref().map(|(path, _)| last(path)) {
        Some(of) => (
            format!("impl {of} for {owner}"),
            format!("<{owner} as {of}>"),
            Shape::TraitImpl { owner: owner.clone() },
        ),
        None => {
            let header =
                source[block.impl_token.span.byte_range().start..body.start].replace('\n', " ");
            (
                format!("impl {owner}"),
                owner.clone(),
                Shape::Methods { owner: owner.clone(), header },
            )
        }
    };
    let members = block.items.iter().filter_map(|member| {
        let (ident, body, heading) = match member {
            syn::ImplItem::Fn(method) => (
                &method.sig.ident,
                Some(&method.block),
                Some(Heading::of(&method.vis, &method.sig)),
            ),
            syn::ImplItem::Const(constant) => (&constant.ident, None, None),
            syn::ImplItem::Type(alias) => (&alias.ident, None, None),
            _ => return None,
        };
        let item = leaf(format!("{prefix}::{ident}"), member.span().byte_range(), body);
        Some(Item { short_name: format!("{owner}::{ident}"), heading, ..item })
    });
    Item {
        shape,
        body: Some(body),
        children: members.collect(),
        ..leaf(name, block.span().byte_range(), None)
    }
}

fn leaf(name: String, range: Range<usize>, body: Option<&syn::Block>) -> Item {
    let body = body.map(|block| block.brace_token.span.join().byte_range());
    Item {
        short_name: name.clone(),
        name,
        shape: Shape::Other,
        range,
        body,
        heading: None,
        children: Vec::new(),
    }
}
