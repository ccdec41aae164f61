//! Walks a WebP file's RIFF chunks, for what its decoder does not tell.

use std::io::{self, ErrorKind, Read, Seek, SeekFrom};

/// A tag and a size, which the file as a whole starts with too.
const HEADER_BYTES: u64 = 8;

/// A frame's milliseconds follow its header, its corner and its size. Each number takes three bytes.
const DELAY_OFFSET: usize = HEADER_BYTES as usize + 4 * 3;

/// How many seconds each frame shows; a still picture has none. It fails if the file is cut short,
/// which the decoder may not notice.
pub(super) fn delays(mut file: impl Read + Seek) -> io::Result<Vec<f64>> {
    let length = file.seek(SeekFrom::End(0))?;
    let end = Chunk::at(&mut file, 0)?.end;
    let mut start = HEADER_BYTES + "WEBP".len() as u64;
    let mut delays = Vec::new();
    while start + HEADER_BYTES <= end {
        let chunk = Chunk::at(&mut file, start)?;
        if chunk.end > length {
            return Err(ErrorKind::UnexpectedEof.into());
        }

        if let (Some(b"ANMF"), Some(&[low, middle, high])) =
            (chunk.head.first_chunk(), chunk.head.get(DELAY_OFFSET..))
        {
            delays.push(f64::from(u32::from_le_bytes([low, middle, high, 0])) / 1000.0);
        }
        start = chunk.end.next_multiple_of(2);
    }
    Ok(delays)
}

struct Chunk {
    /// As far as the end of a frame's delay.
    head: Vec<u8>,
    end: u64,
}

impl Chunk {
    fn at(file: &mut (impl Read + Seek), start: u64) -> io::Result<Self> {
        let mut head = Vec::new();
        file.seek(SeekFrom::Start(start))?;
        file.take(DELAY_OFFSET as u64 + 3).read_to_end(&mut head)?;
        let size = head.get(4..).and_then(|rest| rest.first_chunk().copied());
        let size = u32::from_le_bytes(size.ok_or(ErrorKind::UnexpectedEof)?);
        Ok(Self { head, end: start + HEADER_BYTES + u64::from(size) })
    }
}
