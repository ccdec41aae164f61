//! What one chunk holds, as seen from above. Under a roof of bedrock, that is from the roof's underside.

use glam::{DVec3, IVec3};

use super::land::{Cell, Land, Matter};
use crate::error::Result;
use crate::geom::{ChunkPos, cell_index};
use crate::map_color::BaseColor;
use crate::world::{Chunk, Paletted, Traces};

/// A layer of bedrock so many sections above a chunk's lowest is a roof, and no floor.
const ROOF_SECTIONS: i32 = 4;

/// Under a roof, a lower gap is a crack, and no place to stand.
const LEAST_HEADROOM: i16 = 2;

/// The block that a column shows.
#[derive(Clone, Copy)]
pub(super) struct Top {
    pub y: i16,
    pub color: BaseColor,
    pub matter: Matter,
}

pub(super) struct Plot {
    /// Row by row. `None` over the void.
    pub tops: Vec<Option<Top>>,
    pub outline: Outline,
    /// Of what is built on or above the ground.
    pub built: Spread,
    /// It grows with the number of kinds of block more than with the number of blocks, so a house
    /// outweighs a road.
    pub craft: f32,
    /// The mean height of the open space, if there is a roof.
    pub headroom: Option<f32>,
    pub traces: Traces,
}

/// The tops, summed up.
#[derive(Clone, Copy)]
pub(super) struct Outline {
    /// Their mean. `None` over the void.
    pub height: Option<f32>,
    /// Shares of the columns. Lava counts as water.
    pub water: f32,
    pub trees: f32,
    pub void: f32,
    /// A bit for each base colour.
    pub colors: u64,
}

/// Where a cloud of points lies, and how wide it is.
#[derive(Clone, Copy, Default)]
pub(super) struct Spread {
    weight: f64,
    mean: DVec3,
    /// The weighted sum of squared distances from the mean, along each axis.
    scatter: DVec3,
}

/// One column, on the way down.
#[derive(Clone, Copy, Default)]
struct Descent {
    top: Option<Top>,
    /// Where someone would stand: under the trees, and on a house or on water.
    floor: Option<i16>,
    is_roofed: bool,
    /// Under a roof: the lowest solid block so far, and the tallest gap.
    ceiling: i16,
    headroom: i16,
}

impl Plot {
    pub fn read(land: &Land, pos: ChunkPos) -> Result<Option<Self>> {
        let Some((chunk, traces)) = land.terrain.traced_chunk(pos, land.cx)? else {
            return Ok(None);
        };
        let mut built = Spread::default();
        let mut craft = 0.0;
        let descents = descend(land, &chunk, |cells, palette| {
            let mut counts = vec![0.0_f32; palette.len()];
            for &(at, kind) in cells {
                built.add(Spread::point(at.as_dvec3() + 0.5, palette[kind].matter.craft().into()));
                counts[kind] += 1.0;
            }
            craft += counts
                .iter()
                .zip(palette)
                .map(|(count, cell)| count.sqrt() * cell.matter.craft())
                .sum::<f32>();
        });
        let gaps: Vec<_> =
            descents.iter().filter(|it| it.is_roofed).map(|it| f32::from(it.headroom)).collect();
        let tops: Vec<_> = descents.iter().map(|descent| descent.top).collect();
        Ok(Some(Self {
            outline: Outline::of(&tops),
            tops,
            headroom: (!gaps.is_empty()).then(|| gaps.iter().sum::<f32>() / gaps.len() as f32),
            built,
            craft,
            traces,
        }))
    }

    /// Where its tops are, if it is the chunk at `pos`.
    pub fn top_blocks(&self, pos: ChunkPos) -> impl Iterator<Item = IVec3> {
        (0..).zip(&self.tops).filter_map(move |(column, top)| {
            Some(IVec3::new(
                pos.x * 16 + column % 16,
                top.as_ref()?.y.into(),
                pos.z * 16 + column / 16,
            ))
        })
    }

    pub fn solid_tops(&self) -> impl Iterator<Item = Top> {
        self.tops.iter().flatten().copied()
    }
}

impl Outline {
    fn of(tops: &[Option<Top>]) -> Self {
        let solid = || tops.iter().flatten();
        let count = solid().count() as f32;
        let share = |kinds: &[Matter]| {
            solid().filter(|top| kinds.contains(&top.matter)).count() as f32 / tops.len() as f32
        };
        Self {
            height: (count > 0.0).then(|| solid().map(|top| f32::from(top.y)).sum::<f32>() / count),
            water: share(&[Matter::Water, Matter::Lava]),
            trees: share(&[Matter::Tree]),
            void: 1.0 - count / tops.len() as f32,
            colors: solid().fold(0, |all, top| all | 1 << (top.color.0 % 64)),
        }
    }
}

