use std::fs;
use std::path::{Path, PathBuf};

use process::{Process, find_program};
use tempfile::TempDir;
use tokio::process::Command;

/// A launcher as `npm` installs one: `NAME.cmd` on Windows, an executable `NAME` elsewhere.
fn launcher(folder: &Path, name: &str, text: &str) -> PathBuf {
    let path = folder.join(name).with_extension(if cfg!(windows) { "cmd" } else { "" });
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, text).unwrap();
    #[cfg(unix)]
    fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    path
}

fn same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().unwrap() == other.canonicalize().unwrap()
}

#[test]
fn a_name_is_found_in_the_servers_own_path_with_the_systems_extension() {
    let folder = TempDir::new().unwrap();
    let npx = launcher(folder.path(), "bin/npx", "");
    let bin = folder.path().join("bin");
    assert!(same_file(&find_program("npx", folder.path(), Some(bin.as_os_str())).unwrap(), &npx));
}

#[test]
fn a_path_with_a_space_is_one_program() {
    let folder = TempDir::new().unwrap();
    let server = launcher(folder.path(), "My Tools/srv", "");
    assert!(same_file(&find_program("./My Tools/srv", folder.path(), None).unwrap(), &server));
}

#[test]
fn each_reason_for_not_finding_a_program_has_its_own_advice() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("server.py"), "").unwrap();
    let empty = folder.path().join("empty");
    fs::create_dir(&empty).unwrap();
    for (command, advice) in [
        ("srv --stdio", "move any arguments to `args`"),
        ("npx -y @scope/server", "move any arguments to `args`"),
        ("npx", "install Node.js"),
        ("./nothing", "check the path"),
        ("./empty", "is a folder"),
        ("server.py", "write `./server.py`"),
        ("'./My Tools/srv'", "drop the quotes"),
        #[cfg(unix)]
        ("./server.py", "is not executable"),
    ] {
        let error = find_program(command, folder.path(), Some(empty.as_os_str())).unwrap_err();
        assert!(error.to_string().contains(advice), "{command}: {error}");
    }
}

#[tokio::test]
async fn a_missing_folder_is_not_blamed_on_the_program() {
    let folder = TempDir::new().unwrap();
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.current_dir(folder.path().join("gone"));
    assert!(
        Process::spawn(command, process::Role::Command)
            .unwrap_err()
            .to_string()
            .starts_with("there is no folder")
    );
}

#[tokio::test]
#[cfg(unix)]
async fn no_such_file_about_a_script_that_is_plainly_there_means_its_interpreter() {
    let folder = TempDir::new().unwrap();
    for (text, why) in [
        ("#!/bin/sh\r\n", "the script has Windows line endings (CRLF); save it with LF"),
        ("#!/no/python\n", "the script's interpreter, `/no/python`, was not found"),
    ] {
        let script = launcher(folder.path(), "script", text);
        // Another test's fork may hold the script open for writing, for an instant.
        let error = loop {
            let error = Process::spawn(Command::new(&script), process::Role::Command).unwrap_err();
            if error.kind() != std::io::ErrorKind::ExecutableFileBusy {
                break error;
            }
        };
        assert_eq!(error.to_string(), why);
    }
}
