//! Each test is one way in which a real file differs from the file in a demo.

mod clipping;
mod editing;
mod pages;
mod paths;
mod reading;
mod writing;

use std::path::PathBuf;

use tempfile::TempDir;

/// A folder with one file in it.
fn file_with(bytes: impl AsRef<[u8]>) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("file");
    std::fs::write(&path, bytes).unwrap();
    (folder, path)
}

fn utf16(text: &str, split: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(split).collect()
}

fn notice(guess: &str) -> String {
    format!("[Not UTF-8. The encoding is guessed to be {guess}.]\n")
}
