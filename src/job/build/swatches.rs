//! The blocks that a build can be made of, with their colours and textures, for choosing by eye.

use image::imageops::{self, FilterType};
use image::{Rgba, RgbaImage};

use crate::block::BlockState;
use crate::cache::Log;
use crate::context::Context;
use crate::error::Result;
use crate::job::Session;
use crate::job::settings::PictureSettings;
use crate::mapart::build::lists::{BlockList, PRESETS};
use crate::pack::Assets;
use crate::version::GameVersion;

/// The side of a swatch's texture, in pixels.
pub const SIDE: u32 = 16;

pub struct Swatch {
    /// As a list of blocks names it, such as `red_wool`.
    pub block: String,
    /// What a map shows it as.
    pub rgb: [u8; 3],
    /// Those that allow it.
    pub presets: Vec<&'static str>,
    /// Its top, as RGBA.
    pub texture: Vec<u8>,
}

/// In the order in which a build prefers them. Of the settings, the assets and the version count.
pub fn list(settings: &PictureSettings, session: &Session, cx: &Context) -> Result<Vec<Swatch>> {
    let version = settings.game_version.unwrap_or(GameVersion::DEFAULT).max(GameVersion::V1_13);
    let assets = session.scenes.game_assets(&settings.assets, version, cx)?;
    let presets = PRESETS.map(|name| (name, BlockList::of_presets(name).unwrap_or_default()));
    let exists = |state: &&BlockState| {
        state.facts().is_none_or(|facts| facts.since() <= version)
            && state.map_color().exists_in(version)
    };
    Log::reporting(cx, |log| {
        let describe = |state: &BlockState| {
            let allowing = presets.iter().filter(|(_, list)| list.states().any(|it| it == state));
            Swatch {
                block: state.short_name().to_owned(),
                rgb: state.map_color().rgb(),
                presets: allowing.map(|&(name, _)| name).collect(),
                texture: top(state, &assets, log).into_raw(),
            }
        };
        BlockList::default().states().filter(exists).map(describe).collect()
    })
}

/// The block's map colour stands in for a biome's tint, and for a texture that the assets lack.
fn top(state: &BlockState, assets: &Assets, log: &Log) -> RgbaImage {
    let [red, green, blue] = state.map_color().rgb();
    let color = Rgba([red, green, blue, u8::MAX]);
    let appearance = assets.appearance(&state.with_defaults(), log);
    let choices = appearance.iter().flat_map(|it| &it.parts).filter_map(|part| part.first());
    let quads = choices.flat_map(|choice| &choice.quads);
    let Some(quad) = quads.max_by(|a, b| a.normal().y.total_cmp(&b.normal().y)) else {
        return RgbaImage::from_pixel(SIDE, SIDE, color);
    };
    let texture = assets.texture_or_stand_in(&quad.texture, log);
    let mut texture = imageops::resize(&*texture, SIDE, SIDE, FilterType::Nearest);
    if quad.tint_index.is_some() {
        for pixel in texture.pixels_mut() {
            for (channel, tint) in pixel.0.iter_mut().zip(color.0) {
                *channel = (u16::from(*channel) * u16::from(tint) / 255) as u8;
            }
        }
    }
    texture
}
