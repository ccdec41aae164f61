//! Compresses a PNG's rows on all threads. Each band is deflated on its own and ends on a whole byte,
//! so the bands join into one zlib stream, the same at any thread count.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::DeflateEncoder;
use rayon::prelude::*;
use simd_adler32::Adler32;

/// Large enough that starting afresh costs under one percent.
const BAND_BYTES: usize = 256 << 10;

const ZLIB_HEADER: [u8; 2] = [0x78, 0x5e];

/// The zlib stream of `rows` rows of `row_bytes` each, in pieces. `fill` writes one row.
pub(super) fn rows(
    rows: usize,
    row_bytes: usize,
    level: u32,
    fill: impl Fn(usize, &mut [u8]) + Sync,
) -> io::Result<Vec<Vec<u8>>> {
    let band_rows = BAND_BYTES.div_ceil(row_bytes);
    let deflate_band = |band: usize| {
        let first = band * band_rows;
        let mut bytes = vec![0; band_rows.min(rows - first) * row_bytes];
        bytes.chunks_mut(row_bytes).zip(first..).for_each(|(row, y)| fill(y, row));
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(level));
        encoder.write_all(&bytes)?;
        let deflated =
            if first + band_rows >= rows { encoder.finish()? } else { encoder.flush_finish()? };
        let mut checksum = Adler32::new();
        checksum.write(&bytes);
        Ok((deflated, (checksum.finish(), bytes.len())))
    };
    let bands: io::Result<(Vec<_>, Vec<_>)> =
        (0..rows.div_ceil(band_rows)).into_par_iter().map(deflate_band).collect();
    let (mut pieces, checksums) = bands?;
    pieces[0].splice(..0, ZLIB_HEADER);
    let last = pieces.len() - 1;
    pieces[last].extend(checksums.into_iter().fold(1, join_checksums).to_be_bytes());
    Ok(pieces)
}

/// The Adler-32 of two runs of bytes, from that of each and the second's length.
fn join_checksums(first: u32, (second, length): (u32, usize)) -> u32 {
    const BASE: u64 = 65_521;
    let [(sum, sum_of_sums), (next_sum, next_sum_of_sums)] =
        [first, second].map(|c| (u64::from(c & 0xffff), u64::from(c >> 16)));
    let carried = sum + BASE - 1;
    let high = (sum_of_sums + next_sum_of_sums + length as u64 * carried) % BASE;
    ((high << 16) | ((carried + next_sum) % BASE)) as u32
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    #[test]
    fn the_bands_inflate_as_one_stream() {
        let byte = |x: usize, y: usize| (x * y / 7) as u8;
        for rows in [1, 263, 700] {
            let fill =
                |y, row: &mut [u8]| row.iter_mut().enumerate().for_each(|(x, to)| *to = byte(x, y));
            let (stream, mut inflated) =
                (super::rows(rows, 1000, 2, fill).unwrap().concat(), Vec::new());
            flate2::read::ZlibDecoder::new(&stream[..]).read_to_end(&mut inflated).unwrap();
            assert!(inflated.into_iter().eq((0..rows * 1000).map(|at| byte(at % 1000, at / 1000))));
        }
    }
}
