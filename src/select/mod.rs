//! The game's entity selectors, evaluated against a save. Every saved player counts as present.

mod filter;
mod matcher;
mod parse;
mod search;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::RangeInclusive;

use fastnbt::Value;

pub(crate) use self::search::Scope;
use crate::world::Uuid;

/// A name, a UUID or an `@` selector.
#[derive(Clone, Debug)]
pub(crate) struct Selector {
    text: String,
    query: Query,
}

impl Selector {
    /// Whether the result depends on where the search starts.
    pub fn needs_origin(&self) -> bool {
        self.query.keeps_to_one_dimension()
            || matches!(self.query.sort, Sort::Nearest | Sort::Furthest)
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// What parsing fills in.
#[derive(Clone, Debug, Default)]
struct Query {
    limit: Option<usize>,
    sort: Sort,
    players_only: bool,
    /// `@s`.
    is_self: bool,
    /// `x`, `y` and `z`, which replace the origin's.
    position: [Option<f64>; 3],
    /// `dx`, `dy` and `dz`.
    extent: [Option<f64>; 3],
    distance: Option<RangeInclusive<f64>>,
    predicates: Vec<Predicate>,
}

impl Query {
    fn keeps_to_one_dimension(&self) -> bool {
        self.distance.is_some() || self.position.iter().chain(&self.extent).any(Option::is_some)
    }

    fn require(&mut self, test: Test) {
        self.predicates.push(Predicate { test, is_negated: false });
    }

    fn tests(&self) -> impl Iterator<Item = &Test> {
        self.predicates.iter().map(|predicate| &predicate.test)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Sort {
    /// Players first, then by dimension and chunk.
    #[default]
    Arbitrary,
    Nearest,
    Furthest,
    Random,
}

#[derive(Clone, Debug)]
struct Predicate {
    test: Test,
    is_negated: bool,
}

#[derive(Clone, Debug)]
enum Test {
    Alive,
    Uuid(Uuid),
    /// A bare name, whose case does not matter.
    PlayerName(String),
    Name(String),
    Kind(String),
    KindTag(String),
    /// Empty for an entity without tags.
    Tag(String),
    /// Empty for an entity without a team.
    Team(String),
    GameMode(i64),
    Level(RangeInclusive<f64>),
    /// From the first angle round to the second.
    Pitch([f64; 2]),
    Yaw([f64; 2]),
    Nbt(Value),
    Score {
        objective: String,
        range: RangeInclusive<f64>,
    },
    /// A whole advancement, or one criterion of it.
    Advancement {
        id: String,
        criterion: Option<String>,
    },
}
