//! A vendor's cache. It knows beginnings only: one changed byte spoils all that comes after it.
//!
//! A request is read in the order tools, system prompt, messages. Unlike a real cache, this one
//! never forgets.

use std::{collections::HashSet, io::Write};

use serde_json::Value;

use super::play::tokens;
use crate::{Vendor, json::list, seal::Fingerprint};

/// Vendors do not cache a beginning of fewer tokens than this.
const LEAST: u64 = 1024;
/// 128 tokens.
const BLOCK_BYTES: usize = 512;

#[derive(Debug, Default)]
pub(super) struct Cache(HashSet<Fingerprint>);

impl Cache {
    /// Takes in a request, and returns how many of its tokens were there already.
    pub(super) fn admit(&mut self, vendor: Vendor, body: &Value) -> u64 {
        let head = ["tools", "system", "systemInstruction", "instructions"];
        let head = head.iter().filter_map(|field| body.get(field));
        let turns = ["messages", "contents", "input"].iter().flat_map(|field| list(&body[field]));

        // Anthropic keeps only what ends at a breakpoint. The others keep every block.
        let keeps_blocks = vendor != Vendor::Anthropic;
        let (mut so_far, mut bytes, mut known) = (Fingerprint::EMPTY, 0, 0);
        for piece in head.chain(turns) {
            for block in piece.to_string().as_bytes().chunks(BLOCK_BYTES) {
                so_far.write_all(block).expect("a fingerprint takes anything");
                bytes += block.len();
                if self.0.contains(&so_far) {
                    known = tokens(bytes);
                } else if keeps_blocks {
                    self.0.insert(so_far);
                }
            }
            if list(piece).last().is_some_and(|last| last.get("cache_control").is_some()) {
                self.0.insert(so_far);
            }
        }
        if body.get("cache_control").is_some() {
            self.0.insert(so_far);
        }
        if known < LEAST { 0 } else { known }
    }
}
