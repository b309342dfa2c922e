//! JSON as people save it, and the server configs that they already have for other hosts.
//!
//! Read `servers/entry.rs` first: it turns one entry of a config file into a [`ServerEntry`].
//! A file imports only those above it in this table.
//!
//! | File                      | Its job                                                     |
//! |---------------------------|-------------------------------------------------------------|
//! | `json/error.rs`           | `FILE:LINE:COLUMN: what, and what to do`                    |
//! | `json/mismatch.rs`        | Saying that a value has the wrong type without quoting it   |
//! | `json/syntax.rs`          | What counts as JSON, its limits, and naming the usual slips |
//! | `json/document.rs`        | A parsed file that remembers where each value was           |
//! | `home.rs`                 | Where the user's files are                                  |
//! | `project.rs`              | Where a project's files are, from any of its folders        |
//! | `edit.rs`                 | Changing a file that belongs to the user                    |
//! | `store.rs`                | Keeping a file that belongs to us                           |
//! | `consent.rs`              | What the user has agreed to run                             |
//! | `plugin.rs`               | What a plugin holds besides servers                         |
//! | `marketplace.rs`          | A repository of plugins, named where one plugin is meant    |
//! | `servers/launch.rs`       | A command to run, or a URL to reach                         |
//! | `servers/secrets.rs`      | Which values must never be shown                            |
//! | `servers/variables.rs`    | What `${NAME}` can stand for                                |
//! | `servers/expand.rs`       | The one expander, for every field                           |
//! | `servers/env_file.rs`     | `NAME=value` files                                          |
//! | `servers/fields.rs`       | Reading an entry's strings, lists and maps                  |
//! | `servers/transport.rs`    | From an entry's keys to how its server is started           |
//! | `servers/restrictions.rs` | Keys that take tools, or a whole server, away               |
//! | `servers/oauth.rs`        | How to log in to a server                                   |
//! | `servers/entry.rs`        | All of that, for one server                                 |
//! | `servers/shapes.rs`       | Where each host keeps its servers in a file                 |

mod consent;
mod edit;
mod home;
mod json;
mod marketplace;
mod plugin;
mod project;
mod servers;
mod store;

pub use consent::Consent;
pub use edit::{Edit, edit};
pub use home::{Home, Reach, home};
pub use json::document::{Document, read};
pub use json::error::{Error, Location};
pub use marketplace::{Offer, marketplace, refuse_marketplace};
pub use plugin::{Part, left_out_of_plugin, other_plugin_parts, plugin_tool_meant};
pub use project::Project;
pub use servers::entry::ServerEntry;
pub use servers::launch::{Launch, Remote, Stdio};
pub use servers::oauth::OAuth;
pub use servers::secrets;
pub use servers::variables::Variables;
pub use store::Store;
