//! The layers are read in order, so none may lean on a later one.

use std::{fs, path::Path};

/// Each `(layer, file, source)` of the six folders.
fn sources() -> Vec<(u32, String, String)> {
    let mut sources = Vec::new();
    for folder in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap() {
        let folder = folder.unwrap();
        let Some(layer) = layer_of(&folder.file_name().to_string_lossy()) else { continue };
        for file in fs::read_dir(folder.path()).unwrap().map(|file| file.unwrap().path()) {
            sources.push((layer, file.display().to_string(), fs::read_to_string(&file).unwrap()));
        }
    }
    assert!((1..=6).all(|layer| sources.iter().any(|source| source.0 == layer)));
    sources
}

fn layer_of(path: &str) -> Option<u32> {
    path.strip_prefix("layer")?.chars().next()?.to_digit(10)
}

/// A path out of a folder must name its layer: `crate::Server` would hide where that comes from.
#[test]
fn a_layer_imports_only_from_earlier_layers() {
    for (layer, file, source) in sources() {
        let way_out = if file.ends_with("mod.rs") { "super::" } else { "super::super::" };
        for path in source.split("crate::").skip(1).chain(source.split(way_out).skip(1)) {
            let is_earlier = layer_of(path).is_some_and(|other| other < layer);
            let is_the_setup = layer == 6 && path.starts_with("setup::");
            assert!(is_earlier || is_the_setup, "{file} uses {}", path.lines().next().unwrap());
        }
    }
}

#[test]
fn the_setup_does_not_lead_back_to_the_last_layer() {
    for source in [include_str!("../../src/setup.rs"), include_str!("../../src/keyboard.rs")] {
        for path in source.split("crate::").skip(1) {
            let is_earlier = layer_of(path).is_some_and(|layer| layer < 6);
            assert!(is_earlier || path.starts_with("keyboard::"), "{path}");
        }
    }
}
