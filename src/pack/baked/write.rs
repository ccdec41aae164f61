//! Resolves a set of packs into a baked file.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;
use std::io::{self, Seek, Write};

use borsh::BorshSerialize;
use rayon::prelude::*;

use super::records::{StoredFile, StoredModel, StoredTexture};
use super::{FORMAT, HEADER_BYTES, Header, MAGIC, hash, key_of, key_of_animation, key_of_file};
use crate::block::namespaced;
use crate::cache::Log;
use crate::context::Context;
use crate::pack::Assets;
use crate::pack::files::{Kind, LANGUAGE};
use crate::pack::model::Model;
use crate::pack::well_known::ITEM_FRAMES;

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
    fn add_each<T: BorshSerialize>(
        &mut self,
        kind: Kind,
        ids: &[String],
        cx: &Context,
        make: impl Fn(&str) -> Option<T> + Sync,
    ) -> io::Result<usize> {
        let before = self.table.len();
        for batch in ids.chunks(BATCH) {
            let records =
                each_of(batch, cx, |id| Some((key_of(kind, id), borsh::to_vec(&make(id)?))))?;
            records.into_iter().try_for_each(|(key, record)| self.add(key, &record?))?;
        }
        Ok(self.table.len() - before)
    }

    fn add_model(&mut self, id: &str, model: &Model) -> io::Result<()> {
        let mut shape_key = None;
        if let Some(quads) = &model.quads {
            let shape = borsh::to_vec(quads)?;
            self.add(*shape_key.insert(hash([b"shape", &shape])), &shape)?;
        }
        self.add(key_of(Kind::Model, id), &borsh::to_vec(&StoredModel::of(model, shape_key))?)
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.checksum.update(bytes);
        self.offset += bytes.len() as u64;
        self.out.write_all(bytes)
    }
}

/// What `make` gives for each id that it has something for, made on all threads.
fn each_of<'a, T: Send>(
    ids: &'a [String],
    cx: &Context,
    make: impl Fn(&'a str) -> Option<T> + Sync,
) -> io::Result<Vec<T>> {
    let made = ids.par_iter().filter(|_| !cx.is_cancelled()).filter_map(|id| make(id)).collect();
    cx.check_cancelled().map(|()| made).map_err(io::Error::other)
}

/// Adds the files that are kept as they are: those of fonts, paintings and items, with the items' models.
fn add_files(
    writer: &mut Writer<impl Write>,
    assets: &Assets,
    listed: &BTreeSet<(Kind, String)>,
    log: &Log,
    cx: &Context,
) -> io::Result<()> {
    let is_root = |(kind, id): &&(Kind, String)| match kind {
        Kind::Item | Kind::Font | Kind::Glyphs | Kind::Painting => true,
        Kind::Dimension | Kind::DimensionType | Kind::Atlas => true,
        Kind::Model => id.contains(":item/"),
        _ => false,
    };
    let mut open: Vec<_> =
        listed.iter().filter(is_root).map(|(kind, id)| kind.path_of(id)).collect();
    let mut seen = BTreeSet::from_iter(open.clone());
    while !open.is_empty() {
        let stored = each_of(&open, cx, |path| {
            let (kind, id) = Kind::of_path(path)?;
            let bytes = assets.packs.file(kind, &id, log, |it| Ok::<_, Infallible>(it.to_vec()))?;
            let needs = kind.references(&bytes).ok()?;
            Some((key_of_file(path), borsh::to_vec(&StoredFile(bytes)), needs))
        })?;
        let mut needed = Vec::new();
        for (key, record, needs) in stored {
            writer.add(key, &record?)?;
            needed.extend(needs);
        }
        let is_model = |path: &String| matches!(Kind::of_path(path), Some((Kind::Model, _)));
        open =
            needed.into_iter().filter(|path| is_model(path) && seen.insert(path.clone())).collect();
    }
    if listed.iter().any(|(kind, _)| *kind == Kind::Language) {
        let all = StoredFile(serde_json::to_vec(assets.translations(log))?);
        writer.add(key_of_file(&Kind::Language.path_of(LANGUAGE)), &borsh::to_vec(&all)?)?;
    }
    Ok(())
}

/// Bakes the files at `paths` and the models and textures that their block states lead to.
pub(crate) fn bake(
    assets: &Assets,
    paths: &[String],
    mut out: impl Write + Seek,
    log: &Log,
    cx: &Context,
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

    let packs = &assets.packs;
    let block_ids: Vec<_> = ids_of(Kind::BlockState).collect();
    let blocks =
        writer.add_each(Kind::BlockState, &block_ids, cx, |id| packs.definition(id, log))?;
    let models_of = |id| Some(Vec::from_iter(packs.definition(id, log)?.models().map(namespaced)));
    let mut model_ids =
        BTreeSet::from_iter(each_of(&block_ids, cx, models_of)?.into_iter().flatten());
    model_ids.extend(ids_of(Kind::Model).filter(|id| ITEM_FRAMES.as_flattened().contains(&&**id)));

    let mut texture_ids: BTreeSet<_> = ids_of(Kind::Texture).collect();
    let mut models = 0;
    for batch in Vec::from_iter(model_ids).chunks(BATCH) {
        for (id, model) in each_of(batch, cx, |id| Some((id, packs.model(id, log)?)))? {
            writer.add_model(id, &model)?;
            let of_quads = model.quads.iter().flatten().map(|quad| &quad.texture);
            texture_ids.extend(of_quads.chain(&model.particle).map(|id| id.to_string()));
            models += 1;
        }
    }
    // A model may lean on a built-in texture, which a key alone could not find again.
    let texture_ids = Vec::from_iter(texture_ids);
    let textures = writer.add_each(Kind::Texture, &texture_ids, cx, |id| {
        assets.load_texture(id, log).map(StoredTexture)
    })?;
    for id in &texture_ids {
        cx.check_cancelled().map_err(io::Error::other)?;
        if let Some(files) = packs.animation(id, log) {
            writer.add(key_of_animation(id), &borsh::to_vec(&files.map(StoredFile))?)?;
        }
    }
    let biome_ids: Vec<_> = ids_of(Kind::Biome).collect();
    writer.add_each(Kind::Biome, &biome_ids, cx, |id| packs.biome(id, log))?;

    add_files(&mut writer, assets, &listed, log, cx)?;

    let table = std::mem::take(&mut writer.table);
    for (&key, &(offset, length, _)) in &table {
        writer.write(&borsh::to_vec(&(key, offset, length))?)?;
    }
    let Writer { mut out, mut checksum, offset: bytes, .. } = writer;
    let records = table.len() as u32;
    checksum.update(&records.to_le_bytes());
    out.rewind()?;
    Header { magic: MAGIC, format: FORMAT, records, length: bytes, checksum: checksum.finalize() }
        .serialize(&mut out)?;
    Ok(Baking { blocks, models, textures, bytes })
}
