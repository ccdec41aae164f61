//! Which colour multiplies a face that asks for a tint.

use image::RgbaImage;

use super::properties::{Family, Table, number};
use crate::block::BlockState;
use crate::cache::Log;
use crate::color;
use crate::pack::{Assets, Biome, BiomeTint};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tint {
    Fixed([u8; 3]),
    Biome(BiomeTint),
}

/// How the faces of one block state are tinted.
pub(crate) struct Tints<'a> {
    state: &'a BlockState,
    /// Its cell in `palettes/tints.tsv`.
    rule: Option<&'static str>,
}

impl<'a> Tints<'a> {
    pub fn of(state: &'a BlockState) -> Self {
        static RULES: Table<2> = Table::new(include_str!("../../../palettes/tints.tsv"));
        Self { state, rule: RULES.row_of(state).map(|[_, rule]| rule) }
    }

    /// Whether some face of it may take a biome's colour.
    pub fn may_follow_biome(&self) -> bool {
        self.rule.is_some() || self.state.facts().is_none()
    }

    /// The tint of a face that has this `tintindex` and texture.
    pub fn of_face(&self, index: Option<u8>, texture: &RgbaImage) -> Tint {
        match (index, self.rule) {
            (Some(_), None) if self.state.facts().is_none() => {
                Tint::guess(self.state.name(), texture)
            }
            (None, _) | (_, None) | (Some(0), Some("stalks")) => Tint::NONE,
            (_, Some("grass" | "stalks")) => Tint::Biome(BiomeTint::Grass),
            (_, Some("foliage")) => Tint::Biome(BiomeTint::Foliage),
            (_, Some("dry_foliage")) => Tint::Biome(BiomeTint::DryFoliage),
            (_, Some("water")) => Tint::Biome(BiomeTint::Water),
            (_, Some("age")) => Tint::of_stem(number(self.state, "age").min(7) as u8),
            (_, Some("power")) => {
                Tint::of_redstone(number(self.state, "power").min(15) as f32 / 15.0)
            }
            (_, Some(hex)) => color::parse_hex(hex).map_or(Tint::NONE, Tint::Fixed),
        }
    }
}

impl Tint {
    pub const NONE: Self = Self::Fixed([255; 3]);

    #[inline]
    pub fn in_biome(self, biome: &Biome, assets: &Assets, log: &Log) -> [u8; 3] {
        match self {
            Self::Fixed(rgb) => rgb,
            Self::Biome(tint) => assets.tint(biome, tint, log),
        }
    }

    /// A mod tints in code. A grey texture is surely meant to be tinted, and the name hints how.
    fn guess(name: &str, texture: &RgbaImage) -> Self {
        let is_grey =
            |&[r, g, b, alpha]: &[u8; 4]| alpha == 0 || r.max(g).max(b) - r.min(g).min(b) < 24;
        if !texture.pixels().all(|texel| is_grey(&texel.0)) {
            Self::NONE
        } else if Family::Watery.has(name) {
            Self::Biome(BiomeTint::Water)
        } else if Family::Leafy.has(name) {
            Self::Biome(BiomeTint::Foliage)
        } else {
            Self::Biome(BiomeTint::Grass)
        }
    }

    /// The game's rule.
    fn of_stem(age: u8) -> Self {
        Self::Fixed([32 * age, 255 - 8 * age, 4 * age])
    }

    /// The game's rule.
    fn of_redstone(power: f32) -> Self {
        let red = if power > 0.0 { 0.6 * power + 0.4 } else { 0.3 };
        let rgb = [red, 0.7 * power * power - 0.5, 0.6 * power * power - 0.7];
        Self::Fixed(rgb.map(|channel| (channel * 255.0) as u8))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tint(state: &str, texel: [u8; 4]) -> Tint {
        Tints::of(&BlockState::parse(state))
            .of_face(Some(0), &RgbaImage::from_pixel(1, 1, texel.into()))
    }

    #[test]
    fn only_the_listed_blocks_of_the_game_are_tinted() {
        assert_eq!(tint("oak_leaves", [9; 4]), Tint::Biome(BiomeTint::Foliage));
        assert_eq!(tint("cherry_leaves", [9; 4]), Tint::NONE);
        assert_eq!(tint("pink_petals", [9; 4]), Tint::NONE);
        assert_eq!(tint("melon_stem[age=7]", [9; 4]), Tint::Fixed([224, 199, 28]));
        assert_eq!(tint("redstone_wire[power=15]", [9; 4]), Tint::Fixed([255, 50, 0]));
    }

    #[test]
    fn a_mods_block_is_tinted_only_if_it_is_grey() {
        assert_eq!(tint("mod:elm_leaves", [90, 90, 90, 255]), Tint::Biome(BiomeTint::Foliage));
        assert_eq!(tint("mod:elm_leaves", [200, 90, 90, 255]), Tint::NONE);
    }
}
