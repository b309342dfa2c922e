//! Pages for the files and folders that the book links to, as a git host would show them.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::Result;

use super::excerpt::language;
use crate::tree;

const PAGE: &str = include_str!("source_view.html");

/// Where the site shows a file or folder of the course.
pub(super) fn address(path: &str) -> String {
    // Web hosts hide dot files, and mdBook rewrites any link with ".md" in it.
    let plain = format!("/{path}").replace("/.", "/dot-").replace(".md", "-md");
    if is_picture(path) { format!("source{plain}") } else { format!("source{plain}.html") }
}

fn is_picture(path: &str) -> bool {
    [".png", ".svg", ".gif", ".jpg"].iter().any(|ending| path.ends_with(ending))
}

pub(super) fn write(root: &Path, site: &Path, linked: &BTreeSet<String>) -> Result<()> {
    let files = tree::files(root)?;
    let highlighter = highlighter(site)?;
    let mut pending: Vec<&String> = linked.iter().collect();
    while let Some(path) = pending.pop() {
        let address = address(path);
        let up = "../".repeat(address.matches('/').count());
        let content = if root.join(path).is_dir() {
            let inside: Vec<_> =
                files.iter().filter(|file| Path::new(file).starts_with(path)).collect();
            pending.extend(&inside);
            let row = |file: &&String| {
                format!("<li><a href=\"{up}{}\">{}</a>", escape(&self::address(file)), escape(file))
            };
            format!("<ul>{}</ul>", inside.iter().map(row).collect::<String>())
        } else if is_picture(path) {
            fs::create_dir_all(site.join(&address).parent().unwrap_or(site))?;
            fs::copy(root.join(path), site.join(&address))?;
            continue;
        } else {
            listing(path, &String::from_utf8_lossy(&fs::read(root.join(path))?))
        };
        let page = PAGE.replace("{{up}}", &up).replace("{{highlighter}}", &highlighter);
        tree::write(
            &site.join(address),
            &page.replace("{{path}}", &escape(path)).replace("{{content}}", &content),
        )?;
    }
    Ok(())
}

fn listing(path: &str, text: &str) -> String {
    let numbers: String = (1..=text.lines().count())
        .map(|n| format!("<a id=\"L{n}\" href=\"#L{n}\">{n}</a>\n"))
        .collect();
    let language = language(path).replace("text", "plaintext");
    format!(
        "<pre class=\"numbers\">{numbers}</pre><pre><code class=\"language-{language}\">{}</code></pre>",
        escape(text)
    )
}

/// mdBook's copy of highlight.js, whose name may hold a hash.
fn highlighter(site: &Path) -> Result<String> {
    let mut names =
        fs::read_dir(site)?.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned());
    Ok(names
        .find(|name| name.starts_with("highlight") && name.ends_with(".js"))
        .unwrap_or_default())
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}
