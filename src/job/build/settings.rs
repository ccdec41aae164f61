//! What a build may be made of, and its shape.

use std::path::PathBuf;

use crate::block::BlockState;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::job::files;
use crate::mapart::Stairs;
use crate::mapart::build::{self, BuildRules, Material, Supports};
use crate::message::message;
use crate::setting::Setting;

/// What a build may be made of, and its shape.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BuildSettings {
    /// The build's shape.
    pub stairs: Stairs,
    /// The most layers, supports included. The world's height is always a limit too.
    pub max_height: Option<u32>,
    /// `all`, `survival`, `cheap`, `piston`, `wool`, `carpet`, `concrete`, `terracotta`, several of those
    /// parted by commas, or a file of blocks. The default is `all`.
    pub blocks: Option<PathBuf>,
    /// Blocks to keep out of everything.
    pub exclude: Vec<String>,
    /// A list of `block,count` to stay within. Blocks that it does not list are unlimited, unless
    /// `only_stock` is set.
    pub stock: Option<PathBuf>,
    /// Which blocks get another beneath them.
    pub supports: Supports,
    /// The block for supports and the north row. The default is cobblestone.
    pub support_block: Option<String>,
    /// Uses water's blues too, as waterlogged leaves, from 1.19.
    pub water: bool,
    /// Leaves out any block of which the picture would have fewer, and dithers without it.
    pub min_count: Option<u32>,
    /// Uses no block that `stock` does not list. If `blocks` is `all`, any that it lists may be used.
    pub only_stock: bool,
}

impl BuildSettings {
    /// Reads the files that it names. The version and the dithering are left to the caller.
    pub(super) fn rules(&self, cx: &Context) -> Result<BuildRules> {
        if self.only_stock && self.stock.is_none() {
            return Err(Error::usage(message![Setting::OnlyStock, " needs ", Setting::Stock]));
        }
        let read_blocks = |path| files::read_blocks(path, cx);
        let read_stock = |path| files::read_stock(path, cx);
        Ok(BuildRules {
            stairs: self.stairs,
            max_height: self.max_height,
            blocks: self.blocks.as_deref().map(read_blocks).transpose()?.unwrap_or_default(),
            exclude: self.exclude.iter().map(|name| block_named(name)).collect::<Result<_>>()?,
            stock: self.stock.as_deref().map(read_stock).transpose()?.unwrap_or_default(),
            supports: self.supports,
            support_block: self.support_block.as_deref().map(material_named).transpose()?,
            water: self.water,
            min_count: self.min_count.unwrap_or(0),
            only_stock: self.only_stock,
            ..BuildRules::default()
        })
    }
}

pub(crate) fn block_named(name: &str) -> Result<BlockState> {
    build::block_named(name).map_err(|cause| Error::usage(cause).about(Setting::Exclude))
}

pub(crate) fn material_named(name: &str) -> Result<Material> {
    let state = block_named(name).map_err(|error| error.about(Setting::SupportBlock))?;
    Material::new(&state).map_err(|cause| Error::usage(cause).about(Setting::SupportBlock))
}
