use insta::assert_snapshot;
use s01_loop::{OUTPUT_LIMIT, Workspace, read_file};
use terminal::Scratch;

fn try_paths(workspace: &Workspace, paths: &[&str]) -> String {
    let line = |path: &&str| match read_file(workspace, path, None, None) {
        Ok(text) => format!("{path:26} ok: {text}\n"),
        Err(error) => format!("{path:26} error: {error:#}\n"),
    };
    paths.iter().map(line).collect()
}

fn project() -> (Scratch, Workspace) {
    let scratch = Scratch::with_files(&[
        ("app/notes.txt", "inside"),
        ("app/src/empty.txt", ""),
        ("app-secrets/key.txt", "outside"),
    ])
    .unwrap();
    let workspace = Workspace::confined(&scratch.path().join("app")).unwrap();
    (scratch, workspace)
}

#[test]
fn paths_cannot_leave_the_workspace() {
    let (scratch, workspace) = project();
    let paths = ["notes.txt", "src/../notes.txt", "../app/notes.txt", "../app-secrets/key.txt"];
    assert_snapshot!(try_paths(&workspace, &paths));

    let absolute = |path| scratch.path().join(path).to_str().unwrap().to_owned();
    assert!(workspace.resolve(&absolute("app/notes.txt")).is_ok());
    assert!(workspace.resolve(&absolute("app-secrets/key.txt")).is_err());
}

#[cfg(unix)]
#[test]
fn links_cannot_leave_it_either() {
    let (_scratch, workspace) = project();
    for (link, target) in [("same", "notes.txt"), ("out", "../app-secrets"), ("dangling", "../new")]
    {
        std::os::unix::fs::symlink(target, workspace.root().join(link)).unwrap();
    }
    assert_snapshot!(try_paths(&workspace, &["same", "out/key.txt", "dangling"]));
}

#[test]
fn what_is_not_text_is_refused_with_the_reason() {
    let (_scratch, workspace) = project();
    std::fs::write(workspace.root().join("logo.png"), b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR").unwrap();
    assert_snapshot!(try_paths(&workspace, &["src", "logo.png", "missing.txt", "src/empty.txt"]));
}

#[test]
fn zero_means_from_the_start_and_no_limit() {
    let (_scratch, workspace) = project();
    assert_eq!(read_file(&workspace, "notes.txt", Some(0), Some(0)).unwrap(), "inside");
}

#[test]
fn a_long_file_is_read_page_by_page_with_nothing_lost() {
    let (_scratch, workspace) = project();
    let whole: String = (1..=20_000).map(|n| format!("line {n} é\n")).collect();
    std::fs::write(workspace.root().join("long.txt"), &whole).unwrap();

    let (mut read, mut offset) = (String::new(), Some(1));
    while offset.is_some() {
        let page = read_file(&workspace, "long.txt", offset, None).unwrap();
        assert!(page.len() <= OUTPUT_LIMIT);
        let (text, rest) =
            page.split_once("[The file goes on: read from offset ").unwrap_or((&page, ""));
        read += text;
        offset = rest.split('.').next().unwrap().parse().ok();
    }
    assert_eq!(read, whole);
}

#[test]
fn an_open_workspace_can_be_left() {
    let (scratch, _) = project();
    let open = Workspace::open(&scratch.path().join("app")).unwrap();
    assert_snapshot!(try_paths(&open, &["notes.txt", "../app-secrets/key.txt"]));
}
