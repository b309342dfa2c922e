//! The flags, and putting both defences round s19a's host.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use config::Launch;
use s01_loop::Workspace;
use s07_permissions::Policy;
use s19a_capability_layers::{Host, Setup};

use crate::confine::{COMMANDS, Enforced, Sandbox};
use crate::{pinned::Pinned, pins::Pins, sandbox};

/// Which defences to use.
#[derive(Clone, Debug, Default, clap::Args)]
#[group(id = "defences")]
#[command(next_help_heading = "Defences")]
pub struct Flags {
    /// Hold back a server's tools that are new or changed since its first use, until `mcp trust`
    #[arg(long, global = true)]
    pub pin: bool,
    /// Confine commands and stdio servers to the workspace, with no keys and no network
    #[arg(long, global = true)]
    pub sandbox: bool,
    /// In the sandbox, let this server use the network; `bash` for commands. May be repeated
    #[arg(long, global = true, value_name = "NAME", requires = "sandbox")]
    pub allow_network: Vec<String>,
}

/// The defences that are up. Keep this until the end: it owns the sandbox's temporary folder.
pub struct Defences {
    pins: Option<Arc<Pins>>,
    sandbox: Option<Enforced>,
    online: Vec<String>,
}

impl Flags {
    /// Call this before `setup` is used, or anything is started. The sandbox then holds until the
    /// process ends.
    pub fn raise(&self, setup: &mut Setup) -> Result<Defences> {
        let online = self.allow_network.clone();
        let sandbox = || {
            let home = setup.home.tilde.clone().context("there is no home folder; set HOME")?;
            let secrets = sandbox::credentials(&home, &setup.home);
            let (workspace, online) = (setup.workspace.root().into(), online.clone());
            Sandbox { workspace, home, secrets, online }.enforce(&setup.mcp_configs)
        };
        let sandbox = self.sandbox.then(sandbox).transpose();
        let sandbox = sandbox.context("nothing was run").map_err(terminal::usage)?;
        if self.sandbox {
            // The file tools run in the host, which has no walls. They must not be the way round.
            setup.workspace = Workspace::confined(setup.workspace.root())?;
        }
        let pins = self.pin.then(|| Pins::open(&setup.home)).transpose()?.map(Arc::new);
        Ok(Defences { pins, sandbox, online })
    }

    /// A defence that is accepted must hold, so a command that cannot use these refuses them.
    pub fn refuse(&self, why: &str) -> Result<()> {
        let error = anyhow!("--pin and --sandbox would not hold here: {why}");
        if self.pin || self.sandbox { Err(terminal::usage(error)) } else { Ok(()) }
    }
}

impl Defences {
    /// Pins the host's servers, and returns the policy for its gate. Call it before `host.start()`.
    pub async fn guard(&self, host: &mut Host, policy: Policy) -> Result<Policy> {
        if let Some(pins) = self.pins.clone() {
            host.wrap_servers(move |server| Arc::new(Pinned { server, pins: pins.clone() })).await;
        }
        let policy = host.protect(policy);
        if self.sandbox.is_none() {
            return Ok(policy);
        }
        self.point_out_gaps(host);
        // A command with the network could send the project away, so then it asks as it did before.
        match self.online.iter().any(|name| name == COMMANDS) {
            true => Ok(policy),
            false => policy.allow("Bash"),
        }
    }

    fn point_out_gaps(&self, host: &Host) {
        for name in self.online.iter().filter(|it| *it != COMMANDS && host.server(it).is_err()) {
            terminal::warn(format!("--allow-network names `{name}`, but there is no such server"));
        }
        for server in host.servers() {
            let (name, config) = (server.name(), &server.entry().config);
            if !config.disabled && matches!(config.launch, Ok(Launch::Http(_) | Launch::Sse(_))) {
                terminal::warn(format!("server `{name}` is remote, so it is outside the sandbox"));
            }
        }
    }
}
