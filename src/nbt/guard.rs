//! A structure check for NBT. fastnbt panics on some malformed lists and overflows the stack on deep
//! nesting, so nothing reaches it unchecked. The same walk can pick out fields as it goes.

use fastnbt::Tag;

use super::weight::TABLE_WEIGHT;

/// The game's own limit.
pub(super) const MAX_DEPTH: usize = 512;

/// Bounds the time that a walk takes. A scoreboard of 3 million scores has nearly so many.
pub(super) const MAX_TAGS: usize = 16_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Malformed {
    #[error("its data is cut short")]
    Truncated,
    #[error("its data is not NBT")]
    NotNbt,
    #[error("its data is nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("it holds more than the limit of {} million tags", MAX_TAGS / 1_000_000)]
    TooManyTags,
    #[error("it holds more than the limit of {0} values for a file of its size")]
    TooHeavy(usize),
}

type Result<T> = std::result::Result<T, Malformed>;

/// Checks a whole document, and that parsing it would take no more memory than `max_weight` stands for.
pub(super) fn check(bytes: &[u8], max_weight: usize) -> Result<()> {
    let mut cursor = Cursor::at_root(bytes)?;
    cursor.skip(Tag::Compound)?;
    let weight = cursor.tags + TABLE_WEIGHT * cursor.tables;
    if weight > max_weight { Err(Malformed::TooHeavy(max_weight)) } else { Ok(()) }
}

/// A position in a document, at the start of some tag's payload.
pub(crate) struct Cursor<'a> {
    bytes: &'a [u8],
    at: usize,
    depth: usize,
    /// How many tags were passed, and how many of them were compounds with fields.
    tags: usize,
    tables: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(payload: &'a [u8]) -> Self {
        Self { bytes: payload, at: 0, depth: 0, tags: 0, tables: 0 }
    }

    /// Starts at the first field of the root compound.
    pub fn at_root(bytes: &'a [u8]) -> Result<Self> {
        let mut cursor = Self::new(bytes);
        if cursor.tag()? != Tag::Compound {
            return Err(Malformed::NotNbt);
        }
        cursor.string()?;
        Ok(cursor)
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    /// Walks a compound. `visit` must consume each field's payload, if only with [`Self::skip`].
    pub fn fields(
        &mut self,
        mut visit: impl FnMut(&mut Self, &'a [u8], Tag) -> Result<()>,
    ) -> Result<()> {
        self.tables += usize::from(self.bytes.get(self.at) != Some(&Tag::End.into()));
        self.nested(|cursor| {
            loop {
                let tag = cursor.tag()?;
                if tag == Tag::End {
                    return Ok(());
                }
                let name = cursor.string()?;
                cursor.count(1)?;
                visit(cursor, name, tag)?;
            }
        })
    }

    /// Walks a list. `visit` must consume each item.
    pub fn items(&mut self, mut visit: impl FnMut(&mut Self, Tag) -> Result<()>) -> Result<()> {
        let tag = self.tag()?;
        let count = self.length()?;
        if tag == Tag::End && count > 0 {
            return Err(Malformed::NotNbt);
        }
        // Every item takes a byte at least.
        if count > self.bytes.len() - self.at {
            return Err(Malformed::Truncated);
        }
        self.count(count)?;
        self.nested(|cursor| (0..count).try_for_each(|_| visit(cursor, tag)))
    }

    /// Checks one payload and moves past it.
    #[inline]
    pub fn skip(&mut self, tag: Tag) -> Result<()> {
        let size = match tag {
            Tag::End => return Err(Malformed::NotNbt),
            Tag::Byte => 1,
            Tag::Short => 2,
            Tag::Int | Tag::Float => 4,
            Tag::Long | Tag::Double => 8,
            Tag::ByteArray => self.length()?,
            Tag::IntArray => self.length()?.saturating_mul(4),
            Tag::LongArray => self.length()?.saturating_mul(8),
            Tag::String => return self.string().map(drop),
            Tag::List => return self.items(Self::skip),
            Tag::Compound => return self.fields(|cursor, _, tag| cursor.skip(tag)),
        };
        self.take(size).map(drop)
    }

    /// Reads a byte, short or int. Any other payload is skipped.
    pub fn integer(&mut self, tag: Tag) -> Result<Option<i32>> {
        Ok(match tag {
            Tag::Byte => Some(i8::from_be_bytes(self.array()?).into()),
            Tag::Short => Some(i16::from_be_bytes(self.array()?).into()),
            Tag::Int => Some(i32::from_be_bytes(self.array()?)),
            _ => self.skip(tag).map(|()| None)?,
        })
    }

    /// Reads a string's bytes, still in Java's encoding.
    pub fn string(&mut self) -> Result<&'a [u8]> {
        let length = u16::from_be_bytes(self.array()?);
        self.take(length.into())
    }

    fn count(&mut self, tags: usize) -> Result<()> {
        self.tags += tags;
        if self.tags > MAX_TAGS { Err(Malformed::TooManyTags) } else { Ok(()) }
    }

    fn nested(&mut self, walk: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if self.depth == MAX_DEPTH {
            return Err(Malformed::TooDeep);
        }
        self.depth += 1;
        walk(self)?;
        self.depth -= 1;
        Ok(())
    }

    fn tag(&mut self) -> Result<Tag> {
        let [id] = self.array()?;
        Tag::try_from(id).map_err(|_| Malformed::NotNbt)
    }

    fn length(&mut self) -> Result<usize> {
        usize::try_from(i32::from_be_bytes(self.array()?)).map_err(|_| Malformed::NotNbt)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.take(N)?.try_into().map_err(|_| Malformed::Truncated)
    }

    fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        let taken = self.bytes[self.at..].get(..count).ok_or(Malformed::Truncated)?;
        self.at += count;
        Ok(taken)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(bytes: &[u8]) -> Result<()> {
        super::check(bytes, 1000)
    }

    #[test]
    fn a_flood_of_tags_is_refused() {
        let empty_compounds = [&b"\x0a\0\0\x09\0\x01x\x0a\0\0\x10\0"[..], &[0; 4097]].concat();
        assert_eq!(check(&empty_compounds), Err(Malformed::TooHeavy(1000)));
        let list_of = |item: &[u8]| {
            [&b"\x0a\0\0\x09\0\x01x\x0a\0\0\x01\0"[..], &item.repeat(256), &[0]].concat()
        };
        assert_eq!(check(&list_of(b"\0")), Ok(()));
        assert_eq!(check(&list_of(b"\x01\0\x01a\x07\0")), Err(Malformed::TooHeavy(1000)));
    }

    #[test]
    fn what_crashes_fastnbt_is_refused() {
        let list_of_ends = b"\x0a\0\0\x09\0\x01x\0\0\0\0\x05\0";
        assert_eq!(check(list_of_ends), Err(Malformed::NotNbt));
        assert_eq!(check(&b"\x0a\0\0".repeat(20_000)), Err(Malformed::TooDeep));
        assert_eq!(check(b"\x0a\0\0\x0c\0\x01x\x7f\xff\xff\xff"), Err(Malformed::Truncated));
    }

    #[test]
    fn a_document_passes_only_when_whole() {
        let value = fastnbt::nbt!({"a": [{"b": [L; 1, 2]}, {"c": "text"}], "d": 1.5, "e": [B; 1]});
        let bytes = fastnbt::to_bytes(&value).unwrap();
        assert_eq!(check(&bytes), Ok(()));
        assert!((0..bytes.len()).all(|end| check(&bytes[..end]).is_err()));
    }
}
