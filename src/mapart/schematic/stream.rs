//! Writing an NBT document whose last field is too large to hold in memory.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};

use fastnbt::SerOpts;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

use super::{Schematic, needs_splitting};
use crate::cancel::Cancellable;
use crate::context::Context;
use crate::version::GameVersion;

pub(super) struct Stream<W: Write> {
    /// Cancellation is noticed before compression, since gigabytes of air hardly reach the file.
    out: BufWriter<Cancellable<GzEncoder<W>>>,
    depth: usize,
}

/// What the last field holds.
pub(super) enum Payload {
    Array(u64),
    Compounds(u64),
}

impl<W: Write> Stream<W> {
    /// Writes `document` as far as the contents of its last field, which must be empty and lie
    /// inside `depth` compounds.
    pub fn start(
        file: W,
        root_name: &str,
        document: &impl Serialize,
        depth: usize,
        payload: Payload,
        cx: &Context,
    ) -> io::Result<Self> {
        let options = SerOpts::new().root_name(root_name);
        let mut head = fastnbt::to_bytes_with_opts(document, options).map_err(io::Error::other)?;
        // fastnbt writes only whole documents. This one ends with the last field's length of 0, and then
        // an End tag for each compound around it. The true length takes their place; `finish` closes.
        head.truncate(head.len() - depth - size_of::<i32>());
        let length = match payload {
            Payload::Array(length) => length,
            Payload::Compounds(length) => {
                // Before its length, an empty list gives End as the type of its items.
                head.pop();
                head.push(fastnbt::Tag::Compound.into());
                length
            }
        };
        let too_large = |_| needs_splitting("it is too large for this format");
        head.extend(i32::try_from(length).map_err(too_large)?.to_be_bytes());
        // Higher levels gain a few per cent on long runs of air, and take several times as long.
        let gzip = GzEncoder::new(file, Compression::new(4));
        let mut out = BufWriter::with_capacity(1 << 16, Cancellable::new(gzip, cx));
        out.write_all(&head)?;
        Ok(Self { out, depth })
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.out.write_all(bytes)
    }

    pub fn zeros(&mut self, mut count: u64) -> io::Result<()> {
        const ZEROS: [u8; 4096] = [0; 4096];
        while count > 0 {
            let some = count.min(ZEROS.len() as u64);
            self.bytes(&ZEROS[..some as usize])?;
            count -= some;
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        // An End tag is a zero.
        self.zeros(self.depth as u64)?;
        self.out
            .into_inner()
            .map_err(io::IntoInnerError::into_error)?
            .into_inner()
            .finish()?
            .flush()
    }
}

/// A block state as Litematica and structure files spell it.
#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct PaletteEntry<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    properties: BTreeMap<&'a str, &'a str>,
}

impl Schematic {
    pub(super) fn palette_entries(&self) -> Vec<PaletteEntry<'_>> {
        let entries = self.palette.iter().map(|state| PaletteEntry {
            name: state.name(),
            properties: state.properties().collect(),
        });
        entries.collect()
    }

    /// 26.3 respelled palette entries. It upgrades those of 26.2, and so will every mod's reader.
    pub(super) fn palette_version(&self) -> i32 {
        const V26_2: GameVersion = GameVersion(4903);
        self.version.min(V26_2).0
    }
}
