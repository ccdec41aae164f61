//! Compresses a PNG's rows on all threads. Each band is deflated on its own and ends on a whole byte,
//! so the bands join into one zlib stream, the same at any thread count.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::DeflateEncoder;
use rayon::prelude::*;
use zlib_rs::adler32::{adler32, adler32_combine};

use super::huffman::Code;
use crate::context::Context;

/// Large enough that starting afresh costs under one percent.
const BAND_BYTES: usize = 256 << 10;

/// So much of a band is deflated in both ways, to choose between them.
const TRIAL_BYTES: usize = 16 << 10;

/// A search for matches takes five times as long as none, so it must save this share of the bytes.
const WORTHWHILE_SAVING: f32 = 0.15;

/// In RFC 1950: deflate with a window of 32 KiB, at a fast level.
const ZLIB_HEADER: [u8; 2] = [0x78, 0x5e];

/// The Adler-32 of no bytes.
const EMPTY_CHECKSUM: u32 = 1;

/// The zlib stream of `rows` rows of `row_bytes` each, in pieces. `fill` writes one row.
pub(super) fn rows(
    rows: usize,
    row_bytes: usize,
    level: u32,
    cx: &Context,
    fill: impl Fn(usize, &mut [u8]) + Sync,
) -> io::Result<Vec<Vec<u8>>> {
    let band_rows = BAND_BYTES.div_ceil(row_bytes);
    let deflate_band = |band: usize| {
        cx.check_cancelled()?;
        let first = band * band_rows;
        let mut bytes = vec![0; band_rows.min(rows - first) * row_bytes];
        bytes.chunks_mut(row_bytes).zip(first..).for_each(|(row, y)| fill(y, row));
        let is_last = first + band_rows >= rows;
        let deflated = match quick_code(&bytes, level)? {
            Some(code) => code.deflate(&bytes, is_last),
            None => with_matches(&bytes, level, is_last)?,
        };
        Ok((deflated, (adler32(EMPTY_CHECKSUM, &bytes), bytes.len() as u64)))
    };
    let bands: io::Result<(Vec<_>, Vec<_>)> =
        (0..rows.div_ceil(band_rows)).into_par_iter().map(deflate_band).collect();
    let (mut pieces, checksums) = bands?;
    pieces[0].splice(..0, ZLIB_HEADER);
    let last = pieces.len() - 1;
    let join = |sum, (next, length)| adler32_combine(sum, next, length);
    pieces[last].extend(checksums.into_iter().fold(EMPTY_CHECKSUM, join).to_be_bytes());
    Ok(pieces)
}

/// A code for these bytes, if they hold too few repeats to search for.
fn quick_code(bytes: &[u8], level: u32) -> io::Result<Option<Code>> {
    if bytes.len() < 4 * TRIAL_BYTES {
        return Ok(None);
    }
    let code = Code::suiting(bytes.chunks(1 << 10).step_by(7));
    let trial = &bytes[bytes.len() / 2..][..TRIAL_BYTES];
    let saving = 1.0
        - with_matches(trial, level, true)?.len() as f32 / code.deflate(trial, true).len() as f32;
    Ok((saving < WORTHWHILE_SAVING).then_some(code))
}

fn with_matches(bytes: &[u8], level: u32, is_last: bool) -> io::Result<Vec<u8>> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(level));
    encoder.write_all(bytes)?;
    if is_last { encoder.finish() } else { encoder.flush_finish() }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    #[test]
    fn the_bands_inflate_as_one_stream() {
        // The first band is noise, and the others repeat themselves.
        let noise = |at: usize| fastrand::Rng::with_seed(at as u64).u8(..9);
        let byte =
            |x: usize, y: usize| if y < 263 { noise(y * 1000 + x) } else { (x * y / 7) as u8 };
        for rows in [1, 263, 700] {
            let fill =
                |y, row: &mut [u8]| row.iter_mut().enumerate().for_each(|(x, to)| *to = byte(x, y));
            let stream = super::rows(rows, 1000, 2, &crate::Context::new(), fill).unwrap().concat();
            let mut inflated = Vec::new();
            flate2::read::ZlibDecoder::new(&stream[..]).read_to_end(&mut inflated).unwrap();
            assert!(inflated.into_iter().eq((0..rows * 1000).map(|at| byte(at % 1000, at / 1000))));
        }
    }
}
