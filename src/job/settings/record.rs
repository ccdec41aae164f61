//! Settings under their names, as a PNG and an album keep them.

use serde_json::{Map, Value, json};

use super::conflicts::suits;
use super::{Facing, Focus, Look, PictureSettings, Skin, Sky};
use crate::setting::Setting;

/// The version of the record. Keys may be added within one.
const FORMAT: u32 = 1;

impl PictureSettings {
    /// The settings that are not left to their defaults.
    pub(crate) fn given(&self) -> Vec<Setting> {
        self.values().into_iter().filter(|(_, value)| is_given(value)).map(|(key, _)| key).collect()
    }

    /// Those that are given, with nothing left out for privacy.
    pub(crate) fn by_name(&self) -> Map<String, Value> {
        let whole = |(setting, value): (Setting, Value)| {
            let value = match (setting, self.pos) {
                (Setting::Pos, Some([x, _, z])) if self.on_ground => json!(format!("{x},~,{z}")),
                (Setting::Assets, _) => self.assets.iter().map(|it| it.to_string_lossy()).collect(),
                (Setting::Skin, _) => listed(self.skins.iter()),
                (Setting::Sky, _) => name(self.sky.as_ref()),
                (Setting::Overlay, _) => {
                    json!(self.overlay.as_ref().map(|it| it.to_string_lossy()))
                }
                _ => value,
            };
            (setting.name().to_owned(), value)
        };
        self.values().into_iter().filter(|(_, value)| is_given(value)).map(whole).collect()
    }

    /// The record of resolved settings.
    pub(crate) fn record(&self) -> Value {
        let applies = |setting| match setting {
            Setting::Assets => self.look.is_some(),
            Setting::Shadows => self.look == Some(Look::Game),
            _ => suits(setting, self.look),
        };
        let mut record = Map::from_iter([("format".to_owned(), json!(FORMAT))]);
        for (setting, value) in self.values() {
            if !value.is_null() && applies(setting) {
                record.insert(setting.name().to_owned(), value);
            }
        }
        record.into()
    }

    fn values(&self) -> Vec<(Setting, Value)> {
        // Whole paths would give away folder names to whoever is sent the picture.
        let assets =
            self.assets.iter().filter_map(|path| Some(path.file_name()?.to_string_lossy()));
        let skins = self.skins.iter().map(|skin| Skin {
            file: skin.file.file_name().unwrap_or_default().into(),
            ..skin.clone()
        });
        let facing = self.facing.as_ref().map(|facing| match facing {
            Facing::Point(point) => json!(point),
            Facing::Entity(selector) => json!(selector),
        });
        let focus = self.focus.map(|focus| match focus {
            Focus::Distance(blocks) => json!(blocks),
            Focus::Point(point) => json!(point),
        });
        let sky = self.sky.as_ref().map(|sky| match sky {
            Sky::Panorama(file) => Sky::Panorama(file.file_name().unwrap_or_default().into()),
            color => color.clone(),
        });
        let pan = self.yaw.zip(self.end_yaw).map(|(start, end)| json!(format!("{start}..{end}")));
        let overlay = self.overlay.as_ref().and_then(|path| path.file_name());
        let sides = |sides: Option<[u32; 2]>| json!(sides.map(|[x, y]| format!("{x}x{y}")));
        vec![
            (Setting::Pos, json!(self.pos)),
            (Setting::Yaw, pan.unwrap_or(json!(self.yaw))),
            (Setting::Pitch, json!(self.pitch)),
            (Setting::Tp, json!(self.tp)),
            (Setting::As, json!(self.viewer)),
            (Setting::Take, json!(self.take)),
            (Setting::Facing, json!(facing)),
            (Setting::Dimension, json!(self.dimension)),
            (Setting::Seed, json!(self.seed)),
            (
                Setting::Box,
                json!(
                    self.bounds.map(|[[a, b, c], [x, y, z]]| format!("{a},{b},{c}..{x},{y},{z}"))
                ),
            ),
            (Setting::Maps, sides(self.maps)),
            (Setting::Size, sides(self.size)),
            (Setting::Colors, name(self.colors)),
            (Setting::GameVersion, name(self.game_version)),
            (Setting::Style, name(self.style)),
            (Setting::Dither, name(self.dither)),
            (Setting::DitherStrength, json!(self.dither_strength)),
            (Setting::Shades, json!(self.shades)),
            (
                Setting::Crop,
                json!(self.crop.map(|[x, y, width, height]| format!("{x},{y},{width},{height}"))),
            ),
            (Setting::Fit, name(self.fit)),
            (Setting::Brightness, json!(self.brightness)),
            (Setting::Contrast, json!(self.contrast)),
            (Setting::Saturation, json!(self.saturation)),
            (Setting::Background, name(self.background)),
            (Setting::Caption, json!(self.caption)),
            (Setting::Overlay, json!(overlay.map(|name| name.to_string_lossy()))),
            (Setting::Look, name(self.look)),
            (Setting::Fov, json!(self.fov)),
            (Setting::Eye, json!(self.eye)),
            (Setting::Distance, json!(self.distance)),
            (Setting::Assets, assets.collect()),
            (Setting::NoSavePacks, json!(self.no_save_packs.then_some(true))),
            (Setting::BiomeTints, json!(self.biome_tints.then_some(true))),
            (Setting::NoTextures, json!(self.no_textures)),
            (Setting::Step, json!(self.step)),
            (Setting::FineStep, json!(self.fine_step)),
            (Setting::Samples, json!(self.samples)),
            (Setting::Time, json!(self.time.map(|time| time.start))),
            (Setting::Shadows, json!(self.shadows)),
            (Setting::Projection, name(self.projection)),
            (Setting::NightVision, json!(self.night_vision.then_some(true))),
            (Setting::Hide, listed(self.hide.iter())),
            (Setting::Players, json!(self.players.then_some(true))),
            (Setting::Skin, listed(skins)),
            (Setting::Paths, json!(self.paths)),
            (Setting::TimeLimit, json!(self.time_limit.map(|limit| limit.as_secs_f64()))),
            (Setting::Bounces, json!(self.bounces)),
            (Setting::NoDenoise, json!(self.no_denoise.then_some(true))),
            (Setting::Exposure, json!(self.exposure)),
            (Setting::Aperture, json!(self.aperture)),
            (Setting::Focus, json!(focus)),
            (Setting::Sky, name(sky)),
        ]
    }
}

pub(in crate::job) fn is_given(value: &Value) -> bool {
    !matches!(value, Value::Null | Value::Bool(false)) && *value != json!([])
}

/// Null if there are none.
fn listed(texts: impl Iterator<Item = impl ToString>) -> Value {
    json!(
        Some(texts.map(|text| text.to_string()).collect::<Vec<_>>()).filter(|all| !all.is_empty())
    )
}

fn name(choice: Option<impl ToString>) -> Value {
    json!(choice.map(|choice| choice.to_string()))
}
