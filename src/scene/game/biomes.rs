//! The biome of each cell, and colours blended across the borders between biomes.

use std::sync::Arc;

use glam::{IVec3, Vec3};

use super::notes::Place;
use super::probe::Probe;
use super::{Realm, Scene};
use crate::geom::cell_index;
use crate::pack::{Biome, BiomeTint};
use crate::scene::bake::Tint;
use crate::{table, world};

/// How far the colours of the air are blended, in cells of four blocks.
const AIR_RADIUS: i32 = 3;

/// Colours from 0 to 1.
pub(crate) struct Air {
    pub sky: Vec3,
    pub fog: Vec3,
    pub water: Vec3,
    pub water_fog: Vec3,
}

/// A section's biomes, in cells of 4 x 4 x 4 blocks.
pub(super) struct Biomes {
    palette: Vec<Arc<Biome>>,
    cells: [u16; 64],
}

impl Biomes {
    fn at(&self, block: IVec3) -> &Biome {
        let cell: IVec3 = (block & 15) >> 2;
        &self.palette[usize::from(self.cells[(cell.y << 4 | cell.z << 2 | cell.x) as usize])]
    }
}

impl<'a> Place<'a> {
    fn biomes(self) -> &'a Biomes {
        self.notes.biomes.get_or_init(|| {
            // Above and below the world are sections that hold only light.
            let read = |step: i32| self.scene.terrain().biomes(self.chunk, self.position.y + step);
            let Some(stored) = [0, -1, 1, -2].into_iter().find_map(read) else {
                return Box::new(Biomes { palette: vec![usual_biome(self.scene)], cells: [0; 64] });
            };
            let cells = std::array::from_fn(|cell| {
                let middle =
                    IVec3::new(cell as i32 & 3, cell as i32 >> 4, cell as i32 >> 2 & 3) * 4 + 2;
                let index = if stored.indices.len() == 4096 { cell_index(middle) } else { cell };
                stored.indices.get(index).copied().unwrap_or(0)
            });
            let palette = stored
                .palette
                .iter()
                .map(|biome| self.scene.baker().bakery.assets().biome(name_of(biome)));
            Box::new(Biomes { palette: palette.collect(), cells })
        })
    }
}

fn name_of(biome: &world::Biome) -> &str {
    match biome {
        world::Biome::Named(name) => name,
        world::Biome::Numbered(number) => {
            let mut rows = table::rows(include_str!("../../../palettes/biome_ids.tsv"));
            rows.find(|[id, _]| id.parse() == Ok(*number)).map_or("plains", |[_, name]| name)
        }
    }
}

fn usual_biome(scene: &Scene) -> Arc<Biome> {
    scene.baker().bakery.assets().biome(match scene.baker().realm() {
        Realm::Overworld => "plains",
        Realm::Nether => "nether_wastes",
        Realm::End => "the_end",
    })
}

fn unit(rgb: [u8; 3]) -> Vec3 {
    Vec3::from(rgb.map(f32::from)) / 255.0
}

impl Probe<'_> {
    /// The colour from 0 to 1, averaged as in the game over the 5 x 5 blocks around.
    pub fn tint(&mut self, tint: Tint, block: IVec3) -> Vec3 {
        if let Tint::Fixed(rgb) = tint {
            return unit(rgb);
        }
        // Five blocks in a row always lie in exactly two cells.
        let in_first: IVec3 = 4 - ((block - 2) & 3);
        let (mut sum, mut count) = (IVec3::ZERO, 0);
        for (x, columns) in [(-2, in_first.x), (2, 5 - in_first.x)] {
            for (z, rows) in [(-2, in_first.z), (2, 5 - in_first.z)] {
                let at = block + IVec3::new(x, 0, z);
                if let Some(place) = self.place(at) {
                    sum += IVec3::from(tint.in_biome(place.biomes().at(at)).map(i32::from))
                        * (columns * rows);
                    count += columns * rows;
                }
            }
        }
        sum.as_vec3() / (255 * count.max(1)) as f32
    }

    /// The biomes' colours around a point. They change smoothly as the point moves.
    pub fn air(&self, point: Vec3) -> Air {
        let usual = usual_biome(self.scene());
        let (mut sums, mut total) = ([Vec3::ZERO; 4], 0.0);
        for x in -AIR_RADIUS..=AIR_RADIUS {
            for z in -AIR_RADIUS..=AIR_RADIUS {
                let block: IVec3 = (point.floor().as_ivec3() & !3) + IVec3::new(x, 0, z) * 4 + 2;
                let nearness =
                    (4.0 * AIR_RADIUS as f32 - (block.as_vec3() - point).abs()).max(Vec3::ZERO);
                let place = Place::nearest(self.scene(), self.in_world(block) >> 4);
                let biome = place.map_or(&*usual, |place| place.biomes().at(block));
                let colors =
                    [biome.sky, biome.fog, biome.tints[BiomeTint::Water as usize], biome.water_fog];
                sums =
                    std::array::from_fn(|at| sums[at] + unit(colors[at]) * nearness.x * nearness.z);
                total += nearness.x * nearness.z;
            }
        }
        let [sky, fog, water, water_fog] = sums.map(|sum| sum / total);
        Air { sky, fog, water, water_fog }
    }
}
