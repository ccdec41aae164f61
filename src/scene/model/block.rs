//! A block state as the game look draws it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use glam::{IVec3, Vec2, Vec3};

use super::lottery::{Lottery, seed_of};
use super::mipmap::MipMap;
use super::properties::{self, Family, Fluid, FluidKind};
use super::quad::{BakedQuad, Material};
use super::tint::{Tint, Tints};
use crate::block::BlockState;
use crate::cache::{Findings, Lazy, Log, Memo};
use crate::geom::Face;
use crate::pack::{Appearance, Assets, BiomeTint, Cuboid, Quad, default_uv, well_known};

const ALL_SIDES: u8 = 0b11_1111;

/// How far a face may miss a line between sixteenths and still count as reaching it. It allows for rounding.
const SLACK: f32 = 0.02;

pub(crate) struct Block {
    pub state: BlockState,
    /// The same for all states of one block.
    pub kind: u32,
    /// One choice from each is drawn.
    parts: Vec<Part>,
    /// A bit for each [`Face`] that is wholly and opaquely covered.
    covered_sides: u8,
    /// Whether it is a whole cube, though perhaps one that can be seen through.
    pub is_cube: bool,
    /// Whether it darkens the corners next to it and dims the sky light, as all cubes but glass do.
    pub casts_shade: bool,
    /// Whether fluids do not run into it.
    pub dams: bool,
    /// Whether it hides the faces between it and another of its kind, as glass does.
    pub joins_its_kind: bool,
    /// Whether any part of it may lie outside its own cell.
    pub overhangs: bool,
    /// What a frame reports once a ray hits it: that no asset describes it, and something else stands in.
    pub when_seen: Findings,
    pub emission: u8,
    pub fluid: Option<Fluid>,
    scatter: Vec2,
    lottery: Lottery,
}

/// Models to choose from, each with the sum of the weights up to and including its own.
type Part = Vec<(u32, Vec<BakedQuad>)>;

impl Block {
    pub fn has_model(&self) -> bool {
        !self.parts.is_empty()
    }

    pub fn covers(&self, side: Face) -> bool {
        self.covered_sides & 1 << side as u8 != 0
    }

    pub fn is_opaque(&self) -> bool {
        self.covered_sides == ALL_SIDES
    }

    pub fn holds(&self, kind: FluidKind) -> bool {
        self.fluid.is_some_and(|fluid| fluid.kind == kind)
    }

    /// Its faces at a position in the world, which picks among weighted models.
    pub fn quads_at(&self, position: IVec3) -> impl Iterator<Item = &BakedQuad> {
        self.parts.iter().flat_map(move |choices| match choices.as_slice() {
            [(_, only)] => only,
            _ => {
                let drawn = self.lottery.draw_below(choices[choices.len() - 1].0, position);
                &choices[choices.partition_point(|&(sum, _)| sum <= drawn)].1
            }
        })
    }

    /// The average colour of its first face, with red in the low byte, and that face's tint.
    pub fn average_texel(&self) -> Option<(u32, Tint)> {
        let material = &self.quads_at(IVec3::ZERO).next()?.material;
        Some((material.mipmap.level(f32::MAX).texels[0], material.tint))
    }

    /// How far from its place it is drawn at a position in the world, by the game's rule.
    pub fn shift_at(&self, position: IVec3) -> Vec3 {
        if self.scatter == Vec2::ZERO {
            return Vec3::ZERO;
        }
        let seed = seed_of(position.with_y(0));
        let [x, y, z] = [0, 4, 8].map(|bit| (seed >> bit & 15) as f32 / 15.0);
        let sideways = |share: f32| ((share - 0.5) / 2.0).clamp(-self.scatter.x, self.scatter.x);
        Vec3::new(sideways(x), (y - 1.0) * self.scatter.y, sideways(z))
    }
}

pub(crate) struct FluidMaterials {
    pub still: Material,
    pub flowing: Material,
}

/// Bakes blocks from one set of assets, sharing their textures.
pub(crate) struct ModelBaker {
    assets: Arc<Assets>,
    mipmaps: Memo<String, Arc<MipMap>>,
    kinds: Memo<String, u32>,
    next_kind: AtomicU32,
    fluids: [Lazy<FluidMaterials>; 2],
}

