//! Block, item and text displays.

use glam::{Affine3A, Vec3};

use super::entity::{Actor, TEXT_BACKGROUND, TEXT_SCALE};
use super::lettering::{Alignment, Layout, Text};
use super::saved::{Saved, block_state};
use super::wardrobe::Look;
use super::{Set, facing, scale, turn};
use crate::nbt::snbt;
use crate::pack::{ItemPlace, transformation};
use crate::scene::model::{Billboard, LightSource, Lighting};
use crate::version::GameVersion;
use crate::world::text::Component;

/// Only in 1.19.4 did item displays face the other way.
const TURNED_ITEMS: GameVersion = GameVersion(3441);

/// The blocks within which one shows, at a `view_range` of 1.
const VIEW_RANGE: f32 = 64.0;

const LINE_WIDTH: i64 = 200;

/// The game's shaders drop what is fainter than a tenth.
const FAINTEST: u8 = 26;

impl Set<'_> {
    pub(super) fn add_display(&mut self, actor: &Actor<'_>) {
        let nbt = actor.nbt;
        let Some((look, inner)) = self.content(actor) else { return };
        let is_text = matches!(look, Look::Text(_));
        let own = nbt.any(&["transformation"]).map(|it| transformation(&snbt::to_json(it)));
        let [yaw, pitch] = [actor.yaw, actor.pitch].map(|degrees| Some(degrees.to_radians()));
        let billboard = match nbt.text(&["billboard"]) {
            Some("vertical") => Some(Billboard { yaw: None, pitch }),
            Some("horizontal") => Some(Billboard { yaw, pitch: None }),
            Some("center") => Some(Billboard { yaw: None, pitch: None }),
            _ => None,
        };
        let stance = match billboard {
            None => facing(actor.yaw) * turn(Vec3::X, actor.pitch),
            Some(_) => Affine3A::IDENTITY,
        };
        let range = nbt.any(&["view_range"]).and_then(|it| it.as_f64()).unwrap_or(1.0) as f32;
        // A box is framed from far away, and what is in it was asked for.
        let is_framed = self.section.terrain().is_cutout() && range > 0.0;

        let prop = self.add(look, actor.feet, stance * own.unwrap_or_default() * inner);
        prop.billboard = billboard;
        prop.casts_shadow = !is_text;
        prop.seen_from.end = if is_framed { f32::INFINITY } else { VIEW_RANGE * range };
        if let Some(brightness) = nbt.any(&["brightness"]) {
            let least = ["sky", "block"]
                .map(|key| brightness.integer(&[key]).unwrap_or(0).clamp(0, 15) as u8);
            prop.lighting = Lighting { source: LightSource::None, least };
        }
    }

    /// What it shows, and how that lies in the display's own space.
    fn content(&self, actor: &Actor<'_>) -> Option<(Look, Affine3A)> {
        let Actor { nbt, version, .. } = *actor;
        Some(match actor.kind {
            "minecraft:block_display" => {
                (Look::Block(block_state(nbt.any(&["block_state"])?, version)?), Affine3A::IDENTITY)
            }
            "minecraft:item_display" => {
                let place = nbt.text(&["item_display"]).and_then(|name| name.parse().ok());
                let look =
                    Look::Item(actor.stack(&["item"])?.into(), place.unwrap_or(ItemPlace::None));
                (look, facing(if version < TURNED_ITEMS { 0.0 } else { 180.0 }))
            }
            _ => (Look::Text(self.panel(actor)?), scale(TEXT_SCALE)),
        })
    }

    fn panel(&self, actor: &Actor<'_>) -> Option<Text> {
        let nbt = actor.nbt;
        let runs = self.runs(&Component::of_text(nbt.any(&["text"])?, actor.version));
        let alignment = match nbt.text(&["alignment"]) {
            Some("left") => Alignment::Left,
            Some("right") => Alignment::Right,
            _ => Alignment::Center,
        };
        let width =
            nbt.integer(&["line_width"]).unwrap_or(LINE_WIDTH).clamp(0, i32::MAX.into()) as u32;
        let shown = |opacity: u8| if opacity < FAINTEST { 0 } else { opacity };
        let background =
            nbt.integer(&["background"]).filter(|_| !nbt.flag(&["default_background"]));
        Some(Text {
            opacity: shown(nbt.integer(&["text_opacity"]).unwrap_or(-1) as u8),
            has_shadow: nbt.flag(&["shadow"]),
            background: background.map_or(TEXT_BACKGROUND, |packed| {
                let [opacity, red, green, blue] = (packed as u32).to_be_bytes();
                [red, green, blue, shown(opacity)]
            }),
            ..Text::new(vec![runs], Layout::Panel { width, alignment })
        })
    }
}
