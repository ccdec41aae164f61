//! A chunk of any version. One checked pass finds its status and where its sections lie; a section
//! is parsed only when it is asked for, as most never are.

use std::collections::BTreeMap;
use std::ops::Range;

use fastnbt::Tag;

use super::occupants::Occupants;
use super::packed::Paletted;
use super::region::Damage;
use super::section::{self, Biome, StoredLight};
use super::{legacy, legacy_details};
use crate::block::BlockState;
use crate::geom::ChunkPos;
use crate::nbt::{Cursor, Malformed, ROOT_HEADER};
use crate::version::GameVersion;

/// A column has 64 numeric biomes in each of 256 sections at most, and each is an int.
const MAX_COLUMN_BIOME_BYTES: usize = 64 * 256 * 4;

pub(crate) struct Chunk {
    pos: ChunkPos,
    version: GameVersion,
    finished: bool,
    lit: bool,
    /// Each section as a checked NBT document, one after another.
    documents: Vec<u8>,
    sections: Vec<(i32, Range<usize>)>,
    /// Numeric biomes for the whole column, before 1.18.
    column_biomes: Vec<i32>,
    /// None unless they were asked for.
    pub occupants: Occupants,
}

/// What the pass over a chunk picks up.
#[derive(Default)]
struct Outline<'a> {
    version: Option<i32>,
    status: &'a [u8],
    target_status: &'a [u8],
    light_on: Option<i32>,
    /// The mark that the game leaves on a chunk which it has upgraded from 1.12.
    is_from_1_12: bool,
    sections: BTreeMap<i32, Range<usize>>,
    biomes: Option<(Tag, Range<usize>)>,
    /// If they are wanted, with the bytes that they are cut from.
    occupants: Option<(Occupants, &'a [u8])>,
}

impl<'a> Outline<'a> {
    fn walk(&mut self, cursor: &mut Cursor<'a>) -> Result<(), Malformed> {
        cursor.fields(|cursor, name, tag| {
            match (name, tag) {
                (b"Level" | b"retrogen" | b"below_zero_retrogen", Tag::Compound) => {
                    self.walk(cursor)?
                }
                (b"DataVersion", _) => self.version = cursor.integer(tag)?,
                (b"Status" | b"status", Tag::String) => self.status = cursor.string()?,
                (b"target_status", Tag::String) => self.target_status = cursor.string()?,
                (b"isLightOn", _) => self.light_on = cursor.integer(tag)?,
                (b"hasLegacyStructureData", _) => {
                    self.is_from_1_12 = cursor.integer(tag)? == Some(1)
                }
                (b"sections" | b"Sections", Tag::List) => {
                    cursor.items(|cursor, tag| self.section(cursor, tag))?
                }
                (b"Biomes", Tag::ByteArray | Tag::IntArray) => {
                    let after_length = cursor.offset() + 4;
                    cursor.skip(tag)?;
                    self.biomes = Some((tag, after_length..cursor.offset()));
                }
                _ => match &mut self.occupants {
                    Some((occupants, nbt)) => occupants.field(cursor, name, tag, nbt)?,
                    None => cursor.skip(tag)?,
                },
            }
            Ok(())
        })
    }

    fn section(&mut self, cursor: &mut Cursor<'a>, tag: Tag) -> Result<(), Malformed> {
        if tag != Tag::Compound {
            return Err(Malformed::NotNbt);
        }
        let start = cursor.offset();
        let mut y = None;
        cursor.fields(|cursor, name, tag| match name {
            b"Y" => cursor.integer(tag).map(|number| y = number),
            _ => cursor.skip(tag),
        })?;
        // The game reads a byte, which also bounds how many sections there can be.
        if let Some(y) = y {
            self.sections.entry((y as i8).into()).or_insert(start..cursor.offset());
        }
        Ok(())
    }

    fn is_finished(&self) -> bool {
        let is_any = |status: &[u8], names: &[&str]| {
            names
                .iter()
                .any(|name| status.strip_prefix(b"minecraft:").unwrap_or(status) == name.as_bytes())
        };
        // From the spawning of mobs on, no step changes a block. "Optimize World" leaves old chunks there.
        let late = [
            "full",
            "spawn",
            "heightmaps",
            "fullchunk",
            "postprocessed",
            "finalized",
            "mobs_spawned",
        ];
        // An upgraded chunk that waits for new terrain or biomes has all of its old blocks.
        is_any(self.status, &late)
            || is_any(self.target_status, &late)
            || self.is_from_1_12
            // The game lights a chunk only once its neighbours can add nothing, so its rim is never lit.
            // Editors light theirs, and then leave them at an early status, or at none.
            || self.light_on == Some(1)
            || self.status.is_empty() && !self.sections.is_empty()
    }
}

impl Chunk {
    pub(crate) fn parse(pos: ChunkPos, nbt: &[u8]) -> Result<Self, Damage> {
        Self::parse_into(Outline::default(), pos, nbt)
    }

    /// With its block entities, and with its entities if it is from before 1.17.
    pub(crate) fn parse_with_occupants(pos: ChunkPos, nbt: &[u8]) -> Result<Self, Damage> {
        let occupants = Some((Occupants::none(), nbt));
        Self::parse_into(Outline { occupants, ..Outline::default() }, pos, nbt)
    }

