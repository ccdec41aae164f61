//! Resolves a picture's settings once, so that nothing later can fail on one or choose a default.

use std::path::Path;

use super::camera::CameraPlan;
use super::{Background, Colors, Look, PictureSettings, conflicts};
use crate::context::Context;
use crate::error::{Error, Result, check_range};
use crate::geom::{BlockBox, WORLD_EDGE};
use crate::job::viewpoint::Viewpoint;
use crate::map_color::MAP_SIZE;
use crate::mapart::convert::{self, Artwork, Framing, Original};
use crate::mapart::{Dither, Mixing, Quantizing};
use crate::message::message;
use crate::picture::{Style, Tones};
use crate::raster::{self, Raster};
use crate::setting::Setting;
use crate::version::GameVersion;
use crate::world::Placement;

pub(crate) const SCREENSHOT_SIZE: [u32; 2] = [1280, 720];

/// From here on, a picture is hardly meant for a wall of maps.
const LARGE_PIXELS: u32 = 640 * 360;

pub(super) const MAX_FACTOR: f64 = 5.0;

#[doc(hidden)]
pub const MAX_ZOOM: u32 = 256;

/// What the picture is for, which decides several defaults.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Still,
    Film,
    LooseMaps,
    /// A film as maps outside any save.
    LooseWall,
    /// Maps in a save of this version.
    Maps(GameVersion),
    /// A film as maps in a save of this version.
    Wall(GameVersion),
    Build,
}

pub(crate) struct Plan {
    pub viewpoint: Viewpoint,
    pub camera: CameraPlan,
    /// In ticks, if a film sweeps from the camera's time to another.
    pub end_time: Option<f64>,
    /// By how many degrees a film pans.
    pub pan: Option<f64>,
    pub bounds: Option<BlockBox>,
    /// Whether a box may be framed by changing these.
    pub is_fov_free: bool,
    pub is_distance_free: bool,
    pub strict: bool,
    /// Whether whoever asked may not know that there is a finer look.
    pub suggests_game_look: bool,
    pub framing: Framing,
    pub colors: Colors,
    pub mixing: Mixing,
    shades: u8,
    /// `None` leaves it to the source.
    game_version: Option<GameVersion>,
    /// The settings that have no part in the camera or the pose, spelled out.
    resolved: PictureSettings,
}

impl Plan {
    pub fn new(settings: &PictureSettings, purpose: Purpose) -> Result<Self> {
        let given = settings.given();
        conflicts::check(&given)?;
        let is_moving = matches!(purpose, Purpose::Film | Purpose::Wall(_) | Purpose::LooseWall);
        let end_time = settings.time.and_then(|time| time.end);
        if !is_moving && end_time.is_some() {
            let cause = " A..B is for `animate`; a single picture takes one time";
            return Err(Error::usage(message![Setting::Time, cause]));
        }
        let look = settings.look.unwrap_or_default();
        let size = size(settings, look, purpose)?;
        let colors = colors(settings, look, purpose)?;
        conflicts::check_look(&given, look)?;
        // Diffused errors would crawl from frame to frame.
        let dither =
            settings.dither.unwrap_or(if is_moving { Dither::Ordered } else { Dither::default() });
        let strength = settings.dither_strength.unwrap_or(1.0);
        check_range(Setting::DitherStrength, strength, 0.0..=1.0)?;
        let shades = shades(settings, purpose)?;
        let resolved = PictureSettings {
            size: Some(size),
            colors: Some(colors),
            style: settings.style,
            dither: (colors == Colors::Map).then_some(dither),
            dither_strength: settings.dither_strength,
            crop: settings.crop,
            shades: (colors == Colors::Map).then_some(shades),
            fit: settings.fit,
            brightness: settings.brightness,
            contrast: settings.contrast,
            saturation: settings.saturation,
            background: settings.background,
            caption: settings.caption.clone(),
            overlay: settings.overlay.clone(),
            ..PictureSettings::default()
        };
        let viewpoint = Viewpoint::new(settings)?;
        let mut camera = CameraPlan::new(settings, size, colors == Colors::Map)?;
        if let Some(look) = camera.look.photo_mut() {
            // Maps and builds are not offered half done.
            look.may_finish_early = purpose == Purpose::Still;
        }
        Ok(Self {
            viewpoint,
            camera,
            end_time,
            pan: pan(settings, is_moving)?,
            bounds: settings.bounds.map(bounds).transpose()?,
            is_fov_free: settings.fov.is_none(),
            is_distance_free: settings.distance.is_none(),
            strict: settings.strict,
            suggests_game_look: matches!(purpose, Purpose::Still | Purpose::Film)
                && settings.look.is_none()
                && settings.size.is_some_and(|[width, height]| width * height >= LARGE_PIXELS),
            framing: framing(settings, size, colors)?,
            colors,
            mixing: Mixing {
                dither,
                strength: strength as f32,
                everywhere: settings.dither.is_some(),
            },
            shades,
            game_version: game_version(settings, purpose)?,
            resolved,
        })
    }

