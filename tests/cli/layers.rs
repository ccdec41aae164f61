//! Imports point one way.

use std::path::Path;

use crate::sandbox::files_under;

/// From the bottom up. A module may use those before it, and a file belongs to the longest name that
/// its path starts with.
const ORDER: &[&str] = &[
    "setting",
    "message",
    "error",
    "context",
    "cache",
    "cancel",
    "io",
    "spelling",
    "table",
    "color",
    "dye",
    "geom",
    "version",
    "map_color",
    "raster",
    "block",
    "nbt",
    "fs",
    "picture",
    "mapart::map_file",
    "mapart::survey",
    "mapart::dither",
    "mapart",
    "mapart::build",
    "mapart::schematic",
    "datapack",
    "pack",
    "library",
    "world",
    "select",
    "motion",
    "scout",
    "install",
    "rcon",
    "scene::voxel",
    "scene::model",
    "scene::cubes",
    "scene::light",
    "scene::environment",
    "scene::props",
    "scene::bricks",
    "scene",
    "render::lanes",
    "render::mirrored",
    "render::cells",
    "render::beam",
    "render::frustum",
    "render::camera",
    "render::traverse",
    "render::optics",
    "render::stream",
    "render::sky",
    "render::atmosphere",
    "render::film",
    "render::darkroom",
    "render::integrator",
    "render",
    "job::files",
    "job",
    "job::batch",
];

/// What a module may not use, although it stands lower.
const WALLS: &[(&str, &[&str])] = &[
    // Codecs work on bytes.
    ("picture", &["fs"]),
    ("mapart", &["fs"]),
    // The tracers see no names, files or game versions.
    ("render", &["block", "nbt", "version", "fs", "pack", "world"]),
    ("render::integrator::classic", &["scene::model", "scene::light", "scene::environment"]),
    ("scene", &["mapart", "picture", "install", "motion", "select", "library"]),
    ("world", &["mapart", "picture", "pack", "datapack"]),
];

/// Each path that a file names through `crate::` or `super::`, outside its tests and comments.
fn imports(module: &[&str], source: &str) -> Vec<String> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap_or(source);
    let lines: Vec<_> = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let code = lines.join(" ");
    let is_of_path = |c: char| c.is_alphanumeric() || "_:".contains(c);
    let mut found = Vec::new();
    for (at, _) in code.match_indices("crate::").chain(code.match_indices("super::")) {
        if code[..at].ends_with(is_of_path) || code[..at].ends_with("pub(in ") {
            continue;
        }
        let (path, rest) = code[at..].split_at(code[at..].find(|c| !is_of_path(c)).unwrap());
        let group = rest.strip_prefix('{').and_then(|rest| rest.split('}').next());
        for tail in group.unwrap_or("").split(',') {
            let mut whole = if path.starts_with("crate") { Vec::new() } else { module.to_vec() };
            for name in path.split("::").chain(tail.trim().split("::")) {
                match name {
                    "super" => whole.truncate(whole.len() - 1),
                    "crate" | "" => {}
                    name => whole.push(name),
                }
            }
            found.push(whole.join("::"));
        }
    }
    found
}

fn is_within(path: &str, module: &str) -> bool {
    path.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

fn rank(path: &str) -> usize {
    let owners = ORDER.iter().enumerate().filter(|(_, module)| is_within(path, module));
    owners.max_by_key(|(_, module)| module.len()).unwrap_or_else(|| panic!("{path} has no layer")).0
}

fn may_use(module: &str, path: &str) -> bool {
    let is_walled = |(own, hidden): &(&str, &[&str])| {
        is_within(module, own) && hidden.iter().any(|hidden| is_within(path, hidden))
    };
    rank(path) <= rank(module) && !WALLS.iter().any(is_walled)
}

#[test]
fn each_module_uses_only_the_layers_below_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut faults = Vec::new();
    let mut checked = 0;
    for file in files_under(&root).iter().filter(|file| file.extension().unwrap() == "rs") {
        let stem = file.strip_prefix(&root).unwrap().with_extension("");
        let names: Vec<_> = stem.iter().map(|name| name.to_str().unwrap()).collect();
        let names = names.strip_suffix(&["mod"]).unwrap_or(&names);
        // The compiler keeps the program to what the library exports.
        if ["bin", "lib", "fuzzing"].contains(&names[0]) || names.contains(&"tests") {
            continue;
        }
        let module = names.join("::");
        for path in imports(names, &std::fs::read_to_string(file).unwrap()) {
            checked += 1;
            if !may_use(&module, &path) {
                faults.push(format!("{module} uses {path}"));
            }
        }
    }
    assert!(checked > 1000, "{checked}");
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn an_import_is_seen_however_it_is_written() {
    let source = "use super::super::job::Session;\nuse crate::{nbt, scene::grid};\n// crate::fs\n";
    assert_eq!(imports(&["render", "beam"], source), ["nbt", "scene::grid", "job::Session"]);
    assert!(!may_use("render::beam", "nbt") && !may_use("render::beam", "job::Session"));
    assert!(may_use("render::beam", "scene::grid"));
}
