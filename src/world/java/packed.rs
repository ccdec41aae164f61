//! Palette indices packed into longs.

use fearless_simd::{Level, dispatch};

use super::region::Damage;

/// The cells of a section, in the order `y * 256 + z * 16 + x`, or `y * 16 + z * 4 + x` for 64.
pub(crate) struct Paletted<T> {
    /// From 1 to 4096 entries.
    pub palette: Vec<T>,
    /// Each is within the palette. Empty when every cell is the first entry.
    pub indices: Vec<u16>,
}

/// How values lie in the longs.
#[derive(Clone, Copy)]
pub(crate) struct Packing {
    pub least_bits: u32,
    /// From 1.16 no value runs across two longs.
    pub padded: bool,
}

impl Packing {
    pub fn bits(self, palette_len: usize) -> u32 {
        palette_len.next_power_of_two().ilog2().max(self.least_bits)
    }

    pub fn longs_for(self, cells: usize, bits: u32) -> usize {
        if self.padded {
            cells.div_ceil(64 / bits as usize)
        } else {
            (cells * bits as usize).div_ceil(64)
        }
    }
}

impl<T> Paletted<T> {
    pub fn get(&self, cell: usize) -> &T {
        &self.palette[self.indices.get(cell).map_or(0, |&index| index.into())]
    }

    pub(crate) fn unpack(
        palette: Vec<T>,
        longs: &[u64],
        cells: usize,
        packing: Packing,
    ) -> Result<Self, Damage> {
        match palette.len() {
            0 | 4097.. => return Err(Damage::Palette),
            1 => return Ok(Self { palette, indices: Vec::new() }),
            _ => {}
        }
        // Some editors leave the width of a palette that has since shrunk.
        let fits = |&bits: &u32| packing.longs_for(cells, bits) == longs.len();
        let bits = (packing.bits(palette.len())..=16).find(fits).ok_or(Damage::Palette)?;
        let mut indices = vec![0; cells];
        let largest = dispatch!(Level::new(), _ => {
            match (packing.padded, bits) {
                (_, 4) => unpack_halves(longs, &mut indices),
                // A constant width lets the compiler vectorise the other that most sections have.
                (true, 5) => unpack_padded(longs, 5, &mut indices),
                (true, _) => unpack_padded(longs, bits, &mut indices),
                (false, _) => unpack_spanning(longs, bits, &mut indices),
            }
            indices.iter().fold(0, |largest, &index| index.max(largest))
        });
        if usize::from(largest) < palette.len() {
            Ok(Self { palette, indices })
        } else {
            Err(Damage::Palette)
        }
    }

    /// Builds the palette from plain ids, calling `entry` once for each.
    pub(crate) fn from_ids<Id: Copy + PartialEq>(
        ids: impl Iterator<Item = Id>,
        entry: impl Fn(Id) -> T,
    ) -> Self {
        let mut seen: Vec<Id> = Vec::new();
        let mut index_of = |id| {
            seen.iter().position(|&other| other == id).unwrap_or_else(|| {
                seen.push(id);
                seen.len() - 1
            }) as u16
        };
        let indices = ids.map(&mut index_of).collect();
        Self { palette: seen.into_iter().map(entry).collect(), indices }
    }
}

/// Half a byte each.
#[inline(always)]
fn unpack_halves(longs: &[u64], indices: &mut [u16]) {
    let bytes: Vec<[u8; 8]> = longs.iter().map(|long| long.to_le_bytes()).collect();
    for (pair, &byte) in indices.as_chunks_mut().0.iter_mut().zip(bytes.as_flattened()) {
        *pair = [u16::from(byte & 15), u16::from(byte >> 4)];
    }
}

#[inline(always)]
fn unpack_padded(longs: &[u64], bits: u32, indices: &mut [u16]) {
    let per_long = 64 / bits as usize;
    let mask = (1 << bits) - 1;
    let spread = |group: &mut [u16], long: u64| {
        for (place, index) in (0..).zip(group) {
            *index = (long >> (place * bits) & mask) as u16;
        }
    };
    let mut groups = indices.chunks_exact_mut(per_long);
    for (group, &long) in groups.by_ref().zip(longs) {
        spread(group, long);
    }
    spread(groups.into_remainder(), longs[longs.len() - 1]);
}

fn unpack_spanning(longs: &[u64], bits: u32, indices: &mut [u16]) {
    for (cell, index) in indices.iter_mut().enumerate() {
        let (long, shift) = (cell * bits as usize / 64, cell * bits as usize % 64);
        let pair = u128::from(longs[long]) | u128::from(*longs.get(long + 1).unwrap_or(&0)) << 64;
        *index = (pair >> shift) as u16 & (u16::MAX >> (16 - bits));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::chunk::pack;

    #[test]
    fn every_width_unpacks_to_what_was_packed() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (entries, padded) in
            [2, 16, 17, 33, 300, 4096].into_iter().flat_map(|n| [(n, true), (n, false)])
        {
            let packing = Packing { least_bits: 4, padded };
            let indices: Vec<u16> = (0..4096).map(|_| rng.u16(..entries)).collect();
            let longs = pack(&indices, packing.bits(entries.into()), padded);
            let longs: Vec<u64> = longs.into_iter().map(|long| long as u64).collect();
            let palette = vec![(); entries.into()];
            assert_eq!(Paletted::unpack(palette, &longs, 4096, packing).unwrap().indices, indices);
        }
    }

    #[test]
    fn data_that_does_not_fit_is_damage() {
        let packing = Packing { least_bits: 4, padded: true };
        assert!(Paletted::unpack(vec![(); 2], &[0; 255], 4096, packing).is_err());
        assert!(Paletted::unpack(vec![(); 2], &[2; 256], 4096, packing).is_err());
        assert!(Paletted::<()>::unpack(vec![], &[0; 256], 4096, packing).is_err());
    }
}
