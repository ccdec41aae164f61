//! A take's name: `PLAYER[:N]`.

use std::str::FromStr;

use super::Searcher;
use crate::error::{Error, Result};
use crate::motion::{Take, Takes};
use crate::select::Selector;
use crate::world::Uuid;

#[derive(Clone)]
enum Holder {
    /// As the scoreboard spells it, which needs no list of players' names.
    Named(String),
    Selected(Box<Selector>),
}

#[derive(Clone)]
pub(crate) struct TakeName {
    holder: Holder,
    number: Option<usize>,
}

impl FromStr for TakeName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let malformed = || {
            Error::usage(
                "expected a player's name, or that and a take's number from 1, as in Alex:2",
            )
        };
        // A selector may have colons of its own.
        let (who, number) =
            match text.trim().rsplit_once(':').filter(|(_, rest)| !rest.contains(']')) {
                Some((who, number)) => {
                    let number = number.trim().parse().ok().filter(|&number| number > 0);
                    (who.trim(), Some(number.ok_or_else(malformed)?))
                }
                None => (text.trim(), None),
            };
        let holder = match who {
            "" => return Err(malformed()),
            _ if who.starts_with('@') => Holder::Selected(Box::new(who.parse()?)),
            _ => Holder::Named(Uuid::parse(who).map_or(who.to_owned(), |uuid| uuid.to_string())),
        };
        Ok(Self { holder, number })
    }
}

impl TakeName {
    pub fn find(&self, searcher: &Searcher) -> Result<Take> {
        let holder = match &self.holder {
            Holder::Named(name) => name.clone(),
            Holder::Selected(selector) => searcher.find_one(selector, None)?.holder(),
        };
        Takes::of(searcher.save)?.find(&holder, self.number)
    }
}