impl ModelBaker {
    pub fn new(assets: Arc<Assets>) -> Self {
        Self {
            assets,
            mipmaps: Memo::default(),
            kinds: Memo::default(),
            next_kind: AtomicU32::new(0),
            fluids: Default::default(),
        }
    }

    pub fn assets(&self) -> &Assets {
        &self.assets
    }

    pub fn block(&self, state: BlockState, log: &Log) -> Block {
        let appearance = if state.is_air() || properties::is_only_fluid(&state) {
            Some(Appearance::of_quads(Vec::new()))
        } else {
            self.assets.appearance(&state, log)
        };
        let when_seen = Log::new();
        let (appearance, lookalike) = appearance.map(|it| (it, None)).unwrap_or_else(|| {
            when_seen.note_missing(state.name());
            self.stand_in(&state, log)
        });
        let parts = self.parts(lookalike.as_ref().unwrap_or(&state), &appearance, log);

        let covered_sides = sides_filled(&parts, |material| material.is_opaque);
        let is_cube = covered_sides == ALL_SIDES || sides_filled(&parts, |_| true) == ALL_SIDES;
        let name = state.short_name();
        let scatter = properties::scatter(&state);
        let mut quads = parts.iter().flatten().flat_map(|(_, quads)| quads);
        let is_outside = |quad: &BakedQuad| {
            quad.bounds[0].min_element() < -0.001 || quad.bounds[1].max_element() > 1.001
        };
        Block {
            overhangs: scatter != Vec2::ZERO || quads.any(is_outside),
            casts_shade: covered_sides == ALL_SIDES || (is_cube && !Family::Glass.has(name)),
            dams: is_cube || (!parts.is_empty() && !state.facts().is_some_and(|f| f.passes_rays)),
            joins_its_kind: Family::Pane.has(name) || (is_cube && !Family::Foliage.has(name)),
            fluid: properties::fluid(&state),
            emission: properties::emission(&state),
            kind: self.kinds.get(state.name(), log, |_| self.next_kind.fetch_add(1, Relaxed)),
            state,
            parts,
            covered_sides,
            is_cube,
            when_seen: when_seen.into_findings(),
            scatter,
            lottery: Lottery::new(self.assets.version(), appearance.is_multipart),
        }
    }

    pub fn fluid(&self, kind: FluidKind, log: &Log) -> &FluidMaterials {
        self.fluids[kind as usize].get(log, |log| {
            let (textures, tint) = match kind {
                FluidKind::Water => (well_known::WATER, Tint::Biome(BiomeTint::Water)),
                FluidKind::Lava => (well_known::LAVA, Tint::NONE),
            };
            let [still, flowing] = textures.map(|texture| {
                let top = Cuboid::FULL.side(Face::Up, texture.into()).expect("a cube has a top");
                Material {
                    is_flush: false,
                    ..BakedQuad::new(&top, self.mipmap(texture, log), tint).material
                }
            });
            // A block shows a quarter of the flowing texture.
            FluidMaterials {
                still,
                flowing: Material { density: flowing.density / 4.0, ..flowing },
            }
        })
    }

    fn parts(&self, state: &BlockState, appearance: &Appearance, log: &Log) -> Vec<Part> {
        let tints = Tints::of(state);
        let bake = |quad: &Quad| {
            let mipmap = self.mipmap(&quad.texture, log);
            let tint =
                mipmap.image().map_or(Tint::NONE, |image| tints.of_face(quad.tint_index, image));
            BakedQuad::new(quad, mipmap, tint)
        };
        let shown = appearance.parts.iter().filter(|part| part.iter().any(|c| !c.quads.is_empty()));
        let parts = shown.map(|choices| {
            let mut sum = 0;
            let weighted = choices.iter().map(|choice| {
                sum += choice.weight.clamp(1, 1 << 20);
                (sum, choice.quads.iter().map(bake).collect())
            });
            weighted.collect()
        });
        parts.collect()
    }

