//! The world's blocks, and block tags.

use std::collections::BTreeSet;

use glam::DVec3;
use serde_json::Value;

use super::{Game, V1_16_2, V1_18};

impl Game {
    /// `None` outside the world's height, where the game will not say.
    pub(super) fn is_block(&self, point: DVec3, tag: &str) -> Option<bool> {
        let members = self.block_tags.get(tag).unwrap_or_else(|| panic!("unknown tag {tag}"));
        let block = point.floor().as_ivec3();
        let heights = if self.data_version >= V1_18 { -64..320 } else { 0..256 };
        let name = self.blocks.get(&block.to_array()).copied().unwrap_or("air");
        heights.contains(&block.y).then(|| members.contains(name))
    }
}

/// The blocks of a tag's file. The game drops a tag that requires a block which it does not have.
pub(super) fn read_tag(file: &[u8], data_version: i32) -> BTreeSet<String> {
    let tag: Value = serde_json::from_slice(file).unwrap();
    let member = |entry: &Value| {
        let is_optional = entry["required"] == false;
        assert!(entry.is_string() || data_version >= V1_16_2, "too new an entry: {entry}");
        let name = entry.as_str().or(entry["id"].as_str()).unwrap().strip_prefix("minecraft:");
        let name = name.unwrap();
        assert!(is_optional || exists(name, data_version), "{data_version} has no {name}");
        name.to_owned()
    };
    tag["values"].as_array().unwrap().iter().map(member).collect()
}

fn exists(name: &str, data_version: i32) -> bool {
    let cell = |table: &'static str, key: &str, column: usize| {
        let row = table.lines().find(|row| row.split('\t').next() == Some(key))?;
        row.split('\t').nth(column)
    };
    let number = |cell: &str| cell.parse::<i32>().unwrap();
    let since = cell(include_str!("../../../palettes/blocks.tsv"), name, 3)
        .and_then(|release| cell(include_str!("../../../palettes/releases.tsv"), release, 1));
    let until = cell(include_str!("../../../palettes/renamed_blocks.tsv"), name, 1);
    since.is_some_and(|since| number(since) <= data_version)
        || until.is_some_and(|until| data_version < number(until))
}
