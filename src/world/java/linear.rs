//! Linear region files, which some servers keep in place of Anvil's.
//!
//! Many chunks share one Zstandard stream, so a file is read whole. Each chunk is then packed by itself.

use std::io::{self, BufReader, Read};

use super::compression::MAX_CHUNK_BYTES;

const SIGNATURE: [u8; 8] = 0xc3ff_1318_3cca_9d9a_u64.to_be_bytes();
const SLOTS: usize = 1024;

/// The most that a region's chunks may hold together. Ordinary ones hold about 50 MB.
const MAX_REGION_BYTES: usize = 1 << 30;

pub(super) struct Linear {
    /// By Anvil's slots. An absent chunk is empty.
    packed: Vec<Vec<u8>>,
    bytes_left: usize,
}

impl Linear {
    pub fn read(file: impl Read) -> io::Result<Self> {
        let file = &mut BufReader::new(file);
        let mut region = Self { packed: vec![Vec::new(); SLOTS], bytes_left: MAX_REGION_BYTES };
        // A server leaves empty files behind, as the game does.
        if io::BufRead::fill_buf(file)?.is_empty() {
            return Ok(region);
        }
        let (signature, [version]) = (bytes(file)?, bytes(file)?);
        match version {
            _ if signature != SIGNATURE => Err(io::Error::other("it is not a Linear region")),
            1 | 2 => region.read_stream(file),
            3 => region.read_buckets(file),
            _ => Err(io::Error::other(format!(
                "it is a Linear region of the unknown version {version}"
            ))),
        }
        .map(|()| region)
    }

    pub fn slots(&self) -> impl Iterator<Item = usize> {
        (0..SLOTS).filter(|&slot| !self.packed[slot].is_empty())
    }

    /// A chunk's NBT.
    pub fn chunk(&self, slot: usize) -> io::Result<Option<Vec<u8>>> {
        let packed = Some(self.packed[slot].as_slice()).filter(|it| !it.is_empty());
        packed.map(zstd::decode_all).transpose()
    }

    /// The first layout: every chunk's size and time, and then the chunks.
    fn read_stream(&mut self, file: &mut impl Read) -> io::Result<()> {
        bytes::<23>(file)?;
        let stream = &mut zstd::Decoder::new(file)?.single_frame();
        let table = bytes::<{ 8 * SLOTS }>(stream)?;
        let sizes = table.as_chunks().0.iter().step_by(2).map(|&size| u32::from_be_bytes(size));
        sizes.enumerate().try_for_each(|(slot, size)| self.add(slot, size as usize, stream))
    }

    /// The second: a grid of squares, each a stream of its own. Both go along z first.
    fn read_buckets(&mut self, file: &mut impl Read) -> io::Result<()> {
        let grid = usize::from(bytes::<{ 17 + SLOTS / 8 }>(file)?[8]);
        let side = 32_usize.checked_div(grid).filter(|side| side * grid == 32);
        let side =
            side.ok_or_else(|| io::Error::other("its Linear grid does not divide a region"))?;
        // Named numbers that say nothing of the blocks.
        while let [length @ 1..=u8::MAX] = bytes(file)? {
            file.read_exact(&mut vec![0; usize::from(length) + 4])?;
        }
        let mut sizes = Vec::new();
        for _ in 0..grid * grid {
            sizes.push(u32::from_be_bytes(bytes(file)?));
            bytes::<9>(file)?;
        }
        for (bucket, size) in sizes.into_iter().enumerate().filter(|&(_, size)| size > 0) {
            let mut packed = file.take(size.into());
            let mut stream = zstd::Decoder::new(&mut packed)?;
            for cell in 0..side * side {
                let (x, z) =
                    (bucket / grid * side + cell / side, bucket % grid * side + cell % side);
                // The size counts the time that follows it.
                let size = u32::from_be_bytes(bytes(&mut stream)?).saturating_sub(8);
                bytes::<8>(&mut stream)?;
                self.add(x + 32 * z, size as usize, &mut stream)?;
            }
            drop(stream);
            io::copy(&mut packed, &mut io::sink())?;
        }
        Ok(())
    }

    fn add(&mut self, slot: usize, size: usize, stream: &mut impl Read) -> io::Result<()> {
        let too_large = || io::Error::other("a chunk is over 64 MB, or all of them are over 1 GB");
        let left = self.bytes_left.checked_sub(size).filter(|_| size <= MAX_CHUNK_BYTES);
        self.bytes_left = left.ok_or_else(too_large)?;
        if size > 0 {
            let mut nbt = vec![0; size];
            stream.read_exact(&mut nbt)?;
            self.packed[slot] = zstd::bulk::compress(&nbt, 1)?;
            self.packed[slot].shrink_to_fit();
        }
        Ok(())
    }
}

fn bytes<const N: usize>(from: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    from.read_exact(&mut bytes).map(|()| bytes)
}
