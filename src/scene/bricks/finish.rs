//! The rows of `palettes/materials.tsv` and `palettes/lamps.tsv`.

use std::sync::LazyLock;

use glam::Vec3;

use crate::scene::model::name_fits;
use crate::{color, table};

/// How a surface takes light, apart from its colour. The table explains the fields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Finish {
    pub roughness: f32,
    pub metal: f32,
    pub translucency: f32,
    pub clarity: f32,
    /// The share of light that it mirrors when seen head on, unless it is metal.
    pub reflectance: f32,
}

/// How a block that gives light does so. The table explains the fields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shine {
    /// In linear light.
    pub color: Vec3,
    pub threshold: f32,
    pub power: f32,
}

impl Finish {
    pub const MATTE: Self =
        Self { roughness: 1.0, metal: 0.0, translucency: 0.0, clarity: 0.0, reflectance: 0.04 };

    pub(super) fn of(block: &str) -> Self {
        static ROWS: LazyLock<Vec<(&str, Finish)>> = LazyLock::new(|| {
            let rows = table::rows(include_str!("../../../palettes/materials.tsv"));
            let parse = |[names, numbers @ ..]: [&'static str; 5]| {
                let [roughness, metal, translucency, clarity] = numbers.map(number);
                (names, Finish { roughness, metal, translucency, clarity, ..Finish::MATTE })
            };
            rows.map(parse).collect()
        });
        first_for(&ROWS, block).unwrap_or(Self::MATTE)
    }
}

impl Shine {
    pub fn of(block: &str) -> Self {
        static ROWS: LazyLock<Vec<(&str, Shine)>> = LazyLock::new(|| {
            let rows = table::rows(include_str!("../../../palettes/lamps.tsv"));
            let parse = |[names, hex, threshold, power]: [&'static str; 4]| {
                let color = color::to_linear(color::parse_hex(hex).expect("a colour"));
                (names, Shine { color, threshold: number(threshold), power: number(power) })
            };
            rows.map(parse).collect()
        });
        first_for(&ROWS, block).expect("the last row fits all")
    }
}

fn number(text: &str) -> f32 {
    text.parse().expect("a number")
}

fn first_for<T: Copy>(rows: &[(&str, T)], block: &str) -> Option<T> {
    let row = rows.iter().find(|(names, _)| names.split('|').any(|it| name_fits(block, it)));
    row.map(|&(_, value)| value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_are_told_by_their_names() {
        assert_eq!(["stone", "copper_ore", "grass_block"].map(Finish::of), [Finish::MATTE; 3]);
        assert!(Finish::of("waxed_cut_copper").metal > Finish::of("oxidized_copper").metal);
        assert!(Finish::of("maple_leaves").translucency > 0.0);
        let [soul, torch] = ["soul_wall_torch", "torch"].map(|name| Shine::of(name).color);
        assert!(soul.z > soul.x && torch.x > torch.z);
    }

    #[test]
    fn every_name_in_the_tables_fits_a_block() {
        let blocks = include_str!("../../../palettes/blocks.tsv");
        let tables = [
            include_str!("../../../palettes/materials.tsv"),
            include_str!("../../../palettes/lamps.tsv"),
        ];
        for pattern in tables.into_iter().flat_map(table::rows).flat_map(|[it]| it.split('|')) {
            assert!(table::rows(blocks).any(|[block]| name_fits(block, pattern)), "{pattern}");
        }
    }
}