/// The y of the feet of someone who stands in this column, if it has anything to stand on.
pub(crate) fn ground_at(land: &Land, x: i32, z: i32) -> Result<Option<i32>> {
    let column = IVec3::new(x, 0, z);
    let Some(chunk) = land.terrain.finished_chunk(ChunkPos::of_block(column), land.cx)? else {
        return Ok(None);
    };
    let descent = descend(land, &chunk, |_, _| {})[cell_index(column)];
    Ok(descent.floor.or(descent.top.map(|top| top.y)).map(|y| i32::from(y) + 1))
}

/// Goes down each column to the ground. `meet` gets each section's built blocks on the way, with their
/// places in its palette.
fn descend(
    land: &Land,
    chunk: &Chunk,
    mut meet: impl FnMut(&[(IVec3, usize)], &[Cell]),
) -> Vec<Descent> {
    let corner = IVec3::new(chunk.pos().x * 16, 0, chunk.pos().z * 16);
    let mut roof_y = None;
    let mut descents = vec![Descent::default(); 256];
    let mut open: Vec<usize> = (0..256).collect();
    for section_y in chunk.section_range().rev() {
        let Some(section) = land.section(chunk, section_y) else { continue };
        if section_y - chunk.section_range().start >= ROOF_SECTIONS {
            roof_y =
                roof_y.or_else(|| roof_layer(&section).map(|layer| section_y * 16 + layer as i32));
        }
        let mut built = Vec::new();
        open.retain(|&column| {
            (0..16).rev().all(|layer| {
                let kind = section.indices.get(layer * 256 + column).map_or(0, |&kind| kind.into());
                let cell = section.palette[kind];
                let y = section_y * 16 + layer as i32;
                if cell.matter.craft() > 0.0 {
                    built.push((
                        corner + IVec3::new(column as i32 % 16, y, column as i32 / 16),
                        kind,
                    ));
                }
                descents[column].pass(cell, y as i16, roof_y == Some(y))
            })
        });
        meet(&built, &section.palette);
        if open.is_empty() {
            break;
        }
    }
    descents
}

/// The highest layer that is all bedrock.
fn roof_layer(section: &Paletted<Cell>) -> Option<usize> {
    let is_bedrock = |layer: &usize| {
        (0..256).all(|column| section.get(layer * 256 + column).matter == Matter::Bedrock)
    };
    (0..16).rev().find(is_bedrock)
}

impl Descent {
    /// Says whether to go on.
    fn pass(&mut self, Cell { matter, color }: Cell, y: i16, is_roof: bool) -> bool {
        if matter.is_open() {
            // Snow and flowers colour a map, though they hide nothing.
            if color != BaseColor::NONE && !self.is_roofed {
                self.top.get_or_insert(Top { y, color, matter });
            }
            return true;
        }
        let here = Top { y, color, matter };
        if self.is_roofed {
            let gap = self.ceiling - y - 1;
            if gap >= LEAST_HEADROOM && gap > self.headroom {
                *self = Self { top: Some(here), floor: Some(y), headroom: gap, ..*self };
            }
            self.ceiling = y;
            return true;
        }
        if is_roof {
            *self = Self { is_roofed: true, ceiling: y, ..Self::default() };
            return true;
        }
        if color != BaseColor::NONE {
            self.top.get_or_insert(here);
        }
        if matter != Matter::Tree {
            self.floor.get_or_insert(y);
        }
        matches!(matter, Matter::Tree | Matter::Built | Matter::Slender | Matter::Unknown)
    }
}

impl Spread {
    pub fn point(at: DVec3, weight: f64) -> Self {
        Self { weight, mean: at, scatter: DVec3::ZERO }
    }

    /// Chan's way to join two variances, which loses nothing far from the origin.
    pub fn add(&mut self, other: Self) {
        let weight = self.weight + other.weight;
        if other.weight > 0.0 {
            let apart = other.mean - self.mean;
            self.scatter += other.scatter + apart * apart * (self.weight * other.weight / weight);
            self.mean += apart * (other.weight / weight);
            self.weight = weight;
        }
    }

    /// The same cloud, as heavy as `weight` in all.
    pub fn weighing(self, weight: f64) -> Self {
        if self.weight == 0.0 {
            self
        } else {
            Self { weight, scatter: self.scatter * (weight / self.weight), ..self }
        }
    }

    pub fn center(self) -> DVec3 {
        self.mean
    }

    /// Half the sides of the box that an even cloud like this would fill.
    pub fn half_size(self) -> DVec3 {
        (self.scatter * 3.0 / self.weight.max(f64::MIN_POSITIVE)).map(f64::sqrt)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_even_cloud_gives_its_box_even_at_the_worlds_edge() {
        let mut spread = Spread::default();
        for step in 0..1000 {
            spread.add(Spread::point(DVec3::new(29e6 + f64::from(step) / 50.0, 7.0, 0.0), 1.0));
        }
        assert!(spread.center().abs_diff_eq(DVec3::new(29e6 + 10.0, 7.0, 0.0), 0.02));
        assert!(spread.half_size().abs_diff_eq(DVec3::new(10.0, 0.0, 0.0), 0.02));
    }
}
