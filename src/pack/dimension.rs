//! A dimension's sky and light: the game's own three, or what a save or a pack describes.

use serde_json::Value as Json;

use super::Assets;
use super::biome::json_color;
use super::files::Kind;
use crate::block::namespaced;
use crate::cache::Log;
use crate::version::GameVersion;

/// What kind of sky and light a dimension has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DimensionType {
    Overworld,
    Nether,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ambience {
    pub kind: DimensionType,
    pub has_sky_light: bool,
    /// The light where there is no other.
    pub ambient: [u8; 3],
    /// In ticks.
    pub fixed_time: Option<f64>,
    /// The height of the clouds' base, if there are any.
    pub clouds: Option<f64>,
}

/// 1.21.6.
const CLOUD_HEIGHTS: GameVersion = GameVersion(4435);
/// 1.21.11.
const ATTRIBUTES: GameVersion = GameVersion(4671);
/// The game draws clouds this far above their stated height.
const CLOUD_LIFT: f64 = 0.33;

impl Ambience {
    /// The colours are those of 26.1.
    pub fn of(kind: DimensionType, version: GameVersion) -> Self {
        let is_overworld = kind == DimensionType::Overworld;
        let clouds = if version < GameVersion::V1_18 { 128.0 } else { 192.0 };
        Self {
            kind,
            has_sky_light: is_overworld,
            ambient: match kind {
                DimensionType::Overworld => [0x0a; 3],
                DimensionType::Nether => [0x30, 0x28, 0x21],
                DimensionType::End => [0x3f, 0x47, 0x3f],
            },
            fixed_time: None,
            clouds: is_overworld.then_some(clouds + CLOUD_LIFT),
        }
    }

    /// From a `dimension_type` file. From 1.21.11 much of it lies in `attributes`.
    fn read(file: &Json, version: GameVersion) -> Self {
        let kind = kind_named(file["skybox"].as_str().or(file["effects"].as_str()).unwrap_or(""));
        let usual = Self::of(kind, version);
        let attribute = |key: &str| {
            let all = &file["attributes"];
            all.get(format!("minecraft:visual/{key}")).unwrap_or(&all[format!("visual/{key}")])
        };
        let usual_share = match kind {
            DimensionType::Overworld => 0.0,
            DimensionType::Nether => 0.1,
            DimensionType::End => 0.25,
        };
        let lift = (file["ambient_light"].as_f64().unwrap_or(0.0) - usual_share).max(0.0);
        let lifted = usual.ambient.map(|channel| (f64::from(channel) + 255.0 * lift) as u8);
        let clouds = if file["attributes"].is_object() {
            let height = attribute("cloud_height").as_f64().or(usual.clouds);
            height.filter(|_| !attribute("cloud_color").is_null())
        } else {
            file["cloud_height"]
                .as_f64()
                .filter(|_| version >= CLOUD_HEIGHTS)
                .map(|height| height + CLOUD_LIFT)
                .or(usual.clouds)
        };
        // In `level.dat` a flag is a number.
        let is_sunless = file["has_skylight"] == false || file["has_skylight"] == 0;
        Self {
            kind,
            has_sky_light: usual.has_sky_light && !is_sunless,
            ambient: json_color(attribute("ambient_light_color")).unwrap_or(lifted),
            fixed_time: file["fixed_time"].as_f64(),
            clouds,
        }
    }
}

/// For a dimension, its type, its `effects` or its `skybox`.
fn kind_named(name: &str) -> DimensionType {
    match name.strip_prefix("minecraft:").unwrap_or(name) {
        "the_nether" | "none" => DimensionType::Nether,
        "the_end" | "end" => DimensionType::End,
        _ => DimensionType::Overworld,
    }
}

impl Assets {
    /// `saved` is the type that the save has for the dimension: an id, a description or null.
    pub fn ambience(&self, dimension: &str, saved: &Json, log: &Log) -> Ambience {
        let file = self.document(Kind::Dimension, dimension, log);
        let id = match file.as_deref().map_or(saved, |file| &file["type"]) {
            own @ Json::Object(_) => return Ambience::read(own, self.version),
            named => namespaced(named.as_str().unwrap_or(dimension)),
        };
        // The game's jar may be newer than the save, and describe its dimensions otherwise.
        let is_jars = |file: &Json| {
            id.starts_with("minecraft:")
                && file["attributes"].is_object() != (self.version >= ATTRIBUTES)
        };
        match self.document(Kind::DimensionType, &id, log).filter(|file| !is_jars(file)) {
            Some(file) => Ambience::read(&file, self.version),
            None => Ambience::of(kind_named(&id), self.version),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn clouds_follow_the_version_and_the_type() {
        let clouds = |release: &str, file| Ambience::read(&file, release.parse().unwrap()).clouds;
        assert_eq!(clouds("1.17.1", json!({"cloud_height": 192})), Some(128.33));
        assert_eq!(clouds("1.18", json!({})), Some(192.33));
        assert_eq!(clouds("1.18", json!({"effects": "minecraft:the_end"})), None);
        assert_eq!(clouds("1.21.6", json!({"cloud_height": 100})), Some(100.33));
        let visual = json!({"visual/cloud_color": "#ccffffff", "minecraft:visual/cloud_height": 7});
        assert_eq!(clouds("26.1", json!({"attributes": visual})), Some(7.0));
        assert_eq!(clouds("26.1", json!({"attributes": {}})), None);
    }
}
