//! Inflates a chunk's payload, up to a limit.

use std::cell::RefCell;
use std::io::Write;

use fastanvil::{CompressionScheme, Lz4DecoderWrapper};
use flate2::read::GzDecoder;
use libdeflater::{DecompressionError, Decompressor};

use super::region::Damage;
use crate::nbt::{self, NbtError};

/// The most that one chunk may hold, packed or inflated. Ordinary ones hold about 40 kB.
pub(crate) const MAX_CHUNK_BYTES: usize = 64 << 20;

const USUAL_BUFFER_BYTES: usize = 128 << 10;

thread_local! {
    // Reusing the inflater and its buffer saves a fifth of the time.
    static ZLIB: RefCell<(Decompressor, Vec<u8>)> = RefCell::default();
}

/// Hands the inflated bytes to `parse`, which must not inflate anything itself.
pub(crate) fn inflate<T>(
    scheme: u8,
    payload: &[u8],
    parse: impl FnOnce(&[u8]) -> Result<T, Damage>,
) -> Result<T, Damage> {
    match CompressionScheme::try_from(scheme).map_err(|_| Damage::Compression(scheme))? {
        CompressionScheme::Uncompressed => parse(payload),
        CompressionScheme::Gzip => {
            parse(&nbt::read_capped(GzDecoder::new(payload), MAX_CHUNK_BYTES)?)
        }
        CompressionScheme::Lz4 => parse(&inflate_lz4(payload)?),
        CompressionScheme::Zlib => ZLIB.with_borrow_mut(|(inflater, buffer)| {
            let parsed =
                inflate_zlib(inflater, payload, buffer).and_then(|end| parse(&buffer[..end]));
            if buffer.len() > 8 * USUAL_BUFFER_BYTES {
                *buffer = Vec::new();
            }
            parsed
        }),
    }
}

fn inflate_zlib(
    inflater: &mut Decompressor,
    payload: &[u8],
    buffer: &mut Vec<u8>,
) -> Result<usize, Damage> {
    buffer.resize(buffer.len().max(USUAL_BUFFER_BYTES), 0);
    loop {
        match inflater.zlib_decompress(payload, buffer) {
            Ok(end) => return Ok(end),
            Err(DecompressionError::BadData) => return Err(Damage::Stream),
            Err(_) if buffer.len() == MAX_CHUNK_BYTES => {
                return Err(NbtError::TooLarge(MAX_CHUNK_BYTES).into());
            }
            // It cannot go on from where it was, so it starts again with far more room.
            Err(DecompressionError::InsufficientSpace) => {
                *buffer = vec![0; (4 * buffer.len()).min(MAX_CHUNK_BYTES)];
            }
        }
    }
}

fn inflate_lz4(payload: &[u8]) -> Result<Vec<u8>, Damage> {
    let stream = lz4_stream(payload)?;
    let inflate = || -> fastanvil::Result<Vec<u8>> {
        let mut decoder = Lz4DecoderWrapper::new(Vec::new());
        decoder.write_all(stream)?;
        decoder.finish()
    };
    inflate().map_err(|_| Damage::Stream)
}

/// The stream up to its end mark. The decoder allocates whatever the block headers claim, so they
/// are added up first.
fn lz4_stream(payload: &[u8]) -> Result<&[u8], Damage> {
    const HEADER_BYTES: usize = 21;
    let mut end = 0_usize;
    let mut total = 0_usize;
    loop {
        let header =
            payload.get(end..).and_then(|rest| rest.get(..HEADER_BYTES)).ok_or(Damage::Stream)?;
        let word =
            |at: usize| u32::from_le_bytes([0, 1, 2, 3].map(|byte| header[at + byte])) as usize;
        let (packed, inflated) = (word(9), word(13));
        end = end.saturating_add(HEADER_BYTES).saturating_add(packed);
        total = total.saturating_add(inflated);
        if total > MAX_CHUNK_BYTES {
            return Err(NbtError::TooLarge(MAX_CHUNK_BYTES).into());
        }
        if inflated == 0 {
            return payload.get(..end).ok_or(Damage::Stream);
        }
    }
}
