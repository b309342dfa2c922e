//! A folder of notes, one Markdown file each. Nothing here knows of MCP.
//!
//! An error is a `String` because a model will read it: it says what to do next.

use std::io::{self, ErrorKind};
use std::path::PathBuf;

use tokio::{fs, io::AsyncWriteExt};

const MAX_BYTES: u64 = 100_000;

#[derive(Clone)]
pub(super) struct Folder(pub(super) PathBuf);

impl Folder {
    /// The one way from a title to a path. A model wrote the title, so it may be anything.
    fn file(&self, title: &str) -> Result<PathBuf, String> {
        let is_plain = |c: char| c.is_alphanumeric() || " -_".contains(c);
        if !(1..=60).contains(&title.chars().count()) || !title.chars().all(is_plain) {
            return Err("A title is 1 to 60 letters, digits, spaces, - and _.".into());
        }
        Ok(self.0.join(format!("{title}.md")))
    }

    pub(super) fn titles(&self) -> Result<Vec<String>, String> {
        let entries = match std::fs::read_dir(&self.0) {
            Ok(entries) => entries,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            Err(error) => return Err(failed(error)),
        };
        let mut titles = Vec::new();
        for entry in entries {
            let name = entry.map_err(failed)?.file_name();
            titles.extend(name.to_string_lossy().strip_suffix(".md").map(String::from));
        }
        titles.sort();
        Ok(titles)
    }

    pub(super) async fn read(&self, title: &str) -> Result<String, String> {
        let file = self.file(title)?;
        match fs::metadata(&file).await {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Err(format!("There is no note `{title}`. Find its title with search_notes."))
            }
            Ok(about) if about.len() > MAX_BYTES => Err(too_long()),
            _ => fs::read_to_string(&file).await.map_err(failed),
        }
    }

    pub(super) async fn create(&self, title: &str, text: &str) -> Result<(), String> {
        let path = self.file(title)?;
        if text.len() as u64 > MAX_BYTES {
            return Err(too_long());
        }
        fs::create_dir_all(&self.0).await.map_err(failed)?;
        let mut file = fs::File::create_new(&path).await.map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => format!("`{title}` is taken. Choose another title."),
            _ => failed(error),
        })?;
        if let Err(error) = file.write_all(text.as_bytes()).await.and(file.flush().await) {
            fs::remove_file(&path).await.ok(); // Half a note would keep its title taken.
            return Err(failed(error));
        }
        Ok(())
    }
}

fn too_long() -> String {
    format!("A note may have {MAX_BYTES} bytes. This one must be split.")
}

fn failed(error: io::Error) -> String {
    format!("Cannot use the file: {error}. Tell the user.")
}
