//! Builds the site: the pages, the source files that they link to, and a trace of each demo.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::commands::{Binaries, Session};
use super::{all_pages, links, source_view};
use crate::tree;

pub(super) fn build(root: &Path, binaries: &mut Binaries) -> Result<()> {
    ensure!(root.join("docs/SUMMARY.md").is_file(), "the site needs docs/SUMMARY.md, its contents");
    let chapters = tree::chapters(root)?;

    // mdBook sees only docs/, so it is given a copy whose links to the source stay in the site.
    let staged = tempfile::tempdir()?;
    tree::copy(&root.join("docs"), staged.path())?;
    let mut linked = BTreeSet::new();
    for page in all_pages(root)? {
        let Some(name) = page.strip_prefix("docs/") else { continue };
        let mut text = redirect_links(&page, &tree::read(&root.join(&page))?, &mut linked);
        if let Some(chapter) = chapters.iter().find(|chapter| name == format!("{chapter}.md")) {
            let link = format!(
                "\n\n[Step through a trace of this chapter's demo.](traces/{chapter}.html)\n"
            );
            text = text.replacen('\n', &link, 1);
        }
        tree::write(&staged.path().join(name), &text)?;
    }

    let site = root.join("book");
    let mut mdbook = Command::new("mdbook");
    mdbook
        .arg("build")
        .arg(root)
        .arg("--dest-dir")
        .arg(&site)
        .env("MDBOOK_BOOK__SRC", staged.path());
    // An excerpt is not a whole program, so it gets no Run button.
    mdbook.env("MDBOOK_OUTPUT__HTML__PLAYGROUND__RUNNABLE", "false");
    let status =
        mdbook.status().context("cannot start mdbook; install it with `cargo install mdbook`")?;
    ensure!(status.success(), "mdbook could not build the site");
    source_view::write(root, &site, &linked)?;

    std::fs::create_dir_all(site.join("traces"))?;
    let mut session = Session::new(binaries);
    for chapter in &chapters {
        let trace = site.join(format!("traces/{chapter}.html"));
        let words = ["cargo", "run", "-p", chapter, "--", "--trace", &trace.to_string_lossy()];
        session.run(&words.map(str::to_owned), "", 0)?;
        ensure!(trace.is_file(), "the demo of {chapter} wrote no trace");
        // A trace is for its owner only, and a web server must be able to read this one.
        std::fs::set_permissions(&trace, site.join("index.html").metadata()?.permissions())?;
    }
    println!("The site is in {}", site.join("index.html").display());
    Ok(())
}

/// Points each link that leaves docs/ at the site's own view of that file.
fn redirect_links(page: &str, text: &str, linked: &mut BTreeSet<String>) -> String {
    let mut text_now = text.to_owned();
    let up = "../".repeat(page.matches('/').count() - 1);
    for link in links::local_links(text) {
        let Some((file, anchor)) = link.target(page).filter(|(file, _)| !file.starts_with("docs/"))
        else {
            continue;
        };
        let line =
            anchor.split('-').next().filter(|line| !line.is_empty()).map(|line| format!("#{line}"));
        let new = format!("{up}{}{}", source_view::address(&file), line.unwrap_or_default());
        let old = &link.destination;
        for (before, after) in [("](", ")"), ("](", " "), ("]: ", "\n"), ("=\"", "\"")] {
            text_now = text_now
                .replace(&format!("{before}{old}{after}"), &format!("{before}{new}{after}"));
        }
        linked.insert(file);
    }
    text_now
}
