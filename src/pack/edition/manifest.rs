//! What `pack.mcmeta` says of a pack's overlays and filter.

use regex_lite::{Regex, RegexBuilder};
use serde_json::Value as Json;

use crate::version::GameVersion;

const OVERLAYS: GameVersion = GameVersion(3578);
/// 1.21.9, from which `min_format` and `max_format` replace `formats`.
const MINOR_FORMATS: GameVersion = GameVersion(4554);

/// Each is tried for every file, and real packs have a dozen or two.
const MAX_ENTRIES: usize = 256;
/// Once compiled. A short pattern such as `a{99999}` would take megabytes.
const MAX_PATTERN_BYTES: usize = 64 << 10;

fn entries(list: &Json) -> Result<&[Json], String> {
    match list.as_array().map_or(&[][..], Vec::as_slice) {
        all if all.len() > MAX_ENTRIES => Err(format!("it lists over {MAX_ENTRIES} entries")),
        all => Ok(all),
    }
}

/// The folders that lie over the pack in a game whose packs have this format, the winner first.
pub(super) fn overlays(
    manifest: &Json,
    version: GameVersion,
    format: u32,
) -> Result<Vec<String>, String> {
    let holds = |entry: &&Json| {
        let major = |key| entry[key].as_f64().or(entry[key][0].as_f64());
        let new = major("min_format").zip(major("max_format"));
        let formats = &entry["formats"];
        let end = |place: usize, key: &str| {
            [formats, &formats[place], &formats[key]].into_iter().find_map(Json::as_f64)
        };
        let old = end(0, "min_inclusive").zip(end(1, "max_inclusive"));
        let range = new.filter(|_| version >= MINOR_FORMATS).or(old);
        version >= OVERLAYS && range.is_some_and(|(min, max)| (min..=max).contains(&format.into()))
    };
    let held = entries(&manifest["overlays"]["entries"])?.iter().rev().filter(holds);
    Ok(held.filter_map(|entry| Some(entry["directory"].as_str()?.to_owned())).collect())
}

/// A `namespace` and a `path`, each a regular expression that may match anywhere, or be left out.
pub(in crate::pack) struct Pattern([Option<Regex>; 2]);

impl Pattern {
    pub fn read(json: &Json) -> Result<Self, String> {
        let compile = |text| RegexBuilder::new(text).size_limit(MAX_PATTERN_BYTES).build();
        let part = |key| {
            let regex = json[key].as_str().map(compile).transpose();
            regex.map_err(|cause| format!("the pattern {} is not understood: {cause}", json[key]))
        };
        Ok(Self([part("namespace")?, part("path")?]))
    }

    pub fn fits(&self, namespace: &str, path: &str) -> bool {
        self.part_fits(0, namespace) && self.part_fits(1, path)
    }

    fn part_fits(&self, part: usize, text: &str) -> bool {
        self.0[part].as_ref().is_none_or(|regex| regex.is_match(text))
    }
}

/// The files that a pack hides in those beneath it.
#[derive(Default)]
pub(super) struct Filter(Vec<Pattern>);

impl Filter {
    pub fn read(manifest: &Json, version: GameVersion) -> Result<Self, String> {
        let listed = entries(&manifest["filter"]["block"])?.iter();
        let read = listed.filter(|_| version >= GameVersion::V1_19).map(Pattern::read);
        read.collect::<Result<_, _>>().map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// As in the game, the namespace may fit one pattern and the path another.
    pub fn hides(&self, file: &str) -> bool {
        let mut parts = file.splitn(3, '/').skip(1).enumerate();
        !self.is_empty()
            && parts.all(|(part, text)| self.0.iter().any(|it| it.part_fits(part, text)))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn overlays_follow_the_version_in_every_spelling() {
        let manifest = json!({"overlays": {"entries": [
            {"directory": "all", "formats": {"min_inclusive": 1, "max_inclusive": 999}},
            {"directory": "one", "formats": 34},
            {"directory": "both", "formats": [32, 46], "min_format": [69, 0], "max_format": 75},
        ]}});
        let at = |release: &str| {
            let version: GameVersion = release.parse().unwrap();
            overlays(&manifest, version, version.resource_pack_format()).unwrap().join(" ")
        };
        let releases = ["1.20.1", "1.21.1", "1.21.5", "1.21.11"];
        assert_eq!(releases.map(at), ["", "both one all", "all", "both all"]);
    }
}
