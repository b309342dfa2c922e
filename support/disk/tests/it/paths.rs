use std::path::PathBuf;

use disk::real_path;
use tempfile::TempDir;

/// A project and, beside it, another folder.
fn two_folders() -> (TempDir, PathBuf, PathBuf) {
    let folder = TempDir::new().unwrap();
    let [project, other] = ["project", "other"].map(|n| real_path(folder.path()).unwrap().join(n));
    std::fs::create_dir(&project).unwrap();
    std::fs::create_dir_all(other.join("deep")).unwrap();
    (folder, project, other)
}

#[test]
fn a_file_need_not_exist_to_have_a_real_path() {
    let (_folder, project, other) = two_folders();
    let real = real_path(&project.join("./new/../../other/a/b.txt")).unwrap();
    assert_eq!(real, other.join("a").join("b.txt"));
    assert!(!real.to_string_lossy().starts_with(r"\\?\"));
}

#[test]
#[cfg(unix)]
fn a_path_that_looks_inside_the_project_may_lead_out_of_it() {
    use std::os::unix::fs::symlink;
    let (_folder, project, other) = two_folders();
    symlink("../other/deep", project.join("out")).unwrap();
    symlink("out/unborn", project.join("dangling")).unwrap();
    symlink(project.join("dangling"), project.join("chain")).unwrap();
    for (written, real) in [
        ("out/new", "deep/new"),
        ("dangling", "deep/unborn"),
        ("chain/x", "deep/unborn/x"),
        ("out/../x", "x"),
        ("missing/../out/x", "deep/x"),
    ] {
        assert_eq!(real_path(&project.join(written)).unwrap(), other.join(real), "{written}");
    }
}

#[test]
#[cfg(unix)]
fn a_loop_of_links_is_an_error_and_not_a_hang() {
    let (_folder, project, _) = two_folders();
    std::os::unix::fs::symlink("self/self", project.join("self")).unwrap();
    let error = real_path(&project.join("self")).unwrap_err();
    assert_eq!(error.to_string(), "its links form a loop (over 40 links)");
}

#[test]
fn a_missing_file_names_its_near_miss() {
    let folder = tempfile::TempDir::new().unwrap();
    for name in ["报告2026/a.md", "报告2026/第 1 章（草稿）.md", "Tom’s notes.txt", ".env"]
    {
        disk::write_atomic(&folder.path().join(name), b"x").unwrap();
    }
    for (asked, hint) in [
        ("报告 2026/a.md", "; did you mean `报告2026` for `报告 2026`?"),
        ("报告２０２６/a.md", "; did you mean `报告2026` for `报告２０２６`?"),
        ("报告2026/第1章(草稿).md", "; did you mean `第 1 章（草稿）.md` for `第1章(草稿).md`?"),
        ("tom's_notes.txt", "; did you mean `Tom’s notes.txt` for `tom's_notes.txt`?"),
        ("报告2027/a.md", ""),
        ("env", ""),
    ] {
        let error = disk::read_text(&folder.path().join(asked), 9).unwrap_err();
        assert!(disk::is_missing(&error));
        assert_eq!(format!("{error:#}"), format!("no such file{hint}"));
    }
}
