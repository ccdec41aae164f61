//! The text on signs and hanging signs.

use fastnbt::Value;
use glam::{Affine3A, Vec3};

use super::lettering::{Layout, Text};
use super::saved::{Saved, yaw_of};
use super::wardrobe::Look;
use super::{Set, facing, scale, shift};
use crate::block::BlockState;
use crate::scene::model::Lighting;
use crate::world::text::Component;

const BLACK: [u8; 3] = [0; 3];

/// Around black letters that glow.
const CREAM: [u8; 3] = [0xf0, 0xeb, 0xcc];

/// The outline of other glowing letters shows within so many blocks.
const OUTLINE_REACH: f32 = 16.0;

impl Set<'_> {
    pub(super) fn add_sign(&mut self, state: &BlockState, nbt: &Value, middle: Vec3) {
        let on_board = shift(0.0, 1.0 / 3.0, 0.04667) * scale(1.0 / 96.0);
        let usual = Layout::Sign { width: 90, line_height: 10 };
        let (board, on_board, layout) = match state.short_name() {
            name if name.ends_with("_hanging_sign") => (
                shift(0.0, 0.125, 0.0),
                shift(0.0, -0.32, 0.073) * scale(9.0 / 640.0),
                Layout::Sign { width: 60, line_height: 9 },
            ),
            name if name.ends_with("_wall_sign") => {
                (shift(0.0, -5.0 / 16.0, -7.0 / 16.0), on_board, usual)
            }
            _ => (Affine3A::IDENTITY, on_board, usual),
        };
        // Before 1.20 a sign had one side, whose fields lay beside the others.
        let sides =
            [(nbt.any(&["front_text"]).or(Some(nbt)), 0.0), (nbt.any(&["back_text"]), 180.0)];
        for (side, yaw) in sides {
            if let Some(side) = side {
                let placement = facing(yaw_of(state)) * board * facing(yaw) * on_board;
                self.add_sign_side(side, layout, middle, placement);
            }
        }
    }

    fn add_sign_side(&mut self, side: &Value, layout: Layout, middle: Vec3, placement: Affine3A) {
        let version = self.section.column.chunk.version();
        let mut listed = side.list(&["messages"]);
        let lines = ["Text1", "Text2", "Text3", "Text4"].map(|key| {
            let saved = listed.next().or_else(|| side.any(&[key]));
            saved.map(|line| self.runs(&Component::of_text(line, version))).unwrap_or_default()
        });
        if lines.iter().all(Vec::is_empty) {
            return;
        }
        let bright = side.dye(&["color", "Color"]).map_or(BLACK, |dye| dye.text);
        let dim = bright.map(|channel| (f32::from(channel) * 0.4) as u8);
        let plain = Text::new(lines.into(), layout);
        if !side.flag(&["has_glowing_text", "GlowingText"]) {
            self.add(Look::Text(Text { color: dim, ..plain }), middle, placement).casts_shadow =
                false;
            return;
        }
        let (outline, reach) =
            if bright == BLACK { (CREAM, f32::INFINITY) } else { (dim, OUTLINE_REACH) };
        for (outline, seen_from) in [(Some(outline), 0.0..reach), (None, reach..f32::INFINITY)] {
            if !seen_from.is_empty() {
                let text = Text { color: bright, outline, ..plain.clone() };
                let prop = self.add(Look::Text(text), middle, placement);
                (prop.lighting, prop.seen_from, prop.casts_shadow) =
                    (Lighting::FULL, seen_from, false);
            }
        }
    }
}
