//! Reads saved data as the game does: a field of the wrong type counts as absent.

use fastnbt::Value;

use crate::block::BlockState;
use crate::dye::Dye;
use crate::nbt::value::{at, items};
use crate::version::GameVersion;
use crate::world::upgrade;

pub(super) trait Saved {
    /// The first of these fields that is there. Versions spell many in several ways.
    fn any(&self, keys: &[&str]) -> Option<&Value>;

    fn text(&self, keys: &[&str]) -> Option<&str> {
        self.any(keys)?.as_str()
    }

    fn integer(&self, keys: &[&str]) -> Option<i64> {
        self.any(keys)?.as_i64()
    }

    fn flag(&self, keys: &[&str]) -> bool {
        self.integer(keys).is_some_and(|flag| flag != 0)
    }

    fn list(&self, keys: &[&str]) -> impl Iterator<Item = &Value> {
        self.any(keys).into_iter().flat_map(items)
    }

    /// By its name or its number.
    fn dye(&self, keys: &[&str]) -> Option<&'static Dye> {
        self.text(keys).map_or_else(|| Dye::numbered(self.integer(keys)?), Dye::named)
    }
}

impl Saved for Value {
    fn any(&self, keys: &[&str]) -> Option<&Value> {
        keys.iter().find_map(|key| at(self, &[key]))
    }
}

/// A palette's entry, which from 26.3 may be just a name.
pub(super) fn block_state(saved: &Value, version: GameVersion) -> Option<BlockState> {
    let name = saved.as_str().or_else(|| saved.text(&["Name", "id"]))?;
    let properties = match saved.any(&["Properties", "properties"]) {
        Some(Value::Compound(fields)) => {
            fields.iter().filter_map(|(key, value)| Some((key.as_str(), value.as_str()?))).collect()
        }
        _ => Vec::new(),
    };
    Some(upgrade::state(name, properties, version).with_defaults())
}

/// From a number such as `0xff8000`, whatever its highest byte.
pub(super) fn rgb(packed: i64) -> [u8; 3] {
    [16, 8, 0].map(|shift| (packed >> shift) as u8)
}

/// The yaw that a block looks toward, by its `rotation` or its `facing`.
pub(super) fn yaw_of(state: &BlockState) -> f32 {
    match (state.property("rotation"), state.property("facing")) {
        (Some(steps), _) => 22.5 * f32::from(steps.parse::<u8>().unwrap_or(0)),
        (_, Some("west")) => 90.0,
        (_, Some("north")) => 180.0,
        (_, Some("east")) => 270.0,
        _ => 0.0,
    }
}
