//! What the game's map would show of a schematic or a save.

use glam::{DVec2, DVec3, IVec2, IVec3, UVec2, Vec3Swizzles};
use rayon::prelude::*;

use crate::block::BlockState;
use crate::cancel;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::geom::{ChunkPos, WORLD_EDGE, cell_index};
use crate::map_color::{MAP_SIZE, MapImage};
use crate::mapart::schematic::{MAX_BLOCKS, Schematic};
use crate::mapart::survey::{self, ColumnScan, MapBlock};
use crate::message::message;
use crate::setting::Setting;
use crate::world::{Paletted, Save, Terrain};

/// The north row only shades the next, and is not drawn.
pub(crate) fn paint_schematic(schematic: &Schematic, cx: &Context) -> Result<MapImage> {
    if schematic.size[2] < 2 {
        return Err(Error::failure("it has one row, and a map needs another to the north of that"));
    }
    survey::paint(&scan_schematic(schematic, cx)?, schematic.size[0].into(), cx)
}

/// Each column of a schematic, row by row.
pub(super) fn scan_schematic(schematic: &Schematic, cx: &Context) -> Result<Vec<ColumnScan>> {
    let [width, _, length] = schematic.size.map(usize::from);
    if width * length > MAX_BLOCKS {
        return Err(Error::failure(format!("it covers over {MAX_BLOCKS} columns; split it")));
    }
    let map_blocks: Vec<_> = schematic.palette.iter().map(MapBlock::of).collect();
    let mut scans = cancel::filled(ColumnScan::EMPTY, width * length, cx)?;
    for band in cancel::bands(&schematic.blocks, cx).rev() {
        for block in band?.iter().rev() {
            let column = usize::from(block.z) * width + usize::from(block.x);
            scans[column].add(block.y.into(), map_blocks[usize::from(block.state)]);
        }
    }
    Ok(scans)
}

/// The x and z of the block at `place`, which `setting` gave.
pub(super) fn block_at(place: [f64; 2], setting: Setting) -> Result<IVec2> {
    let place = DVec2::from(place);
    if !place.abs().cmple(DVec2::splat(WORLD_EDGE)).all() {
        let cause = " takes x and z within the world, as in 100,-250";
        return Err(Error::usage(message![setting, cause]));
    }
    Ok(place.floor().as_ivec2())
}

/// The x and z of the player, or else of the spawn.
pub(super) fn home(save: &Save) -> IVec2 {
    let home = save.main_player().map(|player| player.placement).or(save.spawn().cloned());
    let feet = home.map_or(DVec3::ZERO, |placement| placement.pose.feet.into());
    feet.xz().map(|side| side.clamp(-WORLD_EDGE, WORLD_EDGE)).floor().as_ivec2()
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
    let scanned: Vec<_> =
        chunks.par_iter().map(|&pos| scan_chunk(terrain, pos, cx)).collect::<Result<_>>()?;
    // A world that reaches below 0 stores all of its sections, even those of air.
    let floor_y = scanned.iter().map(|chunk| chunk.lowest_y).fold(0, i32::min);
    let across = chunks[chunks.len() - 1].x - chunks[0].x + 1;
    let scan = |at: i32| {
        let block = first + IVec2::new(at % size.x, at / size.x);
        let chunk = (block >> 4_i32) - (first >> 4_i32);
        let columns = &scanned[(chunk.y * across + chunk.x) as usize].columns;
        columns[cell_index(IVec3::new(block.x, 0, block.y))].on_floor(floor_y)
    };
    let mut scans = Vec::with_capacity(size.element_product() as usize);
    for row in 0..size.y {
        cx.check_cancelled()?;
        scans.extend((row * size.x..(row + 1) * size.x).map(scan));
    }
    survey::paint(&scans, size.x as u32, cx)
}

/// Row by row.
fn chunks_under(corner: IVec2, size: IVec2) -> impl Iterator<Item = ChunkPos> {
    let (first, last) = (corner >> 4_i32, (corner + size - 1) >> 4_i32);
    (first.y..=last.y).flat_map(move |z| (first.x..=last.x).map(move |x| ChunkPos { x, z }))
}

struct ScannedChunk {
    columns: Vec<ColumnScan>,
    /// The bottom of the lowest section that had to be read.
    lowest_y: i32,
}

/// Reads sections from the top down, until no column can change.
fn scan_chunk(terrain: &Terrain, pos: ChunkPos, cx: &Context) -> Result<ScannedChunk> {
    let mut scanned = ScannedChunk { columns: vec![ColumnScan::EMPTY; 256], lowest_y: i32::MAX };
    let Some(chunk) = terrain.finished_chunk(pos, cx)? else { return Ok(scanned) };
    let mut open: Vec<usize> = (0..256).collect();
    let mut is_void = [true; 256];
    for section in chunk.section_range().rev() {
        let Some(blocks) = terrain.sound_blocks(&chunk, section, cx) else { continue };
        scanned.lowest_y = section * 16;
        let map_block = |state: &BlockState| (!state.is_air()).then(|| MapBlock::of(state));
        let map_blocks = Paletted {
            palette: blocks.palette.iter().map(map_block).collect(),
            indices: blocks.indices,
        };
        open.retain(|&column| {
            (0..16).rev().all(|y| {
                let Some(map_block) = *map_blocks.get(y as usize * 256 + column) else {
                    return true;
                };
                is_void[column] = false;
                scanned.columns[column].add(section * 16 + y, map_block)
            })
        });
        if open.is_empty() {
            break;
        }
    }
    for column in open.into_iter().filter(|&column| is_void[column]) {
        scanned.columns[column] = ColumnScan::VOID;
    }
    Ok(scanned)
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
