//! The shopping list of a build.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use crate::block::BlockState;
use crate::context::Context;
use crate::error::Result;
use crate::mapart::build::Build;
use crate::mapart::build::lists::{MATERIAL_HEADINGS, SHULKER_BOX, STACK};

/// One kind of block, in whatever states.
pub(crate) struct Need<'a> {
    pub block: &'a BlockState,
    pub count: u64,
    /// Row by row; the north row counts towards the top maps.
    by_map: Vec<u64>,
}

impl Need<'_> {
    /// Rounded up: the slots that it takes.
    pub fn stacks(&self) -> u64 {
        self.count.div_ceil(STACK)
    }

    /// What a builder who does one map at a time has to carry.
    pub fn most_in_one_map(&self) -> u64 {
        self.by_map.iter().copied().max().unwrap_or(0)
    }

    /// Rounded up.
    pub fn shulker_boxes(&self) -> u64 {
        self.count.div_ceil(SHULKER_BOX)
    }
}

/// From most needed to least.
pub(crate) fn needs<'a>(build: &'a Build, cx: &Context) -> Result<Vec<Need<'a>>> {
    let maps = build.pieces(1, 1);
    let mut by_name = BTreeMap::new();
    for (map, (_, area)) in maps.iter().enumerate() {
        let counts = build.palette.iter().zip(build.counts(area.clone(), cx)?);
        for (block, count) in counts.filter(|&(_, count)| count > 0) {
            let new = || Need { block, count: 0, by_map: vec![0; maps.len()] };
            let need = by_name.entry(block.name()).or_insert_with(new);
            need.count += count;
            need.by_map[map] += count;
        }
    }
    let mut needs: Vec<_> = by_name.into_values().collect();
    needs.sort_by_key(|need| Reverse(need.count));
    Ok(needs)
}

/// Every cell is a number or the id of one of the game's blocks, so none can be taken for a formula.
pub(crate) fn write_csv(build: &Build, file: impl Write, cx: &Context) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(file);
    let maps = build.pieces(1, 1).into_iter().map(|((col, row), _)| format!("map_{col}_{row}"));
    let headings = MATERIAL_HEADINGS.map(String::from);
    csv.write_record(headings.into_iter().chain(maps).chain(["most_in_one_map".into()]))?;
    for need in needs(build, cx)? {
        csv.write_field(need.block.name())?;
        let totals = [need.count, need.stacks(), need.shulker_boxes()];
        let most = need.most_in_one_map();
        csv.write_record(totals.iter().chain(&need.by_map).chain([&most]).map(u64::to_string))?;
    }
    csv.flush()
}
