//! The flags of every chapter and every elective.

use crate::Resume;

/// All that the command line can say about an agent.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
#[group(skip)]
#[non_exhaustive]
pub struct Flags {
    /// `--continue` and `--resume`.
    #[command(flatten)]
    pub resume: Resume,
    /// `--system`.
    #[command(flatten)]
    pub instructions: instructions::Flags,
    /// `--context-window`.
    #[command(flatten)]
    pub compaction: compaction::Flags,
    /// Those of s01 to s19a.
    #[command(flatten)]
    pub chapters: s19a_capability_layers::Flags,
    /// `--tool-search`.
    #[command(flatten)]
    pub search: tool_search::Flags,
    #[command(flatten)]
    pub(crate) hooks: hooks::Flags,
    #[command(flatten)]
    pub(crate) subagents: subagents::Flags,
    /// `--pin` and `--sandbox`.
    #[command(flatten)]
    pub trust: trust::Flags,
}
