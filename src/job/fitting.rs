//! Fits the frame to a source, and tells what fitting a picture to its frame has decided.

use std::path::Path;

use glam::DVec2;

use super::session::Run;
use super::settings::plan::{Plan, Purpose, SCREENSHOT_SIZE};
use super::settings::{Look, PictureSettings};
use super::source::Source;
use crate::context::Context;
use crate::error::Result;
use crate::fs::pattern;
use crate::map_color::MAP_SIZE;
use crate::message::message;
use crate::picture::Style;
use crate::picture::style::{Findings, SLIGHT_LOSS};
use crate::setting::Setting;

impl Run<'_> {
    /// A side of the frame that is left open follows the shape of the source, or of the first that it
    /// stands for.
    pub fn plan(
        &self,
        source: &Path,
        settings: &PictureSettings,
        purpose: Purpose,
    ) -> Result<Plan> {
        let is_open = |&[across, down]: &[u32; 2]| (across == 0) != (down == 0);
        let Some(sides) = settings.maps.or(settings.size).filter(is_open) else {
            return Plan::new(settings, purpose);
        };
        let first = pattern::expand_all(&[source.to_owned()])?.swap_remove(0);
        let shape = match self.source(&first)? {
            Source::Picture(original) => original.part(settings.crop)?[1],
            Source::World(_) if settings.look.unwrap_or_default() != Look::Classic => {
                DVec2::from(SCREENSHOT_SIZE.map(f64::from))
            }
            Source::World(_) => DVec2::ONE,
        };
        let scale = (DVec2::from(sides.map(f64::from)) / shape).max_element();
        let sides = Some((shape * scale).round().max(DVec2::ONE).as_uvec2().to_array());
        let (maps, size) = (settings.maps.and(sides), settings.size.and(sides));
        Plan::new(&PictureSettings { maps, size, ..settings.clone() }, purpose)
    }
}

/// `shape` is the width and height of what was fitted.
pub(super) fn explain(findings: Findings, shape: DVec2, plan: &Plan, cx: &Context) {
    let kind = match (findings.treatment.style, findings.is_mixed) {
        (Style::Pixel, _) => "pixel art, and scaled by a whole number",
        (Style::Drawing, false) => "a drawing, with even fills",
        (Style::Drawing, true) => "a drawing with photographed parts, which alone are dithered",
        (_, true) => "a photo with drawn parts, which are not dithered",
        (_, false) => "a photo",
    };
    let is_guess = plan.framing.treatment.style == Style::Auto;
    if is_guess && (plan.framing.is_for_map_colors || findings.treatment.style == Style::Pixel) {
        let kind =
            if plan.mixing.everywhere { kind.split(',').next().unwrap_or(kind) } else { kind };
        cx.note(message!["taken for ", kind, "; ", Setting::Style, " chooses otherwise"]);
    }
    if findings.lost > SLIGHT_LOSS {
        let lost =
            format!("cropping to the frame loses {:.0}% of the picture; ", 100.0 * findings.lost);
        let maps = f64::from(plan.size().into_iter().min().unwrap_or(0).div_ceil(MAP_SIZE));
        let suited = if shape.x < shape.y { format!(" {maps}x") } else { format!(" x{maps}") };
        cx.note(message![
            lost,
            Setting::Fit,
            " contain keeps all, and ",
            Setting::Maps,
            suited,
            " follows its shape"
        ]);
    }
}
