//! Imports point one way.

use std::collections::BTreeSet;
use std::path::Path;

use crate::kit::files_under;

/// The shared foundations. Each may use those before it.
const FOUNDATIONS: [&str; 13] = [
    "error",
    "table",
    "color",
    "geom",
    "launcher",
    "report",
    "atomic",
    "version",
    "map_color",
    "raster",
    "block",
    "nbt",
    "text_file",
];

/// Each of the others may use the foundations and what it lists.
const LAYERS: [(&str, &[&str]); 14] = [
    ("world", &[]),
    ("pack", &[]),
    ("mapart", &[]),
    ("picture", &[]),
    ("datapack", &[]),
    ("library", &["pack"]),
    ("select", &["world"]),
    ("scene", &["world", "pack"]),
    ("export", &["world", "mapart", "datapack"]),
    ("album", &["world", "datapack", "export"]),
    ("recorder", &["world", "datapack", "export"]),
    ("render", &["scene"]),
    (
        "pipeline",
        &[
            "world", "pack", "mapart", "picture", "select", "scene", "export", "render", "library",
            "recorder",
        ],
    ),
    (
        "cli",
        &[
            "world", "pack", "mapart", "picture", "datapack", "select", "export", "album",
            "library", "recorder", "pipeline",
        ],
    ),
];

/// The tracers see no names, NBT or game versions.
const HIDDEN_FROM_RENDER: [&str; 3] = ["block", "nbt", "version"];

/// The first name of each `crate::` path outside the tests and comments.
fn imports(source: &str) -> BTreeSet<String> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap_or(source);
    let code: String = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let first_name = |path: &str| {
        path.trim_start().chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect()
    };
    let names = code.split("crate::").skip(1).flat_map(|path| match path.strip_prefix('{') {
        Some(group) => group.split('}').next().unwrap_or("").split(',').map(first_name).collect(),
        None => vec![first_name(path)],
    });
    names.filter(|name: &String| !name.is_empty()).collect()
}

fn may_use(module: &str, other: &str) -> bool {
    let rank = |name| FOUNDATIONS.iter().position(|foundation| *foundation == name);
    match LAYERS.iter().find(|(name, _)| *name == module) {
        _ if module == other => true,
        Some(("render", _)) if HIDDEN_FROM_RENDER.contains(&other) => false,
        Some((_, allowed)) => allowed.contains(&other) || rank(other).is_some(),
        None => rank(other).is_some_and(|other| rank(module).is_some_and(|own| other < own)),
    }
}

#[test]
fn each_module_uses_only_the_layers_below_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut checked = 0;
    for file in files_under(&source).iter().filter(|file| !file.ends_with("tests.rs")) {
        let module = Path::new(file.strip_prefix(&source).unwrap().iter().next().unwrap())
            .file_stem()
            .unwrap()
            .to_str()
            .unwrap();
        for other in
            imports(&std::fs::read_to_string(file).unwrap()).iter().filter(|_| module != "fuzzing")
        {
            assert!(may_use(module, other), "{} must not use {other}", file.display());
            checked += 1;
        }
    }
    assert!(checked > 100);
}
