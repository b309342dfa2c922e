//! Running a hook, and the JSON that Claude Code's hooks read and write. What follows from it is
//! decided in the folder above.
//!
//! | File            | Its job                                              |
//! |-----------------|------------------------------------------------------|
//! | `call.rs`       | Our tools, under Claude Code's names and fields      |
//! | `moment.rs`     | What a hook reads on stdin                           |
//! | `transcript.rs` | The history, in a file for a hook to read            |
//! | `wanted.rs`     | Whether a hook is for this moment                    |
//! | `condition.rs`  | Whether a call fits a hook's rule                    |
//! | `command.rs`    | One run of a hook, bounded in time and in output     |
//! | `answer.rs`     | What a hook may print on stdout                      |
//! | `untidy.rs`     | What it plainly meant, if it printed something else  |
//! | `shown.rs`      | How a run appears in the transcript and in the trace |

mod answer;
mod call;
mod command;
mod condition;
mod moment;
mod shown;
mod transcript;
mod untidy;
mod wanted;

pub(crate) use answer::{Answer, WITHHELD};
pub(crate) use call::Call;
pub(crate) use command::{Exit, run, scripts};
pub(crate) use moment::Moment;
pub(crate) use shown::show;
pub(crate) use transcript::Transcript;
pub(crate) use untidy::salvage;
pub(crate) use wanted::Wanted;
