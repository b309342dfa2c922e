//! The `mcp` commands.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::{Map, Value, json};
use terminal::{print, usage};

use super::{Rules, edit, status, with_host};
use crate::layer1_config::{Places, read, read_all, trust, winners};
use crate::{Entry, Flags, Scope, Setup};

/// A command that manages servers.
#[derive(clap::Subcommand)]
pub enum Mcp {
    /// Connect to every server, and show where it comes from and how it is doing
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Add a server: `add NAME URL`, or `add NAME -- COMMAND [ARGS]...`
    Add(Add),
    /// Add or replace a server's whole entry, given as JSON
    Set(Set),
    /// Remove a server's entry, and its tokens
    Remove(Which),
    /// Switch a server on again
    Enable(Which),
    /// Switch a server off, and keep its entry
    Disable(Which),
    /// Connect to one server, and show what it offers
    Probe(Named),
    /// Log in to a server, in your browser
    Login(Named),
    /// Forget a server's tokens
    Logout(Named),
    /// Agree to run a server that this project declares, as it is now written
    Trust {
        /// The server. With none, all that the project declares
        name: Option<String>,
        /// Take the consent back
        #[arg(long)]
        revoke: bool,
    },
}

#[derive(clap::Args)]
pub struct Named {
    /// The server
    name: String,
}

#[derive(clap::Args)]
pub struct Which {
    /// The server
    name: String,
    /// Whose entry. By default, the one that is in use
    #[arg(long, short)]
    scope: Option<Scope>,
}

#[derive(clap::Args)]
pub struct Set {
    /// The server
    name: String,
    /// Its entry, as it would stand in a .mcp.json
    #[arg(value_name = "JSON")]
    entry: String,
    /// Whose entry it is
    #[arg(long, short, default_value = "local")]
    scope: Scope,
}

#[derive(clap::Args)]
pub struct Add {
    /// What to call it
    name: String,
    /// Its URL, or its command and arguments
    #[arg(required = true, value_name = "URL|COMMAND")]
    target: Vec<String>,
    /// Whose entry it is
    #[arg(long, short, default_value = "local")]
    scope: Scope,
    /// By default http for a URL, or sse if the URL ends in /sse
    #[arg(long, short, value_parser = ["stdio", "http", "sse"])]
    transport: Option<String>,
    /// A variable for a command. May be repeated
    #[arg(long, short, value_name = "NAME=VALUE")]
    env: Vec<String>,
    /// A header for a URL. May be repeated
    #[arg(long, short = 'H', value_name = "NAME: VALUE")]
    header: Vec<String>,
}

impl Mcp {
    pub(super) async fn run(self, flags: &Flags, mut setup: Setup) -> Result<()> {
        setup.ask_to_trust = false; // That is what `mcp trust` is for.
        let places = setup.places();
        match self {
            Self::List { json } => {
                with_host(setup, async |host| status::list(host, json).await).await?
            }
            Self::Probe(Named { name }) => {
                let rules = Rules::of(flags.gate.policy(&setup.workspace, &setup.home).await?);
                with_host(setup, async |host| status::probe(&host.server(&name)?, &rules).await)
                    .await?;
            }
            Self::Login(Named { name }) => {
                with_host(setup, async |host| host.server(&name)?.log_in().await).await?;
                print(format!("Logged in to `{name}`."));
            }
            Self::Logout(Named { name }) => {
                with_host(setup, async |host| {
                    let was_in = host.server(&name)?.log_out()?;
                    print(format!(
                        "{} `{name}`.",
                        if was_in { "Logged out of" } else { "Not logged in to" }
                    ));
                    Ok(())
                })
                .await?;
            }
            Self::Add(add) => {
                let taken =
                    Which { name: add.name.clone(), scope: Some(add.scope) }.find(&places)?;
                ensure!(taken.is_none(), "`{}` is there already; `mcp set` replaces it", add.name);
                edit::put(&places, add.scope, &add.name, &add.entry().map_err(usage)?)?;
                done("Added", &add.name, add.scope);
            }
            Self::Set(Set { name, entry, scope }) => {
                let entry = config::Document::parse(Path::new("JSON"), &entry)?.get()?;
                let replaced = Which { name: name.clone(), scope: Some(scope) }.find(&places)?;
                edit::put(&places, scope, &name, &entry)?;
                done("Set", &name, scope);
                replaced.iter().for_each(|old| edit::forget_login(&places, old));
            }
            Self::Remove(which) => {
                let entry = which.entry(&places)?;
                edit::remove(&places, &entry)?;
                done("Removed", &which.name, entry.scope);
                edit::forget_login(&places, &entry);
            }
            Self::Enable(which) => {
                let scope = edit::set_disabled(&places, &which.entry(&places)?, false)?;
                let after = Which { name: which.name.clone(), scope: Some(scope) }.find(&places)?;
                if let Some(Entry { config, .. }) = after.filter(|entry| entry.config.disabled) {
                    let (name, file) = (config.name, config.file.display());
                    bail!("`{name}` is still off: a list in {file} says so; take it off that list");
                }
                done("Enabled", &which.name, scope);
            }
            Self::Disable(which) => {
                let scope = edit::set_disabled(&places, &which.entry(&places)?, true)?;
                done("Disabled", &which.name, scope);
            }
            Self::Trust { name, revoke } => set_trust(&places, name.as_deref(), !revoke)?,
        }
        Ok(())
    }
}

