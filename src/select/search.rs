//! Finds a selector's entities: filter, then sort, then limit, opening as little as it can.

use fastnbt::Value;
use glam::DVec2;

use super::filter::Filter;
use super::{Query, Selector, Sort, Test};
use crate::error::{Error, Result};
use crate::geom::{ChunkPos, RegionPos};
use crate::message::message;
use crate::setting::Setting;
use crate::spelling::nearest;
use crate::world::{Dimension, Entity, EntityTest, Placement, Player, Save, entity_kind};

/// The most entities that an error lists.
const LISTED: usize = 8;

/// What a command's place and executor are in the game.
pub(crate) struct Scope<'a> {
    pub save: &'a Save,
    /// It may be left out unless [`Selector::needs_origin`].
    pub origin: Option<Placement>,
    /// Who `@s` is, if not the single player.
    pub executor: Option<&'a Entity>,
    pub seed: u64,
}

impl Selector {
    pub fn find(&self, scope: &Scope) -> Result<Vec<Entity>> {
        let save = scope.save;
        let query = &self.query;
        let players = save.players();
        let filter = Filter::new(query, scope.origin.as_ref(), save, &players)?;
        let executor = query.is_self.then(|| executor(scope)).transpose()?;
        let test = |entity: &Entity, nbt: &Value| {
            executor.as_ref().is_none_or(|own| own.uuid == entity.uuid)
                && filter.accepts(entity, nbt)
        };

        let wants_others = !query.players_only && !executor.as_ref().is_some_and(Entity::is_player);
        let mut search = Search { query, filter: &filter, found: Vec::new() };
        let mut mounts = Vec::new();
        for player in &players {
            save.context().check_cancelled()?;
            let nbt = player.live_nbt();
            search.found.extend(Some(player.entity(&nbt)).filter(|own| test(own, &nbt)));
            if wants_others {
                mounts.extend(player.mounts(&nbt, save.version(), &test));
            }
        }
        if wants_others {
            search.found.extend(mounts);
            search.visit_regions(save, &test)?;
        }
        let found = search.finish(scope.seed);
        if found.is_empty() {
            self.warn_of_misspelt_kinds(save);
        }
        Ok(found)
    }

    /// Like [`Self::find`], but no match is an error.
    pub fn find_some(&self, scope: &Scope) -> Result<Vec<Entity>> {
        let found = self.find(scope)?;
        if !found.is_empty() {
            return Ok(found);
        }
        let hint = match self.query.tests().next() {
            Some(Test::PlayerName(name)) => {
                let players = scope.save.players();
                scope.save.warn_of_nameless(&players);
                let names: Vec<_> = players.iter().take(LISTED).map(Player::label).collect();
                let known = match names.as_slice() {
                    [] => "it has no players".to_owned(),
                    names => format!("its players include {}", names.join(", ")),
                };
                format!("{known}, and @e[name={name:?}] finds other entities by name")
            }
            _ => "`blockcam select SAVE @e` lists all that it has".to_owned(),
        };
        Err(Error::failure(format!(
            "`{self}` finds no entity in {}; {hint}",
            scope.save.path().display()
        )))
    }

    pub fn find_one(&self, scope: &Scope) -> Result<Entity> {
        let mut found = self.find_some(scope)?;
        if found.len() == 1 {
            return Ok(found.remove(0));
        }
        let line = |entity: &Entity| {
            let [x, y, z] = entity.placement.pose.feet;
            format!("\n  {:?} at {x:.1},{y:.1},{z:.1}: {}", entity.name, entity.uuid)
        };
        let lines: String = found.iter().take(LISTED).map(line).collect();
        let more = if found.len() > LISTED { "\n  and so on" } else { "" };
        Err(Error::usage(format!(
            "one entity is needed, but {self} matches {}; add limit=1, or name one of \
             them:{lines}{more}",
            found.len()
        )))
    }

    /// The game refuses a type that it does not know. Ours may be the older list, so we only warn.
    pub(super) fn warn_of_misspelt_kinds(&self, save: &Save) {
        const NAMESPACE: &str = "minecraft:";
        for test in self.query.tests() {
            let Test::Kind(typed) = test else { continue };
            let Some(name) = typed.strip_prefix(NAMESPACE) else { continue };
            let known = || entity_kind::known_ids().filter_map(|id| id.strip_prefix(NAMESPACE));
            if !known().any(|id| id == name) {
                let guess =
                    nearest(name, known()).map(|id| format!("; the nearest is {NAMESPACE}{id}"));
                save.context()
                    .warn(format!("{typed} is not a known type{}", guess.unwrap_or_default()));
            }
        }
    }
}

fn executor(scope: &Scope) -> Result<Entity> {
    let player = || scope.save.main_player().map(|player| player.entity(&player.live_nbt()));
    scope.executor.cloned().or_else(player).ok_or_else(|| {
        let nobody = "the save has no single player, so @s is nobody; name someone with ";
        Error::usage(message![nobody, Setting::As])
    })
}

struct Search<'a> {
    query: &'a Query,
    filter: &'a Filter,
    found: Vec<Entity>,
}

impl Search<'_> {
    fn visit_regions(&mut self, save: &Save, test: EntityTest) -> Result<()> {
        let filter = self.filter;
        let is_wanted = |own: &&Dimension| filter.dimension.as_ref().is_none_or(|id| *id == own.id);
        let mut regions = Vec::new();
        for dimension in save.dimensions().iter().filter(is_wanted) {
            regions
                .extend(dimension.entity_regions()?.into_iter().map(|region| (dimension, region)));
        }
        regions.retain(|&(_, region)| filter.touches(region_square(region)));
        let distance = |region| filter.distance_to(region_square(region));
        if self.query.sort == Sort::Nearest {
            regions.sort_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
        }

        let total = regions.len() as u64;
        for (done, (dimension, region)) in (0..).zip(regions) {
            if self.is_settled(distance(region)) {
                break;
            }
            save.context().progress("Searching", done, total);
            let touches = |&ChunkPos { x, z }: &ChunkPos| filter.touches(square([x, z], 16.0));
            self.found.extend(dimension.entities_in(region, touches, test, save.context())?);
        }
        save.context().progress("Searching", total, total);
        Ok(())
    }

    /// Whether no entity that is at least this far away could change the result.
    fn is_settled(&self, distance: f64) -> bool {
        let is_nearer = |entity: &&Entity| self.filter.distance(entity) < distance;
        self.query.limit.is_some_and(|limit| match self.query.sort {
            Sort::Arbitrary => self.found.len() >= limit,
            Sort::Nearest => self.found.iter().filter(is_nearer).count() >= limit,
            Sort::Furthest | Sort::Random => false,
        })
    }

    fn finish(self, seed: u64) -> Vec<Entity> {
        let Self { query, filter, mut found } = self;
        let by_distance =
            |a: &Entity, b: &Entity| filter.distance(a).total_cmp(&filter.distance(b));
        match query.sort {
            Sort::Arbitrary => {}
            Sort::Nearest => found.sort_by(by_distance),
            Sort::Furthest => found.sort_by(|a, b| by_distance(b, a)),
            Sort::Random => fastrand::Rng::with_seed(seed).shuffle(&mut found),
        }
        found.truncate(query.limit.unwrap_or(usize::MAX));
        found
    }
}

/// The corners, in blocks, of a chunk or a region.
fn square(pos: [i32; 2], side: f64) -> [DVec2; 2] {
    let low = DVec2::from(pos.map(f64::from)) * side;
    [low, low + side]
}

fn region_square(RegionPos { x, z }: RegionPos) -> [DVec2; 2] {
    square([x, z], 512.0)
}
