//! Plans the blocks that a map will show as a picture.
//!
//! A [`Build`] is the one final result: previews, schematics, lists and guides all read from it.

mod blocks;
mod cells;
mod colors;
mod count;
mod kit;
mod layout;
mod material;
mod naming;
mod sheet;
mod stock;

use image::RgbaImage;

pub(crate) use self::blocks::BlockList;
pub(crate) use self::count::{SHULKER_BOX, STACK};
use self::kit::Kit;
pub(crate) use self::layout::{Area, Build, Stack};
pub(crate) use self::material::Material;
pub(crate) use self::naming::block_named;
pub(crate) use self::stock::Stock;
use super::palette::Class;
use super::stairs::Staircase;
use super::{Dither, Stairs, opaque};
use crate::block::BlockState;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::map_color::{BaseColor, MapImage, Shade};
use crate::version::GameVersion;

/// How the header of a build's list of materials begins. Such a list also serves as a stock.
pub(crate) const MATERIAL_HEADINGS: [&str; 4] = ["block", "count", "stacks", "shulker_boxes"];

/// Which blocks get another beneath them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Supports {
    /// The builder lays a floor where one is needed.
    None,
    /// Those that would fall or break without one.
    #[default]
    Needed,
    /// Every block.
    All,
}

/// What a build may be made of, and its shape.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BuildRules {
    pub version: GameVersion,
    pub dither: Dither,
    pub stairs: Stairs,
    /// In layers, supports included. The world's height is always a limit too.
    pub max_height: Option<u32>,
    pub blocks: BlockList,
    pub exclude: Vec<BlockState>,
    pub stock: Stock,
    pub supports: Supports,
    pub support_block: Option<Material>,
    pub water: bool,
}

/// The picture to build.
#[derive(Clone, Copy)]
pub(crate) enum Subject<'a> {
    /// In full colour, to be dithered.
    Image(&'a RgbaImage),
    /// In map colours already, which are kept wherever they can be built.
    Map(&'a MapImage),
}

impl Default for BuildRules {
    fn default() -> Self {
        Self {
            version: GameVersion::DEFAULT,
            dither: Dither::default(),
            stairs: Stairs::default(),
            max_height: None,
            blocks: BlockList::default(),
            exclude: Vec::new(),
            stock: Stock::default(),
            supports: Supports::default(),
            support_block: None,
            water: false,
        }
    }
}

impl BuildRules {
    /// The most layers that the build may have.
    pub fn layers(&self) -> u32 {
        let world = if self.version >= GameVersion::V1_18 { 384 } else { 256 };
        self.max_height.map_or(world, |layers| layers.min(world))
    }

    fn excludes(&self, name: &str) -> bool {
        self.exclude.iter().any(|state| state.short_name() == name)
    }

    fn is_unlimited(&self, name: &str) -> bool {
        !self.excludes(name) && self.stock.of(name).is_none()
    }
}

impl Subject<'_> {
    pub fn size(self) -> (u32, u32) {
        match self {
            Self::Image(image) => image.dimensions(),
            Self::Map(image) => (image.width, image.height),
        }
    }

    fn opaque_pixels(self) -> usize {
        match self {
            Self::Image(image) => image.as_chunks().0.iter().filter_map(opaque).count(),
            Self::Map(image) => {
                let colors: Vec<_> = BaseColor::all_in(GameVersion::newest()).collect();
                let is_opaque =
                    |&&pixel: &&u8| colors.binary_search(&BaseColor::of_pixel(pixel)).is_ok();
                image.pixels.iter().filter(is_opaque).count()
            }
        }
    }
}

/// Plans a whole picture as one, however many maps it covers.
pub(crate) fn plan(subject: Subject<'_>, rules: &BuildRules, cx: &Context) -> Result<Build> {
    rules.blocks.unread.warn(cx);
    rules.stock.unread.warn(cx);
    let layers = rules.layers();
    if layers < 1 + u32::from(rules.supports == Supports::All) {
        return Err(Error::usage(format!(
            "--max-height {layers} leaves no room for {}",
            if layers == 0 { "any block" } else { "--supports all, which takes a second layer" }
        )));
    }
    let (width, height) = subject.size();
    let kit = Kit::new(rules, width, height, cx)?;
    let north = Class { shade: Shade::Normal, footing: kit.north_footing() };
    let staircase = Staircase { stairs: rules.stairs, top: layers as i16 - 1, north };
    let picture = colors::choose(subject, rules.dither, kit.palette(), staircase, kit.supply());

    let unbuilt = subject.opaque_pixels() - Subject::Map(&picture).opaque_pixels();
    if unbuilt > 0 {
        return Err(Error::failure(format!(
            "the stock runs out with {unbuilt} pixels left to build; add blocks to --stock, or leave \
             a block out of it to make that one unlimited"
        )));
    }
    if picture.pixels.contains(&0) {
        let over_void = if kit.clear.is_some() { "transparent" } else { "grey, for want of glass" };
        cx.note(format_args!(
            "a transparent pixel shows whatever lies under the build; over the void it is {over_void}"
        ));
    }
    let build = layout::lay_out(picture, &kit, staircase, rules.version);
    warn_of_habits(&build, &kit, cx);
    Ok(build)
}

fn warn_of_habits(build: &Build, kit: &Kit, cx: &Context) {
    let counts = build.counts(build.whole());
    let is_used = |material: &&Material| {
        build
            .palette
            .iter()
            .zip(&counts)
            .any(|(state, &count)| *state == material.state && count > 0)
    };
    for material in kit.colors.values().flatten().map(|lot| &lot.material).filter(is_used) {
        if let Some(change) = material.change {
            cx.warn(format!("{} {change}, which would change the picture", material.name()));
        }
        if material.needs_support && !kit.is_supported(material) {
            cx.warn("--supports none leaves blocks that need one; give them a floor of your own");
        }
    }
}

#[cfg(test)]
mod tests;
