//! Inflates a chunk's payload, up to a limit.

use std::cell::RefCell;
use std::io::Write;

use fastanvil::{CompressionScheme, Lz4DecoderWrapper};
use flate2::read::GzDecoder;
use flate2::{Decompress, FlushDecompress, Status};

use super::region::Damage;
use crate::nbt::{self, NbtError};

/// The most that one chunk may hold, packed or inflated. Ordinary ones hold about 40 kB.
pub(crate) const MAX_CHUNK_BYTES: usize = 64 << 20;

const USUAL_BUFFER_BYTES: usize = 128 << 10;

thread_local! {
    // Reusing the inflater and its buffer saves a fifth of the time.
    static ZLIB: RefCell<(Decompress, Vec<u8>)> = RefCell::new((Decompress::new(true), Vec::new()));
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
    inflater: &mut Decompress,
    payload: &[u8],
    buffer: &mut Vec<u8>,
) -> Result<usize, Damage> {
    inflater.reset(true);
    loop {
        let (read, written) = (inflater.total_in() as usize, inflater.total_out() as usize);
        if written == MAX_CHUNK_BYTES {
            return Err(NbtError::TooLarge(MAX_CHUNK_BYTES).into());
        }
        if written == buffer.len() {
            buffer.resize((2 * written).clamp(USUAL_BUFFER_BYTES, MAX_CHUNK_BYTES), 0);
        }
        let status =
            inflater.decompress(&payload[read..], &mut buffer[written..], FlushDecompress::None);
        let end = inflater.total_out() as usize;
        match status {
            Ok(Status::StreamEnd) => return Ok(end),
            Ok(_) if end == buffer.len() => {}
            _ => return Err(Damage::Stream),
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
