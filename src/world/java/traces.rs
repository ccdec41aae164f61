//! What a chunk records of those who were there, and of the structures that reach into it.

use fastnbt::Tag;
use glam::IVec3;

use crate::nbt::{Cursor, Malformed};

/// More than any room holds. It bounds what a flood of them costs.
const MAX_LISTED: usize = 256;

/// An array's length comes before its items.
const LENGTH_BYTES: usize = 4;

#[derive(Default)]
pub(crate) struct Traces {
    /// How long players have been within about 128 blocks.
    pub inhabited_ticks: i64,
    /// Where its chests, signs, furnaces and the like are, but for those that still hold generated loot.
    pub block_entities: Vec<IVec3>,
    /// In lower case, with a namespace only if it is a mod's.
    pub structures: Vec<String>,
}

impl Traces {
    pub fn parse(nbt: &[u8]) -> Result<Self, Malformed> {
        let mut traces = Self::default();
        traces.walk(&mut Cursor::at_root(nbt)?, nbt)?;
        Ok(traces)
    }

    fn walk(&mut self, cursor: &mut Cursor, nbt: &[u8]) -> Result<(), Malformed> {
        cursor.fields(|cursor, name, tag| match (name, tag) {
            (b"Level" | b"structures" | b"Structures", Tag::Compound) => self.walk(cursor, nbt),
            (b"InhabitedTime", Tag::Long) => {
                let start = cursor.offset();
                cursor.skip(tag)?;
                self.inhabited_ticks =
                    nbt[start..].first_chunk().map_or(0, |&bytes| i64::from_be_bytes(bytes));
                Ok(())
            }
            (b"block_entities" | b"TileEntities", Tag::List) => {
                cursor.items(|cursor, tag| self.block_entity(cursor, tag))
            }
            (b"References", Tag::Compound) => {
                cursor.fields(|cursor, name, tag| self.reference(cursor, name, tag))
            }
            _ => cursor.skip(tag),
        })
    }

    fn block_entity(&mut self, cursor: &mut Cursor, tag: Tag) -> Result<(), Malformed> {
        if tag != Tag::Compound {
            return cursor.skip(tag);
        }
        let mut at = IVec3::ZERO;
        let mut is_generated = false;
        cursor.fields(|cursor, name, tag| {
            match name {
                b"x" => at.x = cursor.integer(tag)?.unwrap_or(0),
                b"y" => at.y = cursor.integer(tag)?.unwrap_or(0),
                b"z" => at.z = cursor.integer(tag)?.unwrap_or(0),
                // Of chests, spawners, sculk and bee nests.
                b"LootTable" | b"SpawnData" | b"listener" | b"cursors" | b"Bees" | b"bees" => {
                    is_generated = true;
                    cursor.skip(tag)?;
                }
                _ => cursor.skip(tag)?,
            }
            Ok(())
        })?;
        if !is_generated && self.block_entities.len() < MAX_LISTED {
            self.block_entities.push(at);
        }
        Ok(())
    }

    /// Before 1.16 every kind of structure is listed, most with an empty array.
    fn reference(&mut self, cursor: &mut Cursor, name: &[u8], tag: Tag) -> Result<(), Malformed> {
        let start = cursor.offset();
        cursor.skip(tag)?;
        if cursor.offset() - start > LENGTH_BYTES && self.structures.len() < MAX_LISTED {
            let name = name.strip_prefix(b"minecraft:").unwrap_or(name);
            self.structures.push(String::from_utf8_lossy(name).to_lowercase());
        }
        Ok(())
    }
}
