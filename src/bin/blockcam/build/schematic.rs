//! `blockcam schematic`.

use std::path::PathBuf;

use blockcam::unstable::{Job, parse};
use blockcam::{BuildJob, Result, Stairs, Supports};
use clap::Args;

use crate::options::{GridArg, PictureArgs, ZoomArg, choice, parsed};
use crate::outcome::Outcome;
use crate::{App, pictures};

/// Plan the blocks that a map shows as the picture, for Litematica, WorldEdit or building by hand
#[derive(Args)]
pub struct SchematicArgs {
    /// A save (its folder, a backup, or its name in the launcher), a schematic, an image or a map file
    source: PathBuf,
    /// The schematic to write: .litematic, .schem or .nbt. A preview, list or guide needs none
    #[arg(long, short, value_name = "FILE", required_unless_present_any = ["preview", "materials", "guide"])]
    output: Option<PathBuf>,
    /// Write a file for every so many maps, to build one by one: 1x1 gives a file a map
    #[arg(long, value_name = "CxR", value_parser = parsed(parse::dimensions))]
    split: Option<[u32; 2]>,
    /// Also write what the map will show, as a picture
    #[arg(long, value_name = "FILE")]
    preview: Option<PathBuf>,
    #[command(flatten)]
    zoom: ZoomArg,
    #[command(flatten)]
    grid: GridArg,
    /// Also write how many of each block it takes, as CSV
    #[arg(long, value_name = "FILE")]
    materials: Option<PathBuf>,
    /// Also write a printable HTML page, for building without a mod
    #[arg(long, value_name = "FILE")]
    guide: Option<PathBuf>,
    /// Any place on the north-west map, to be told where the corner goes [default: 0,0]
    #[arg(long, value_name = "X,Z", value_parser = parsed(parse::column), allow_hyphen_values = true)]
    near: Option<[f64; 2]>,
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    picture: PictureArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Build")]
struct RulesArgs {
    /// valley is the lowest, classic takes one step a row, and flat has a third of the colours
    #[arg(long, value_name = "SHAPE", default_value = "valley", value_parser = choice::<Stairs>(), ignore_case = true)]
    stairs: Stairs,
    /// The most layers, supports included [default: the world's height]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_height: Option<u32>,
    /// all, survival, cheap, piston, wool, carpet, concrete, terracotta, several of those, or a file of blocks
    #[arg(long, value_name = "PRESET|FILE", default_value = "all")]
    blocks: PathBuf,
    /// Blocks to keep out of everything; repeat it, or part them with commas
    #[arg(long, value_name = "BLOCK", value_delimiter = ',', value_parser = parsed(parse::block))]
    exclude: Vec<String>,
    /// A list of `block,count` to stay within; blocks that it does not list are unlimited
    #[arg(long, value_name = "FILE")]
    stock: Option<PathBuf>,
    /// Use no block that the stock does not list
    #[arg(long, requires = "stock")]
    only_stock: bool,
    /// Leave out blocks of which the picture would have fewer than this, and dither without them
    #[arg(long, value_name = "N")]
    min_count: Option<u32>,
    /// Which blocks get another beneath them; placeable adds those that let you build without scaffolding
    #[arg(long, value_name = "WHICH", default_value = "needed", value_parser = choice::<Supports>(), ignore_case = true)]
    supports: Supports,
    /// The block for supports and the north row [default: cobblestone]
    #[arg(long, value_name = "BLOCK", value_parser = parsed(parse::support_block))]
    support_block: Option<String>,
    /// Use water's blues too, as waterlogged leaves, which cannot leak (1.19 and later)
    #[arg(long)]
    water: bool,
}

impl SchematicArgs {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let (picture, each) = self.picture.into_settings();
        let mut job = BuildJob::new(self.source, self.output.unwrap_or_default());
        job.split = self.split;
        job.preview = self.preview;
        job.zoom = self.zoom.zoom;
        job.materials = self.materials;
        job.guide = self.guide;
        job.near = self.near;
        job.build.stairs = self.rules.stairs;
        job.build.max_height = self.rules.max_height;
        job.build.blocks = Some(self.rules.blocks);
        job.build.exclude = self.rules.exclude;
        job.build.stock = self.rules.stock;
        job.build.only_stock = self.rules.only_stock;
        job.build.min_count = self.rules.min_count;
        job.build.supports = self.rules.supports;
        job.build.support_block = self.rules.support_block;
        job.build.water = self.rules.water;
        job.grid = self.grid.grid;
        job.picture = picture;
        pictures::run(Job::Build(job), each, app)
    }
}
