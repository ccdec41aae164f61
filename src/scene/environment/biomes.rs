//! The biome of each cell, and colours blended across the borders between biomes.

use std::sync::Arc;

use glam::{IVec3, Vec3};

use crate::cache::Log;
use crate::geom::cell_index;
use crate::pack::Biome;
use crate::scene::model::derived::{Biomes, SectionRef};
use crate::scene::model::{Accessor, DimensionType, Models, Tint};
use crate::world;

/// How far the colours of the air are blended, in cells of four blocks. Tuned by eye.
const AIR_RADIUS: i32 = 3;

/// Colours from 0 to 1.
pub(crate) struct Air {
    pub sky: Vec3,
    pub fog: Vec3,
    pub water: Vec3,
    pub water_fog: Vec3,
}

#[inline]
fn biome_at(section: SectionRef<'_>, block: IVec3) -> &Biome {
    let biomes = section.derive(&section.data.biomes, read_biomes);
    let cell: IVec3 = (block & 15) >> 2;
    &biomes.palette[usize::from(biomes.cells[(cell.y << 4 | cell.z << 2 | cell.x) as usize])]
}

fn read_biomes(section: SectionRef<'_>) -> Box<Biomes> {
    let SectionRef { column, position, log, .. } = section;
    // Above and below the world are sections that hold only light.
    let read = |step: i32| section.terrain().biomes(&column.chunk, position.y + step, log);
    let Some(stored) = [0, -1, 1, -2].into_iter().find_map(read) else {
        return Box::new(Biomes {
            palette: vec![usual_biome(section.models(), log)],
            cells: [0; 64],
        });
    };
    let cells = std::array::from_fn(|cell| {
        let middle = IVec3::new(cell as i32 & 3, cell as i32 >> 4, cell as i32 >> 2 & 3) * 4 + 2;
        let index = if stored.indices.len() == 4096 { cell_index(middle) } else { cell };
        stored.indices.get(index).copied().unwrap_or(0)
    });
    let resolve = |biome: &world::Biome| section.models().assets().biome(biome.name(), log);
    Box::new(Biomes { palette: stored.palette.iter().map(resolve).collect(), cells })
}

fn usual_biome(models: &Models, log: &Log) -> Arc<Biome> {
    let name = match models.dimension_type() {
        DimensionType::Overworld => "plains",
        DimensionType::Nether => "nether_wastes",
        DimensionType::End => "the_end",
    };
    models.assets().biome(name, log)
}

fn unit(rgb: [u8; 3]) -> Vec3 {
    Vec3::from(rgb.map(f32::from)) / 255.0
}

impl Accessor<'_> {
    /// The colour from 0 to 1, averaged as in the game over the 5 x 5 blocks around.
    pub fn tint(&mut self, tint: Tint, block: IVec3) -> Vec3 {
        if let Tint::Fixed(rgb) = tint {
            return unit(rgb);
        }
        let assets = self.models().assets();
        let tint_at = |section: SectionRef<'_>, at| {
            IVec3::from(tint.in_biome(biome_at(section, at), assets, section.log).map(i32::from))
        };
        // Five blocks in a row always lie in exactly two cells.
        let in_first: IVec3 = 4 - ((block - 2) & 3);
        let mut sum = IVec3::ZERO;
        let mut count = 0;
        for (x, columns) in [(-2, in_first.x), (2, 5 - in_first.x)] {
            for (z, rows) in [(-2, in_first.z), (2, 5 - in_first.z)] {
                let at = block + IVec3::new(x, 0, z);
                if let Some(section) = self.section(at) {
                    sum += tint_at(section, at) * (columns * rows);
                    count += columns * rows;
                }
            }
        }
        sum.as_vec3() / (255 * count.max(1)) as f32
    }

    /// The biomes' colours around a point. They change smoothly as the point moves.
    pub fn air(&self, point: Vec3) -> Air {
        let window = self.window();
        let usual = usual_biome(self.models(), window.log());
        let mut sums = [Vec3::ZERO; 4];
        let mut total = 0.0;
        for x in -AIR_RADIUS..=AIR_RADIUS {
            for z in -AIR_RADIUS..=AIR_RADIUS {
                let block: IVec3 = (point.floor().as_ivec3() & !3) + IVec3::new(x, 0, z) * 4 + 2;
                let nearness =
                    (4.0 * AIR_RADIUS as f32 - (block.as_vec3() - point).abs()).max(Vec3::ZERO);
                let section = SectionRef::nearest(window, window.log(), self.in_world(block) >> 4);
                let biome = section.map_or(&*usual, |section| biome_at(section, block));
                let colors = [biome.sky, biome.fog, biome.water, biome.water_fog];
                sums =
                    std::array::from_fn(|at| sums[at] + unit(colors[at]) * nearness.x * nearness.z);
                total += nearness.x * nearness.z;
            }
        }
        let [sky, fog, water, water_fog] = sums.map(|sum| sum / total);
        Air { sky, fog, water, water_fog }
    }
}
