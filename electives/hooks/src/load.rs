//! Whose hooks may run. A hook is a command that runs as you, with no gate before it. So cloning a
//! repository must not be enough to start one, and the model must not be able to write one.

use std::env::current_exe;
use std::path::PathBuf;

use anyhow::Result;
use config::Consent;
use plugin_files::hooks::{self, HookFile};
use plugin_files::{Owner, Places};
use s01_loop::Workspace;
use s07_permissions::Policy;

use crate::Runner;
use crate::protocol::{Transcript, Wanted};

/// What consent is kept under, beside the same file's servers and permissions.
const SUBJECT: &str = "(hooks)";

/// The flag that this elective adds.
#[derive(Clone, Debug, clap::Args)]
#[group(id = "hooks")]
#[command(next_help_heading = "Hooks")]
pub struct Flags {
    /// How often Stop hooks may keep one turn going
    #[arg(long, global = true, value_name = "N", default_value_t = Self::default().max_stop_blocks)]
    max_stop_blocks: usize,
}

impl Default for Flags {
    fn default() -> Self {
        Self { max_stop_blocks: 8 }
    }
}

impl Flags {
    /// The hooks of the user, of the `named` settings files and of plugins, and those of the
    /// project that the user agrees to.
    pub async fn load(&self, places: &Places, named: &[PathBuf]) -> Result<Runner> {
        let files = hooks::find(places, named).map_err(terminal::usage)?;
        let mut protected = hooks::places_to_protect(places);
        protected.extend(files.iter().map(|file| file.path.clone()));

        let mut hooks: Vec<_> = agreed(files, places).await?;
        for hook in &mut hooks {
            hook.variables.push(("AGENT_EXE", current_exe()?));
            protected.extend(crate::protocol::scripts(hook, places.project()));
        }
        Ok(Runner {
            hooks: Wanted::new(hooks, &Workspace::open(places.project())?)
                .map_err(terminal::usage)?,
            project: places.project().to_owned(),
            protected,
            servers_of_plugins: hooks::servers_of_plugins(places),
            max_stop_blocks: self.max_stop_blocks,
            transcript: Transcript::new()?,
            mode: Default::default(),
            progress: Default::default(),
        })
    }
}

impl Runner {
    /// Makes every write to a file of hooks, or to a script that a hook names, ask.
    pub fn protect(&self, policy: Policy) -> Policy {
        self.protected.iter().fold(policy, Policy::protect)
    }
}

async fn agreed(mut files: Vec<HookFile>, places: &Places) -> Result<Vec<hooks::Hook>> {
    // If all are switched off, there is nothing more to ask about.
    files.sort_by_key(|file| (!file.disables_all, file.disables_all && file.owner != Owner::User));
    let mut hooks = Vec::new();
    for file in files {
        file.warnings.iter().for_each(terminal::warn);
        let has_effect = file.disables_all || !file.hooks.is_empty();
        if has_effect && (file.owner == Owner::User || has_consent(&file, places).await?) {
            if file.disables_all {
                let name = places.show(&file.path);
                terminal::note(format!("No hook runs: {name} has disableAllHooks."));
                return Ok(Vec::new());
            }
            hooks.extend(file.hooks);
        }
    }
    Ok(hooks)
}

/// An "always" is kept outside the project, and is for this very content: a change asks again.
async fn has_consent(file: &HookFile, places: &Places) -> Result<bool> {
    let consent = Consent::open(places.home())?;
    if consent.has(&file.path, SUBJECT, &file.terms) {
        return Ok(true);
    }
    let name = places.show(&file.path);
    let question = match file.disables_all {
        true => format!("{name} wants to switch off all hooks, yours too."),
        false => format!("{name} wants to run these hooks. They will run as you."),
    };
    let choices = [('y', "yes, this once"), ('a', "always, until they change"), ('n', "no")];
    match terminal::choose(&question, &terminal::pretty_json(&file.terms), &choices).await {
        Some('y') => Ok(true),
        Some('a') => consent.give(&file.path, SUBJECT, &file.terms).map(|()| true),
        Some(_) => Ok(false),
        None => {
            terminal::warn(format!(
                "what {name} says about hooks is skipped, since nobody has agreed to it. \
                 Run this in a terminal, or name it with --settings or --plugin-dir"
            ));
            Ok(false)
        }
    }
}
