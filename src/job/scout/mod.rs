//! Finds the places in a save that are worth seeing, and good views of them.

#[doc(hidden)]
pub mod atlas;
mod sheet;

use std::path::PathBuf;

use glam::DVec3;
use image::RgbaImage;

use super::session::Run;
use super::settings::camera::CameraPlan;
use super::settings::plan::{Plan, Purpose};
use super::settings::{Look, PictureSettings, Time};
use super::world::World;
use super::{Session, files};
use crate::context::Context;
use crate::error::{Error, Result, check_range};
use crate::fs::atomic::{self, Sealed};
use crate::geom::{ChunkPos, Pose};
use crate::message::message;
use crate::raster::Raster;
use crate::scout::{self, Census, Land, Lens, Place};
use crate::setting::Setting;
use crate::world::{DimensionId, Entity, Placement, Save};

#[doc(hidden)]
pub const MAX_VIEWS: u32 = 24;

/// What people put up to be looked at.
const DECORATIONS: [&str; 7] = [
    "item_frame",
    "glow_item_frame",
    "painting",
    "armor_stand",
    "block_display",
    "item_display",
    "text_display",
];

/// Finds the places in a save that are worth seeing, and a good view of each.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScoutJob {
    /// A save, named in any way that [`Save::open`] takes.
    pub source: PathBuf,
    /// The default is the overworld, or if that has no terrain, the first dimension that has.
    pub dimension: Option<String>,
    /// How many views to find, from 1 to 24. A small world may have fewer.
    pub count: u32,
    /// Writes the views as one labelled picture, in the game look.
    pub output: Option<PathBuf>,
    /// Writes the dimension as seen from above, with a grid and the places marked.
    pub overview: Option<PathBuf>,
    /// The assets that `output` is drawn with, as in [`PictureSettings`].
    pub assets: Vec<PathBuf>,
    /// The time of day in `output`.
    pub time: Option<Time>,
    /// Whether `output` has shadows.
    pub shadows: bool,
    /// Whether `output` lifts dark places.
    pub night_vision: bool,
    /// Draws the sheet without the save's own resource pack and data packs.
    pub no_save_packs: bool,
}

/// What a [`ScoutJob`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScoutOutput {
    /// The id of the dimension that was scouted.
    pub dimension: String,
    /// The best first.
    pub places: Vec<ScoutedPlace>,
    /// The best first. They are framed for the game look's usual lens, at 16:9.
    pub views: Vec<ScoutedView>,
    /// The pictures that were written.
    pub files: Vec<PathBuf>,
}

/// A place that is worth seeing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScoutedPlace {
    /// Such as "Village", or a player's name.
    pub name: String,
    /// `build`, `structure`, `land`, `player` or `spawn`.
    pub kind: String,
    /// The block at its middle.
    pub pos: [i32; 3],
    /// Why it is worth seeing, in words.
    pub reason: String,
}

/// A camera that shows a place well.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScoutedView {
    /// The place's name.
    pub name: String,
    /// Why the place is worth seeing, in words.
    pub reason: String,
    /// The place's index in [`ScoutOutput::places`].
    pub place: usize,
    /// Where the camera stands and looks.
    pub pose: Pose,
    /// The pose and the dimension as F3+C would copy them, for [`PictureSettings::tp`] or the game.
    pub tp: String,
}

/// One dimension, summed up and ranked.
pub(super) struct Scouting<'a> {
    pub dimension: DimensionId,
    land: Land<'a>,
    census: Census,
    places: Vec<Place>,
}

impl ScoutJob {
    /// Six views, and no pictures.
    pub fn new(source: impl Into<PathBuf>) -> Self {
        Self {
            source: source.into(),
            dimension: None,
            count: 6,
            output: None,
            overview: None,
            assets: Vec::new(),
            time: None,
            shadows: false,
            night_vision: false,
            no_save_packs: false,
        }
    }

