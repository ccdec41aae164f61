//! The options that say what a build is made of, and its shape.

use std::path::PathBuf;

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use crate::block::BlockState;
use crate::error::Result;
use crate::mapart::Stairs;
use crate::mapart::build::{BlockList, BuildRules, Material, Stock, Supports, block_named};

#[derive(Args, Clone)]
#[command(next_help_heading = "Build")]
pub(super) struct RulesArgs {
    /// valley is the lowest, classic takes one step a row, and flat has a third of the colours
    #[arg(long, value_name = "SHAPE", default_value = "valley", ignore_case = true)]
    stairs: Stairs,
    /// The most layers, supports included [default: the world's height]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_height: Option<u32>,
    /// all, survival, wool, carpet, concrete, terracotta, several of those, or a file of blocks
    #[arg(long, value_name = "PRESET|FILE", default_value = "all")]
    blocks: PathBuf,
    /// Blocks to keep out of everything; repeat it, or part them with commas
    #[arg(long, value_name = "BLOCK", value_delimiter = ',', value_parser = block_named)]
    exclude: Vec<BlockState>,
    /// A list of `block,count` to stay within; blocks that it does not list are unlimited
    #[arg(long, value_name = "FILE")]
    stock: Option<PathBuf>,
    /// Which blocks get another beneath them
    #[arg(long, value_name = "WHICH", default_value = "needed", ignore_case = true)]
    supports: Supports,
    /// The block for supports and the north row [default: cobblestone]
    #[arg(long, value_name = "BLOCK", value_parser = material)]
    support_block: Option<Material>,
    /// Use water's blues too, as waterlogged leaves, which cannot leak (1.19 and later)
    #[arg(long)]
    water: bool,
}

impl RulesArgs {
    /// Reads the files that the options name. The version and the dithering are left to the caller.
    pub fn rules(self) -> Result<BuildRules> {
        Ok(BuildRules {
            stairs: self.stairs,
            max_height: self.max_height,
            blocks: BlockList::open(&self.blocks)?,
            exclude: self.exclude,
            stock: self.stock.as_deref().map(Stock::read).transpose()?.unwrap_or_default(),
            supports: self.supports,
            support_block: self.support_block,
            water: self.water,
            ..BuildRules::default()
        })
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.stock.iter().chain([&self.blocks]).cloned().collect()
    }
}

fn material(text: &str) -> Result<Material, String> {
    Material::new(&block_named(text)?)
}

impl ValueEnum for Stairs {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Valley, Self::Classic, Self::Flat]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Self::Valley => "valley",
            Self::Classic => "classic",
            Self::Flat => "flat",
        }))
    }
}

impl ValueEnum for Supports {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::None, Self::Needed, Self::All]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Self::None => "none",
            Self::Needed => "needed",
            Self::All => "all",
        }))
    }
}
