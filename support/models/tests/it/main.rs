//! The adapters against recorded replies, loopback servers and the scripted vendors.

mod captures;
mod errors;
mod exercises;
mod formats;
mod histories;
mod images;
mod retries;
mod sample;
mod schemas;
mod scripts;
mod server;
mod settings;
mod streams;
mod thinking;
