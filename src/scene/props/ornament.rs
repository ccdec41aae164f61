//! Banner patterns, players' faces and sherds, as a thin shell over their block's own model.

use glam::{Affine3A, Vec3};

use super::saved::yaw_of;
use super::stack::{Ornament, Profile};
use super::wardrobe::Wardrobe;
use super::{facing, scale, shift};
use crate::block::BlockState;
use crate::cache::Log;
use crate::dye::Dye;
use crate::geom::Face;
use crate::pack::{Coat, Cuboid, Quad};
use crate::scene::model::BakedQuad;

/// How far the shell lies off the block, in sixteenths. It is well over rounding at any distance.
const GAP: f32 = 0.04;

const WHITE: [u8; 3] = [255; 3];

/// From 26.1, and before.
const CLOTH: [&str; 2] = ["minecraft:entity/banner/banner_base", "minecraft:entity/banner_base"];

/// In the block's own cell. None if it is not the ornament's kind of block.
pub(super) fn quads(
    state: &BlockState,
    ornament: &Ornament,
    wardrobe: &Wardrobe,
    log: &Log,
) -> Vec<BakedQuad> {
    let name = state.short_name();
    let (quads, placement) = match ornament {
        Ornament::Patterns(layers) if name.ends_with("_banner") => {
            let drop = if name.ends_with("_wall_banner") {
                shift(0.0, -47.0 / 48.0, -7.0 / 16.0)
            } else {
                Affine3A::IDENTITY
            };
            (flag(name, layers, wardrobe, log), drop * scale(2.0 / 3.0))
        }
        Ornament::Face(profile) if name == "player_wall_head" => {
            (head(profile, wardrobe, log), shift(0.0, 0.25, -0.25))
        }
        Ornament::Face(profile) if name == "player_head" => {
            (head(profile, wardrobe, log), facing(180.0))
        }
        Ornament::Sherds(sherds) if name == "decorated_pot" => {
            (pot(sherds, wardrobe, log), facing(180.0))
        }
        _ => return Vec::new(),
    };
    let placement = shift(0.5, 0.0, 0.5) * facing(yaw_of(state)) * placement;
    quads.iter().filter_map(|quad| quad.moved(&placement)).collect()
}

fn flag(
    block: &str,
    layers: &[(String, [u8; 3])],
    wardrobe: &Wardrobe,
    log: &Log,
) -> Vec<BakedQuad> {
    let assets = wardrobe.assets();
    let cloth =
        CLOTH.into_iter().find(|id| assets.pack_texture(id, log).is_some()).unwrap_or(CLOTH[0]);
    let base = ("minecraft:base".to_owned(), Dye::starting(block).map_or(WHITE, |dye| dye.tint));
    let patterns = [&base].into_iter().chain(layers).map(|(id, color)| Coat {
        texture: id.replacen(':', ":entity/banner/", 1).into(),
        color: *color,
    });
    let known = patterns.filter(|coat| assets.texture_or_warn(&coat.texture, log).is_some());
    let coats = [Coat { texture: cloth.into(), color: WHITE }].into_iter().chain(known).collect();
    let cuboid = Cuboid { from: Vec3::new(-10.0, 4.0, 1.0), to: Vec3::new(10.0, 44.0, 2.0) };
    wardrobe.dress(&unfolded(cuboid, 1.5 * GAP, 0.0), coats, log)
}

fn head(profile: &Profile, wardrobe: &Wardrobe, log: &Log) -> Vec<BakedQuad> {
    let cuboid = Cuboid { from: Vec3::new(-4.0, 0.0, -4.0), to: Vec3::new(4.0, 8.0, 4.0) };
    let quads = [unfolded(cuboid, GAP, 0.0), unfolded(cuboid, 0.25 + GAP, 32.0)].concat();
    let (texture, _) = wardrobe.skin_of(profile, false, log);
    wardrobe.dress(&quads, vec![Coat { texture, color: WHITE }], log)
}

/// With its front to the south.
fn pot(sherds: &[String; 4], wardrobe: &Wardrobe, log: &Log) -> Vec<BakedQuad> {
    let half = 7.0 + GAP;
    let cuboid = Cuboid { from: Vec3::new(-half, 0.0, -half), to: Vec3::new(half, 16.0, half) };
    let side = |(face, sherd): (Face, &String)| {
        let name = sherd.strip_suffix("_pottery_sherd")?.replacen(':', ":entity/decorated_pot/", 1);
        let texture = format!("{name}_pottery_pattern");
        wardrobe.assets().texture_or_warn(&texture, log)?;
        let mut quad = cuboid.side(face, texture.into())?;
        quad.set_uv([1.0 / 16.0, 0.0, 15.0 / 16.0, 1.0], 0);
        Some(quad)
    };
    let sides = [Face::North, Face::West, Face::East, Face::South].into_iter().zip(sherds);
    wardrobe.bake(&sides.filter_map(side).collect::<Vec<_>>(), log)
}

/// An upright box with its front to the south, as a texture of 64 x 64 has it along its top, from `left` on.
fn unfolded(cuboid: Cuboid, growth: f32, left: f32) -> Vec<Quad> {
    let Vec3 { x: w, y: h, z: d } = cuboid.to - cuboid.from;
    let grown = Cuboid { from: cuboid.from - growth, to: cuboid.to + growth };
    let side = |face| {
        let [u0, v0, u1, v1] = match face {
            Face::Up => [d, 0.0, d + w, d],
            Face::Down => [d + w, d, d + 2.0 * w, 0.0],
            Face::West => [0.0, d, d, d + h],
            Face::South => [d, d, d + w, d + h],
            Face::East => [d + w, d, 2.0 * d + w, d + h],
            Face::North => [2.0 * d + w, d, 2.0 * (d + w), d + h],
        };
        let mut quad = grown.side(face, "".into())?;
        quad.set_uv([left + u0, v0, left + u1, v1].map(|texels| texels / 64.0), 0);
        Some(quad)
    };
    Face::ALL.into_iter().filter_map(side).collect()
}
