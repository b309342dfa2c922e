//! A hard edge: the journal only grows, and most runs need one conversation of it, or none.
//!
//! So a reader may begin at a [`Mark`], and fetch only the earlier lines that it wants. Marks are
//! kept in caches. A cache that is missing, damaged or out of step is worked out again.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::{fs, path::Path};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::event::Id;
use super::journal::{Entry, Journal, VERSION, parse};

/// To pass over less than this costs less than to write down that it was passed.
const WORTH_A_MARK: u64 = 256 * 1024;
/// How much of the journal, just before a mark, must be as it was for the mark to hold.
const SEALED_BYTES: u64 = 4096;
const CACHE_VERSION: u64 = 1;

/// A place between two lines.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Mark {
    lines: Id,
    bytes: u64,
    seal: u64,
}

/// Lines that follow one another.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Run {
    pub(super) first: Id,
    pub(super) last: Id,
    /// The first one's first byte.
    pub(super) start: u64,
}

impl Journal {
    /// How far it has been read.
    pub(super) fn mark(&self) -> Result<Mark> {
        let bytes = self.end();
        Ok(Mark { lines: self.last(), bytes, seal: seal(&self.just_before(bytes)?) })
    }

    /// Has a journal that was just opened begin at `mark`. False if that is not this file's mark.
    pub(super) fn skip_to(&mut self, mark: &Mark) -> Result<bool> {
        let before = self.just_before(mark.bytes)?;
        let holds = seal(&before) == mark.seal;
        if holds {
            (self.skipped, self.ends) = (mark.lines, vec![mark.bytes]);
            self.torn = before.last().is_some_and(|&byte| byte != b'\n');
        }
        Ok(holds)
    }

    /// Has a journal that was just opened begin at its end. Lines are counted, and not understood.
    pub(super) fn skip_all(&mut self) -> Result<()> {
        let cache = self.path.with_file_name("end.json");
        self.skip_to(&load(&cache).unwrap_or_default())?;
        let (from, ours) = (self.end(), format!("{{\"version\":{VERSION},"));
        let (mut reader, mut line) = (BufReader::with_capacity(1 << 16, &self.file), Vec::new());
        reader.seek(SeekFrom::Start(from))?;
        while reader.read_until(b'\n', &mut line)? > 0 {
            self.skipped += usize::from(!self.torn);
            if !line.starts_with(ours.as_bytes()) {
                parse(&line)
                    .with_context(|| format!("{}:{}", self.path.display(), self.skipped))?;
            }
            self.ends[0] += line.len() as u64;
            self.torn = !line.ends_with(b"\n");
            line.clear();
        }
        if self.end() - from > WORTH_A_MARK {
            save(&cache, &self.mark()?);
        }
        Ok(())
    }

    /// Hands over lines that were skipped.
    pub(super) fn recall(&mut self, run: Run, mut each: impl FnMut(Id, Entry)) -> Result<()> {
        let (mut reader, mut start) = (BufReader::new(&self.file), run.start);
        reader.seek(SeekFrom::Start(start))?;
        for id in run.first..=run.last {
            let mut line = Vec::new();
            let end = start + reader.read_until(b'\n', &mut line)? as u64;
            self.recalled.insert(id, start..end);
            parse(&line)?.into_iter().for_each(|entry| each(id, entry));
            start = end;
        }
        Ok(())
    }

    fn just_before(&self, place: u64) -> Result<Vec<u8>> {
        let (mut file, mut bytes) = (&self.file, Vec::new());
        let start = file.seek(SeekFrom::Start(place.saturating_sub(SEALED_BYTES)))?;
        file.take(place - start).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

fn seal(bytes: &[u8]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(bytes)
}

#[derive(Serialize, Deserialize)]
struct Cache<T> {
    version: u64,
    cached: T,
}

pub(super) fn load<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let cache: Cache<T> = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
    (cache.version == CACHE_VERSION).then_some(cache.cached)
}

/// If this fails, the next start is only slower.
pub(super) fn save(path: &Path, cached: &impl Serialize) {
    if let Ok(json) = serde_json::to_vec(&Cache { version: CACHE_VERSION, cached }) {
        disk::write_private(path, &json).ok();
    }
}
