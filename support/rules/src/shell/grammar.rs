//! Asks tree-sitter for the structure of a line: its lists, loops, groups and substitutions.
//!
//! The grammar was made for editors. It is quick to build and to run, and it can be stopped, but it
//! is loose about words and here-documents. So it is shown a simplified copy of the line, of the
//! same length, and `reader.rs` checks its answer against the real one.

use std::cell::Cell;
use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use super::heredoc;

/// The work that one line may cost, in bytes read. Counting work rather than time gives the same
/// answer on every machine.
pub(super) const FUEL: usize = 8 * 1024 * 1024;
const CHUNK: usize = 64;
const COST_OF_A_PARSER: usize = 4096;
/// The parser reports its progress after every hundred steps.
const COST_OF_A_REPORT: usize = 1024;
/// If a long pipeline has an error in it, recovery takes quadratic time and does not report.
const MAX_PIPES: usize = 1000;

/// An error names the limit that was met.
pub(super) fn parse(text: &str, fuel: &mut usize) -> Result<Tree, String> {
    let too_much_work = || "parsing work".to_owned();
    let left = Cell::from_mut(fuel);
    let burn = |amount: usize| {
        left.set(left.get().saturating_sub(amount));
        left.get() > 0
    };
    burn(COST_OF_A_PARSER + text.len()).then_some(()).ok_or_else(too_much_work)?;

    let copy = simplified(text)?;
    if copy.iter().filter(|&&byte| byte == b'|').count() > MAX_PIPES {
        return Err(format!("{MAX_PIPES} pipes"));
    }
    let mut chunk = |at: usize, _| match copy.get(at..) {
        Some(rest) if burn(CHUNK) => &rest[..rest.len().min(CHUNK)],
        _ => &[],
    };
    let mut progress = |_: &ParseState| match burn(COST_OF_A_REPORT) {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    };
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_bash::LANGUAGE.into()).expect("the grammar fits tree-sitter");
    let options = ParseOptions::new().progress_callback(&mut progress);
    parser
        .parse_with_options(&mut chunk, None, Some(options))
        .filter(|_| burn(0))
        .ok_or_else(too_much_work)
}

fn simplified(text: &str) -> Result<Vec<u8>, String> {
    // The grammar's scanner hands characters to C's `isdigit`, which is defined only for bytes.
    let mut copy: Vec<u8> = text.bytes().map(|b| if b.is_ascii() { b } else { b'.' }).collect();
    for body in heredoc::likely_bodies(text)? {
        copy[body].fill(b' ');
    }
    let mut at = 0;
    while at < copy.len() {
        let plain: &[u8] = match copy[at..] {
            [b'<', b'<', b'<' | b'-', ..] => b"<  ",
            [b'<', b'<' | b'>', ..] => b"< ",
            // The grammar takes a line that starts with `\ls` for more of the line before.
            [b'\\', next, ..] if next.is_ascii_alphanumeric() => b".",
            [b'\\', b'\\', ..] => b"..",
            _ => b"",
        };
        copy[at..at + plain.len()].copy_from_slice(plain);
        at += plain.len().max(1);
    }
    Ok(copy)
}
