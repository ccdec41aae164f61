//! The settings that every picture has, as they are given.

mod background;
pub(super) mod camera;
pub(crate) mod conflicts;
#[doc(hidden)]
pub mod parse;
pub(super) mod photo_look;
pub(crate) mod plan;
mod record;
mod skin;
mod sky;
mod time;

use std::path::PathBuf;
use std::time::Duration;

pub use self::background::Background;
pub(super) use self::record::is_given;
pub use self::skin::Skin;
pub use self::sky::Sky;
pub use self::time::Time;
use crate::geom::Pose;
use crate::mapart::Dither;
use crate::picture::{Fit, Style};
use crate::render::camera::Projection;
use crate::version::GameVersion;

/// How to take a picture of a save, or how to convert an image. Whatever is left as it is in
/// [`Default`] takes the value that suits the look and the job.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PictureSettings {
    /// The feet, as the F3 screen shows them. The default is the player's view, else the spawn;
    /// if that shows nothing, the best view that scouting finds.
    pub pos: Option<[f64; 3]>,
    /// Replaces the y of `pos` by the ground's, as `X,~,Z` does.
    pub on_ground: bool,
    /// In degrees: 0 looks south, 90 west.
    pub yaw: Option<f64>,
    /// Makes a film pan from `yaw` to this, as `A..B` does.
    pub end_yaw: Option<f64>,
    /// In degrees: 0 is level, 90 straight down.
    pub pitch: Option<f64>,
    /// The line that F3+C copies, or any `/tp` command.
    pub tp: Option<String>,
    /// Whose view to take: a name, a UUID or a selector. The setting's name is `as`.
    pub viewer: Option<String>,
    /// A recorded view or flight, as `Alex` or `Alex:2`.
    pub take: Option<String>,
    /// What to look at, in place of the angles. Given alone, a point gets a camera that sees it.
    pub facing: Option<Facing>,
    /// `overworld`, `nether`, `end` or any id.
    pub dimension: Option<String>,
    /// Makes the choices of `@r` and `sort=random` repeatable.
    pub seed: Option<i64>,
    /// Draws only the blocks between these two, and without a position frames them. The setting's name
    /// is `box`.
    pub bounds: Option<[[i32; 3]; 2]>,
    /// Fails, and writes nothing, where a warning would say that the camera is blind.
    pub strict: bool,

    /// The size in maps of 128 pixels, across and down. A side of 0 follows the picture's shape.
    pub maps: Option<[u32; 2]>,
    /// The size in pixels. The default is one map, or 1280 x 720 for a still that is not classic.
    pub size: Option<[u32; 2]>,
    /// Map colours, unless it is a still or a film in the game or photo look.
    pub colors: Option<Colors>,
    /// Whose colours, blocks and file forms to use. The default is the save's, else 1.21.1.
    pub game_version: Option<GameVersion>,
    /// What kind of picture an image is. The default is to tell by looking.
    pub style: Option<Style>,
    /// Diffusion, but ordered for a film. Unless it is given, the fills of a drawing are not dithered.
    pub dither: Option<Dither>,
    /// From 0 to 1, the default. Less is calmer from near, and less true from afar.
    pub dither_strength: Option<f64>,
    /// 4, or 3 to keep to the shades that blocks can make.
    pub shades: Option<u8>,
    /// The part of an image to use: its left, top, width and height, in the image's pixels.
    pub crop: Option<[u32; 4]>,
    /// What to do with an image of another shape than the frame. The default is to crop it, but to
    /// contain pixel art that would lose over a tenth.
    pub fit: Option<Fit>,
    /// A factor from 0 to 5, where 1 changes nothing.
    pub brightness: Option<f64>,
    /// A factor from 0 to 5, where 1 changes nothing.
    pub contrast: Option<f64>,
    /// A factor from 0 to 5, where 0 is grey.
    pub saturation: Option<f64>,
    /// Replaces a world's sky and fog, or fills an image's transparency.
    pub background: Option<Background>,
    /// Text for the bottom left corner. `{date}`, `{time}` and `{file}` stand for the source's.
    pub caption: Option<String>,
    /// A picture to lay over it, in its bottom right corner.
    pub overlay: Option<PathBuf>,

    /// The default is classic.
    pub look: Option<Look>,
    /// The vertical field of view in degrees; in an orthographic view, its height in blocks.
    pub fov: Option<f64>,
    /// How far the eye is above the feet.
    pub eye: Option<f64>,
    /// How many blocks far the camera sees.
    pub distance: Option<f64>,
    /// Client jars, resource packs, mod jars and libraries. Later ones win.
    pub assets: Vec<PathBuf>,
    /// Leaves out the save's own resource pack and data packs, which otherwise lie over the assets.
    pub no_save_packs: bool,

    /// Classic look: each block in its own map colour.
    pub no_textures: bool,
    /// Classic look: grass, leaves and water take their biome's colours, and not those of the plains.
    pub biome_tints: bool,
    /// Classic look: the stride of the coarse march, in blocks.
    pub step: Option<f64>,
    /// Classic look: the stride of the fine march, in blocks.
    pub fine_step: Option<f64>,

    /// Game look: rays along each side of a pixel. The default is 2 for map colours, else 1.
    pub samples: Option<u32>,
    /// Game and photo looks: the default is noon.
    pub time: Option<Time>,
    /// Game look: the shadows of the sun and moon, which the photo look always has.
    pub shadows: bool,
    /// Game and photo looks: the default is perspective.
    pub projection: Option<Projection>,
    /// Game and photo looks: lifts dark places, as the potion does.
    pub night_vision: bool,
    /// Game and photo looks: selectors for the entities to leave out. `@e` leaves out all.
    pub hide: Vec<String>,
    /// Game and photo looks: draws the players who stand in the save.
    pub players: bool,
    /// Game and photo looks: what players wear in place of the default skins. The setting's name is
    /// `skin`.
    pub skins: Vec<Skin>,

    /// Photo look: light paths for each pixel, up to 65,536. The default is enough for a clean picture
    /// in daylight, or as many as a `time_limit` allows.
    pub paths: Option<u32>,
    /// Photo look: stops refining each picture or frame after this long. The result then depends on the
    /// computer's speed.
    pub time_limit: Option<Duration>,
    /// Photo look: how often light may be reflected, from 0 to 64. The default is 6.
    pub bounces: Option<u32>,
    /// Photo look: leaves the grain in.
    pub no_denoise: bool,
    /// Photo look: stops to add to the automatic exposure. Each doubles the light.
    pub exposure: Option<f64>,
    /// Photo look: the lens's width in blocks. At 0, the default, everything is sharp.
    pub aperture: Option<f64>,
    /// Photo look: the default is what the camera faces or circles, else the middle of the picture.
    pub focus: Option<Focus>,
    /// Photo look: the default is the dimension's own at that `time`.
    pub sky: Option<Sky>,
}

/// How the world is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Look {
    /// The Shaded Camera's cubes, in map colours.
    #[default]
    Classic,
    /// As the game draws it.
    Game,
    /// Path-traced: with bounced light, soft shadows and reflections.
    Photo,
}

/// Which colours a picture may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Colors {
    /// Those that a map can show.
    Map,
    /// Any colour.
    Full,
}

/// What the eye is aimed at.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Facing {
    /// Its x, y and z.
    Point([f64; 3]),
    /// The eyes of the entity that this name, UUID or selector finds.
    Entity(String),
}

/// What is sharp in a photo that has an aperture.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Focus {
    /// What lies so many blocks ahead, measured along the view's axis.
    Distance(f64),
    /// The point with this x, y and z, wherever the camera goes.
    Point([f64; 3]),
}

impl PictureSettings {
    /// Sets `pos`, `yaw` and `pitch` at once.
    pub fn set_pose(&mut self, pose: Pose) {
        self.pos = Some(pose.feet);
        self.on_ground = false;
        self.yaw = Some(pose.yaw);
        self.pitch = Some(pose.pitch);
    }
}