    pub fn size(&self) -> [u32; 2] {
        self.camera.size
    }

    pub fn caption(&self) -> Option<&str> {
        self.resolved.caption.as_deref()
    }

    pub fn overlay(&self) -> Option<&Path> {
        self.resolved.overlay.as_deref()
    }

    /// `usual` is the version that the source would have by itself.
    pub fn quantizing(&self, usual: GameVersion) -> Quantizing {
        let version = self.game_version.unwrap_or(usual);
        Quantizing { mixing: self.mixing, shades: self.shades, version }
    }

    /// A picture of a world has its size already, and is a photo unless the settings say otherwise.
    pub fn fit_view(&self, view: Raster, how: &Quantizing, cx: &Context) -> Result<Artwork> {
        if self.framing.crop.is_some() {
            let cause = " is for images; a view of a world is narrowed with ";
            return Err(Error::usage(message![Setting::Crop, cause, Setting::Fov]));
        }
        let style =
            self.resolved.style.filter(|&style| style != Style::Auto).unwrap_or(Style::Photo);
        let framing = Framing { treatment: style.into(), ..self.framing };
        Ok(framing.apply(Original::Raster(view), how, cx)?.0)
    }

    /// The picture in the colours that were asked for.
    pub fn finish(&self, artwork: Artwork, how: &Quantizing, cx: &Context) -> Result<Raster> {
        match self.colors {
            Colors::Map => convert::quantize(artwork, how, cx).map(Raster::Map),
            Colors::Full => Ok(artwork.raster),
        }
    }

    /// The settings that would make the same picture of the same source, whatever the job. `shot` is
    /// how it was taken, if the source is a save.
    pub fn resolved(
        &self,
        usual: GameVersion,
        shot: Option<(&CameraPlan, &Placement)>,
    ) -> PictureSettings {
        let mut settings = self.resolved.clone();
        settings.game_version =
            self.game_version.filter(|&version| version != usual).map(GameVersion::last_release);
        if let Some((camera, placement)) = shot {
            camera.write_into(&mut settings);
            settings.bounds = self.bounds.map(|bounds| [bounds.min.into(), bounds.max.into()]);
            settings.set_pose(placement.pose);
            settings.dimension = Some(placement.dimension.as_str().to_owned());
        }
        // Spelled out, the default would dither fills too.
        if !self.mixing.everywhere && (shot.is_none() || settings.style.is_some()) {
            settings.dither = None;
        }
        settings
    }
}

/// Fails unless a picture of this size can be enlarged so much.
pub(crate) fn check_zoom(zoom: u32, size: [u32; 2]) -> Result<()> {
    check_range(Setting::Zoom, zoom.into(), 1.0..=MAX_ZOOM.into())?;
    let [width, height] = size.map(|side| u64::from(side) * u64::from(zoom));
    raster::check_size(Setting::Zoom, width, height)
}

