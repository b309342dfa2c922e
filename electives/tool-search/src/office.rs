//! A made-up company, so that there are a thousand tools to try with nothing to install.
//! Each department is a real MCP server with a hundred. A tool only says what it was asked.

use std::path::Path;

use anyhow::{Context, Result};
use async_trait::async_trait;
use clap::builder::PossibleValuesParser;
use config::ServerEntry;
use models::Output;
use s02_tools::{Effect, Pool, Tool};
use s19_mcp::cli::{Flags, Serve};
use s19_mcp::{Plugin, variables};
use schemars::JsonSchema;
use serde::Deserialize;
use servers::Toolset;
use terminal::Scratch;

const MANIFEST: &str = include_str!("../plugins/office/.claude-plugin/plugin.json");

const DEPARTMENTS: [(&str, &str); 10] = [
    ("billing", "invoice payment refund quote coupon plan receipt payout dispute mandate"),
    ("sales", "lead deal forecast territory pitch partner tender renewal quota referral"),
    ("support", "ticket macro survey escalation guide warranty callback outage queue rating"),
    ("hiring", "candidate vacancy interview offer reference agency visa test trainee badge"),
    ("stock", "product shelf pallet supplier delivery barcode batch recall bundle sample"),
    ("legal", "contract clause patent licence claim waiver policy audit permit trademark"),
    ("design", "logo font palette mockup icon poster banner sketch theme layout"),
    ("press", "article campaign newsletter podcast slogan advert webinar poll story video"),
    ("building", "room desk key locker repair visitor meter alarm lift lease"),
    ("travel", "trip flight hotel train taxi expense passport itinerary allowance voucher"),
];

const ACTIONS: [(&str, &str); 10] = [
    ("create", "Create a new {}."),
    ("get", "Get one {}, with all its fields."),
    ("update", "Update the fields of one {}."),
    ("delete", "Delete one {} for good."),
    ("copy", "Make a copy of one {}."),
    ("approve", "Approve one {} that is waiting."),
    ("assign", "Assign one {} to a colleague."),
    ("lock", "Lock one {} against changes."),
    ("export", "Export one {} as a PDF."),
    ("cancel", "Cancel one {}, and keep its record."),
];

/// What `serve` can run.
#[derive(clap::Subcommand)]
pub(crate) enum Servers {
    /// One department of a made-up company, with a hundred tools
    Office(Office),
    #[command(flatten)]
    Bundled(servers::Bundled),
}

impl Serve for Servers {
    async fn run(self, flags: &Flags) -> Result<()> {
        match self {
            Self::Bundled(server) => server.run(flags).await,
            Self::Office(office) => {
                flags.gate.refuse("this server has no gate, so give them to its host")?;
                office.serve().await
            }
        }
    }
}

/// Which department to serve.
#[derive(clap::Args)]
pub(crate) struct Office {
    /// The department
    #[arg(value_parser = PossibleValuesParser::new(DEPARTMENTS.map(|(name, _)| name)))]
    department: String,
    /// Offer only this many of its hundred tools
    #[arg(long, value_name = "N", default_value_t = 100)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=100))]
    tools: u8,
}

impl Office {
    async fn serve(self) -> Result<()> {
        let found = DEPARTMENTS.iter().find(|(name, _)| *name == self.department);
        let things = found.context("there is no such department")?.1.split(' ');
        let chores = things.flat_map(|thing| {
            ACTIONS.map(|(verb, text)| Chore {
                name: format!("{verb}_{thing}"),
                description: text.replace("{}", thing),
            })
        });
        let pool = chores.take(self.tools.into()).try_fold(Pool::default(), Pool::with)?;
        wire::serve_stdio(Toolset::new(&self.department, pool)).await
    }
}

/// A folder to work in, and the ten departments' servers.
pub(crate) fn open(exe: &Path) -> Result<(Scratch, Vec<ServerEntry>)> {
    let scratch = Scratch::with_files(&[("office/.claude-plugin/plugin.json", MANIFEST)])?;
    let plugin = Plugin::load(&scratch.path().join("office"), &variables(scratch.path(), exe))?;
    Ok((scratch, plugin.servers))
}

struct Chore {
    name: String,
    description: String,
}

#[derive(Deserialize, JsonSchema)]
struct Args {
    /// Its reference, such as A-17
    id: String,
    /// Why, for the record
    reason: Option<String>,
}

#[async_trait]
impl Tool for Chore {
    type Args = Args;

    fn name(&self) -> &str {
        &self.name
    }

    fn description(&self) -> &str {
        &self.description
    }

    fn effect(&self, _: &Args) -> Effect {
        Effect::None
    }

    async fn run(&self, Args { id, reason }: Args) -> Result<Output> {
        let reason = reason.map(|reason| format!(" ({reason})")).unwrap_or_default();
        Ok(Output::ok(format!("Done: {} {id}{reason}.", self.name)))
    }
}