    fn parse_into<'a>(
        mut outline: Outline<'a>,
        pos: ChunkPos,
        nbt: &'a [u8],
    ) -> Result<Self, Damage> {
        outline.walk(&mut Cursor::at_root(nbt)?)?;
        let version = outline.version.map_or(GameVersion::UNNUMBERED, GameVersion);
        let finished = version < GameVersion::FLATTENING || outline.is_finished();

        let spans = if finished { outline.sections } else { BTreeMap::new() };
        let mut documents =
            Vec::with_capacity(spans.values().map(|span| ROOT_HEADER.len() + span.len()).sum());
        let mut keep = |span: &Range<usize>| {
            let start = documents.len();
            documents.extend_from_slice(&ROOT_HEADER);
            documents.extend_from_slice(&nbt[span.clone()]);
            start..documents.len()
        };
        let sections = spans.iter().map(|(y, span)| (*y, keep(span))).collect();
        let column_biomes = match outline.biomes {
            Some((_, span)) if span.len() > MAX_COLUMN_BIOME_BYTES => return Err(Damage::Palette),
            Some((Tag::ByteArray, span)) => nbt[span].iter().map(|&id| id.into()).collect(),
            Some((_, span)) => {
                nbt[span].as_chunks().0.iter().map(|&id| i32::from_be_bytes(id)).collect()
            }
            None => Vec::new(),
        };
        // Before 1.14 there was no flag, and light was always stored.
        let lit = outline.light_on.map_or(version < GameVersion::V1_14, |flag| flag == 1);
        let occupants = outline.occupants.map_or_else(Occupants::none, |(found, _)| found);
        let occupants = Occupants { entity_version: version, ..occupants };
        Ok(Self { pos, version, finished, lit, documents, sections, column_biomes, occupants })
    }

    /// A finished chunk with these sections, whose blocks are kept elsewhere.
    pub(crate) fn hollow(pos: ChunkPos, section_ys: impl Iterator<Item = i32>) -> Self {
        let documents = [&ROOT_HEADER[..], &[Tag::End.into()]].concat();
        let sections = section_ys.map(|y| (y, 0..documents.len())).collect();
        let version = GameVersion::DEFAULT;
        Self {
            pos,
            version,
            finished: true,
            lit: false,
            documents,
            sections,
            column_biomes: Vec::new(),
            occupants: Occupants::none(),
        }
    }

    /// For when some of its blocks are left out, so that its stored light no longer fits.
    pub(crate) fn unlit(self) -> Self {
        Self { lit: false, ..self }
    }

    pub fn pos(&self) -> ChunkPos {
        self.pos
    }

    /// Whether its stored light can be trusted.
    pub fn is_lit(&self) -> bool {
        self.lit
    }

    /// The Y of its lowest to its highest section, some of which may hold only light.
    pub fn section_range(&self) -> Range<i32> {
        let ys = || self.sections.iter().map(|&(y, _)| y);
        ys().min().unwrap_or(0)..ys().max().map_or(0, |top| top + 1)
    }

    /// The memory that it holds.
    pub fn size_in_bytes(&self) -> usize {
        self.documents.len()
            + size_of_val(self.sections.as_slice())
            + size_of_val(self.column_biomes.as_slice())
            + self.occupants.size_in_bytes()
    }

    pub(crate) fn version(&self) -> GameVersion {
        self.version
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.finished
    }

    pub(crate) fn blocks(&self, y: i32) -> Result<Option<Paletted<BlockState>>, Damage> {
        match self.document(y) {
            None => Ok(None),
            Some(document) if self.version < GameVersion::FLATTENING => {
                let mut blocks =
                    legacy::blocks(self.document(y - 1), document, self.document(y + 1))?;
                if let Some(blocks) = &mut blocks {
                    legacy_details::fill_in(blocks, &self.occupants.block_entities, y);
                }
                Ok(blocks)
            }
            Some(document) => section::blocks(document, self.version),
        }
    }

    pub(crate) fn biomes(&self, y: i32) -> Result<Option<Paletted<Biome>>, Damage> {
        if !self.column_biomes.is_empty() {
            return Ok(self.numeric_biomes(y));
        }
        self.document(y).map_or(Ok(None), section::biomes)
    }

    pub(crate) fn light(&self, y: i32) -> Result<StoredLight, Damage> {
        self.document(y).map_or(Ok(StoredLight::default()), section::light)
    }

    fn document(&self, y: i32) -> Option<&[u8]> {
        let (_, span) = self.sections.iter().find(|(other, _)| *other == y)?;
        Some(&self.documents[span.clone()])
    }

    fn numeric_biomes(&self, y: i32) -> Option<Paletted<Biome>> {
        let ids = &self.column_biomes;
        if ids.len() == 256 {
            return Some(Paletted::from_ids(
                ids.iter().copied().cycle().take(4096),
                Biome::Numbered,
            ));
        }
        // From 1.15, 64 cells a section, counted from the world's floor. A world taller than the
        // usual 16 sections has light stored from one section below that floor.
        let layers = ids.as_chunks::<64>().0;
        let floor = if layers.len() == 16 { 0 } else { (self.section_range().start + 1).min(0) };
        let layer = layers
            .get((y.saturating_sub(floor).max(0) as usize).min(layers.len().checked_sub(1)?))?;
        Some(Paletted::from_ids(layer.iter().copied(), Biome::Numbered))
    }
}
