//! From a config file to the servers that it declares.

mod entry;
mod env_file;
mod expand;
mod fields;
pub(crate) mod launch;
mod secrets;
mod shapes;
pub(crate) mod variables;
