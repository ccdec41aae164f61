//! From a source and a plan to a picture.

use std::path::Path;

use super::scenes::Rendered;
use super::session::Run;
use super::settings::PictureSettings;
use super::settings::camera::CameraPlan;
use super::settings::plan::Plan;
use super::source::Source;
use crate::context::Context;
use crate::error::Result;
use crate::mapart::{Quantizing, convert};
use crate::message::message;
use crate::motion::check_pose;
use crate::raster::Raster;
use crate::setting::Setting;
use crate::version::GameVersion;
use crate::world::{Entity, Placement, Save};

/// What every job says of its picture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PictureInfo {
    /// In pixels, before any zoom.
    pub width: u32,
    /// In pixels, before any zoom.
    pub height: u32,
    /// The ids of blocks that were drawn without a look of their own, in order.
    pub missing: Vec<String>,
    /// The settings that make the same picture again, with the pose and every default filled in. For a
    /// film they are its first frame's.
    pub settings: PictureSettings,
}

/// A picture at its final size, not yet reduced to the colours that its output allows.
pub(super) struct Capture {
    /// In map colours already if it is a classic shot or a map file.
    pub raster: Raster,
    pub quantizing: Quantizing,
    pub info: PictureInfo,
}

impl Run<'_> {
    /// `viewer` is the entity whose turn it is, if views are taken in turn.
    pub fn capture(&self, source: &Path, plan: &Plan, viewer: Option<&Entity>) -> Result<Capture> {
        match self.source(source)? {
            Source::Save(save) => self.capture_save(&save, plan, viewer),
            Source::Picture(raster) => {
                if plan.viewpoint.is_given() {
                    let source = source.display();
                    self.cx.warn(format!("{source} is a picture, so the pose is ignored"));
                }
                let settings = plan.resolved(GameVersion::DEFAULT, None);
                Ok(Capture {
                    raster: convert::fit(raster, plan.size(), &plan.framing, self.cx)?,
                    quantizing: plan.quantizing(GameVersion::DEFAULT),
                    info: PictureInfo::new(plan, Vec::new(), settings, self.cx),
                })
            }
        }
    }

    pub fn capture_save(
        &self,
        save: &Save,
        plan: &Plan,
        viewer: Option<&Entity>,
    ) -> Result<Capture> {
        let view = plan.viewpoint.view(save, plan.camera.eye, viewer)?;
        let placement = view.placement(save)?;
        let camera = CameraPlan { eye: view.eye, ..plan.camera.clone() };
        let quantizing = plan.quantizing(save.version());
        let rendered = self.render(save, &camera, &placement, quantizing.version)?;
        warn_of_view(&rendered, &placement, self.cx);
        let settings = plan.resolved(save.version(), Some((&camera, &placement)));
        Ok(Capture {
            raster: convert::fit(rendered.raster, plan.size(), &plan.framing, self.cx)?,
            quantizing,
            info: PictureInfo::new(plan, rendered.missing, settings, self.cx),
        })
    }

    /// A classic picture keeps to the map colours that `colors` has.
    pub fn render(
        &self,
        save: &Save,
        camera: &CameraPlan,
        placement: &Placement,
        colors: GameVersion,
    ) -> Result<Rendered> {
        check_pose(placement.pose)?;
        self.session.scenes.render(save, camera, placement, colors, self.cx)
    }
}

impl PictureInfo {
    /// Tells of the missing blocks too.
    pub(super) fn new(
        plan: &Plan,
        missing: Vec<String>,
        settings: PictureSettings,
        cx: &Context,
    ) -> Self {
        const NAMED: usize = 3;
        if !missing.is_empty() {
            let mut names = missing[..missing.len().min(NAMED)].join(", ");
            if missing.len() > NAMED {
                names += &format!(" and {} more", missing.len() - NAMED);
            }
            let drawn = format!("drawn as plain cubes: {names}; ");
            cx.note(message![drawn, Setting::Assets, " can add a mod's jar"]);
        }
        let [width, height] = plan.size();
        Self { width, height, missing, settings }
    }
}

/// Explains a picture that is likely to disappoint, and says whether it was one.
pub(super) fn warn_of_view(rendered: &Rendered, placement: &Placement, cx: &Context) -> bool {
    let [x, y, z] = placement.pose.feet;
    let place = format!("{x:.1},{y:.1},{z:.1}");
    if let Some(block) = &rendered.obstacle {
        let inside = format!("the eye is inside a block ({block}) at {place}; move it with ");
        cx.warn(message![inside, Setting::Pos]);
    }
    if !rendered.has_terrain {
        cx.warn(format!(
            "no finished chunk of {} is in view from {place}; `blockcam info` shows where the \
             save has terrain",
            placement.dimension
        ));
    }
    rendered.obstacle.is_some() || !rendered.has_terrain
}
