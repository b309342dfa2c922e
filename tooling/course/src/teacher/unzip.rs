//! Takes the answers out of a zip file, and leaves the rest packed.
//!
//! A file is put where the course expects it, whatever folders the zip has round the workspace.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use rawzip::{CompressionMethod, FileReader, ZipArchive, ZipArchiveEntryWayfinder};

use crate::exercise::{Course, Exercise, REFERENCE};
use crate::learner::PROGRESS;
use crate::screen;
use crate::tree::File;

/// Only what is unpacked counts, so a zip that holds `target/` is no trouble.
const MAX_BYTES: u64 = 256 << 20;
const MAX_FILES: usize = 20_000;

/// Folders that hold copies of the course's files, or files that only look like them.
pub(super) const NOT_THE_WORKSPACE: [&str; 3] = ["__MACOSX", "target", ".course"];

struct Entry {
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    mode: rawzip::EntryMode,
    is_encrypted: bool,
}

pub(super) fn unzip(course: &Course, zip: &Path, into: &Path) -> Result<()> {
    let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
    let archive = ZipArchive::from_file(std::fs::File::open(zip)?, &mut buffer)
        .context("it is not a zip file, or is cut short")?;
    let mut room = MAX_BYTES;
    for (name, entry) in wanted_entries(course, &archive, &mut buffer)? {
        let is_plain = |part: &str| part != ".." && !part.contains(':');
        ensure!(name.split('/').all(is_plain), "{name} would lead out of its folder");
        if entry.mode.is_symlink() {
            screen::note(format!("warning: {}: {name} is a link, and is left out", zip.display()));
            continue;
        }
        let bytes =
            read(&archive, &entry, room).with_context(|| format!("cannot unpack {name}"))?;
        room -= bytes.len() as u64;
        let file = File { bytes, executable: entry.mode.permissions() & 0o100 != 0 };
        file.write(&into.join(name))?;
    }
    Ok(())
}

/// The entries that grading reads, by their paths inside the one workspace that the zip holds.
fn wanted_entries(
    course: &Course,
    archive: &ZipArchive<FileReader>,
    buffer: &mut [u8],
) -> Result<BTreeMap<String, Entry>> {
    let answers: BTreeSet<&str> = course.exercises.iter().flat_map(Exercise::paths).collect();
    let mut wanted: Vec<String> = answers.iter().map(|path| format!("/{path}/")).collect();
    wanted.extend(answers.iter().map(|path| format!("/{REFERENCE}/{path}/")));
    wanted.push(format!("/{PROGRESS}/"));

    let mut workspaces: BTreeMap<String, BTreeMap<String, Entry>> = BTreeMap::new();
    let (mut records, mut count) = (archive.entries(buffer), 0);
    while let Some(record) = records.next_entry().context("its list of files is damaged")? {
        let name = String::from_utf8_lossy(record.file_path().as_bytes()).replace('\\', "/");
        let path = format!("/{name}/");
        let Some(at) = wanted.iter().filter_map(|wanted| path.find(wanted)).min() else { continue };
        let (top, inside) = (&path[..at], path[at..].trim_matches('/'));
        let is_copy = top.split('/').any(|folder| NOT_THE_WORKSPACE.contains(&folder));
        if name.ends_with('/') || is_copy || inside.contains("/target/") {
            continue;
        }
        count += 1;
        ensure!(count <= MAX_FILES, "its answers are more than {MAX_FILES} files");
        let entry = Entry {
            place: record.wayfinder(),
            method: record.compression_method(),
            mode: record.mode(),
            is_encrypted: record.flags().is_encrypted(),
        };
        workspaces.entry(top.to_owned()).or_default().insert(inside.to_owned(), entry);
    }
    let (top, entries) = workspaces.pop_first().context("it holds no workspace")?;
    // One inside another is a spare copy, as it would be in a folder.
    match workspaces.keys().find(|other| !other.starts_with(&format!("{top}/"))) {
        Some(other) => bail!("it holds several workspaces: {} and {}", &top[1..], &other[1..]),
        None => Ok(entries),
    }
}

fn read(archive: &ZipArchive<FileReader>, entry: &Entry, room: u64) -> Result<Vec<u8>> {
    ensure!(!entry.is_encrypted, "it needs a password");
    let packed = archive.get_entry(entry.place)?;
    let unpacked: Box<dyn Read> = match entry.method {
        CompressionMethod::STORE => Box::new(packed.reader()),
        CompressionMethod::DEFLATE => Box::new(flate2::read::DeflateDecoder::new(packed.reader())),
        method => bail!("it is packed with {method}; unpack the zip, and grade the folder"),
    };
    let too_large = || format!("the answers are more than {} MiB", MAX_BYTES >> 20);
    ensure!(entry.place.uncompressed_size_hint() <= room, too_large());
    let mut bytes = Vec::new();
    packed.verifying_reader(unpacked).take(room + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= room, too_large());
    Ok(bytes)
}
