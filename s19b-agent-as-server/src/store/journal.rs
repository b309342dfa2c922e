//! The journal: one file, one event a line. Lines are added or erased, and never moved.
//!
//! A crash can therefore damage only the line that was being written, which nobody has been told
//! about. The caller holds a lock around each use, since other processes append too.
//! Reading writes nothing, so it works on a disk that is full or read-only.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{BufRead, BufReader, Read, Seek, SeekFrom, Write},
    ops::Range,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::beside;
use super::event::{Event, Id};

/// Each line states its format, because two versions of this program may share the file.
pub(super) const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub(crate) struct Entry {
    version: u64,
    /// A name from a stranger. It is only ever text inside the file, never part of a path.
    pub(crate) conversation: String,
    pub(crate) event: Event,
}

pub(crate) struct Journal {
    pub(super) path: PathBuf,
    pub(super) file: File,
    /// Where reading began, and then where each line ends. The events stay on disk.
    pub(super) ends: Vec<u64>,
    /// The last line has no line break: its writer died.
    pub(super) torn: bool,
    /// How many lines come before the place where reading began. A server skips none.
    pub(super) skipped: Id,
    /// Where those are that have been read after all.
    pub(super) recalled: BTreeMap<Id, Range<u64>>,
}

impl Journal {
    pub(crate) fn open(folder: &Path) -> Result<Self> {
        let path = folder.join("journal.jsonl");
        let failed = || format!("cannot open {}", path.display());
        if !path.exists() {
            // Whoever removed the journal meant its conversations to be gone.
            beside::remove(&folder.join(beside::KEPT))?;
            disk::write_private(&path, b"").with_context(failed)?;
        }
        ensure!(path.is_file(), "{}: it is not a file", failed());
        let file = File::open(&path).with_context(failed)?;
        Ok(Self { path, file, ends: vec![0], torn: false, skipped: 0, recalled: BTreeMap::new() })
    }

    /// The id of the last line that has been read.
    pub(crate) fn last(&self) -> Id {
        self.skipped + self.ends.len() - 1
    }

    /// Where that line ends.
    pub(super) fn end(&self) -> u64 {
        self.ends[self.ends.len() - 1]
    }

    /// The bytes of a line that has been read.
    pub(super) fn span(&self, id: Id) -> Range<u64> {
        match id.checked_sub(self.skipped + 1) {
            Some(index) => self.ends[index]..self.ends[index + 1],
            None => self.recalled[&id].clone(),
        }
    }

    /// Fails if the file at its path is no longer the one that was opened.
    pub(super) fn length(&self) -> Result<u64> {
        let (path, length) = (self.path.display(), self.file.metadata()?.len());
        let same_file =
            self.end() <= length && fs::metadata(&self.path).is_ok_and(|m| m.len() == length);
        ensure!(same_file, "{path} was removed or replaced while in use; restart this server");
        Ok(length)
    }

    /// Returns only when the line is on the disk. What was acknowledged must outlive a crash.
    pub(crate) fn append(&mut self, conversation: &str, event: Event) -> Result<()> {
        let failed = || format!("cannot write to {}", self.path.display());
        let entry = Entry { version: VERSION, conversation: conversation.into(), event };
        let line = serde_json::to_string(&entry)? + "\n";
        // JSON can be nested too deeply to be read again.
        serde_json::from_str::<Entry>(&line).with_context(failed)?;
        // Close a torn line first, or this event would be glued to it.
        let line = if self.torn { format!("\n{line}") } else { line };
        let mut file = File::options().append(true).open(&self.path).with_context(failed)?;
        let written = file.write_all(line.as_bytes()).and_then(|()| file.sync_data());
        if written.is_err() {
            // The disk is full. Leave no part of a line, for every later reader to trip over.
            File::options().write(true).open(&self.path).and_then(|it| it.set_len(self.end())).ok();
        }
        written.with_context(failed)
    }

