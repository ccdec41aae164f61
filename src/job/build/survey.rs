//! What the game's map would show of a schematic or a save.

use glam::{IVec2, IVec3, UVec2};
use rayon::prelude::*;

use crate::block::BlockState;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::geom::{ChunkPos, cell_index};
use crate::map_color::{MAP_SIZE, MapImage};
use crate::mapart::schematic::{MAX_BLOCKS, Schematic};
use crate::mapart::survey::{self, Sounding, Surface};
use crate::world::{Paletted, Terrain};

/// The north row only shades the next, and is not drawn.
pub(crate) fn paint_schematic(schematic: &Schematic) -> Result<MapImage> {
    if schematic.size[2] < 2 {
        return Err(Error::failure("it has one row, and a map needs another to the north of that"));
    }
    Ok(survey::paint(&sound_schematic(schematic)?, schematic.size[0].into()))
}

/// Each column of a schematic, row by row.
pub(super) fn sound_schematic(schematic: &Schematic) -> Result<Vec<Sounding>> {
    let [width, _, length] = schematic.size.map(usize::from);
    if width * length > MAX_BLOCKS {
        return Err(Error::failure(format!("it covers over {MAX_BLOCKS} columns; split it")));
    }
    let surfaces: Vec<_> = schematic.palette.iter().map(Surface::of).collect();
    let mut soundings = vec![Sounding::EMPTY; width * length];
    for block in schematic.blocks.iter().rev() {
        let column = usize::from(block.z) * width + usize::from(block.x);
        soundings[column].add(block.y.into(), surfaces[usize::from(block.state)]);
    }
    Ok(soundings)
}

/// The north-west pixel of the map that a player at `block` would make.
pub(crate) fn map_corner(block: IVec2) -> IVec2 {
    let side = MAP_SIZE as i32;
    (block + side / 2).div_euclid(IVec2::splat(side)) * side - side / 2
}

/// The maps that reach east and south from `corner`. Absent chunks are transparent.
pub(crate) fn paint_terrain(
    terrain: &Terrain,
    corner: IVec2,
    size: UVec2,
    cx: &Context,
) -> Result<MapImage> {
    // The row to the north shades the first.
    let first = corner - IVec2::Y;
    let size = (size + UVec2::Y).as_ivec2();
    let chunks: Vec<_> = chunks_under(first, size).collect();
    let sounded: Vec<_> =
        chunks.par_iter().map(|&pos| sound_chunk(terrain, pos, cx)).collect::<Result<_>>()?;
    // A world that reaches below 0 stores all of its sections, even those of air.
    let floor_y = sounded.iter().map(|chunk| chunk.lowest_y).fold(0, i32::min);
    let across = chunks[chunks.len() - 1].x - chunks[0].x + 1;
    let sounding = |at: i32| {
        let block = first + IVec2::new(at % size.x, at / size.x);
        let chunk = (block >> 4_i32) - (first >> 4_i32);
        let columns = &sounded[(chunk.y * across + chunk.x) as usize].columns;
        columns[cell_index(IVec3::new(block.x, 0, block.y))].on_floor(floor_y)
    };
    let mut scans = Vec::with_capacity(size.element_product() as usize);
    for row in 0..size.y {
        cx.check_cancelled()?;
        scans.extend((row * size.x..(row + 1) * size.x).map(sounding));
    }
    Ok(survey::paint(&scans, size.x as u32))
}

/// Row by row.
fn chunks_under(corner: IVec2, size: IVec2) -> impl Iterator<Item = ChunkPos> {
    let (first, last) = (corner >> 4_i32, (corner + size - 1) >> 4_i32);
    (first.y..=last.y).flat_map(move |z| (first.x..=last.x).map(move |x| ChunkPos { x, z }))
}

struct SoundedChunk {
    columns: Vec<Sounding>,
    /// The bottom of the lowest section that had to be read.
    lowest_y: i32,
}

/// Reads sections from the top down, until no column can change.
fn sound_chunk(terrain: &Terrain, pos: ChunkPos, cx: &Context) -> Result<SoundedChunk> {
    let mut sounded = SoundedChunk { columns: vec![Sounding::EMPTY; 256], lowest_y: i32::MAX };
    let Some(chunk) = terrain.finished_chunk(pos, cx)? else { return Ok(sounded) };
    let mut open: Vec<usize> = (0..256).collect();
    let mut is_void = [true; 256];
    for section in chunk.section_range().rev() {
        let Some(blocks) = terrain.sound_blocks(&chunk, section, cx) else { continue };
        sounded.lowest_y = section * 16;
        let surface = |state: &BlockState| (!state.is_air()).then(|| Surface::of(state));
        let surfaces = Paletted {
            palette: blocks.palette.iter().map(surface).collect(),
            indices: blocks.indices,
        };
        open.retain(|&column| {
            (0..16).rev().all(|y| {
                let Some(surface) = *surfaces.get(y as usize * 256 + column) else { return true };
                is_void[column] = false;
                sounded.columns[column].add(section * 16 + y, surface)
            })
        });
        if open.is_empty() {
            break;
        }
    }
    for column in open.into_iter().filter(|&column| is_void[column]) {
        sounded.columns[column] = Sounding::VOID;
    }
    Ok(sounded)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn maps_lie_on_a_grid_that_is_centred_on_the_origin() {
        assert_eq!(map_corner(IVec2::new(63, 64)), IVec2::new(-64, 64));
        assert_eq!(map_corner(IVec2::new(-64, -65)), IVec2::new(-64, -192));
    }
}
