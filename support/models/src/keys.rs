//! The names of the variables that hold keys.

use crate::adapters::ADAPTERS;

/// Every variable that may hold a model's key. No tool or server should inherit them.
pub const KEY_VARIABLES: &[&str] = &key_variables::<{ key_count() }>();

const fn key_count() -> usize {
    let (mut count, mut adapter) = (0, 0);
    while adapter < ADAPTERS.len() {
        count += ADAPTERS[adapter].keys.len();
        adapter += 1;
    }
    count
}

/// Read from the adapters, so that a new vendor's key cannot be forgotten. (A `const fn` has no
/// iterators.)
const fn key_variables<const COUNT: usize>() -> [&'static str; COUNT] {
    let (mut all, mut filled, mut adapter) = ([""; COUNT], 0, 0);
    while adapter < ADAPTERS.len() {
        let mut keys = ADAPTERS[adapter].keys;
        while let [key, rest @ ..] = keys {
            all[filled] = key.variable;
            (keys, filled) = (rest, filled + 1);
        }
        adapter += 1;
    }
    all
}
