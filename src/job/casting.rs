//! Settles which entities and players a picture shows.

use std::sync::Arc;

use super::session::Run;
use super::settings::{self, PictureSettings};
use super::skin;
use super::viewpoint::{self, Searcher};
use super::world::World;
use crate::cache::Stamp;
use crate::error::Result;
use crate::message::message;
use crate::motion::PoseSpec;
use crate::scene::props::{Cast, Hides, Skin, TrialWall};
use crate::select::Selector;
use crate::setting::Setting;
use crate::world::{Placement, Player, Save, Uuid};

/// The settings that bear on it, parsed.
#[derive(Clone, Debug, Default)]
pub(crate) struct CastPlan {
    hide: Vec<Selector>,
    players: bool,
    skins: Vec<settings::Skin>,
    seed: Option<i64>,
    pub trial: Option<Arc<TrialWall>>,
}

/// The last that a job made. A film would otherwise read its players and skins for every frame.
pub(super) struct KeptCast {
    key: Stamp,
    cast: Cast,
}

impl CastPlan {
    pub(super) fn new(settings: &PictureSettings) -> Result<Self> {
        let hide = settings.hide.iter().map(|text| viewpoint::selector(Setting::Hide, text));
        Ok(Self {
            hide: hide.collect::<Result<_>>()?,
            players: settings.players || settings.skins.iter().any(|skin| skin.player.is_none()),
            skins: settings.skins.clone(),
            seed: settings.seed,
            trial: None,
        })
    }

    /// With every entity and player there is.
    pub(super) fn of_all() -> Self {
        Self { players: true, ..Self::default() }
    }

    pub(super) fn write_into(&self, settings: &mut PictureSettings) {
        settings.hide = self.hide.iter().map(ToString::to_string).collect();
        settings.players = self.players;
        settings.skins = self.skins.clone();
        settings.seed = self.seed.filter(|_| !self.hide.is_empty());
    }
}

impl Run<'_> {
    /// Selectors start from where the camera stands.
    pub fn cast(&self, world: &World, plan: &CastPlan, camera: &Placement) -> Result<Cast> {
        let trial = plan.trial.clone();
        let trial_id = trial.as_ref().map(|wall| wall.id());
        let World::Save(save) = world else {
            return Ok(Cast { id: Stamp::of(trial_id), trial, ..Cast::default() });
        };
        let texts: Vec<_> = plan.hide.iter().map(ToString::to_string).collect();
        let origin = plan
            .hide
            .iter()
            .any(Selector::needs_origin)
            .then_some(camera.pose.feet.map(f64::to_bits));
        let place = (save.path(), camera.dimension.as_str(), origin);
        let key = Stamp::of((place, texts, plan.players, &plan.skins, plan.seed));
        let mut kept = self.cast.borrow_mut();
        let cast = match kept.as_ref().filter(|kept| kept.key == key) {
            Some(kept) => kept.cast.clone(),
            None => kept.insert(KeptCast { key, cast: new_cast(save, plan, camera)? }).cast.clone(),
        };
        Ok(Cast { id: Stamp::of((cast.id, trial_id)), trial, ..cast })
    }
}

fn new_cast(save: &Save, plan: &CastPlan, camera: &Placement) -> Result<Cast> {
    let searcher = Searcher { save, origin: PoseSpec::placed(camera), seed: plan.seed };
    let shows_entities = !plan.hide.iter().any(Selector::finds_all);
    let mut hides = Vec::<Hides>::new();
    let mut ids = Vec::new();
    for selector in plan.hide.iter().filter(|_| shows_entities) {
        let matcher = searcher.scope(selector, None).and_then(|scope| selector.matcher(&scope));
        let matcher = matcher.map_err(|error| error.about(Setting::Hide))?;
        ids.push(matcher.id());
        hides.push(Arc::new(move |entity, nbt| matcher.matches(entity, nbt)));
    }

    let skins = plan.skins.iter().map(|given| skin::read(given, save.context()));
    let skins: Arc<[Skin]> = skins.collect::<Result<_>>()?;
    let mut players = if plan.players && shows_entities { save.players() } else { Vec::new() };
    if plan.players && shows_entities {
        warn_of_unworn(&skins, &players, save);
    }
    let dimension = &save.dimension(&camera.dimension)?.id;
    players.retain(|player| player.placement.dimension == *dimension);

    ids.extend(
        skins.iter().map(|skin| Stamp::of((&skin.wearer, skin.is_slim, skin.image.as_raw()))),
    );
    ids.extend(players.iter().map(Player::stamp));
    let id = Stamp::of((shows_entities, ids));
    let maps = Some(save.map_reader());
    Ok(Cast { id, shows_entities, hides, players: players.into(), skins, maps, trial: None })
}

fn warn_of_unworn(skins: &[Skin], players: &[Player], save: &Save) {
    for wearer in skins.iter().filter_map(|skin| skin.wearer.as_deref()) {
        let is_wearer = |player: &Player| {
            player.label().eq_ignore_ascii_case(wearer) || Uuid::parse(wearer) == Some(player.uuid)
        };
        if !players.iter().any(is_wearer) {
            save.warn_of_nameless(players);
            let nobody = format!("the save has no player {wearer:?}, so only heads can wear that ");
            save.context().warn(message![nobody, Setting::Skin]);
        }
    }
}
