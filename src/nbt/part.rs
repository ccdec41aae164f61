//! One tag of a document, so that a large one can be parsed a piece at a time.

use fastnbt::Tag;
use serde::de::DeserializeOwned;

use super::file::{NbtError, parse_within};
use super::guard::{Cursor, Malformed};

/// An unnamed root compound's opening, which makes a document of a compound's fields.
pub(crate) const ROOT_HEADER: [u8; 3] = [Tag::Compound as u8, 0, 0];

#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    pub(super) tag: Tag,
    pub(super) payload: &'a [u8],
    pub(super) max_weight: usize,
}

impl<'a> Part<'a> {
    /// Follows compound keys downward.
    pub fn at(self, keys: &[&str]) -> Result<Option<Self>, Malformed> {
        let [key, deeper @ ..] = keys else { return Ok(Some(self)) };
        let mut found = None;
        if self.tag == Tag::Compound {
            Cursor::new(self.payload).fields(|cursor, name, tag| {
                let field = self.child(cursor, tag)?;
                if name == key.as_bytes() {
                    found = Some(field);
                }
                Ok(())
            })?;
        }
        found.map_or(Ok(None), |field| field.at(deeper))
    }

    /// Parses each compound of a list in turn.
    pub fn each_compound<T: DeserializeOwned>(
        self,
        mut visit: impl FnMut(T),
    ) -> Result<(), NbtError> {
        let mut parsed = Ok(());
        if self.tag == Tag::List {
            Cursor::new(self.payload).items(|cursor, tag| {
                let item = self.child(cursor, tag)?;
                if parsed.is_ok() {
                    parsed = item.compound().map(|item| item.into_iter().for_each(&mut visit));
                }
                Ok(())
            })?;
        }
        parsed
    }

    /// `None` for any other tag.
    pub fn compound<T: DeserializeOwned>(self) -> Result<Option<T>, NbtError> {
        let parse = || parse_within(&[&ROOT_HEADER, self.payload].concat(), self.max_weight);
        (self.tag == Tag::Compound).then(parse).transpose()
    }

    fn child(self, cursor: &mut Cursor, tag: Tag) -> Result<Self, Malformed> {
        let start = cursor.offset();
        cursor.skip(tag)?;
        Ok(Self { tag, payload: &self.payload[start..cursor.offset()], ..self })
    }
}
