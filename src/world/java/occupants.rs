//! A chunk's entities and block entities, kept unparsed until a ray comes near their section.

use std::ops::{Range, RangeInclusive};

use fastnbt::{Tag, Value};
use glam::IVec3;

use crate::nbt::value::at;
use crate::nbt::{self, Cursor, Malformed, NbtError, ROOT_HEADER};
use crate::version::GameVersion;

/// Far more than a game can tick. It bounds what a flood of empty compounds costs.
const MAX_IN_CHUNK: usize = 1_000_000;

/// Four in each column of a chunk.
const MAX_BEACONS: usize = 1024;

/// As far as a chunk's own sections can go.
const SECTIONS: RangeInclusive<f64> = i8::MIN as f64..=i8::MAX as f64;

/// How the ids end of the block entities that change how their block looks.
const SHOWN: [&str; 9] =
    ["banner", "bed", "campfire", "pot", "shelf", "sign", "skull", "spawner", "vault"];

/// Compounds from one of a chunk's lists.
#[derive(Default)]
pub(crate) struct Records {
    /// Each as an NBT document, one after another.
    documents: Vec<u8>,
    /// With the section that each lies in.
    spans: Vec<(i32, Range<usize>)>,
}

pub(crate) struct Occupants {
    pub entities: Records,
    /// That of the chunk which holds the entities. From 1.17 it is not the terrain's.
    pub entity_version: GameVersion,
    pub block_entities: Records,
    /// Where they stand. The game works the rest out anew.
    pub beacons: Vec<IVec3>,
}

impl Occupants {
    pub fn none() -> Self {
        Self {
            entities: Records::default(),
            entity_version: GameVersion::UNNUMBERED,
            block_entities: Records::default(),
            beacons: Vec::new(),
        }
    }

    /// Reads a chunk of terrain or of entities.
    pub fn parse(nbt: &[u8]) -> Result<Self, Malformed> {
        let mut occupants = Self::none();
        occupants.walk(&mut Cursor::at_root(nbt)?, nbt)?;
        Ok(occupants)
    }

    /// The sections that hold any.
    pub fn sections(&self) -> impl Iterator<Item = i32> {
        self.entities.spans.iter().chain(&self.block_entities.spans).map(|&(y, _)| y)
    }

    pub fn size_in_bytes(&self) -> usize {
        let of = |it: &Records| it.documents.len() + size_of_val(it.spans.as_slice());
        of(&self.entities) + of(&self.block_entities)
    }

    fn walk(&mut self, cursor: &mut Cursor, nbt: &[u8]) -> Result<(), Malformed> {
        cursor.fields(|cursor, name, tag| match (name, tag) {
            (b"Level", Tag::Compound) => self.walk(cursor, nbt),
            _ => self.field(cursor, name, tag, nbt),
        })
    }

    /// Takes in a field of a chunk if it is of interest, and skips it otherwise.
    pub(super) fn field(
        &mut self,
        cursor: &mut Cursor,
        name: &[u8],
        tag: Tag,
        nbt: &[u8],
    ) -> Result<(), Malformed> {
        match (name, tag) {
            (b"DataVersion", _) => {
                self.entity_version = GameVersion(cursor.integer(tag)?.unwrap_or(0));
                Ok(())
            }
            (b"Entities" | b"entities", Tag::List) => {
                self.entities.read(cursor, nbt, |cursor| entity_height(cursor, nbt))
            }
            (b"block_entities" | b"TileEntities", Tag::List) => {
                let beacons = &mut self.beacons;
                self.block_entities.read(cursor, nbt, |cursor| shown_height(cursor, beacons))
            }
            _ => cursor.skip(tag),
        }
    }
}

impl Records {
    /// A record that is too large to parse is an error of its own.
    pub fn all(&self) -> impl Iterator<Item = Result<Value, NbtError>> {
        self.spans.iter().map(|(_, span)| nbt::parse(&self.documents[span.clone()]))
    }

    pub fn in_section(&self, y: i32) -> impl Iterator<Item = Result<Value, NbtError>> {
        let spans = self.spans.iter().filter(move |&&(own, _)| own == y);
        spans.map(|(_, span)| nbt::parse(&self.documents[span.clone()]))
    }

    /// `height` consumes a compound, and gives its y if it is to be kept.
    fn read(
        &mut self,
        cursor: &mut Cursor,
        nbt: &[u8],
        mut height: impl FnMut(&mut Cursor) -> Result<Option<f64>, Malformed>,
    ) -> Result<(), Malformed> {
        cursor.items(|cursor, tag| {
            if tag != Tag::Compound {
                return cursor.skip(tag);
            }
            let start = cursor.offset();
            let Some(y) = height(cursor)? else { return Ok(()) };
            if self.spans.len() == MAX_IN_CHUNK {
                return Err(Malformed::TooHeavy(MAX_IN_CHUNK));
            }
            let section = (y / 16.0).floor().clamp(*SECTIONS.start(), *SECTIONS.end());
            let first = self.documents.len();
            self.documents.extend_from_slice(&ROOT_HEADER);
            self.documents.extend_from_slice(&nbt[start..cursor.offset()]);
            self.spans.push((section as i32, first..self.documents.len()));
            Ok(())
        })
    }
}

fn entity_height(cursor: &mut Cursor, nbt: &[u8]) -> Result<Option<f64>, Malformed> {
    let mut numbers = Vec::new();
    cursor.fields(|cursor, name, tag| match (name, tag) {
        (b"Pos", Tag::List) => cursor.items(|cursor, tag| {
            let start = cursor.offset();
            cursor.skip(tag)?;
            let bytes = &nbt[start..cursor.offset()];
            if numbers.len() < 2 {
                numbers.push(match tag {
                    Tag::Double => bytes.try_into().map_or(0.0, f64::from_be_bytes),
                    Tag::Float => bytes.try_into().map_or(0.0, f32::from_be_bytes).into(),
                    _ => bytes.try_into().map_or(0, i32::from_be_bytes).into(),
                });
            }
            Ok(())
        }),
        _ => cursor.skip(tag),
    })?;
    Ok(Some(numbers.get(1).copied().unwrap_or(0.0)))
}

/// Chests and the like are passed over, as what they hold does not show.
fn shown_height(cursor: &mut Cursor, beacons: &mut Vec<IVec3>) -> Result<Option<f64>, Malformed> {
    let (mut id, mut at) = (Vec::new(), IVec3::ZERO);
    cursor.fields(|cursor, name, tag| match (name, tag) {
        (b"id", Tag::String) => cursor.string().map(|text| id = text.to_ascii_lowercase()),
        ([name @ b'x'..=b'z'], _) => {
            cursor.integer(tag).map(|number| at[usize::from(name - b'x')] = number.unwrap_or(0))
        }
        _ => cursor.skip(tag),
    })?;
    let is_in_world = SECTIONS.contains(&(at.y >> 4).into());
    if id.ends_with(b"beacon") && is_in_world && beacons.len() < MAX_BEACONS {
        beacons.push(at);
    }
    Ok(SHOWN.iter().any(|ending| id.ends_with(ending.as_bytes())).then_some(at.y.into()))
}

/// Where a block entity is.
pub(crate) fn block_position(nbt: &Value) -> Option<IVec3> {
    let [x, y, z] = ["x", "y", "z"].map(|key| i32::try_from(at(nbt, &[key])?.as_i64()?).ok());
    Some(IVec3::new(x?, y?, z?))
}
