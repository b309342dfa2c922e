//! The program that is being examined.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use process::Process;
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::Command;
use tokio::time::timeout;

const DEFAULT_TIMEOUT_SECS: u32 = 20;
/// Output past this is read and dropped.
const KEEP_BYTES: u64 = 1 << 20;

pub(crate) struct Program {
    path: PathBuf,
    arguments: Vec<OsString>,
    pub(crate) timeout: Duration,
}

pub(crate) struct Ended {
    /// `None` if it ran out of time.
    pub(crate) status: Option<ExitStatus>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Program {
    /// It will run in another folder, so whatever names a file from this one is made absolute.
    pub(crate) fn find(words: &[OsString]) -> Result<Self> {
        let here = std::env::current_dir().context("cannot tell which folder this is")?;
        let (name, arguments) = words.split_first().context("name a program after --")?;
        let path = process::find_program(&name.to_string_lossy(), &here, None)?;
        let absolute = |word: &OsString| {
            let path = Path::new(word);
            // A bare word such as `run` stays one, though a folder here has that name.
            let is_path = path.is_file() || path.exists() && path.components().count() > 1;
            if is_path { here.join(path).into() } else { word.clone() }
        };
        let chosen = std::env::var("COURSE_TEST_TIMEOUT").ok().map(|seconds| seconds.parse());
        let chosen =
            chosen.transpose().context("COURSE_TEST_TIMEOUT must be a number of seconds")?;
        let timeout = Duration::from_secs(chosen.unwrap_or(DEFAULT_TIMEOUT_SECS).into());
        Ok(Self { path, arguments: arguments.iter().map(absolute).collect(), timeout })
    }

    /// Runs it once, with none of the user's keys, and leaves nothing of it running.
    pub(crate) async fn run(
        &self,
        prompt: &str,
        folder: &Path,
        base_url: &str,
        denied: &[String],
    ) -> Result<Ended> {
        let mut command = Command::new(&self.path);
        command.args(&self.arguments).arg(prompt).current_dir(folder).env("PWD", folder);
        for name in models::KEY_VARIABLES.iter().chain(&["AGENT_DENY", "AGENT_MODEL"]) {
            command.env_remove(name);
        }
        command.envs((!denied.is_empty()).then(|| ("AGENT_DENY", denied.join(","))));
        command.env("OPENAI_BASE_URL", base_url);
        // A proxy could not reach our loopback.
        command.envs([("NO_PROXY", "127.0.0.1"), ("no_proxy", "127.0.0.1")]);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());

        let mut process = Process::spawn(command, process::Role::Command)
            .with_context(|| format!("cannot start {}", self.path.display()))?;
        let pipes = process.stdout().zip(process.stderr()).context("it has no pipes")?;
        let (mut status, mut stdout, mut stderr) = (None, Vec::new(), Vec::new());
        let ends = async {
            status = process.wait().await.ok();
            // Its servers may still hold the pipes.
            drop(process);
        };
        let all =
            async { tokio::join!(ends, keep(pipes.0, &mut stdout), keep(pipes.1, &mut stderr)) };
        _ = timeout(self.timeout, all).await;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace("\r\n", "\n");
        Ok(Ended { status, stdout: text(&stdout), stderr: text(&stderr) })
    }
}

async fn keep(mut pipe: impl AsyncRead + Unpin, kept: &mut Vec<u8>) {
    _ = (&mut pipe).take(KEEP_BYTES).read_to_end(kept).await;
    _ = tokio::io::copy(&mut pipe, &mut tokio::io::sink()).await;
}