fn pan(settings: &PictureSettings, is_moving: bool) -> Result<Option<f64>> {
    let cause = match (settings.yaw, settings.end_yaw) {
        (_, None) => return Ok(None),
        _ if !is_moving => " A..B is for `animate`; a single picture takes one angle",
        (Some(start), Some(end)) if (end - start).is_finite() => return Ok(Some(end - start)),
        _ => " A..B takes two angles",
    };
    Err(Error::usage(message![Setting::Yaw, cause]))
}

fn bounds(corners: [[i32; 3]; 2]) -> Result<BlockBox> {
    for number in corners.into_iter().flatten() {
        check_range(
            message!["each number of ", Setting::Box],
            number.into(),
            -WORLD_EDGE..=WORLD_EDGE,
        )?;
    }
    Ok(BlockBox::between(corners[0].into(), corners[1].into()))
}

fn size(settings: &PictureSettings, look: Look, purpose: Purpose) -> Result<[u32; 2]> {
    let (setting, sides, unit) = match (settings.maps, settings.size) {
        (Some(maps), _) => (Setting::Maps, maps, MAP_SIZE),
        (_, Some(size)) => (Setting::Size, size, 1),
        _ if purpose == Purpose::Still && look != Look::Classic => return Ok(SCREENSHOT_SIZE),
        _ => return Ok([MAP_SIZE; 2]),
    };
    let [width, height] = sides.map(|side| u64::from(side) * u64::from(unit));
    raster::check_size(setting, width, height)?;
    Ok(sides.map(|side| side * unit))
}

fn colors(settings: &PictureSettings, look: Look, purpose: Purpose) -> Result<Colors> {
    let is_for_maps = !matches!(purpose, Purpose::Still | Purpose::Film);
    match settings.colors {
        Some(Colors::Full) if is_for_maps => {
            Err(Error::usage(message!["maps cannot show ", Setting::Colors, " full"]))
        }
        Some(colors) => Ok(colors),
        None if is_for_maps || look == Look::Classic => Ok(Colors::Map),
        None => Ok(Colors::Full),
    }
}

fn shades(settings: &PictureSettings, purpose: Purpose) -> Result<u8> {
    match (settings.shades, purpose) {
        (Some(4), Purpose::Build) => Err(Error::usage(message![
            "no block can make the fourth shade; leave out ",
            Setting::Shades,
            " 4"
        ])),
        (Some(shades), _) => {
            check_range(Setting::Shades, shades.into(), 3.0..=4.0).map(|()| shades)
        }
        (None, Purpose::Build) => Ok(3),
        (None, _) => Ok(4),
    }
}

fn framing(settings: &PictureSettings, size: [u32; 2], colors: Colors) -> Result<Framing> {
    let factor = |setting, given: Option<f64>| {
        let factor = given.unwrap_or(1.0);
        check_range(setting, factor, 0.0..=MAX_FACTOR).map(|()| factor as f32)
    };
    if let Some([_, _, width, height]) = settings.crop {
        check_range(Setting::Crop, width.min(height).into(), 1.0..=u32::MAX.into())?;
    }
    Ok(Framing {
        size,
        crop: settings.crop,
        fit: settings.fit,
        treatment: settings.style.unwrap_or_default().into(),
        tones: Tones {
            brightness: factor(Setting::Brightness, settings.brightness)?,
            contrast: factor(Setting::Contrast, settings.contrast)?,
            saturation: factor(Setting::Saturation, settings.saturation)?,
        },
        background: match settings.background {
            Some(Background::Color(color)) => Some(color),
            _ => None,
        },
        is_for_map_colors: colors == Colors::Map,
    })
}

fn game_version(settings: &PictureSettings, purpose: Purpose) -> Result<Option<GameVersion>> {
    let (Purpose::Maps(target) | Purpose::Wall(target)) = purpose else {
        return Ok(settings.game_version);
    };
    match settings.game_version {
        Some(given) if given != target => Err(Error::usage(message![
            format!("the save is from {target}, which decides the maps' form; leave out "),
            Setting::GameVersion,
            format!(" {given}")
        ])),
        _ => Ok(Some(target)),
    }
}
