//! The blocks that a build may use: a preset, or a user's list.

use std::collections::HashSet;

use super::count::{is_amount, unit_size};
use super::csv::Row;
use super::list::{COUNT_HEADINGS, Header, List, Unread, is_one_of};
use crate::block::BlockState;
use crate::error::{Error, Result};
use crate::mapart::build::material::Material;
use crate::mapart::build::naming::{block_named, is_block, shown};
use crate::message::{Message, message};
use crate::table;

pub(crate) const PRESETS: [&str; 8] =
    ["all", "survival", "cheap", "piston", "wool", "carpet", "concrete", "terracotta"];

/// Blocks in order of preference.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BlockList {
    pub(in crate::mapart::build) materials: Vec<Material>,
    /// A user chose each block, and so should hear of any that cannot be used.
    pub(in crate::mapart::build) is_own: bool,
    /// Nobody narrowed it, so any block in stock may join it.
    pub(in crate::mapart::build) is_open: bool,
    pub(in crate::mapart::build) unread: Unread,
}

impl Default for BlockList {
    fn default() -> Self {
        Self::preset("all")
    }
}

impl BlockList {
    /// A preset, or several joined by commas. `None` if a name is no preset's.
    pub fn of_presets(names: &str) -> Option<Self> {
        let (mut materials, mut is_open) = (Vec::new(), false);
        for name in names.to_lowercase().split(',').map(str::trim) {
            let preset = Self::preset(PRESETS.contains(&name).then_some(name)?);
            materials.extend(preset.materials);
            is_open |= preset.is_open;
        }
        Some(Self { materials, is_own: false, is_open, unread: Unread::default() })
    }

    /// Warnings will call the list `name`.
    pub fn parse(bytes: &[u8], name: &str) -> Result<Self> {
        Self::from_list(List::parse(bytes, name).map_err(Error::failure)?).map_err(Error::failure)
    }

    pub fn states(&self) -> impl Iterator<Item = &BlockState> {
        self.materials.iter().map(|material| &material.state)
    }

    pub(in crate::mapart::build) fn preset(name: &str) -> Self {
        let materials = table::rows(include_str!("../../../../palettes/building_blocks.tsv"))
            .filter(|[_, presets]| name == "all" || presets.split(' ').any(|preset| preset == name))
            .map(|[block, _]| Material::new(&BlockState::parse(block)))
            .collect::<Result<_, _>>()
            .expect("building_blocks.tsv holds usable blocks");
        Self { materials, is_own: false, is_open: name == "all", unread: Unread::default() }
    }

    fn from_list(list: List) -> Result<Self, Message> {
        let List { header, rows, mut unread, .. } = list;
        if let Some(header) = &header {
            unread.add_columns(header, |column| is_one_of(header.row.cell(column), COUNT_HEADINGS));
        }
        let mut materials = Vec::new();
        let mut listed = HashSet::new();
        for row in &rows {
            let cells = match &header {
                Some(header) => headed_block(row, header, &mut unread),
                None => unheaded_blocks(row),
            };
            for cell in cells.map_err(|problem| row.about(problem))? {
                let state = block_named(cell).map_err(|problem| row.about(problem))?;
                if listed.insert(state.clone()) {
                    let material = Material::new(&state);
                    materials.push(material.map_err(|problem| message![row.about(""), problem])?);
                }
            }
        }
        if materials.is_empty() {
            return Err("it lists no blocks; write one a line, such as red_wool".into());
        }
        Ok(Self { materials, is_own: true, is_open: false, unread })
    }
}

/// The cell in the column of blocks, unless the row only parts groups of them.
fn headed_block<'a>(
    row: &'a Row,
    header: &Header,
    unread: &mut Unread,
) -> Result<Vec<&'a str>, String> {
    let block = Some(row.cell(header.block_column)).filter(|cell| !is_ruling(cell));
    for (column, cell) in row.filled().filter(|&(_, cell)| !is_ruling(cell)) {
        if block.is_some() && column < header.row.cells.len() {
            continue;
        } else if is_block(cell) {
            return Err(format!("{} is outside the column of blocks; move it there", shown(cell)));
        }
        unread.add_note(row, cell);
    }
    Ok(block.into_iter().collect())
}