    /// Of a large save it reads a sample, so its time and memory are bounded.
    pub fn run(&self, session: &Session, cx: &Context) -> Result<ScoutOutput> {
        let plan = self.check()?;
        let run = session.begin(cx);
        let save = run.save(&self.source)?;
        let wanted =
            self.dimension.as_deref().map(DimensionId::parse).or(save.named_dimension().cloned());
        let scouting = Scouting::new(&save, wanted.as_ref(), cx)?.ok_or_else(|| {
            let within = wanted.as_ref().map(|id| format!(" in {id}")).unwrap_or_default();
            Error::failure(format!(
                "{} has no finished chunk with blocks{within}",
                save.path().display()
            ))
        })?;
        if wanted.is_none() {
            note_other_dimensions(&save, &scouting.dimension, cx);
        }
        let mut output = ScoutOutput {
            dimension: scouting.dimension.as_str().to_owned(),
            places: scouting.places.iter().map(ScoutedPlace::from).collect(),
            views: scouting.views(&plan.camera, self.count as usize)?,
            files: Vec::new(),
        };

        let mut pictures = Vec::new();
        if let Some(path) = &self.output {
            pictures.push((
                path,
                contact_sheet(
                    &run,
                    &World::Save(save.clone()),
                    &scouting.dimension,
                    &output.views,
                    &plan.camera,
                )?,
            ));
        }
        if let Some(path) = &self.overview {
            pictures.push((path, overview(&save, &scouting, &output.places)));
        }
        let mut drafts = Vec::new();
        for (path, picture) in pictures {
            drafts.push(files::draft_still(path, &Raster::Color(picture), None, cx)?);
            output.files.push(path.clone());
        }
        cx.check_cancelled()?;
        atomic::commit_all(drafts, Sealed::commit).map(|()| output)
    }

    /// Returns the plan of the sheet's pictures.
    fn check(&self) -> Result<Plan> {
        check_range(Setting::Count, self.count.into(), 1.0..=MAX_VIEWS.into())?;
        let check_name =
            |path: &Option<PathBuf>| path.as_deref().map_or(Ok(()), files::check_still_name);
        check_name(&self.output)?;
        check_name(&self.overview).map_err(|error| error.about(Setting::Overview))?;
        if self.output.is_some() && self.output == self.overview {
            return Err(Error::usage(message![
                Setting::Overview,
                " and ",
                Setting::Output,
                " name the same file"
            ]));
        }
        let settings = PictureSettings {
            look: Some(Look::Game),
            size: Some(sheet::THUMBNAIL),
            samples: Some(2),
            assets: self.assets.clone(),
            time: self.time,
            shadows: self.shadows,
            night_vision: self.night_vision,
            no_save_packs: self.no_save_packs,
            ..PictureSettings::default()
        };
        Plan::new(&settings, Purpose::Still)
    }
}

impl<'a> Scouting<'a> {
    /// Without a dimension it takes the overworld, or else the first that has terrain. `None` if there
    /// is nothing to see.
    pub fn new(save: &Save, wanted: Option<&DimensionId>, cx: &'a Context) -> Result<Option<Self>> {
        let mut ids: Vec<_> = match wanted {
            Some(id) => vec![&save.dimension(id)?.id],
            None => save.dimensions().iter().map(|dimension| &dimension.id).collect(),
        };
        ids.sort_by_key(|&id| *id != DimensionId::overworld());
        for id in ids {
            if let Some(scouting) = Self::of_dimension(save, id, cx)? {
                return Ok(Some(scouting));
            }
        }
        Ok(None)
    }

    pub fn views(&self, camera: &CameraPlan, count: usize) -> Result<Vec<ScoutedView>> {
        let views = scout::best_views(&self.land, &self.census, &self.places, lens(camera), count)?;
        let describe = |view: scout::View| {
            let Pose { feet: [x, y, z], yaw, pitch } = view.pose;
            let place = &self.places[view.place];
            ScoutedView {
                name: place.name.clone(),
                reason: place.reason.clone(),
                place: view.place,
                pose: view.pose,
                tp: format!(
                    "/execute in {} run tp @s {x:.1} {y:.1} {z:.1} {yaw:.1} {pitch:.1}",
                    self.dimension
                ),
            }
        };
        Ok(views.into_iter().map(describe).collect())
    }

