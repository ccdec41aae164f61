//! Reads a document that is too large for memory, as a stream.
//!
//! One pass sieves out a small document of the fields that are wanted. In it, each bulky field is
//! replaced by its offset, and a second pass reads those.

use std::io::{self, BufRead, ErrorKind};

use fastnbt::Tag;

use super::file::NbtError;
use super::guard::{MAX_DEPTH, MAX_TAGS, Malformed};
use super::part::ROOT_HEADER;

/// Room for a palette of 65,536 long block states.
const MAX_KEPT_BYTES: usize = 32 << 20;

/// A structure's blocks take 6 bytes a tag. Only a flood is denser over millions of tags.
const LEAST_BYTES_PER_TAG: u64 = 5;

type Result<T> = std::result::Result<T, NbtError>;

/// What becomes of a list or an array. All other fields are kept.
pub(crate) enum Fate {
    Kept,
    Dropped,
    /// A long takes its place, for [`Sieve::skip_to`].
    Deferred,
}

/// A position in an uncompressed document.
pub(crate) struct Sieve<R> {
    reader: R,
    offset: u64,
    max_bytes: u64,
    depth: usize,
    tags: u64,
    kept: Vec<u8>,
    /// Whether the bytes that pass are added to `kept`.
    is_keeping: bool,
}

impl<R: BufRead> Sieve<R> {
    pub fn new(reader: R, max_bytes: u64) -> Self {
        Self {
            reader,
            offset: 0,
            max_bytes,
            depth: 0,
            tags: 0,
            kept: Vec::new(),
            is_keeping: false,
        }
    }

    /// The first pass. `None` if the stream is not a document.
    pub fn outline(mut self, fate: fn(&[u8], Tag) -> Fate) -> Result<Option<Vec<u8>>> {
        if self.reader.fill_buf()?.first() != Some(&Tag::Compound.into()) {
            return Ok(None);
        }
        self.tag()?;
        self.skip(Tag::String)?;
        self.kept.extend(ROOT_HEADER);
        self.sift_compound(fate)?;
        // Only at its end does gzip test its checksum.
        self.reader.fill_buf().map_err(cut_short)?;
        Ok(Some(self.kept))
    }

    fn sift_compound(&mut self, fate: fn(&[u8], Tag) -> Fate) -> Result<()> {
        self.fields(|sieve, name, tag| {
            let is_bulky =
                matches!(tag, Tag::List | Tag::ByteArray | Tag::IntArray | Tag::LongArray);
            match if is_bulky { fate(name, tag) } else { Fate::Kept } {
                Fate::Dropped => sieve.skip(tag),
                Fate::Deferred => {
                    sieve.keep_header(Tag::Long, name)?;
                    sieve.kept.extend(sieve.offset.to_be_bytes());
                    sieve.skip(tag)
                }
                Fate::Kept if tag == Tag::Compound => {
                    sieve.keep_header(tag, name)?;
                    sieve.sift_compound(fate)
                }
                Fate::Kept => {
                    sieve.keep_header(tag, name)?;
                    sieve.is_keeping = true;
                    sieve.skip(tag).map(|()| sieve.is_keeping = false)
                }
            }
        })?;
        self.kept.push(Tag::End.into());
        Ok(())
    }

    fn keep_header(&mut self, tag: Tag, name: &[u8]) -> Result<()> {
        self.kept.push(tag.into());
        self.kept.extend((name.len() as u16).to_be_bytes().iter().chain(name));
        self.check_kept()
    }

    fn check_kept(&self) -> Result<()> {
        let fits = self.kept.len() <= MAX_KEPT_BYTES;
        if fits { Ok(()) } else { Err(NbtError::TooLarge(MAX_KEPT_BYTES)) }
    }

    /// Moves on to a deferred field's payload.
    pub fn skip_to(&mut self, offset: u64) -> Result<()> {
        self.pass(offset.checked_sub(self.offset).ok_or(Malformed::NotNbt)?, |_| ())
    }

    /// Walks a compound. `visit` must consume each field's payload.
    pub fn fields(
        &mut self,
        mut visit: impl FnMut(&mut Self, &[u8], Tag) -> Result<()>,
    ) -> Result<()> {
        self.descend()?;
        let mut name = Vec::new();
        while let Some(tag) = Some(self.tag()?).filter(|&tag| tag != Tag::End) {
            let length = u16::from_be_bytes(self.array()?);
            name.clear();
            self.pass(length.into(), |bytes| name.extend_from_slice(bytes))?;
            visit(self, &name, tag)?;
        }
        self.depth -= 1;
        Ok(())
    }

