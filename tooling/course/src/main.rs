//! `cargo course`. The library does the work.

fn main() -> std::process::ExitCode {
    course::main()
}
