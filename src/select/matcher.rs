//! A selector as a test of one entity at a time, for entities that are met chunk by chunk.

use fastnbt::Value;

use super::filter::Filter;
use super::{Scope, Selector, Test};
use crate::cache::Stamp;
use crate::error::Result;
use crate::world::{Entity, Uuid};

pub(crate) struct Matcher(Rule);

enum Rule {
    Filter(Box<Filter>, Stamp),
    /// In order. Some saves leave out UUIDs, so the place counts too.
    Found(Vec<Identity>),
}

type Identity = (Uuid, [u64; 3]);

fn identity(entity: &Entity) -> Identity {
    (entity.uuid, entity.placement.pose.feet.map(f64::to_bits))
}

impl Selector {
    /// Whether it is a plain `@e`.
    pub fn finds_all(&self) -> bool {
        let query = &self.query;
        !(query.limit.is_some()
            || query.is_self
            || query.players_only
            || query.keeps_to_one_dimension())
            && query.tests().all(|test| matches!(test, Test::Alive))
    }

    /// The save is searched now only if it matters which entities come first.
    pub fn matcher(&self, scope: &Scope) -> Result<Matcher> {
        let query = &self.query;
        let is_unique = matches!(query.tests().next(), Some(Test::Uuid(_) | Test::PlayerName(_)));
        if query.is_self || query.limit.is_some() && !is_unique {
            let mut found: Vec<_> = self.find(scope)?.iter().map(identity).collect();
            found.sort();
            return Ok(Matcher(Rule::Found(found)));
        }
        self.warn_of_misspelt_kinds(scope.save);
        let reads_records = query.tests().any(|test| {
            matches!(
                test,
                Test::Score { .. } | Test::Team(_) | Test::Advancement { .. } | Test::KindTag(_)
            )
        });
        let players = if reads_records { scope.save.players() } else { Vec::new() };
        let filter = Filter::new(query, scope.origin.as_ref(), scope.save, &players)?;
        // The records may have changed by the next job.
        let job = reads_records.then(|| scope.save.opened());
        let id = Stamp::of((&self.text, filter.center.to_array().map(f64::to_bits), job));
        Ok(Matcher(Rule::Filter(filter.into(), id)))
    }
}

impl Matcher {
    pub fn matches(&self, entity: &Entity, nbt: &Value) -> bool {
        match &self.0 {
            Rule::Filter(filter, _) => filter.accepts(entity, nbt),
            Rule::Found(found) => found.binary_search(&identity(entity)).is_ok(),
        }
    }

    /// Two for one dimension that have the same match the same entities.
    pub fn id(&self) -> Stamp {
        match &self.0 {
            Rule::Filter(_, id) => *id,
            Rule::Found(found) => Stamp::of(found),
        }
    }
}
