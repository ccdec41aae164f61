//! Which job a shot is, and which settings that job takes.

use crate::setting::Setting;

/// Named as the commands are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    Render,
    Map,
    Schematic,
    Animate,
}

impl Kind {
    pub fn takes(self, setting: Setting) -> bool {
        use Setting::*;
        match setting {
            Source | Output => true,
            Pos | Yaw | Pitch | Tp | As | Each | Take | Facing | Dimension | Seed => true,
            Box | Strict | Background | NightVision | NoSavePacks | BiomeTints => true,
            Maps | Size | Colors | GameVersion | Dither | Shades | Fit => true,
            Style | DitherStrength | Crop => true,
            Brightness | Contrast | Saturation | Caption | Overlay => true,
            Look | Fov | Eye | Distance | Assets | NoTextures | Step | FineStep => true,
            Samples | Time | Shadows | Projection | Hide | Players | Skin => true,
            Paths | TimeLimit | Bounces | NoDenoise | Exposure | Aperture | Focus | Sky => true,
            Zoom => true,
            Grid => self != Self::Animate,
            Preview => matches!(self, Self::Map | Self::Schematic),
            Into | Name | DryRun | Bundle | Every => {
                matches!(self, Self::Map | Self::Animate)
            }
            Live | Rcon => self != Self::Schematic,
            FirstId => self == Self::Map,
            Split | Materials | Guide | Stairs | MaxHeight | Blocks | Exclude | Stock
            | Supports | SupportBlock | Water | MinCount | OnlyStock | Near => {
                self == Self::Schematic
            }
            Orbit | Path | Frames | Fps | FrameRange | Hold | MaxSize => self == Self::Animate,
            At | Center | Force | Count | Overview => false,
        }
    }
}