/// Every cell, but for the counts that let a stock list serve as a list of blocks.
fn unheaded_blocks(row: &Row) -> Result<Vec<&str>, String> {
    let cells: Vec<&str> =
        row.filled().map(|(_, cell)| cell).filter(|cell| !is_ruling(cell)).collect();
    let is_count = |cell: &str| {
        is_amount(cell) || unit_size(cell).is_some() || !cell.contains(char::is_alphabetic)
    };
    let blocks: Vec<&str> = cells.iter().copied().filter(|cell| !is_count(cell)).collect();
    match cells.first() {
        Some(first) if blocks.is_empty() => {
            Err(format!("{} is not a block; give an id such as red_wool", shown(first)))
        }
        _ => Ok(blocks),
    }
}

/// Whether a cell is blank, or a line such as `-----`.
fn is_ruling(cell: &str) -> bool {
    !cell.contains(char::is_alphanumeric)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::map_color::BaseColor;

    #[test]
    fn all_has_a_lasting_block_for_every_dry_colour_of_every_version() {
        let all = BlockList::default().materials;
        assert!(all.iter().all(|material| material.change.is_none()));
        for version in ["1.13", "1.14.4", "1.16.5", "1.17.1", "1.21.1"].map(|v| v.parse().unwrap())
        {
            let built: BTreeSet<_> =
                all.iter().filter(|m| m.exists_in(version)).map(|m| m.color).collect();
            assert!(BaseColor::all_in(version).filter(|&c| c != BaseColor::WATER).eq(built));
        }
    }

    #[test]
    fn cheap_and_piston_leave_out_what_is_dear_or_jams_a_machine() {
        for (preset, colors, unwanted) in [
            ("cheap", 28, ["redstone_block", "slime_block", "prismarine_bricks"]),
            ("piston", 48, ["redstone_block", "slime_block", "light_weighted_pressure_plate"]),
        ] {
            let list = BlockList::preset(preset).materials;
            assert!(list.iter().all(|m| m.is_firm() && !unwanted.contains(&m.name())), "{preset}");
            assert!(BTreeSet::from_iter(list.iter().map(|m| m.color)).len() >= colors, "{preset}");
        }
    }

    #[test]
    fn presets_join() {
        let list = BlockList::of_presets("Wool, terracotta").unwrap();
        assert_eq!(list.materials.len(), 16 + 17);
    }

    fn read(text: &str) -> Result<BlockList, String> {
        BlockList::parse(text.as_bytes(), "").map_err(|error| error.to_string())
    }

    #[test]
    fn a_list_may_be_a_column_a_line_or_a_table() {
        for text in [
            "stone\n-----\nRed Wool\nstone",
            "stone, red_wool",
            "n;Block;note\n4;stone;cheap\n;;Wools\n5;red_wool",
            "1,stone,64\n2,red_wool,3 stacks",
            "block,where\nstone,\"chest #3; top\"\nred_wool,barrel",
        ] {
            let list = read(text).unwrap();
            assert!(list.materials.iter().map(Material::name).eq(["stone", "red_wool"]), "{text}");
        }
    }

    #[test]
    fn no_block_is_dropped_unread() {
        for (text, reason) in [
            ("stone\n35:14", "not a block"),
            ("block\n35", "not one of the game's blocks"),
            ("block\nstone,red_wool", "outside the column"),
            ("block,note\n,red_wool", "outside the column"),
            ("stone\noak_slab[type=top,waterlogged=maybe]", "waterlogged may be"),
        ] {
            let error = read(text).unwrap_err();
            assert!(error.starts_with("line 2") && error.contains(reason), "{error}");
        }
    }
}
