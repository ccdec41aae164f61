//! The colours of a biome: from `palettes/biomes.tsv`, or from a pack's own biome file.

use std::sync::Arc;

use image::RgbaImage;
use serde_json::Value;

use super::well_known;
use crate::cache::{Lazy, Log};
use crate::{color, table};

type Rgb = [u8; 3];

/// A colour that depends on the biome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BiomeTint {
    Grass,
    Foliage,
    DryFoliage,
    Water,
}

/// A biome's colours in sRGB.
pub(crate) struct Biome {
    facts: Facts,
    /// Indexed by [`BiomeTint`]. A colormap is slow to decode, and few pictures need all three.
    tints: [Lazy<Rgb>; 4],
    pub water: Rgb,
    pub sky: Rgb,
    pub fog: Rgb,
    pub water_fog: Rgb,
}

/// What one source says of a biome.
#[derive(Default)]
pub(super) struct Facts {
    /// Temperature and downfall.
    pub climate: Option<[f32; 2]>,
    pub tints: [Option<Rgb>; 4],
    pub sky: Option<Rgb>,
    pub fog: Option<Rgb>,
    pub water_fog: Option<Rgb>,
    pub grass_modifier: Option<String>,
}

/// Each colormap, and what stands in for it: its colours when hot and wet, hot and dry, and cold.
const COLORMAPS: [(&str, [Rgb; 3]); 3] = [
    (well_known::GRASS_COLORMAP, [[71, 205, 51], [191, 183, 85], [128, 180, 151]]),
    (well_known::FOLIAGE_COLORMAP, [[26, 191, 0], [174, 164, 42], [96, 161, 123]]),
    (well_known::DRY_FOLIAGE_COLORMAP, [[163, 95, 70], [163, 128, 70], [143, 122, 90]]),
];

// The game's values.
const PLAINS_CLIMATE: [f32; 2] = [0.8, 0.4];
const USUAL_WATER: Rgb = [0x3f, 0x76, 0xe4];
const USUAL_FOG: Rgb = [0xc0, 0xd8, 0xff];
const USUAL_WATER_FOG: Rgb = [0x05, 0x05, 0x33];
const SWAMP_GRASS: Rgb = [0x6a, 0x70, 0x39];
const DARK_FOREST_GRASS: Rgb = [0x28, 0x34, 0x0a];

impl Facts {
    pub fn builtin(id: &str) -> Self {
        let name = id.strip_prefix("minecraft:").unwrap_or(id);
        let mut rows = table::rows::<11>(include_str!("../../palettes/biomes.tsv"));
        let Some([_, temperature, downfall, colors @ .., modifier]) =
            rows.find(|row| row[0] == name)
        else {
            return Self::default();
        };
        let [grass, foliage, dry_foliage, water, sky, fog, water_fog] =
            colors.map(color::parse_hex);
        Self {
            climate: temperature.parse().ok().zip(downfall.parse().ok()).map(Into::into),
            tints: [grass, foliage, dry_foliage, water],
            sky,
            fog,
            water_fog,
            grass_modifier: Some(modifier.to_owned()),
        }
    }

    /// From 1.21.11 the colours of the air are `attributes`; before, they were `effects`.
    pub fn from_json(json: &Value) -> Self {
        let effect = |key: &str| json_color(&json["effects"][key]);
        let air = |key: &str| {
            let attribute =
                |prefix| json_color(&json["attributes"][format!("{prefix}visual/{key}")]);
            attribute("minecraft:").or_else(|| attribute("")).or_else(|| effect(key))
        };
        let climate = json["temperature"].as_f64().zip(json["downfall"].as_f64());
        Self {
            climate: climate.map(|(temperature, downfall)| [temperature as f32, downfall as f32]),
            tints: ["grass_color", "foliage_color", "dry_foliage_color", "water_color"].map(effect),
            sky: air("sky_color"),
            fog: air("fog_color"),
            water_fog: air("water_fog_color"),
            grass_modifier: json["effects"]["grass_color_modifier"].as_str().map(str::to_owned),
        }
    }

    /// A pack's file replaces the plants' colours wholly, but may leave the air to the dimension.
    pub fn overridden_by(self, pack: Option<Self>) -> Self {
        let Some(pack) = pack else { return self };
        Self {
            climate: pack.climate.or(self.climate),
            sky: pack.sky.or(self.sky),
            fog: pack.fog.or(self.fog),
            water_fog: pack.water_fog.or(self.water_fog),
            ..pack
        }
    }

    pub fn resolve(self) -> Biome {
        let [temperature, _] = self.climate.unwrap_or(PLAINS_CLIMATE);
        Biome {
            tints: Default::default(),
            water: self.tints[BiomeTint::Water as usize].unwrap_or(USUAL_WATER),
            sky: self.sky.unwrap_or_else(|| sky_at(temperature)),
            fog: self.fog.unwrap_or(USUAL_FOG),
            water_fog: self.water_fog.unwrap_or(USUAL_WATER_FOG),
            facts: self,
        }
    }
}

