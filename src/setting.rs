//! The names of the settings, as data.

use strum::{IntoStaticStr, VariantArray};

/// One of a job's settings. Its [name](Self::name) is also its option on the command line, its key in
/// a shot file, and its key in a picture's record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is described where it is a field")]
pub enum Setting {
    // What goes in, and where the result goes.
    Source,
    Output,
    Zoom,
    Grid,
    Into,
    Name,
    DryRun,
    FirstId,
    Bundle,
    Live,
    Rcon,
    Every,
    // The pose.
    Pos,
    Yaw,
    Pitch,
    Tp,
    As,
    Each,
    Take,
    Facing,
    Dimension,
    Seed,
    Box,
    Strict,
    // The frame and its colours.
    Maps,
    Size,
    Colors,
    GameVersion,
    Style,
    Dither,
    DitherStrength,
    Shades,
    Crop,
    Fit,
    Brightness,
    Contrast,
    Saturation,
    Background,
    Caption,
    // The camera and its looks.
    Look,
    Fov,
    Eye,
    Distance,
    Assets,
    NoSavePacks,
    NoTextures,
    BiomeTints,
    Step,
    FineStep,
    Samples,
    Time,
    Shadows,
    Projection,
    NightVision,
    Hide,
    Players,
    Skin,
    Paths,
    TimeLimit,
    Bounces,
    NoDenoise,
    Exposure,
    Aperture,
    Focus,
    Sky,
    // Builds.
    Split,
    Preview,
    Materials,
    Guide,
    Stairs,
    MaxHeight,
    Blocks,
    Exclude,
    Stock,
    Supports,
    SupportBlock,
    Water,
    MinCount,
    OnlyStock,
    Near,
    // Films.
    Orbit,
    Path,
    Frames,
    Fps,
    FrameRange,
    Overlay,
    Hold,
    MaxSize,
    // Of jobs that take no picture.
    At,
    Center,
    Force,
    Count,
    Overview,
}

impl Setting {
    /// In lower case with hyphens, as in `fine-step`.
    pub fn name(self) -> &'static str {
        self.into()
    }
}