    fn of_dimension(save: &Save, id: &DimensionId, cx: &'a Context) -> Result<Option<Self>> {
        let feet = |placement: &Placement| {
            (placement.dimension == *id).then(|| DVec3::from(placement.pose.feet))
        };
        let named = save.players().into_iter().filter_map(|player| {
            Some((player.name.clone().unwrap_or("Player".to_owned()), feet(&player.placement)?))
        });
        let players: Vec<_> = named.collect();
        let spawn = save.spawn().and_then(feet);
        let homes: Vec<_> =
            spawn.into_iter().chain(players.iter().map(|&(_, feet)| feet)).collect();

        let land = Land::new(save.terrain(id)?, cx);
        let census = Census::take(&land, &homes)?;
        if census.is_empty() {
            return Ok(None);
        }
        let places = scout::places(&land, &census, &players, spawn, |chunks| {
            count_decorations(save, id, chunks)
        })?;
        Ok(Some(Self { dimension: id.clone(), land, census, places }))
    }
}

impl From<&Place> for ScoutedPlace {
    fn from(place: &Place) -> Self {
        Self {
            name: place.name.clone(),
            kind: place.kind.to_string(),
            pos: place.center.floor().as_ivec3().into(),
            reason: place.reason.clone(),
        }
    }
}

pub(super) fn lens(camera: &CameraPlan) -> Lens {
    let [width, height] = camera.size.map(f64::from);
    Lens {
        fov: camera.fov.clamp(20.0, 120.0),
        aspect: width / height,
        eye: camera.eye,
        distance: camera.distance,
    }
}

fn count_decorations(save: &Save, id: &DimensionId, chunks: &[ChunkPos]) -> Result<usize> {
    let is_decoration = |entity: &Entity, _: &fastnbt::Value| {
        entity.kind.strip_prefix("minecraft:").is_some_and(|kind| DECORATIONS.contains(&kind))
    };
    let mut regions: Vec<_> = chunks.iter().map(|pos| pos.region()).collect();
    regions.sort();
    regions.dedup();
    let mut count = 0;
    for region in regions {
        count += save
            .dimension(id)?
            .entities_in(region, |pos| chunks.contains(pos), &is_decoration, save.context())?
            .len();
    }
    Ok(count)
}

fn note_other_dimensions(save: &Save, scouted: &DimensionId, cx: &Context) {
    let has_chunks = |id: &&DimensionId| {
        save.terrain(id)
            .and_then(|terrain| terrain.listed_chunks(cx))
            .is_ok_and(|chunks| !chunks.is_empty())
    };
    let others =
        save.dimensions().iter().map(|dimension| &dimension.id).filter(|&id| id != scouted);
    let others: Vec<_> = others.filter(has_chunks).map(DimensionId::as_str).collect();
    if !others.is_empty() {
        let has = format!("this is {scouted}; the save also has {}, for ", others.join(", "));
        cx.note(message![has, Setting::Dimension]);
    }
}

fn contact_sheet(
    run: &Run,
    world: &World,
    dimension: &DimensionId,
    views: &[ScoutedView],
    camera: &CameraPlan,
) -> Result<RgbaImage> {
    let mut pictures = Vec::new();
    for (view, done) in views.iter().zip(0..) {
        run.cx.progress("Rendering", done, views.len() as u64);
        let placement = Placement { dimension: dimension.clone(), pose: view.pose };
        pictures.push(
            run.render(world, None, camera, &placement, world.version())?
                .raster
                .to_rgba()
                .into_owned(),
        );
    }
    run.cx.progress("Rendering", views.len() as u64, views.len() as u64);
    Ok(sheet::contact_sheet(views, &pictures))
}

fn overview(save: &Save, scouting: &Scouting, places: &[ScoutedPlace]) -> RgbaImage {
    let (panels, islands) = scout::panels(&scouting.census, sheet::MAX_PANELS, sheet::panel_side);
    if islands > panels.len() {
        save.context().note(format!(
            "the overview shows the largest {} of {islands} islands of terrain",
            panels.len()
        ));
    }
    sheet::overview(&format!("{}, {}", save.name(), scouting.dimension), &panels, places)
}