fn done(verb: &str, name: &str, scope: Scope) {
    print(format!("{verb} `{name}` in the {} scope.", scope.name()));
}

fn set_trust(places: &Places, name: Option<&str>, trusted: bool) -> Result<()> {
    let mut entries = [read(places, Scope::Project)?, read(places, Scope::Plugin)?].concat();
    entries.retain(|entry| entry.found && name.is_none_or(|name| name == entry.config.name));
    if entries.is_empty() {
        let name = name.map(|name| format!(" `{name}`")).unwrap_or_default();
        return Err(usage(anyhow!(
            "this project declares no server{name}, so there is nothing to trust"
        )));
    }
    for entry in &entries {
        trust::set(&places.home, entry, trusted)?;
        let (name, written) = (&entry.config.name, terminal::pretty_json(&entry.config.terms()));
        print(match trusted {
            true => format!("Trusted `{name}`, for as long as its entry is this:\n{written}"),
            false => format!("`{name}` is no longer trusted."),
        });
    }
    Ok(())
}

impl Which {
    fn find(&self, places: &Places) -> Result<Option<Entry>> {
        let mut entries = self.scope.map_or_else(|| read_all(places), |it| read(places, it))?;
        entries.retain(|entry| entry.config.name == self.name);
        Ok(winners(entries).pop())
    }

    fn entry(&self, places: &Places) -> Result<Entry> {
        let place = self.scope.map(|it| format!(" in the {} scope", it.name())).unwrap_or_default();
        let missing =
            || usage(anyhow!("there is no server `{}`{place}; see `mcp list`", self.name));
        self.find(places)?.ok_or_else(missing)
    }
}

impl Add {
    /// The entry, in the shape that other hosts read too.
    fn entry(&self) -> Result<Value> {
        let (first, rest) = self.target.split_first().context("give a URL or a command")?;
        let guess = match first.split_once("://") {
            Some((scheme, _)) if scheme.contains([' ', '/']) => "stdio",
            Some(_) if first.trim_end_matches('/').ends_with("/sse") => "sse",
            Some(_) => "http",
            None if self.transport.is_none() && has_port(first) => {
                bail!("`{first}` looks like a URL; write http:// or https:// before it")
            }
            None => "stdio",
        };
        let (mut entry, key, pairs) = match self.transport.as_deref().unwrap_or(guess) {
            "stdio" => {
                ensure!(self.header.is_empty(), "--header is for a URL; a command takes --env");
                (json!({"command": first, "args": rest}), "env", pairs(&self.env, '=')?)
            }
            remote => {
                ensure!(self.env.is_empty(), "--env is for a command; a URL takes --header");
                ensure!(rest.is_empty(), "a URL takes no arguments");
                (json!({"type": remote, "url": first}), "headers", pairs(&self.header, ':')?)
            }
        };
        if !pairs.is_empty() {
            entry[key] = pairs.into();
        }
        Ok(entry)
    }
}

/// `localhost:8000/mcp` does, and `C:/tools/server.exe` does not.
fn has_port(target: &str) -> bool {
    let host = target.split('/').next().unwrap_or_default();
    host.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok())
}

fn pairs(written: &[String], separator: char) -> Result<Map<String, Value>> {
    let pair = |text: &String| {
        let (name, value) = text.split_once(separator)?;
        Some((name.into(), if separator == ':' { value.trim() } else { value }.into()))
    };
    let pairs: Option<_> = written.iter().map(pair).collect();
    pairs.with_context(|| format!("write it as NAME{separator}VALUE"))
}
