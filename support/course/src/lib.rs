//! `cargo course`: the checks that keep the book true.

mod book;
mod exec;
mod outline;
mod tree;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo course", bin_name = "cargo course")]
enum Cli {
    /// Refresh the book's excerpts and outputs, check it, or build its site
    Book(book::Flags),
}

/// Runs the command line.
pub fn main() -> ExitCode {
    let Cli::Book(flags) = Cli::parse();
    match tree::root().and_then(|root| book::run(&root, &flags)) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
