//! Real processes, started and ended. The scripts are for `sh`, so most tests need Unix.

mod finding;
#[cfg(unix)]
mod running;
#[cfg(unix)]
mod trees;

#[cfg(unix)]
fn sh(script: &str) -> tokio::process::Command {
    let mut command = tokio::process::Command::new("sh");
    command.args(["-c", script]);
    command
}

/// The state letter of a process, or `None` if it is gone. `Z` is a zombie.
#[cfg(unix)]
fn state_of(id: &str) -> Option<char> {
    let id: u32 = id.trim().parse().expect("a process id");
    if cfg!(target_os = "linux") {
        let stat = std::fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
        return stat.rsplit_once(") ")?.1.chars().next();
    }
    let ps = std::process::Command::new("ps").args(["-o", "stat=", "-p", &id.to_string()]).output();
    String::from_utf8(ps.unwrap().stdout).unwrap().trim().chars().next()
}

#[cfg(unix)]
async fn until_dead(id: &str) {
    for _ in 0..3000 {
        if matches!(state_of(id), None | Some('Z' | 'X')) {
            return;
        }
        tokio::time::sleep(std::time::Duration::from_millis(10)).await;
    }
    panic!("process {id} is still running");
}
