//! The blocks that a build may use: a preset, or a user's list.

use std::path::Path;

use super::material::{Material, block_named};
use super::sheet::{self, BLOCK_HEADINGS, Row};
use crate::block::BlockState;
use crate::error::{Error, Result};
use crate::table;

pub(crate) const PRESETS: [&str; 6] =
    ["all", "survival", "wool", "carpet", "concrete", "terracotta"];

/// Blocks in order of preference.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BlockList {
    pub(super) materials: Vec<Material>,
    /// A user chose each block, and so should hear of any that cannot be used.
    pub(super) is_own: bool,
}

impl Default for BlockList {
    fn default() -> Self {
        Self::preset("all")
    }
}

impl BlockList {
    /// A preset, several joined by commas, or else a file.
    pub fn open(name_or_path: &Path) -> Result<Self> {
        let names = name_or_path.to_string_lossy().to_lowercase();
        if names.split(',').all(|name| PRESETS.contains(&name.trim())) {
            let presets = names.split(',').map(|name| Self::preset(name.trim()));
            return Ok(Self {
                materials: presets.flat_map(|p| p.materials).collect(),
                is_own: false,
            });
        }
        if !name_or_path.exists() {
            return Err(Error::usage(format!(
                "--blocks {} is neither a file nor a preset ({})",
                name_or_path.display(),
                PRESETS.join(", ")
            )));
        }
        sheet::read(name_or_path, Self::from_rows)
    }

    pub(super) fn preset(name: &str) -> Self {
        let materials = table::rows(include_str!("../../../palettes/building_blocks.tsv"))
            .filter(|[_, presets]| name == "all" || presets.split(' ').any(|preset| preset == name))
            .map(|[block, _]| Material::new(&BlockState::parse(block)))
            .collect::<Result<_, _>>()
            .expect("building_blocks.tsv holds usable blocks");
        Self { materials, is_own: false }
    }

    /// Under a heading, only that column is read. Without one, every cell but a number is a block.
    pub(super) fn from_rows(rows: Vec<Row>) -> Result<Self, String> {
        let (header, rows) = sheet::split_header(rows);
        let column = header.and_then(|header| header.heading(BLOCK_HEADINGS));
        let mut materials = Vec::new();
        for row in &rows {
            let is_block = |&(at, cell): &(usize, &String)| {
                column.is_none_or(|column| at == column) && cell.contains(char::is_alphabetic)
            };
            for (_, cell) in row.cells.iter().enumerate().filter(is_block) {
                let material = block_named(cell).and_then(|state| Material::new(&state));
                materials.push(material.map_err(|problem| row.error(problem))?);
            }
        }
        if materials.is_empty() {
            return Err("it lists no blocks; write one a line, such as red_wool".into());
        }
        Ok(Self { materials, is_own: true })
    }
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
    fn presets_join() {
        let list = BlockList::open(Path::new("Wool, terracotta")).unwrap();
        assert_eq!(list.materials.len(), 16 + 17);
    }

    #[test]
    fn a_list_may_be_a_column_a_line_or_a_table() {
        for text in
            ["stone\nRed Wool", "stone, red_wool", "n;Block;note\n4;stone;cheap\n5;red_wool"]
        {
            let list = BlockList::from_rows(sheet::parse(text.as_bytes()).unwrap()).unwrap();
            assert!(list.materials.iter().map(Material::name).eq(["stone", "red_wool"]), "{text}");
        }
    }
}
