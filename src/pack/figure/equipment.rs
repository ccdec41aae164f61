//! What an entity wears and holds, in the forms of every version.

use fastnbt::Value;

use crate::nbt::value::{at, items};

/// The item stack in a slot such as `head` or `mainhand`. None for an empty slot.
pub(crate) fn equipped<'a>(nbt: &'a Value, slot: &str) -> Option<&'a Value> {
    let listed = |list, index| items(at(nbt, &[list])?).nth(index);
    let carried = |number| {
        let is_there =
            |stack: &&Value| at(stack, &["Slot"]).and_then(Value::as_i64) == Some(number);
        items(at(nbt, &["Inventory"])?).find(is_there)
    };
    let selected = || carried(at(nbt, &["SelectedItemSlot"])?.as_i64()?);
    let stack = at(nbt, &["equipment", slot]).or_else(|| match slot {
        "feet" => listed("ArmorItems", 0).or_else(|| carried(100)),
        "legs" => listed("ArmorItems", 1).or_else(|| carried(101)),
        "chest" => listed("ArmorItems", 2).or_else(|| carried(102)),
        "head" => listed("ArmorItems", 3).or_else(|| carried(103)),
        "mainhand" => {
            listed("HandItems", 0).or_else(|| at(nbt, &["SelectedItem"])).or_else(selected)
        }
        "offhand" => listed("HandItems", 1).or_else(|| carried(-106)),
        "body" => ["body_armor_item", "ArmorItem", "DecorItem"].iter().find_map(|k| at(nbt, &[k])),
        "saddle" => at(nbt, &["SaddleItem"]),
        _ => None,
    })?;
    (!matches!(at(stack, &["id"])?.as_str()?, "minecraft:air" | "air")).then_some(stack)
}
