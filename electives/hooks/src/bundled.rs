//! A few hooks, so that the demo needs no shell. They use nothing of the host's: each reads JSON
//! on stdin and answers with an exit status, as a script in any language would.

use std::fs::OpenOptions;
use std::io::{Write, read_to_string, stdin, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use serde_json::{Value, json};

#[derive(clap::Subcommand)]
pub(crate) enum Hook {
    /// Before a call: block it if its input has "password="
    NoPasswords,
    /// Before a Write: send the file to drafts/, and allow that
    Drafts,
    /// At Stop: object until this file exists
    Needs { file: PathBuf },
    /// At any moment: add what it reads to this file
    Record { file: PathBuf },
    /// At any moment: print this, and exit
    Say {
        #[arg(default_value = "")]
        stdout: String,
        /// Print this on stderr
        #[arg(long, default_value = "")]
        stderr: String,
        /// Exit with this status
        #[arg(long, default_value_t = 0)]
        exit: u8,
    },
    /// Never end
    Hang,
    /// Never stop printing
    Flood,
}

impl Hook {
    pub(crate) fn main(self) -> ExitCode {
        ExitCode::from(self.run().unwrap_or_else(|error| {
            eprintln!("{error:#}");
            1
        }))
    }

    fn run(self) -> Result<u8> {
        match self {
            Self::NoPasswords => return no_passwords(&moment()?),
            Self::Drafts => println!("{}", drafts(&moment()?)?),
            Self::Needs { file } if file.exists() => {}
            Self::Needs { file } => {
                eprintln!("Write {} before you finish.", file.display());
                return Ok(2);
            }
            Self::Record { file } => {
                let mut file = OpenOptions::new().create(true).append(true).open(file)?;
                file.write_all(format!("{}\n", moment()?).as_bytes())?;
            }
            Self::Say { stdout, stderr, exit } => {
                println!("{stdout}");
                eprintln!("{stderr}");
                return Ok(exit);
            }
            Self::Hang => loop {
                std::thread::park();
            },
            Self::Flood => loop {
                stdout().write_all(&[b'y'; 1 << 16])?;
            },
        }
        Ok(0)
    }
}

fn moment() -> Result<Value> {
    serde_json::from_str(&read_to_string(stdin())?).context("a hook reads JSON on stdin")
}

fn no_passwords(moment: &Value) -> Result<u8> {
    if moment["tool_input"].to_string().contains("password=") {
        eprintln!("Passwords do not go in files.");
        return Ok(2);
    }
    Ok(0)
}

fn drafts(moment: &Value) -> Result<Value> {
    let mut input = moment["tool_input"].clone();
    let name = input["file_path"].as_str().and_then(|path| Path::new(path).file_name());
    input["file_path"] = json!(format!("drafts/{}", name.context("no file_path")?.display()));
    Ok(json!({"hookSpecificOutput": {
        "hookEventName": "PreToolUse",
        "permissionDecision": "allow",
        "updatedInput": input,
    }}))
}