    /// Starts on a list, and gives the type and number of its items.
    pub fn list(&mut self) -> Result<(Tag, u64)> {
        Ok((self.tag()?, self.length()?))
    }

    /// Starts on an array.
    pub fn length(&mut self) -> Result<u64> {
        Ok(u64::try_from(i32::from_be_bytes(self.array()?)).map_err(|_| Malformed::NotNbt)?)
    }

    /// Any other payload than a whole number's is skipped.
    pub fn integer(&mut self, tag: Tag) -> Result<Option<i64>> {
        match tag {
            Tag::Byte => self.array().map(|bytes| Some(i8::from_be_bytes(bytes).into())),
            Tag::Short => self.array().map(|bytes| Some(i16::from_be_bytes(bytes).into())),
            Tag::Int => self.array().map(|bytes| Some(i32::from_be_bytes(bytes).into())),
            Tag::Long => self.array().map(|bytes| Some(i64::from_be_bytes(bytes))),
            _ => self.skip(tag).map(|()| None),
        }
    }

    pub fn skip(&mut self, tag: Tag) -> Result<()> {
        self.tags += 1;
        if self.tags > MAX_TAGS as u64 + self.offset / LEAST_BYTES_PER_TAG {
            return Err(Malformed::TooManyTags.into());
        }
        let size = match tag {
            Tag::End => return Err(Malformed::NotNbt.into()),
            Tag::Compound => return self.fields(|sieve, _, tag| sieve.skip(tag)),
            Tag::List => {
                let (item, count) = self.list()?;
                self.descend()?;
                return (0..count).try_for_each(|_| self.skip(item)).map(|()| self.depth -= 1);
            }
            Tag::String => u16::from_be_bytes(self.array()?).into(),
            Tag::ByteArray => self.length()?,
            Tag::IntArray => 4 * self.length()?,
            Tag::LongArray => 8 * self.length()?,
            Tag::Long | Tag::Double => 8,
            Tag::Int | Tag::Float => 4,
            Tag::Short => 2,
            Tag::Byte => 1,
        };
        self.pass(size, |_| ())
    }

    /// Passes the zero bytes that come next, in whole `unit`s and `most` units at most, and counts
    /// the units. It may stop short of their end.
    pub fn skip_zeros(&mut self, unit: usize, most: u64) -> Result<u64> {
        /// Comparing so many at once is vectorised.
        const STRIDE: usize = 64;
        let buffer = self.reader.fill_buf().map_err(cut_short)?;
        let strides = buffer.as_chunks().0.iter().take_while(|&&bytes| bytes == [0; STRIDE]);
        let zeros = strides.take((most as usize).saturating_mul(unit) / STRIDE).count() * STRIDE;
        let zeros =
            zeros + buffer[zeros..].iter().take(STRIDE).take_while(|&&byte| byte == 0).count();
        let count = most.min((zeros / unit) as u64);
        self.pass(count * unit as u64, |_| ()).map(|()| count)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        self.reader.read_exact(&mut bytes).map_err(cut_short)?;
        self.offset += N as u64;
        if self.is_keeping {
            self.kept.extend(bytes);
            self.check_kept()?;
        }
        Ok(bytes)
    }

    /// Hands the next `count` bytes to `visit`, in pieces.
    #[inline]
    fn pass(&mut self, mut count: u64, mut visit: impl FnMut(&[u8])) -> Result<()> {
        self.offset = self.offset.saturating_add(count);
        if self.offset > self.max_bytes {
            return Err(NbtError::TooLarge(self.max_bytes as usize));
        }
        while count > 0 {
            let buffer = self.reader.fill_buf().map_err(cut_short)?;
            let piece = &buffer[..count.min(buffer.len() as u64) as usize];
            let length = piece.len();
            if length == 0 {
                return Err(Malformed::Truncated.into());
            }
            visit(piece);
            if self.is_keeping {
                self.kept.extend_from_slice(piece);
                self.check_kept()?;
            }
            self.reader.consume(length);
            count -= length as u64;
        }
        Ok(())
    }

    fn tag(&mut self) -> Result<Tag> {
        Ok(Tag::try_from(self.array::<1>()?[0]).map_err(|_| Malformed::NotNbt)?)
    }

    fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH { Err(Malformed::TooDeep.into()) } else { Ok(()) }
    }
}

fn cut_short(cause: io::Error) -> NbtError {
    if cause.kind() == ErrorKind::UnexpectedEof {
        Malformed::Truncated.into()
    } else {
        cause.into()
    }
}
