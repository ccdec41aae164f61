//! Item frames: where they attach, and when they send their maps.

use fastnbt::Value;
use glam::IVec3;

use super::{Entity, Game, V1_20_5, V1_21_5};
use crate::sandbox::field;

impl Entity {
    pub fn is_frame(&self) -> bool {
        self.kind.ends_with("item_frame")
    }
}

impl Game {
    pub fn map_in(&self, frame: &Entity) -> i64 {
        let has_components = self.data_version >= V1_20_5;
        let path = if has_components { "Item.components.minecraft:map_id" } else { "Item.tag.map" };
        field(&frame.nbt, path).as_i64().unwrap()
    }

    /// `summon` loads a frame at its `Pos`, which is the origin if absent, and only then moves it. The
    /// game logs an error unless the frame's block is within 16 of where it was loaded.
    pub(super) fn check_attachment(&self, nbt: &Value) {
        assert!(matches!(nbt, Value::Compound(fields) if !fields.contains_key("Pos")));
        let block = if self.data_version >= V1_21_5 {
            let Value::IntArray(block) = field(nbt, "block_pos") else { panic!("not a position") };
            IVec3::from_slice(block)
        } else {
            ["TileX", "TileY", "TileZ"].map(|key| field(nbt, key).as_i64().unwrap() as i32).into()
        };
        assert!(block.as_dvec3().length() < 16.0, "a frame at an invalid position: {block}");
    }

    /// Each frame counts its own ticks, and on every tenth sends the map that it holds just then.
    pub(super) fn send_maps(&mut self) {
        let is_due = |frame: &&Entity| (self.time - frame.spawned_at) % 10 == 1;
        let frames = self.living().filter(|entity| entity.is_frame()).filter(is_due);
        let maps: Vec<i64> = frames.map(|frame| self.map_in(frame)).collect();
        self.sent_maps.extend(maps);
    }
}
