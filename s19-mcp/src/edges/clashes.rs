//! Names that are too long, or that two tools both want, end in a hash of the (server, tool) pair.

use std::collections::{HashMap, HashSet};

use sha2::{Digest, Sha256};

/// The longest name that every vendor takes.
const NAME_LIMIT: usize = 64;

pub(crate) fn settle(pairs: &[(&str, &str)], mut names: Vec<String>) -> Vec<String> {
    let mut rivals: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, name) in names.iter().enumerate() {
        rivals.entry(name).or_default().push(index);
    }

    // `a_b` keeps its name against `a.b`, which only looks the same once its dot is replaced.
    let (mut taken, mut losers) = (HashSet::new(), Vec::new());
    for (name, rivals) in rivals {
        let spelled_so =
            |&index: &usize| name == format!("mcp__{}__{}", pairs[index].0, pairs[index].1);
        let exact: Vec<_> = rivals.iter().copied().filter(spelled_so).collect();
        let keeper = match (&rivals[..], &exact[..]) {
            ([only], _) | (_, [only]) if name.len() <= NAME_LIMIT => Some(*only),
            _ => None,
        };
        taken.extend(keeper.map(|_| name.to_owned()));
        losers.extend(rivals.into_iter().filter(|index| Some(*index) != keeper));
    }

    // Sorted, so that the order in which servers answered cannot change a name.
    losers.sort_by_key(|&index| pairs[index]);
    for index in losers {
        let mut tries = (0..).map(|attempt| hashed(&names[index], pairs[index], attempt));
        names[index] =
            tries.find(|name| taken.insert(name.clone())).expect("there is always another hash");
    }
    names
}

fn hashed(name: &str, (server, tool): (&str, &str), attempt: u32) -> String {
    let hash = Sha256::digest(format!("{attempt}:{}:{server}{tool}", server.len()));
    let short = u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]]);
    format!("{}_{short:08x}", disk::head(name, NAME_LIMIT - 9))
}
