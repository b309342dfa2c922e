//! Only a learner's workspace has this file. When a run ends, it names the exercises whose planted
//! bugs are still in the program, so that nobody hunts for the cause in their own code.

use std::io::Write;
use std::{env, fs, path::Path};

/// Speaks when it is dropped.
pub(super) struct Notice;

impl Drop for Notice {
    fn drop(&mut self) {
        // A blank function's panic names its exercise. And a server's host will speak for it.
        if std::thread::panicking() || env::args_os().any(|word| word == "serve") {
            return;
        }
        let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let notes = fs::read_dir(workspace.join(".course/planted")).into_iter().flatten().flatten();
        let mut notes: Vec<_> = notes.map(|note| note.path()).collect();
        notes.sort();
        let bugs: String = notes.iter().filter_map(|note| unmended(&workspace, note)).collect();
        if !bugs.is_empty() {
            _ = writeln!(
                std::io::stderr(),
                "\nnote: if this run went wrong, the cause may be a bug that an exercise planted:\n\
                 {bugs}`cargo course watch NAME` shows the task."
            );
        }
    }
}

/// A note has a line for each of: the programs, what to say, a file, and the code with the bug.
fn unmended(workspace: &Path, note: &Path) -> Option<String> {
    let note = fs::read_to_string(note).ok()?;
    let [programs, goal, path, code] = note.lines().collect::<Vec<_>>()[..] else { return None };
    let this = env::current_exe().ok()?;
    programs.split(' ').find(|program| this.file_stem().is_some_and(|name| name == *program))?;
    let source = fs::read_to_string(workspace.join(path)).ok()?;
    source.split_whitespace().collect::<String>().contains(code).then(|| format!("  {goal}\n"))
}
