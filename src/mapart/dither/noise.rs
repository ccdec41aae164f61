//! Noise that depends on position alone.

use std::sync::LazyLock;

const SIDE: usize = 64;
/// How far, in pixels, a point keeps others away.
const REACH: usize = 7;

/// A tile of thresholds, each value as often as any other and far from values like it.
pub(super) struct BlueNoise(Vec<u8>);

pub(super) static BLUE: LazyLock<BlueNoise> = LazyLock::new(BlueNoise::generate);

impl BlueNoise {
    pub fn at(&self, x: usize, y: usize) -> u8 {
        self.0[y % SIDE * SIDE + x % SIDE]
    }

    /// Ulichney's void filling: each new point goes where the others crowd least.
    fn generate() -> Self {
        const TAKEN: u32 = 1 << 31;
        let seed = |at| scramble(at as u32, 0) % 64;
        let mut crowding: Vec<u32> = (0..SIDE * SIDE).map(seed).collect();
        let least_in = |row: &[u32]| row.iter().copied().min().unwrap_or(TAKEN);
        let mut row_least: Vec<u32> = crowding.chunks(SIDE).map(least_in).collect();
        let falloff: [u32; 2 * REACH + 1] = std::array::from_fn(|at| {
            (4096.0 * (-(at.abs_diff(REACH).pow(2) as f64) / 5.0).exp()).ceil() as u32
        });

        let mut thresholds = vec![0; SIDE * SIDE];
        for rank in 0..SIDE * SIDE {
            let y = (0..SIDE).min_by_key(|&y| row_least[y]).unwrap_or(0);
            let x = (0..SIDE).find(|&x| crowding[y * SIDE + x] == row_least[y]).unwrap_or(0);
            thresholds[y * SIDE + x] = (rank * 256 / (SIDE * SIDE)) as u8;
            crowding[y * SIDE + x] |= TAKEN;
            for (dy, down) in falloff.iter().enumerate() {
                let y = (y + SIDE + dy - REACH) % SIDE;
                let row = &mut crowding[y * SIDE..][..SIDE];
                for (dx, across) in falloff.iter().enumerate() {
                    row[(x + SIDE + dx - REACH) % SIDE] += down * across;
                }
                row_least[y] = least_in(row);
            }
        }
        Self(thresholds)
    }
}

/// White noise. It multiplies by the golden ratio, and then by the two constants of MurmurHash3's
/// finaliser.
pub(super) fn scramble(x: u32, y: u32) -> u32 {
    let mixed = (x.wrapping_mul(0x9e37_79b1) ^ y).wrapping_mul(0x85eb_ca6b);
    (mixed ^ mixed >> 15).wrapping_mul(0xc2b2_ae35) >> 8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_small_square_holds_its_share_of_low_values() {
        for (left, top) in (0..SIDE).flat_map(|x| (0..SIDE).map(move |y| (x, y))) {
            let low = (0..64).filter(|at| BLUE.at(left + at % 8, top + at / 8) < 64).count();
            // White noise would stray from 16 by 11 or more somewhere.
            assert!(low.abs_diff(16) <= 5, "{low} at {left},{top}");
        }
    }
}
