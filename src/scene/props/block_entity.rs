//! What a block entity adds to its block. The block decides what it is, as in the game.

use fastnbt::Value;
use glam::Vec3;

use super::saved::{Saved, yaw_of};
use super::stack::{Ornament, Profile, Stack};
use super::wardrobe::Look;
use super::{Set, facing, scale, shift, turn};
use crate::block::BlockState;
use crate::nbt::value::at;
use crate::pack::{Costume, ItemPlace};
use crate::scene::model::Prop;
use crate::world::entity_kind::Size;
use crate::world::{block_position, legacy_names};

impl Set<'_> {
    pub(super) fn add_block_entity(&mut self, nbt: &Value) {
        let Some(position) = block_position(nbt) else { return };
        let state = &self.block(position).state;
        let middle = (position & 15).as_vec3() + 0.5;
        let version = self.section.column.chunk.version();
        let ornament = match state.short_name() {
            name if name.ends_with("_sign") => return self.add_sign(state, nbt, middle),
            name if name.ends_with("campfire") => return self.add_cooking(state, nbt, middle),
            name if name.ends_with("_shelf") => return self.add_shelved(state, nbt, middle),
            "spawner" | "trial_spawner" => return self.add_spawned(nbt, middle),
            "vault" => return self.add_prize(nbt, middle),
            name if name.ends_with("_banner") => nbt
                .any(&["patterns", "Patterns"])
                .and_then(|list| Ornament::patterns(list, version)),
            "player_head" | "player_wall_head" => {
                nbt.any(&["profile", "SkullOwner", "Owner"]).map(Profile::read).map(Ornament::Face)
            }
            "decorated_pot" => nbt.any(&["sherds"]).map(Ornament::sherds),
            _ => None,
        };
        if let Some(ornament) = ornament {
            self.add(Look::Ornament(state.clone(), ornament), middle, shift(-0.5, -0.5, -0.5));
        }
    }

    fn add_cooking(&mut self, state: &BlockState, nbt: &Value, middle: Vec3) {
        for (slot, stack) in self.slots(nbt, 4) {
            let lying = facing(yaw_of(state) + 90.0 * slot) * turn(Vec3::X, 90.0);
            let placement = shift(0.0, -13.0 / 256.0, 0.0) * lying * shift(-0.3125, -0.3125, 0.0);
            self.add(Look::Item(stack.into(), ItemPlace::Fixed), middle, placement * scale(0.375));
        }
    }

    fn add_shelved(&mut self, state: &BlockState, nbt: &Value, middle: Vec3) {
        for (slot, stack) in self.slots(nbt, 3) {
            let mesh = self.wardrobe.mesh(Look::Item(stack.into(), ItemPlace::OnShelf), self.log);
            let [low, high] = mesh.bounds.map(|corner| corner.y);
            let lift =
                if nbt.flag(&["align_items_to_bottom"]) { -1.0 - low } else { -low.midpoint(high) };
            let place = facing(yaw_of(state)) * shift((slot - 1.0) * 0.3125, 0.0, -0.25);
            self.props.push(Prop::new(mesh, middle, place * scale(0.25) * shift(0.0, lift, 0.0)));
        }
    }

    fn add_spawned(&mut self, nbt: &Value, middle: Vec3) {
        let Some(data) = nbt.any(&["SpawnData", "spawn_data"]) else { return };
        let mob = data.any(&["entity"]).unwrap_or(data);
        let Some(kind) = mob.text(&["id"]).map(legacy_names::entity) else { return };
        let Some(costume) = Costume::of(&kind, mob) else { return };
        let Size { width, height, .. } = Size::of(&kind, mob);
        let factor = 0.53125 / width.max(height).max(1.0) as f32;
        // It spins in the game. This angle shows its face and a side.
        let placement = shift(0.0, -0.3, 0.0) * facing(30.0) * turn(Vec3::X, -30.0) * scale(factor);
        self.props.push(Prop::new(
            self.wardrobe.figure(costume, self.log).mesh.clone(),
            middle,
            placement,
        ));
    }

    fn add_prize(&mut self, nbt: &Value, middle: Vec3) {
        let version = self.section.column.chunk.version();
        let shown =
            at(nbt, &["shared_data", "display_item"]).and_then(|it| Stack::read(it, version));
        if let Some(stack) = shown {
            self.add(
                Look::Item(stack.into(), ItemPlace::Ground),
                middle,
                shift(0.0, -0.1, 0.0) * facing(30.0),
            );
        }
    }

    /// The stack in each of the first `count` slots that has one.
    fn slots(&self, nbt: &Value, count: u8) -> Vec<(f32, Stack)> {
        let version = self.section.column.chunk.version();
        let in_slot = |slot: u8| {
            let is_there =
                |saved: &&Value| saved.integer(&["Slot"]).unwrap_or(0) == i64::from(slot);
            Some((slot.into(), Stack::read(nbt.list(&["Items"]).find(is_there)?, version)?))
        };
        (0..count).filter_map(in_slot).collect()
    }
}
