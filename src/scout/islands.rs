//! Groups chunks into stretches of terrain that lie apart.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use glam::IVec2;

use super::census::around;
use crate::geom::ChunkPos;

/// Chunks are joined through squares of this many a side, so gaps of up to twice as many are bridged.
const SQUARE: i32 = 8;

pub(crate) struct Island {
    pub chunks: Vec<ChunkPos>,
    /// The least and the greatest x and z, in blocks.
    pub min: IVec2,
    pub max: IVec2,
}

/// From largest to smallest.
pub(crate) fn islands(chunks: impl Iterator<Item = ChunkPos>) -> Vec<Island> {
    let mut squares = BTreeMap::<ChunkPos, Vec<ChunkPos>>::new();
    for pos in chunks {
        squares
            .entry(ChunkPos { x: pos.x.div_euclid(SQUARE), z: pos.z.div_euclid(SQUARE) })
            .or_default()
            .push(pos);
    }
    let mut islands = Vec::new();
    while let Some((start, mut chunks)) = squares.pop_first() {
        let mut frontier = vec![start];
        while let Some(square) = frontier.pop() {
            for next in around(square, 1) {
                if let Some(more) = squares.remove(&next) {
                    chunks.extend(more);
                    frontier.push(next);
                }
            }
        }
        let corners = || chunks.iter().map(|pos| IVec2::new(pos.x, pos.z) * 16);
        let min = corners().fold(IVec2::MAX, IVec2::min);
        let max = corners().fold(IVec2::MIN, IVec2::max) + 15;
        islands.push(Island { chunks, min, max });
    }
    islands.sort_by_key(|island| Reverse(island.chunks.len()));
    islands
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_gap_is_bridged_and_a_large_one_is_not() {
        let chunks = [(500, 0), (-1, -1), (7, 3), (14, 3)].map(|(x, z)| ChunkPos { x, z });
        let extents: Vec<_> = islands(chunks.into_iter())
            .iter()
            .map(|it| [it.min.to_array(), it.max.to_array()])
            .collect();
        assert_eq!(extents, [[[-16, -16], [239, 63]], [[8000, 0], [8015, 15]]]);
    }
}
