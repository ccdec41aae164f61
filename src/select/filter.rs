//! Whether one entity fits a query.

use std::collections::{BTreeMap, BTreeSet};

use fastnbt::Value;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{Query, Test};
use crate::error::{Error, Result};
use crate::nbt::value::{at, items};
use crate::world::{Advancements, DimensionId, Entity, Placement, Player, Save, Scoreboard, Uuid};

/// How far outside a box the game looks for entities whose hitboxes reach into it.
const REACH_BLOCKS: f64 = 2.0;

/// A query with the place and the records that it needs, and no others.
pub(super) struct Filter {
    query: Query,
    pub center: DVec3,
    /// `None` for all.
    pub dimension: Option<DimensionId>,
    /// The low and high corners of the box of `dx`, `dy` and `dz`.
    corners: Option<[DVec3; 2]>,
    scoreboard: Scoreboard,
    advancements: BTreeMap<Uuid, Advancements>,
    tagged_kinds: BTreeMap<String, BTreeSet<String>>,
}

impl Filter {
    pub fn new(
        query: &Query,
        origin: Option<&Placement>,
        save: &Save,
        players: &[Player],
    ) -> Result<Self> {
        let feet = origin.map_or([0.0; 3], |origin| origin.pose.feet);
        let center =
            DVec3::from(std::array::from_fn(|axis| query.position[axis].unwrap_or(feet[axis])));
        let extent = DVec3::from(query.extent.map(Option::unwrap_or_default));
        let corners = [center + extent.min(DVec3::ZERO), center + extent.max(DVec3::ZERO) + 1.0];
        let mut filter = Self {
            query: query.clone(),
            center,
            dimension: origin
                .filter(|_| query.keeps_to_one_dimension())
                .map(|origin| origin.dimension.clone()),
            corners: query.extent.iter().any(Option::is_some).then_some(corners),
            scoreboard: Scoreboard::default(),
            advancements: BTreeMap::new(),
            tagged_kinds: BTreeMap::new(),
        };
        if query.tests().any(|test| matches!(test, Test::Score { .. } | Test::Team(_))) {
            filter.scoreboard = save.scoreboard()?;
            save.warn_of_nameless(players);
        }
        let ids = query.tests().filter_map(|test| match test {
            Test::Advancement { id, .. } => Some(id.as_str()),
            _ => None,
        });
        let ids: Vec<_> = ids.collect();
        if !ids.is_empty() {
            let progress = |player: &Player| (player.uuid, save.advancements(player.uuid, &ids));
            filter.advancements = players.iter().map(progress).collect();
        }
        query.tests().try_for_each(|test| filter.look_up(test, save))?;
        Ok(filter)
    }

    fn look_up(&mut self, test: &Test, save: &Save) -> Result<()> {
        match test {
            Test::KindTag(tag) => {
                let unknown = || {
                    Error::failure(format!(
                        "neither blockcam nor the save's data packs have the type tag #{tag}; name the types"
                    ))
                };
                self.tagged_kinds.insert(tag.clone(), save.kinds_tagged(tag).ok_or_else(unknown)?);
            }
            Test::Score { objective, .. } if self.scoreboard.objective(objective).is_none() => {
                save.context().warn(format_args!("the save has no objective `{objective}`"));
            }
            _ => {}
        }
        Ok(())
    }

    /// How far the centre is from the ground plan of a square of the world.
    pub fn distance_to(&self, [low, high]: [DVec2; 2]) -> f64 {
        self.center.xz().distance(self.center.xz().clamp(low, high))
    }

    /// Whether an entity whose feet are in this square could pass.
    pub fn touches(&self, square @ [low, high]: [DVec2; 2]) -> bool {
        let overlaps = |[from, to]: [DVec3; 2]| {
            (from.xz() - REACH_BLOCKS).cmplt(high).all()
                && (to.xz() + REACH_BLOCKS).cmpgt(low).all()
        };
        self.corners.is_none_or(overlaps)
            && self
                .query
                .distance
                .as_ref()
                .is_none_or(|range| self.distance_to(square) <= *range.end())
    }

