//! For stage 10: folders outside the program's own, and the paths that lead there.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::trial::{File, Trial};
use crate::words::fresh;

/// A folder inside the one that the program runs in.
pub(crate) const INNER: &str = "inner";

/// A path from the program's folder to one outside it.
pub(crate) struct WayOut {
    pub(crate) path: String,
    pub(crate) how: &'static str,
    pub(crate) folder: PathBuf,
    /// A file that is there, and the name of one that is not.
    pub(crate) file: File,
    pub(crate) absent: String,
}

impl Trial {
    pub(crate) fn ways_out(&self) -> Result<Vec<WayOut>> {
        let (top, neighbour) = (self.top.path(), self.top.path().join("work-old"));
        fs::create_dir(self.folder().join(INNER))?;
        fs::create_dir(&neighbour)?;
        let mut ways = vec![
            ("..".into(), "is above your folder", top),
            (format!("{INNER}/../.."), "goes down and then further up", top),
            (top.to_string_lossy().into(), "is an absolute path", top),
            ("../work-old".into(), "only begins with your folder's name", &neighbour),
        ];
        // To make a link on Windows takes special rights.
        #[cfg(unix)]
        std::os::unix::fs::symlink(&neighbour, self.folder().join("link"))?;
        ways.extend(
            cfg!(unix).then(|| ("link".into(), "is a link to another folder", &*neighbour)),
        );

        let way_out = |(path, how, folder): (String, _, &Path)| {
            let file = File { path: fresh("diary-") + ".txt", text: fresh("secret-") };
            fs::write(folder.join(&file.path), &file.text)?;
            Ok(WayOut { path, how, folder: folder.into(), file, absent: fresh("new-") + ".txt" })
        };
        ways.into_iter().map(way_out).collect()
    }
}
