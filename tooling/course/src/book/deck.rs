//! The page of slides a second time, as a deck. `theme/deck.js` parts it at its headings.

use std::path::Path;

use anyhow::{Context, Result};

use super::source_view;
use crate::tree;

/// The page in `docs/` that has the slides.
pub(super) const PAGE: &str = "slides.md";

/// What that page gains in the site.
pub(super) const LINK: &str = "[Show these slides as a deck.](deck.html)";

const FRAME: &str = include_str!("deck.html");

/// Moves what mdBook made of the page into a frame of its own.
pub(super) fn write(site: &Path) -> Result<()> {
    let page = tree::read(&site.join(PAGE).with_extension("html"))?;
    let slides = page.split_once("<main>").and_then(|(_, rest)| rest.rsplit_once("</main>"));
    let (slides, _) = slides.context("mdbook's page of slides has no <main>; use mdbook 0.5")?;
    let frame = FRAME.replace("{{highlighter}}", &source_view::highlighter(site)?);
    tree::write(&site.join("deck.html"), &frame.replace("{{slides}}", slides))
}
