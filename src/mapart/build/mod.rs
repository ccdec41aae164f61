//! Plans the blocks that a map will show as a picture.
//!
//! A [`Build`] is the one final result: previews, schematics, lists and guides all read from it.

mod allocation;
mod colors;
mod layout;
pub(crate) mod lists;
mod material;
mod naming;

use self::allocation::Allocation;
pub(crate) use self::colors::Subject;
pub(crate) use self::layout::{Area, Build, Stack};
use self::lists::{BlockList, Stock};
pub(crate) use self::material::Material;
pub(crate) use self::naming::block_named;
use super::dither::palette::Class;
use super::dither::stairs::Staircase;
use super::dither::{Dither, Stairs};
use crate::block::BlockState;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::map_color::Shade;
use crate::message::message;
use crate::setting::Setting;
use crate::version::GameVersion;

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
        // 1.18 added 64 layers below the overworld and 64 above.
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

/// Plans a whole picture as one, however many maps it covers.
pub(crate) fn plan(subject: Subject<'_>, rules: &BuildRules, cx: &Context) -> Result<Build> {
    rules.blocks.unread.warn(cx);
    rules.stock.unread.warn(cx);
    let layers = rules.layers();
    if layers < 1 + u32::from(rules.supports == Supports::All) {
        let wanted = match layers {
            0 => message!["any block"],
            _ => message![Setting::Supports, " all, which takes a second layer"],
        };
        let lack = format!(" {layers} leaves no room for ");
        return Err(Error::usage(message![Setting::MaxHeight, lack, wanted]));
    }
    let (width, height) = subject.size();
    let allocation = Allocation::new(rules, width, height, cx)?;
    let north = Class { shade: Shade::Normal, footing: allocation.north_footing() };
    let staircase = Staircase { stairs: rules.stairs, top: layers as i16 - 1, north };
    let picture = colors::choose(
        subject,
        rules.dither,
        allocation.palette(),
        staircase,
        allocation.budget(),
        cx,
    )?;

    let unbuilt = subject.opaque_pixels(cx)? - Subject::Map(&picture).opaque_pixels(cx)?;
    if unbuilt > 0 {
        return Err(Error::failure(message![
            format!("the stock runs out with {unbuilt} pixels left to build; add blocks to "),
            Setting::Stock,
            ", or leave a block out of it to make that one unlimited"
        ]));
    }
    if picture.pixels.contains(&0) {
        let over_void =
            if allocation.clear.is_some() { "transparent" } else { "grey, for want of glass" };
        cx.note(format_args!(
            "a transparent pixel shows whatever lies under the build; over the void it is {over_void}"
        ));
    }
    let build = layout::lay_out(picture, &allocation, staircase, rules.version, cx)?;
    warn_of_habits(&build, &allocation, cx)?;
    Ok(build)
}

fn warn_of_habits(build: &Build, allocation: &Allocation, cx: &Context) -> Result<()> {
    let counts = build.counts(build.whole(), cx)?;
    let is_used = |material: &&Material| {
        build
            .palette
            .iter()
            .zip(&counts)
            .any(|(state, &count)| *state == material.state && count > 0)
    };
    for material in
        allocation.colors.values().flatten().map(|supply| &supply.material).filter(is_used)
    {
        if let Some(change) = material.change {
            cx.warn(format!("{} {change}, which would change the picture", material.name()));
        }
        if material.needs_support && !allocation.is_supported(material) {
            let advice = " none leaves blocks that need one; give them a floor of your own";
            cx.warn(message![Setting::Supports, advice]);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests;
