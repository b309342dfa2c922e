//! Submissions as they really arrive, and whose work they hold.

use std::io::Write;

use insta::assert_snapshot;
use rawzip::path::EntryPath;
use serde_json::{Value, json};

use crate::tiny::{SUMS, Tiny};

type Entries = Vec<(String, Vec<u8>)>;

fn zip(tiny: &Tiny, name: &str, entries: &Entries) {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    for (path, content) in entries {
        let file = archive.new_file(EntryPath::verbatim(path.as_bytes()));
        let (mut entry, config) =
            file.compression_method(rawzip::CompressionMethod::DEFLATE).start().unwrap();
        let packer = flate2::write::DeflateEncoder::new(&mut entry, flate2::Compression::fast());
        let mut writer = config.wrap(packer);
        writer.write_all(content).unwrap();
        let (packer, descriptor) = writer.finish().unwrap();
        packer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    tiny.write(&format!("class/{name}"), "");
    std::fs::write(tiny.path(&format!("class/{name}")), bytes).unwrap();
}

/// Every file of the workspace `mine`, with `top` before its name.
fn entries(tiny: &Tiny, top: &str) -> Entries {
    let files = walkdir::WalkDir::new(tiny.path("mine")).into_iter().map(Result::unwrap);
    let entry = |file: walkdir::DirEntry| {
        let name = file.path().strip_prefix(tiny.path("mine")).unwrap().to_str().unwrap();
        (format!("{top}{}", name.replace('\\', "/")), std::fs::read(file.path()).unwrap())
    };
    files.filter(|file| file.file_type().is_file()).map(entry).collect()
}

/// A workspace in which `double` is the learner's, `next` is not started, and the rest came solved.
fn half_done() -> Tiny {
    let tiny = Tiny::with_workspace("--only double,next");
    tiny.edit("mine", SUMS, "todo!(", "return n + n; todo!(");
    tiny
}

fn grades(tiny: &Tiny, arguments: &str) -> Value {
    serde_json::from_str(&tiny.ok("course", &format!("grade {arguments}"))).unwrap()
}

#[test]
fn a_zip_is_graded_as_its_folder_is() {
    let tiny = half_done();
    zip(&tiny, "no-top.zip", &entries(&tiny, ""));
    zip(&tiny, "from-outside.ZIP", &entries(&tiny, "../my agent/"));
    zip(&tiny, "on-a-platform/upload.zip", &entries(&tiny, "./home/é/my-agent/"));
    let backslashes = |(name, content): (String, _)| (name.replace('/', "\\"), content);
    zip(&tiny, "windows.zip", &entries(&tiny, "top/").into_iter().map(backslashes).collect());
    let mut mac = entries(&tiny, "top/");
    for junk in
        ["__MACOSX/top/s02-signs/src/extra/._mod.rs", &format!("top/target/course/bench/{SUMS}")]
    {
        mac.push((junk.into(), b"\0\x05junk".into()));
    }
    zip(&tiny, "mac.zip", &mac);

    let rows = grades(&tiny, "--json ../mine ../class/*");
    let mut expected = rows[0].clone();
    assert_eq!([&expected["passed"], &expected["own"]], [4, 1]);
    for (at, name) in
        ["from-outside", "mac", "no-top", "on-a-platform", "windows"].iter().enumerate()
    {
        expected["name"] = json!(name);
        assert_eq!(rows[at + 1], expected);
    }
}

#[test]
fn a_bad_zip_costs_only_its_own_row() {
    let tiny = half_done();
    let good = entries(&tiny, "");
    zip(&tiny, "good.zip", &good);
    let whole = std::fs::read(tiny.path("class/good.zip")).unwrap();
    std::fs::write(tiny.path("class/cut-short.zip"), &whole[..whole.len() / 2]).unwrap();
    tiny.write("class/empty.zip", "");
    zip(&tiny, "essay.zip", &vec![("essay.txt".into(), b"Agents.".into())]);
    zip(&tiny, "two.zip", &[entries(&tiny, "new/"), entries(&tiny, "old/")].concat());
    let stray = ("s02-signs/src/extra/../../../../stray.txt".into(), Vec::new());
    zip(&tiny, "stray-path.zip", &[good, vec![stray]].concat());

    // The last header says how a file is packed, and how large it will be.
    for (name, at, value) in [("password", 8, 1), ("bzip2", 10, 12), ("huge", 27, 0x7f)] {
        let path = tiny.path(&format!("class/{name}.zip"));
        zip(&tiny, &format!("{name}.zip"), &vec![(SUMS.into(), b"//".into())]);
        let mut bytes = std::fs::read(&path).unwrap();
        let header = bytes.windows(4).rposition(|four| four == b"PK\x01\x02").unwrap();
        bytes[header + at] = value;
        std::fs::write(path, bytes).unwrap();
    }
    assert_snapshot!(tiny.ok("course", "grade ../class/*.zip"));
}

#[test]
fn what_came_solved_passes_but_is_not_the_learners_own() {
    let tiny = Tiny::with_workspace("--from s02");
    let given = || {
        let row = grades(&tiny, "--json ../mine")[0].clone();
        format!("{} passed, {} own, {}", row["passed"], row["own"], row["came_solved"])
    };
    assert_eq!(given(), r#"3 passed, 0 own, ["double","next","quadruple"]"#);

    // A bug that is found again is often mended in the course's very words.
    tiny.ok("mine", "reset next");
    tiny.edit("mine", SUMS, "self.0 + 2", "self.0 + 1");
    tiny.ok("mine", "solution negate --apply");
    assert_eq!(given(), r#"4 passed, 1 own, ["double","quadruple","negate"]"#);

    // The first release kept no record, and today's course may have other words than it had.
    std::fs::remove_file(tiny.path("mine/.course/progress.json")).unwrap();
    tiny.edit("course", SUMS, "n * 2", "2 * n");
    assert_eq!(given(), r#"4 passed, 1 own, ["double","next","quadruple"]"#);
}

#[test]
fn gradescope_gets_a_point_for_each_exercise_of_the_learners_own() {
    let tiny = half_done();
    tiny.edit("mine", SUMS, "double(double(n))", "n * 5");
    assert_snapshot!(tiny.ok("course", "grade --gradescope --only s01,negate ../mine"));
    assert_eq!(tiny.run("course", "grade --gradescope ../mine ../course").code, 2);
}

#[test]
fn a_workspace_has_a_check_on_github_for_each_chapter_that_is_to_do() {
    let tiny = Tiny::new().and_an_elective();
    let checks = |name: &str, flags: &str| {
        tiny.ok("course", &format!("init ../{name} {flags}"));
        let workflow = tiny.read(&format!("{name}/.github/workflows/checks.yml"));
        let steps = workflow.lines().filter_map(|line| line.split_once("run: cargo course check "));
        steps.map(|(_, chapter)| chapter).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(checks("all", ""), "s01-sums s02-signs");
    assert_eq!(checks("some", "--only square,halves"), "s02-signs halves");
}

#[test]
fn gradescope_finds_a_deep_workspace_and_always_gets_a_result() {
    let tiny = half_done();
    for (name, content) in entries(&tiny, "upload/home/李明/my-agent/") {
        tiny.write(&name, &String::from_utf8_lossy(&content));
    }
    tiny.write(&format!("upload/__MACOSX/my-agent/{SUMS}"), "junk");
    assert_eq!(grades(&tiny, "--gradescope ../upload")["score"], 1);

    tiny.write("essay/essay.txt", "Agents.");
    let unread = grades(&tiny, "--gradescope ../essay").to_string();
    assert!(unread.contains("Hand in one zip") && !unread.contains("reset"), "{unread}");

    let failed = tiny.run("course", "grade --gradescope --only nothing ../upload");
    assert_eq!(failed.code, 2);
    let result: Value = serde_json::from_str(&failed.stdout).unwrap();
    assert!(result["output"].as_str().unwrap().contains("`nothing`"), "{result}");
}

#[test]
fn a_name_that_is_not_ascii_reaches_excel_and_a_program_alike() {
    let tiny = Tiny::new();
    tiny.ok("course", "init ../class/李明");
    let csv = tiny.ok("course", "grade --csv --only double ../class/*");
    let header = "\u{feff}name,passed,total,double,own,came_solved,reasons,name";
    assert_eq!(csv, format!("{header}\n李明,0,1,not started,0,,,李明\n"));
}