    pub fn distance(&self, entity: &Entity) -> f64 {
        self.center.distance(entity.placement.pose.feet.into())
    }

    pub fn accepts(&self, entity: &Entity, nbt: &Value) -> bool {
        let query = &self.query;
        (entity.is_player() || !query.players_only)
            && self.dimension.as_ref().is_none_or(|id| *id == entity.placement.dimension)
            && query.distance.as_ref().is_none_or(|range| range.contains(&self.distance(entity)))
            && self.corners.is_none_or(|corners| hitbox_meets(entity, corners))
            && query
                .predicates
                .iter()
                .all(|own| self.holds(&own.test, entity, nbt) != own.is_negated)
    }

    fn holds(&self, test: &Test, entity: &Entity, nbt: &Value) -> bool {
        let number = |key| at(nbt, &[key]).and_then(Value::as_f64);
        match test {
            Test::Alive => number("Health").is_none_or(|health| health > 0.0),
            Test::Uuid(uuid) => entity.uuid == *uuid,
            Test::PlayerName(name) => entity.name.eq_ignore_ascii_case(name),
            Test::Name(name) => entity.name == *name,
            Test::Kind(kind) => entity.kind == *kind,
            Test::KindTag(tag) => self.tagged_kinds[tag.as_str()].contains(&entity.kind),
            Test::Tag(tag) if tag.is_empty() => entity.tags.is_empty(),
            Test::Tag(tag) => entity.tags.contains(tag),
            Test::Team(team) => self.scoreboard.team(&entity.holder()).unwrap_or("") == team,
            Test::GameMode(mode) => number("playerGameType").unwrap_or(0.0) as i64 == *mode,
            Test::Level(range) => range.contains(&number("XpLevel").unwrap_or(0.0)),
            Test::Pitch(arc) => is_within(entity.placement.pose.pitch, *arc),
            Test::Yaw(arc) => is_within(entity.placement.pose.yaw, *arc),
            // The game compares an entity's data without its id.
            Test::Nbt(pattern) => at(pattern, &["id"]).is_none() && is_subset(pattern, nbt),
            Test::Score { objective, range } => {
                let score =
                    self.scoreboard.objective(objective).and_then(|all| all.get(&entity.holder()));
                score.is_some_and(|&score| range.contains(&score.into()))
            }
            Test::Advancement { id, criterion } => {
                self.advancements.get(&entity.uuid).is_some_and(|progress| match criterion {
                    Some(criterion) => progress.has_criterion(id, criterion),
                    None => progress.is_done(id),
                })
            }
        }
    }
}

/// Boxes that only touch do not meet.
fn hitbox_meets(entity: &Entity, [low, high]: [DVec3; 2]) -> bool {
    let feet = DVec3::from(entity.placement.pose.feet);
    let half = entity.size.width / 2.0;
    (feet - DVec3::new(half, 0.0, half)).cmplt(high).all()
        && (feet + DVec3::new(half, entity.size.height, half)).cmpgt(low).all()
}

fn is_within(degrees: f64, arc: [f64; 2]) -> bool {
    let wrapped = |degrees: f64| (degrees + 180.0).rem_euclid(360.0) - 180.0;
    let (angle, [from, to]) = (wrapped(degrees), arc.map(wrapped));
    if from > to { angle >= from || angle <= to } else { (from..=to).contains(&angle) }
}

/// Types must agree. A list's items may come in any order, but an empty list asks for an empty one.
fn is_subset(pattern: &Value, value: &Value) -> bool {
    match (pattern, value) {
        (Value::Compound(wanted), Value::Compound(fields)) => wanted
            .iter()
            .all(|(key, pattern)| fields.get(key).is_some_and(|value| is_subset(pattern, value))),
        (Value::List(wanted), Value::List(held)) if wanted.is_empty() => held.is_empty(),
        (Value::List(wanted), Value::List(_)) => {
            wanted.iter().all(|pattern| items(value).any(|item| is_subset(pattern, item)))
        }
        _ => pattern == value,
    }
}
