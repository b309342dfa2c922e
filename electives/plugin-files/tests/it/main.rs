//! The reader, on files in temporary folders.

mod agents;
mod front_matter;
mod places;
mod project;
mod templates;
