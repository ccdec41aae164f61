//! What planning a build gives back.

use std::path::PathBuf;

use crate::context::Context;
use crate::error::Result;
use crate::job::PictureInfo;
use crate::mapart::build::{Build, BuildRules, flammable_blocks};
use crate::mapart::schematic::materials::{self, Need};
use crate::mapart::schematic::recipes;
use crate::message::message;
use crate::setting::Setting;
use crate::version::GameVersion;

/// What a [`BuildJob`](super::BuildJob) planned and wrote.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BuildOutput {
    /// How it was taken, and what it lacks.
    pub picture: PictureInfo,
    /// The game that it is for.
    pub version: GameVersion,
    /// In blocks, along x, y and z.
    pub size: [u32; 3],
    /// The x and z of its north-west corner. Any multiple of 128 from there does too.
    pub corner: [i32; 2],
    /// From most to least.
    pub materials: Vec<BlockCount>,
    /// For each of `materials`, the most that any one map takes.
    pub most_in_one_map: Vec<BlockCount>,
    /// What `materials` are made from, such as wool and dye, from most to least.
    pub raw_materials: Vec<ItemCount>,
    /// Those of `materials` that the stock does not list. Empty without a stock.
    pub to_gather: Vec<BlockCount>,
    /// How many of its blocks can burn.
    pub flammable: u64,
    /// The schematics, row by row.
    pub parts: Vec<BuildPart>,
    /// The preview, the list of materials and the guide, as far as they were asked for.
    pub extras: Vec<PathBuf>,
}

/// One schematic file. It includes the row to its north, which is the last of the part before.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BuildPart {
    /// The file.
    pub path: PathBuf,
    /// Among the parts, from the west.
    pub column: u32,
    /// Among the parts, from the north.
    pub row: u32,
    /// In blocks, along x, y and z.
    pub size: [u32; 3],
    /// The x and z of its north-west corner.
    pub corner: [i32; 2],
}

/// How many there are of one block.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlockCount {
    /// Its id, such as `minecraft:red_wool`.
    pub block: String,
    /// Supports included.
    pub count: u64,
}

/// How many there are of one item.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ItemCount {
    /// Its id, such as `minecraft:red_dye`.
    pub item: String,
    /// Enough for whole rounds of crafting.
    pub count: u64,
}

impl BuildOutput {
    /// With no files yet. Notes what is left to gather.
    pub(super) fn new(
        build: &Build,
        rules: &BuildRules,
        picture: PictureInfo,
        corner: [i32; 2],
        cx: &Context,
    ) -> Result<Self> {
        let needs = materials::needs(build, cx)?;
        let counted = |need: &Need, count| BlockCount { block: need.block.name().into(), count };
        let has_stock = rules.stock.names().next().is_some();
        let is_lacking = |need: &&Need| rules.stock.of(need.block.short_name()).is_none();
        let lacking: Vec<_> = needs.iter().filter(|need| has_stock && is_lacking(need)).collect();
        note_lacking(&lacking, cx);
        let raw = |(name, count)| ItemCount { item: format!("minecraft:{name}"), count };
        Ok(Self {
            picture,
            version: build.version,
            size: build.size(build.whole(), cx)?,
            corner,
            materials: needs.iter().map(|need| counted(need, need.count)).collect(),
            most_in_one_map: needs
                .iter()
                .map(|need| counted(need, need.most_in_one_map()))
                .collect(),
            raw_materials: recipes::raw_totals(&needs).into_iter().map(raw).collect(),
            to_gather: lacking.iter().map(|need| counted(need, need.count)).collect(),
            flammable: flammable_blocks(build, cx)?,
            parts: Vec::new(),
            extras: Vec::new(),
        })
    }
}

fn note_lacking(lacking: &[&Need], cx: &Context) {
    if lacking.is_empty() {
        return;
    }
    let named = lacking.iter().map(|need| format!("{} {}", need.count, need.block.short_name()));
    let list = named.collect::<Vec<_>>().join(", ");
    cx.note(message![
        format!("still to gather, beyond the stock: {list}; "),
        Setting::OnlyStock,
        " does without them"
    ]);
}
