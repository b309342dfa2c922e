//! JSON as people save it, and the server configs that they already have for other hosts.
//!
//! Read `servers/entry.rs` first: it turns one entry of a config file into a [`Launch`].
//!
//! | File                   | Its job                                                        |
//! |------------------------|----------------------------------------------------------------|
//! | `json/document.rs`     | A parsed file that remembers where each value was              |
//! | `json/syntax.rs`       | What counts as JSON, its limits, and naming the usual slips    |
//! | `json/mismatch.rs`     | Saying that a value has the wrong type without quoting it      |
//! | `json/error.rs`        | `FILE:LINE:COLUMN: what, and what to do`                       |
//! | `servers/shapes.rs`    | Where each host keeps its servers in a file                    |
//! | `servers/entry.rs`     | From one entry to how its server is started                    |
//! | `servers/fields.rs`    | Reading an entry's strings, lists and maps                     |
//! | `servers/launch.rs`    | The result: a command to run, or a URL to reach                |
//! | `servers/variables.rs` | What `${NAME}` can stand for                                   |
//! | `servers/expand.rs`    | The one expander, for every field                              |
//! | `servers/env_file.rs`  | `NAME=value` files                                             |
//! | `servers/secrets.rs`   | Which values must never be shown                               |
//! | `edit.rs`              | Changing a file that belongs to the user                       |
//! | `store.rs`             | Keeping a file that belongs to us                              |
//! | `lock.rs`              | Two processes, one file                                        |
//! | `consent.rs`           | What the user has agreed to run                                |
//! | `home.rs`              | Where the user's files are                                     |

mod consent;
mod edit;
mod home;
mod json;
mod servers;
mod store;

pub use consent::Consent;
pub use edit::{Edit, edit};
pub use home::home;
pub use json::document::{Document, read};
pub use json::error::{Error, Location};
pub use servers::entry::ServerEntry;
pub use servers::launch::{Launch, Remote, Stdio};
pub use servers::oauth::OAuth;
#[doc(hidden)]
pub use servers::secrets;
pub use servers::variables::Variables;
pub use store::Store;