    /// A cube in the texture of its dust; else the game's block that its name suggests, which is given too;
    /// else a grey cube.
    fn stand_in(&self, state: &BlockState, log: &Log) -> (Appearance, Option<BlockState>) {
        let particle = self.assets.particle(state, log);
        if let Some(lookalike) = well_known::lookalike(state).filter(|_| particle.is_none())
            && let Some(appearance) = self.assets.appearance(&lookalike, log)
        {
            return (appearance, Some(lookalike));
        }
        let texture = particle.unwrap_or_else(|| well_known::UNKNOWN.into());
        let side =
            |face| Some(Quad { cull: Some(face), ..Cuboid::FULL.side(face, texture.clone())? });
        (Appearance::of_quads(Face::ALL.into_iter().filter_map(side).collect()), None)
    }

    pub fn mipmap(&self, id: &str, log: &Log) -> Arc<MipMap> {
        self.mipmaps.get(id, log, |log| {
            let mipmap = MipMap::new(self.assets.texture_or_stand_in(id, log)).named(id);
            let mipmap = if id == well_known::WATER[0] { mipmap.calm() } else { mipmap };
            let (assets, id) = (self.assets.clone(), id.to_owned());
            // Its first frame has told of whatever is amiss with its files.
            Arc::new(mipmap.moving(move || assets.frames(&id, &Log::new())))
        })
    }
}

/// A bit for each side that is filled with faces that `count`, whichever models are chosen.
fn sides_filled(parts: &[Part], counts: impl Fn(&Material) -> bool) -> u8 {
    let widest = parts.iter().map(Vec::len).max().unwrap_or(1);
    (0..widest).fold(ALL_SIDES, |sides, choice| {
        let mut filled = [[0_u16; 16]; 6];
        let quads = parts.iter().flat_map(|choices| &choices[choice % choices.len()].1);
        for quad in quads.filter(|quad| quad.material.is_flush && counts(&quad.material)) {
            fill(&mut filled[quad.geometry.side as usize], quad);
        }
        sides & filled.iter().rfold(0, |bits, rows| bits << 1 | u8::from(*rows == [u16::MAX; 16]))
    })
}

/// Marks the sixteenths of its side that a flush face covers.
fn fill(rows: &mut [u16; 16], quad: &BakedQuad) {
    if quad.geometry.right.abs().element_sum() > quad.geometry.right.abs().max_element() {
        return;
    }
    let [a, b] = quad.bounds.map(|point| default_uv(quad.geometry.side, point) * 16.0);
    let whole = |edge: Vec2| edge.clamp(Vec2::ZERO, Vec2::splat(16.0)).as_uvec2();
    let (low, high) = (whole(a.min(b) + (1.0 - SLACK)), whole(a.max(b) + SLACK));
    let columns = (1_u32 << high.x).saturating_sub(1 << low.x) as u16;
    for row in rows.iter_mut().take(high.y as usize).skip(low.y as usize) {
        *row |= columns;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::context::Context;

    fn bake(state: &str) -> Block {
        let assets = Arc::new(Assets::open(&[]).unwrap());
        ModelBaker::new(assets).block(BlockState::parse(state).with_defaults(), &Log::new())
    }

    #[test]
    fn stairs_cover_their_back_and_bottom() {
        let stairs = bake("oak_stairs[facing=east]");
        let covered: Vec<_> = Face::ALL.into_iter().filter(|&side| stairs.covers(side)).collect();
        assert_eq!(covered, [Face::Down, Face::East]);
    }

    #[test]
    fn glass_and_leaves_are_cubes_that_hide_nothing() {
        let traits = |block: Block| {
            [block.is_cube, block.is_opaque(), block.casts_shade, block.joins_its_kind]
        };
        assert_eq!(traits(bake("glass")), [true, false, false, true]);
        assert_eq!(traits(bake("oak_leaves")), [true, false, true, false]);
    }

    #[test]
    fn an_unknown_block_is_a_cube_and_is_missing() {
        let block = bake("mod:thing");
        let log = Log::new();
        log.add(&block.when_seen);
        assert_eq!(Vec::from_iter(log.report(&Context::new()).unwrap().blocks), ["mod:thing"]);
        assert!(block.is_opaque());
    }

    #[test]
    fn a_mods_leaves_are_drawn_as_leaves_and_are_missing_all_the_same() {
        let block = bake("mod:fir_leaves");
        assert_eq!(block.average_texel(), bake("oak_leaves").average_texel());
        let log = Log::new();
        log.add(&block.when_seen);
        assert_eq!(log.report(&Context::new()).unwrap().blocks.len(), 1);
    }
}
