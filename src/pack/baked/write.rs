//! Resolves a set of packs into a baked file.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Seek, Write};

use rayon::prelude::*;

use super::codec::{Packed, pack};
use super::records::StoredModel;
use super::{FORMAT, HEADER_BYTES, MAGIC, hash, key_of};
use crate::pack::Assets;
use crate::pack::files::Kind;

/// How many records are made at once, which bounds the memory that their texels take.
const BATCH: usize = 512;

/// How much went into a baked file.
#[doc(hidden)]
pub struct Baking {
    pub blocks: usize,
    pub models: usize,
    pub textures: usize,
    pub bytes: u64,
}

struct Writer<W> {
    out: W,
    checksum: crc32fast::Hasher,
    offset: u64,
    /// The offset, length and checksum of each key's record.
    table: BTreeMap<u64, (u64, u32, u32)>,
}

impl<W: Write> Writer<W> {
    fn add(&mut self, key: u64, record: &[u8]) -> io::Result<()> {
        let checksum = crc32fast::hash(record);
        match self.table.get(&key) {
            Some(&(_, _, earlier)) if earlier == checksum => Ok(()),
            Some(_) => Err(io::Error::other(
                "two assets have the same key; remove or rename one of the last that were added",
            )),
            None => {
                self.table.insert(key, (self.offset, record.len() as u32, checksum));
                self.write(record)
            }
        }
    }

    /// Adds a record for each id that `make` has one for, and counts them.
    fn add_each<T: Packed>(
        &mut self,
        kind: Kind,
        ids: &[String],
        make: impl Fn(&str) -> Option<T> + Sync,
    ) -> io::Result<usize> {
        let before = self.table.len();
        for batch in ids.chunks(BATCH) {
            let records: Vec<_> = batch
                .par_iter()
                .filter_map(|id| Some((key_of(kind, id), pack(&make(id)?))))
                .collect();
            records.iter().try_for_each(|(key, record)| self.add(*key, record))?;
        }
        Ok(self.table.len() - before)
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.checksum.update(bytes);
        self.offset += bytes.len() as u64;
        self.out.write_all(bytes)
    }
}

/// Bakes the files at `paths` and the models and textures that their block states lead to.
pub(crate) fn bake(
    assets: &Assets,
    paths: &[String],
    mut out: impl Write + Seek,
) -> io::Result<Baking> {
    let listed: BTreeSet<_> = paths.iter().filter_map(|path| Kind::of_path(path)).collect();
    let ids_of = |wanted: Kind| {
        listed.iter().filter(move |(kind, _)| *kind == wanted).map(|(_, id)| id.clone())
    };
    out.write_all(&[0; HEADER_BYTES])?;
    let mut writer = Writer {
        out,
        checksum: crc32fast::Hasher::new(),
        offset: HEADER_BYTES as u64,
        table: BTreeMap::new(),
    };

    let block_ids: Vec<_> = ids_of(Kind::BlockState).collect();
    let blocks = writer.add_each(Kind::BlockState, &block_ids, |id| assets.packs.definition(id))?;
    let models_of = |id: &String| {
        assets
            .packs
            .definition(id)
            .into_iter()
            .flat_map(|file| file.models().map(crate::block::namespaced).collect::<Vec<_>>())
    };
    let model_ids: BTreeSet<String> = block_ids.par_iter().flat_map_iter(models_of).collect();

    let (mut texture_ids, mut models): (BTreeSet<String>, _) = (ids_of(Kind::Texture).collect(), 0);
    for batch in Vec::from_iter(model_ids).chunks(BATCH) {
        let resolved: Vec<_> =
            batch.par_iter().filter_map(|id| Some((id, assets.packs.model(id)?))).collect();
        for (id, model) in resolved {
            let shape =
                model.quads.as_ref().map(pack).map(|shape| (hash([b"shape", &shape]), shape));
            shape.iter().try_for_each(|(key, shape)| writer.add(*key, shape))?;
            writer.add(
                key_of(Kind::Model, id),
                &pack(&StoredModel::of(&model, shape.map(|(key, _)| key))),
            )?;
            texture_ids.extend(
                model
                    .quads
                    .iter()
                    .flatten()
                    .map(|quad| &quad.texture)
                    .chain(&model.particle)
                    .map(|id| id.to_string()),
            );
            models += 1;
        }
    }
    // A model may lean on a built-in texture, which a key alone could not find again.
    let textures = writer
        .add_each(Kind::Texture, &Vec::from_iter(texture_ids), |id| assets.load_texture(id))?;
    writer
        .add_each(Kind::Biome, &Vec::from_iter(ids_of(Kind::Biome)), |id| assets.packs.biome(id))?;

    let table = std::mem::take(&mut writer.table);
    table.iter().try_for_each(|(&key, &(offset, length, _))| {
        writer.write(&pack(&(key, (offset, length))))
    })?;
    let Writer { mut out, mut checksum, offset: bytes, .. } = writer;
    let records = table.len() as u32;
    checksum.update(&records.to_le_bytes());
    out.rewind()?;
    out.write_all(&pack(&(MAGIC, ([FORMAT, records], (bytes, checksum.finalize())))))?;
    Ok(Baking { blocks, models, textures, bytes })
}
