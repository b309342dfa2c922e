//! A hard edge: `write_file` replaces all of a file, so a model must know all that is there now.
//! Your newest line may be in it. `edit_file` is safe, since it replaces only text that it quotes.

use anyhow::{Result, bail};
use disk::{Seen, Sight};

pub(super) fn check(file: &std::path::Path) -> Result<()> {
    let why = match Seen::sight_of(file) {
        Sight::Whole => return Ok(()),
        Sight::Never => "it exists, and you have not read it. Read it first".into(),
        Sight::Stale => "it has changed since you read it. Read it again first".into(),
        Sight::UpTo(line) => format!("you have not seen all of it. Read from offset {line} first"),
    };
    bail!("{why}, or change a part with edit_file")
}
