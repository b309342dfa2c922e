//! One run of a hook. It may hang, flood, never read its input, or leave a child behind.

use std::path::PathBuf;
use std::pin::pin;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use plugin_files::Owner;
use plugin_files::hooks::Hook;
use process::{Process, Role};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;
use tokio::time::timeout;

/// For each of stdout and stderr. An `updatedInput` may hold a whole file.
const MAX_MIB: u64 = 16;

/// A child that the hook left behind may hold its pipes open for ever.
const LAST_WORDS: Duration = Duration::from_millis(200);

/// If we were started by Claude Code, these are about its session and not ours.
const NOT_OURS: [&str; 3] = ["CLAUDE_ENV_FILE", "CLAUDE_PLUGIN_DATA", "CLAUDE_PLUGIN_ROOT"];

/// How a hook ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Exit {
    /// Its exit status.
    pub code: i32,
    /// What it printed, trimmed.
    pub stdout: String,
    /// The same for stderr.
    pub stderr: String,
}

/// Runs `hook`. However this ends, all that the hook started ends too.
pub(crate) async fn run(hook: &Hook, stdin: &str) -> Result<Exit> {
    if let Some(why) = &hook.cannot_run {
        bail!("{why}");
    }
    let _spinner = terminal::waiting(hook.status_message.as_deref().unwrap_or("a hook"));
    let process = Process::spawn(command(hook)?, role(hook)).context("it could not be started")?;
    let late = |_| anyhow!("it gave no answer within its timeout of {:?}", hook.timeout);
    timeout(hook.timeout, converse(process, stdin)).await.map_err(late)?
}

/// The files that a hook's command names, or would run if they were there.
pub(crate) fn scripts(hook: &Hook) -> Vec<PathBuf> {
    let words = match &hook.args {
        Some(args) => [std::slice::from_ref(&hook.command), args].concat(),
        None => shlex::split(&hook.command).unwrap_or_default(),
    };
    let file = |word: &String| {
        let mut word = fill(word.trim_end_matches(';'), hook, |_| true);
        for (name, value) in &hook.variables {
            word = word.replace(&format!("${name}"), &value.to_string_lossy());
        }
        let in_home = ["~/", "$HOME/", "${HOME}/"].iter().find_map(|it| word.strip_prefix(it));
        let path = match in_home.zip(std::env::home_dir()) {
            Some((rest, home)) => home.join(rest),
            None => hook.folder.join(&word),
        };
        let may_come = word.contains('/') && !word.contains(['*', '?', '[']) && !path.exists();
        (path.is_file() || may_come).then_some(path)
    };
    words.iter().filter_map(file).collect()
}

/// A sandbox is for other people's code. It must not keep the user's own guard from running.
fn role(hook: &Hook) -> Role<'_> {
    match data_folder(hook) {
        None if hook.owner == Owner::User => Role::OwnHook,
        data => Role::Hook { data: data.map(PathBuf::as_path) },
    }
}

fn data_folder(hook: &Hook) -> Option<&PathBuf> {
    hook.variables.iter().find(|(name, _)| *name == "CLAUDE_PLUGIN_DATA").map(|(_, folder)| folder)
}

fn command(hook: &Hook) -> Result<Command> {
    let mut command;
    if let Some(args) = &hook.args {
        let program = fill(&hook.command, hook, |_| true);
        command = Command::new(process::find_program(&program, &hook.folder, None)?);
        command.args(args.iter().map(|arg| fill(arg, hook, |_| true)));
    } else {
        // A folder's name must stay text. If it is not plain, bash takes it from the environment.
        let is_plain =
            |value: &str| value.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
        command = Command::new(process::find_bash()?);
        command.args(["-c", "--", &fill(&hook.command, hook, is_plain)]);
    }
    for name in models::KEY_VARIABLES.iter().chain(&NOT_OURS) {
        command.env_remove(name);
    }
    if let Some(data) = data_folder(hook) {
        std::fs::create_dir_all(data).with_context(|| format!("cannot make {}", data.display()))?;
    }
    command.envs(hook.variables.clone()).current_dir(&hook.folder);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    Ok(command)
}

fn fill(text: &str, hook: &Hook, may_stand: impl Fn(&str) -> bool) -> String {
    hook.variables.iter().fold(text.into(), |text, (name, value)| {
        let value = value.to_string_lossy();
        if may_stand(&value) { text.replace(&format!("${{{name}}}"), &value) } else { text }
    })
}

async fn converse(mut process: Process, text: &str) -> Result<Exit> {
    let pipes = process.stdin().zip(process.stdout()).zip(process.stderr());
    let ((mut stdin, stdout), stderr) = pipes.context("its pipes are missing")?;
    let (mut out, mut err) = (Vec::new(), Vec::new());
    let status = {
        // A hook need not read its input, so a broken pipe is no fault.
        let feed = async move { stdin.write_all(text.as_bytes()).await.or(anyhow::Ok(())) };
        let mut talk =
            pin!(async { tokio::try_join!(feed, read(stdout, &mut out), read(stderr, &mut err)) });
        tokio::select! {
            talked = &mut talk => {
                talked?;
                process.wait().await?
            }
            status = process.wait() => {
                timeout(LAST_WORDS, talk).await.ok().transpose()?;
                status?
            }
        }
    };
    let code = status.code().with_context(|| format!("it was ended by {status}"))?;
    // A hook's "no" must count even if its reason is not text.
    let lossy = |bytes| String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').into();
    let text =
        |bytes| disk::decode(bytes).map_or_else(|_| lossy(bytes), |it| it.text).trim().into();
    Ok(Exit { code, stdout: text(&out), stderr: text(&err) })
}

async fn read(pipe: impl AsyncRead + Unpin, bytes: &mut Vec<u8>) -> Result<()> {
    let count = pipe.take((MAX_MIB << 20) + 1).read_to_end(bytes).await?;
    ensure!(count as u64 <= MAX_MIB << 20, "it printed more than the limit of {MAX_MIB} MiB");
    Ok(())
}
