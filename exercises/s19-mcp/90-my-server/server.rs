//! Your server, if you write it in Rust. `extensions words` runs it. `serde_json` is at hand.

pub(crate) fn main() -> anyhow::Result<()> {
    todo!("exercise my-server: answer each line of stdin with a line of stdout")
}
