//! When to search. A search costs a turn, so a short list is better sent whole.

use models::ToolSpec;

/// Under `auto`, the most tools of servers that are sent whole, and the most bytes of them.
const FEW_TOOLS: usize = 30;
const FEW_BYTES: usize = 10_000;

/// The flag that this elective adds.
#[derive(clap::Args, Clone, Debug, Default)]
#[group(skip)]
pub struct Flags {
    /// When the model must search for servers' tools, and is not sent them all
    #[arg(long = "tool-search", id = "tool_search", global = true, value_name = "WHEN")]
    #[arg(value_enum, default_value_t, help_heading = "Servers")]
    pub when: When,
}

/// When servers' tools are left out of a request until they are found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum When {
    /// If they are more than 30, or more than 10 kB
    #[default]
    Auto,
    /// Always
    On,
    /// Never
    Off,
}

impl When {
    pub(crate) fn applies_to(self, tools: &[&ToolSpec]) -> bool {
        let bytes = |tool: &&ToolSpec| serde_json::to_vec(tool).map_or(0, |json| json.len());
        match self {
            Self::Auto => {
                tools.len() > FEW_TOOLS || tools.iter().map(bytes).sum::<usize>() > FEW_BYTES
            }
            Self::On => !tools.is_empty(),
            Self::Off => false,
        }
    }
}
