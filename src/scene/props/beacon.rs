//! A beacon's beam, worked out from the blocks as the game does it.

use glam::{IVec3, Vec2, Vec3};
use image::RgbaImage;

use super::wardrobe::{Look, Wardrobe};
use super::{Set, facing};
use crate::cache::Log;
use crate::dye::Dye;
use crate::geom::{Face, cell_index};
use crate::pack::{Cuboid, Quad, well_known};
use crate::scene::model::derived::BEAM_SECTIONS;
use crate::scene::model::{BakedQuad, Lighting, MipMap, Tint};

const BASE_BLOCKS: [&str; 5] =
    ["iron_block", "gold_block", "emerald_block", "diamond_block", "netherite_block"];

/// The core spins in the game. At this angle its corners point past the halo's sides.
const SPIN: f32 = 30.0;

const HALO_OPACITY: u8 = 32;

impl Set<'_> {
    /// Adds the part of its beam that lies in this section.
    pub(super) fn add_beam(&mut self, beacon: IVec3) {
        let bottom = self.section.position.y * 16;
        let is_in_reach =
            (0..=BEAM_SECTIONS).contains(&(self.section.position.y - (beacon.y >> 4)));
        if !is_in_reach
            || self.block(beacon).state.short_name() != "beacon"
            || !self.has_base(beacon)
        {
            return;
        }
        let Some(colors) = self.beam_colors(beacon) else { return };
        let color_at = |y: i32| colors[colors.partition_point(|&(from, _)| from <= y) - 1].1;
        let heights: Vec<_> = (bottom.max(beacon.y)..bottom + 16).collect();
        for stretch in heights.chunk_by(|&a, &b| color_at(a) == color_at(b)) {
            let foot = (beacon.with_y(stretch[0]) & 15).as_vec3() + Vec3::new(0.5, 0.0, 0.5);
            let prop =
                self.add(Look::Beam(color_at(stretch[0]), stretch.len() as u8), foot, facing(0.0));
            (prop.lighting, prop.casts_shadow) = (Lighting::FULL, false);
        }
    }

    fn has_base(&self, beacon: IVec3) -> bool {
        let middle = (beacon & 15).with_y(beacon.y - self.section.position.y * 16);
        (0..9).map(|at| middle + IVec3::new(at % 3 - 1, -1, at / 3 - 1)).all(|at| {
            let block = self
                .section
                .beside(at >> 4)
                .map(|section| section.blocks().block_at(cell_index(at)));
            block.is_some_and(|block| BASE_BLOCKS.contains(&block.state.short_name()))
        })
    }

    /// Each colour with the height at which it starts. `None` if something stops the beam.
    fn beam_colors(&self, beacon: IVec3) -> Option<Vec<(i32, [u8; 3])>> {
        let mut colors = vec![(beacon.y, [255; 3])];
        for y in beacon.y + 1..self.section.column.chunk.section_range().end * 16 {
            let block = self.block(beacon.with_y(y));
            let name = block.state.short_name();
            if let Some(dye) = Dye::starting(name).filter(|_| name.contains("_stained_glass")) {
                let below = if let [_, .., (_, below)] = colors[..] { below } else { dye.tint };
                colors.push((y, std::array::from_fn(|c| below[c].midpoint(dye.tint[c]))));
            } else if block.is_opaque() && name != "bedrock" || name == "tinted_glass" {
                return None;
            }
        }
        Some(colors)
    }
}

/// Around the y axis, from 0 upward.
pub(super) fn quads(color: [u8; 3], height: u8, wardrobe: &Wardrobe, log: &Log) -> Vec<BakedQuad> {
    let assets = wardrobe.assets();
    let id = well_known::BEAM.into_iter().find(|id| assets.pack_texture(id, log).is_some());
    let texture = assets.texture_or_stand_in(id.unwrap_or(well_known::BEAM[0]), log);
    let tube = |half_width: f32, repeats: f32, opacity: u8, yaw: f32| {
        let mut image = RgbaImage::clone(&texture);
        image.pixels_mut().for_each(|texel| texel[3] = opacity);
        let mipmap = std::sync::Arc::new(MipMap::new(image.into()));
        let corner = Vec3::new(half_width, 0.0, half_width) * 16.0;
        let cuboid = Cuboid { from: -corner, to: corner.with_y(f32::from(height) * 16.0) };
        [Face::North, Face::South, Face::West, Face::East].into_iter().filter_map(move |face| {
            let uv = [Vec2::ZERO, Vec2::X, Vec2::Y * repeats * f32::from(height)];
            let quad = Quad { uv, shade_as: Some(Face::Up), ..cuboid.side(face, "".into())? };
            BakedQuad::new(&quad, mipmap.clone(), Tint::Fixed(color)).moved(&facing(yaw))
        })
    };
    tube(0.2 / std::f32::consts::SQRT_2, 2.5, 255, SPIN)
        .chain(tube(0.25, 1.0, HALO_OPACITY, 0.0))
        .collect()
}
