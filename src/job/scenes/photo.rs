//! Takes a frame in the photo look: when to stop refining, and how to develop it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use glam::DVec3;
use image::Rgba32FImage;

use super::Rendered;
use super::looks::{GameScene, take_frame};
use crate::context::Context;
use crate::error::Result;
use crate::geom::Pose;
use crate::job::settings::Focus;
use crate::job::settings::camera::CameraPlan;
use crate::job::settings::photo_look::{MIN_FOCUS, PhotoLook};
use crate::message::message;
use crate::raster::Raster;
use crate::render::integrator::photo::{self, Backdrop, Control, Negative, View};
use crate::setting::Setting;

/// What a picture in the photo look has beside its pixels.
pub(crate) struct Exposure {
    /// That every pixel got.
    pub paths: u32,
    /// In stops.
    pub metered: f32,
    /// Whether it was told to finish early.
    pub is_partial: bool,
    /// If the look asks for it.
    pub radiance: Option<Rgba32FImage>,
}

/// Is shown the picture so far, with its paths for each pixel.
pub(crate) type Onlooker<'a> = &'a dyn Fn(Raster, u32);

pub(super) struct Sitting<'a> {
    pub plan: &'a CameraPlan,
    pub look: &'a PhotoLook,
    pub pose: Pose,
    pub backdrop: Backdrop,
    pub onlooker: Option<Onlooker<'a>>,
}

impl Sitting<'_> {
    pub fn take(self, scene: &GameScene, cx: &Context) -> Result<Rendered> {
        let Self { plan, look, pose, onlooker, .. } = self;
        let view = self.view(cx);
        let metered = |negative: &Negative| look.metered.unwrap_or_else(|| negative.metered());
        let develop = |negative: &Negative, metered: f32| {
            Raster::Color(negative.develop(metered + look.exposure as f32))
        };
        let preview =
            onlooker.map(|show| move |it: Negative| show(develop(&it, metered(&it)), it.paths));
        let mut exposure = None;
        let rendered = take_frame(
            &scene.volume,
            pose.eye(plan.eye),
            view.extent(),
            cx,
            |window| {
                let refining = look.may_finish_early.then(|| cx.begin_refining());
                let timer = look.time_limit.map(|limit| Timer::start(limit, look.paths, cx));
                let is_enough = || {
                    refining.as_ref().is_some_and(|it| it.must_finish())
                        || timer.as_ref().is_some_and(Timer::has_run_out)
                };
                let control = Control {
                    is_enough: &is_enough,
                    preview: preview.as_ref().map(|preview| preview as &dyn Fn(Negative)),
                };
                let negative = photo::render(window, &scene.sky, &view, &control)?;
                // A film's frames would each have a note.
                if view.aperture > 0.0 && view.focus.is_none() && look.metered.is_none() {
                    let middle =
                        format!("focused on the middle, {:.1} blocks away; ", negative.focus);
                    cx.note(message![middle, Setting::Focus, " chooses otherwise"]);
                }
                let metered = metered(&negative);
                let raster = develop(&negative, metered);
                exposure = Some(Exposure {
                    paths: negative.paths,
                    metered,
                    radiance: look.keeps_radiance.then(|| negative.radiance()),
                    is_partial: refining.is_some_and(|it| it.end()),
                });
                Ok((raster, negative.coverage))
            },
            |block| GameScene::obstacle(block, view.projection),
        )?;
        Ok(Rendered { exposure, ..rendered })
    }

    fn view(&self, cx: &Context) -> View {
        let Self { plan, look, pose, .. } = *self;
        View {
            pose,
            eye_height: plan.eye,
            size: plan.size.into(),
            projection: look.game.projection,
            fov: plan.fov,
            distance: plan.distance,
            time: look.game.time,
            tick: look.game.tick,
            night_vision: look.game.night_vision,
            has_sky: plan.has_sky,
            backdrop: self.backdrop.clone(),
            paths: look.most_paths(),
            bounces: look.bounces,
            denoise: look.denoise,
            aperture: look.aperture as f32,
            focus: self.focus(cx).map(|blocks| blocks as f32),
        }
    }

    /// In blocks along the view's axis.
    fn focus(&self, cx: &Context) -> Option<f64> {
        if self.look.focus.is_some() && self.look.aperture == 0.0 {
            let cause = " changes nothing, as all is sharp without an ";
            cx.note(message![Setting::Focus, cause, Setting::Aperture, " such as 0.2"]);
        }
        let point = match self.look.focus_in_use()? {
            Focus::Distance(blocks) => return Some(blocks),
            Focus::Point(point) => DVec3::from(point),
        };
        let depth = (point - self.pose.eye(self.plan.eye)).dot(self.pose.basis()[0]);
        if depth < MIN_FOCUS {
            let cause = " is not in front of the camera, so the middle of the picture is sharp";
            cx.warn(message!["the point of ", Setting::Focus, cause]);
            return None;
        }
        Some(depth)
    }
}

/// A time limit. Where nothing else ends the render, the seconds are its progress.
struct Timer<'a> {
    started: Instant,
    limit: Duration,
    listener: Option<&'a Context>,
    seconds_told: AtomicU64,
}

impl<'a> Timer<'a> {
    fn start(limit: Duration, paths: Option<u32>, cx: &'a Context) -> Self {
        let listener = paths.is_none().then_some(cx);
        let timer = Self { started: Instant::now(), limit, listener, seconds_told: 0.into() };
        timer.tell(0);
        timer
    }

    fn has_run_out(&self) -> bool {
        let elapsed = self.started.elapsed();
        let seconds = elapsed.as_secs().min(self.seconds() - 1);
        if self.seconds_told.fetch_max(seconds, Relaxed) < seconds {
            self.tell(seconds);
        }
        elapsed >= self.limit
    }

    fn seconds(&self) -> u64 {
        self.limit.as_secs_f64().ceil() as u64
    }

    fn tell(&self, seconds: u64) {
        self.listener.inspect(|cx| cx.progress("Refining", seconds, self.seconds()));
    }
}

impl Drop for Timer<'_> {
    fn drop(&mut self) {
        self.tell(self.seconds());
    }
}