impl Biome {
    /// `texture` gives a colormap by its id.
    #[inline]
    pub(super) fn tint(
        &self,
        tint: BiomeTint,
        log: &Log,
        texture: impl FnOnce(&str, &Log) -> Option<Arc<RgbaImage>>,
    ) -> Rgb {
        *self.tints[tint as usize].get(log, |log| self.work_out(tint, |id| texture(id, log)))
    }

    fn work_out(
        &self,
        tint: BiomeTint,
        texture: impl FnOnce(&str) -> Option<Arc<RgbaImage>>,
    ) -> Rgb {
        let Some(&(colormap, corners)) = COLORMAPS.get(tint as usize) else { return self.water };
        let [temperature, downfall] = self.facts.climate.unwrap_or(PLAINS_CLIMATE);
        let heat = temperature.clamp(0.0, 1.0);
        let wetness = heat * downfall.clamp(0.0, 1.0);
        let color = self.facts.tints[tint as usize].unwrap_or_else(|| match texture(colormap) {
            Some(image) => look_up(&image, heat, wetness),
            None => blend(corners, [wetness, heat - wetness, 1.0 - heat]),
        });
        match (tint, self.facts.grass_modifier.as_deref()) {
            (BiomeTint::Grass, Some("swamp")) => SWAMP_GRASS,
            (BiomeTint::Grass, Some("dark_forest")) => {
                blend([color, DARK_FOREST_GRASS], [0.5, 0.5])
            }
            _ => color,
        }
    }
}

pub(super) fn json_color(json: &Value) -> Option<Rgb> {
    match json {
        Value::String(text) => color::parse_hex(text),
        number => number.as_i64().map(|rgb| [16, 8, 0].map(|shift| (rgb >> shift) as u8)),
    }
}

fn look_up(colormap: &RgbaImage, heat: f32, wetness: f32) -> Rgb {
    let along = |share: f32, size: u32| ((1.0 - f64::from(share)) * f64::from(size - 1)) as u32;
    let [r, g, b, _] =
        colormap[(along(heat, colormap.width()), along(wetness, colormap.height()))].0;
    [r, g, b]
}

fn blend<const N: usize>(colors: [Rgb; N], weights: [f32; N]) -> Rgb {
    std::array::from_fn(|channel| {
        let shares =
            colors.iter().zip(weights).map(|(rgb, weight)| f32::from(rgb[channel]) * weight);
        shares.sum::<f32>().round() as u8
    })
}

/// The game's rule: a blue whose hue and saturation drift with the temperature.
fn sky_at(temperature: f32) -> Rgb {
    let warmth = (temperature / 3.0).clamp(-1.0, 1.0);
    let past_cyan = (0.622_222_24 - 0.05 * warmth) * 6.0 - 3.0;
    let saturation = 0.5 + 0.1 * warmth;
    [1.0 - saturation, 1.0 - saturation * past_cyan, 1.0].map(|channel| (channel * 255.0) as u8)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn tints_of(biome: &Biome, colormap: Option<Arc<RgbaImage>>) -> [Rgb; 4] {
        [BiomeTint::Grass, BiomeTint::Foliage, BiomeTint::DryFoliage, BiomeTint::Water]
            .map(|tint| biome.tint(tint, &Log::new(), |_, _| colormap.clone()))
    }

    #[test]
    fn plains_have_the_colours_that_the_game_gives_them() {
        let plains = Facts::builtin("minecraft:plains").resolve();
        assert_eq!(plains.sky, [0x78, 0xa7, 0xff]);
        let grass = tints_of(&plains, None)[0];
        assert!(grass.iter().zip([0x91, 0xbd, 0x59]).all(|(a, b)| a.abs_diff(b) <= 6), "{grass:?}");
        let colors = |it: &Biome| (tints_of(it, None), it.sky, it.fog, it.water_fog);
        assert_eq!(colors(&Facts::builtin("mod:nowhere").resolve()), colors(&plains));
    }

    #[test]
    fn a_packs_file_wins_in_its_old_and_new_forms() {
        let file = json!({
            "temperature": 0.0, "downfall": 0.0,
            "effects": {"water_color": 0x01_02_03, "foliage_color": "#040506"},
            "attributes": {"minecraft:visual/sky_color": "#070809"},
        });
        let facts = Facts::builtin("minecraft:swamp").overridden_by(Some(Facts::from_json(&file)));
        let colormap = RgbaImage::from_fn(256, 256, |x, y| [x as u8, y as u8, 9, 255].into());
        let biome = facts.resolve();
        assert_eq!(
            tints_of(&biome, Some(colormap.into())),
            [[255, 255, 9], [4, 5, 6], [255, 255, 9], [1, 2, 3]]
        );
        assert_eq!(biome.sky, [7, 8, 9]);
    }
}
