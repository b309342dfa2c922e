//! `tools` and `call`: the pool, with no model in the way.

use anyhow::{Context, Result, bail};
use models::{Output, Status, ToolCall, ToolSpec};
use s01_loop::{Toolbox, commands::Talk};
use serde::de::IgnoredAny;
use serde_json::Value;
use terminal::{Event, Flags, Interrupted, Turn};

use crate::{Batch, Dispatch};

/// What can be done with a set of tools.
#[derive(clap::Subcommand)]
pub enum Command {
    /// `ask` or `chat`.
    #[command(flatten)]
    Talk(Talk),
    /// List the tools, as the model sees them
    Tools {
        /// Print JSON, with each tool's schema
        #[arg(long)]
        json: bool,
    },
    /// Call one tool, on the same path as a model's call, and print the result as JSON
    Call(Call),
}

/// A call that is typed on the command line.
#[derive(clap::Args)]
pub struct Call {
    /// The tool
    name: String,
    /// Its arguments, as a JSON object
    #[arg(value_name = "JSON", default_value = "{}")]
    arguments: String,
}

impl Command {
    /// Finds wrong usage at once, for a host whose tools take a while to start.
    pub fn check(&self, flags: &Flags) -> Result<()> {
        match self {
            Self::Talk(_) => flags.model().map(drop),
            Self::Call(call) => call.arguments().map(drop),
            Self::Tools { .. } => Ok(()),
        }
    }

    /// Runs the command over `tools`.
    pub async fn run(self, flags: &Flags, tools: impl Dispatch + 'static) -> Result<()> {
        match self {
            Self::Talk(talk) => {
                let agent = s01_loop::commands::agent(flags, flags.model()?, Batch::new(tools));
                return talk.run(&agent).await;
            }
            Self::Tools { json: true } => terminal::print_json(&tools.list().await),
            Self::Tools { json: false } => terminal::print(table(&tools.list().await)),
            Self::Call(call) => {
                let output = call.run(tools).await?;
                terminal::print_json(&output);
                return exit_with(output.status);
            }
        }
        Ok(())
    }
}

impl Call {
    /// The tool that is called.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Makes the call just as the loop would, through a `Batch`.
    pub async fn run(&self, tools: impl Dispatch) -> Result<Output> {
        let arguments = self.arguments()?;
        let calls = [ToolCall { id: "call_1".into(), name: self.name.clone(), arguments }];

        let turn = Turn::begin();
        terminal::report(Event::Call(&calls[0]));
        let output = Batch::new(tools).run(&calls, turn.stop()).await.remove(0).output;
        terminal::report(Event::Result { call: &calls[0], output: &output });
        Ok(output)
    }

    fn arguments(&self) -> Result<Value> {
        let advice = r#"the arguments are not JSON; write them like '{"path": "notes.txt"}'"#;
        serde_json::from_str::<IgnoredAny>(&self.arguments)
            .context(advice)
            .and_then(|_| models::parse_exact(&self.arguments))
            .map_err(terminal::usage)
    }
}

/// Gives `call` the exit status that its result deserves.
pub fn exit_with(status: Status) -> Result<()> {
    match status {
        Status::Ok => Ok(()),
        Status::Cancelled => bail!(Interrupted),
        _ => bail!("the call ended with the status `{status}`"),
    }
}

/// One line for each tool: its name, and the first sentence of its description.
pub fn table(tools: &[ToolSpec]) -> String {
    let width = tools.iter().map(|tool| tool.name.len()).max().unwrap_or(0);
    let line = |tool: &ToolSpec| {
        let first_line = tool.description.trim().lines().next().unwrap_or("");
        let sentence = first_line.split_inclusive(". ").next().unwrap_or("");
        format!("{:width$}  {sentence}", tool.name).trim_end().to_owned()
    };
    tools.iter().map(line).collect::<Vec<_>>().join("\n")
}