    /// Overwrites lines with spaces. Every other line keeps its number, so every cursor holds.
    pub(crate) fn erase(&self, conversation: &str, ids: &[Id]) -> Result<()> {
        let failed = || format!("cannot write to {}", self.path.display());
        let mut file = File::options().write(true).open(&self.path).with_context(failed)?;
        // From the end, so that a crash leaves a shorter conversation, and not a senseless one.
        let whole = ids.iter().rev().map(|&id| self.span(id));
        for span in self.scraps_of(conversation)?.into_iter().chain(whole) {
            let length = self.bytes(span.clone())?.trim_ascii_end().len();
            file.seek(SeekFrom::Start(span.start))
                .and_then(|_| file.write_all(&vec![b' '; length]))
                .with_context(failed)?;
        }
        file.sync_data().with_context(failed)
    }

    /// The damaged lines that begin as this conversation's do. They hold its words too.
    fn scraps_of(&self, conversation: &str) -> Result<Vec<Range<u64>>> {
        let name = serde_json::to_string(conversation)?;
        let opening = format!("{{\"version\":{VERSION},\"conversation\":{name},");
        let (mut reader, mut start, mut scraps) = (BufReader::new(&self.file), 0, Vec::new());
        reader.rewind()?;
        for line in reader.split(b'\n') {
            let line = line?;
            if line.starts_with(opening.as_bytes()) && parse(&line)?.is_none() {
                scraps.push(start..start + line.len() as u64);
            }
            start += line.len() as u64 + 1;
        }
        Ok(scraps)
    }

    /// Hands over each line that was added since the last time, by any process.
    pub(crate) fn read_new(&mut self, mut each: impl FnMut(Id, Entry)) -> Result<()> {
        let (path, mut end, length) = (self.path.display(), self.end(), self.length()?);
        let mut reader = BufReader::new(&self.file);
        reader.seek(SeekFrom::Start(end))?;
        if self.torn && end < length {
            end += reader.skip_until(b'\n').with_context(|| format!("cannot read {path}"))? as u64;
            self.ends.pop();
            self.ends.push(end);
            self.torn = false;
        }
        let mut damaged = Vec::new();
        while end < length {
            let (id, mut line) = (self.last() + 1, Vec::new());
            reader.read_until(b'\n', &mut line).with_context(|| format!("cannot read {path}"))?;
            let entry = parse(&line).with_context(|| format!("{path}:{id}"))?;
            self.torn = !line.ends_with(b"\n");
            end += line.len() as u64;
            self.ends.push(end);
            match entry {
                Some(entry) => each(id, entry),
                None if line.trim_ascii().is_empty() => {}
                None => damaged.push(id),
            }
        }
        if let [first, ..] = damaged[..] {
            let count = damaged.len();
            terminal::warn(format!("{path}:{first}: skipped a damaged line ({count} in all)"));
        }
        Ok(())
    }

    /// `None` if that line is damaged or erased.
    pub(crate) fn read(&self, id: Id) -> Result<Option<Entry>> {
        parse(&self.bytes(self.span(id))?)
    }

    fn bytes(&self, Range { start, end }: Range<u64>) -> Result<Vec<u8>> {
        let (mut file, mut line) = (&self.file, Vec::new());
        file.seek(SeekFrom::Start(start))
            .and_then(|_| file.take(end - start).read_to_end(&mut line))
            .with_context(|| format!("cannot read {}", self.path.display()))?;
        Ok(line)
    }
}

/// A damaged line can be skipped. A newer program's line cannot: we do not know what it meant.
pub(super) fn parse(line: &[u8]) -> Result<Option<Entry>> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    let Ok(Versioned { version }) = serde_json::from_slice(line) else { return Ok(None) };
    ensure!(
        version <= VERSION,
        "this line has format version {version}, newer than the {VERSION} that this program knows; \
         update the program, or set AGENT_HOME to another folder"
    );
    Ok(serde_json::from_slice(line).ok())
}
