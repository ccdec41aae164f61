//! Mobs, players, armour stands and vehicles, with what they wear, hold and carry.

use std::borrow::Cow;

use fastnbt::Value;
use glam::{Affine3A, DVec3, IVec3, Vec3};

use super::entity::Actor;
use super::saved::Saved;
use super::stack::{Profile, Stack};
use super::wardrobe::Look;
use super::{Set, facing, scale, shift, turn};
use crate::block::BlockState;
use crate::pack::{Costume, ItemPlace, equipped, is_skull};
use crate::scene::model::{Lighting, Prop};
use crate::version::GameVersion;
use crate::world::entity_kind::scale_attribute;

impl Set<'_> {
    /// `None` if its kind has no model.
    pub(super) fn add_creature(&mut self, actor: &Actor<'_>) -> Option<()> {
        let Actor { entity, nbt, feet, .. } = *actor;
        let figure = self.wardrobe.figure(self.costume(actor)?, self.log);
        let mut stance = facing(actor.yaw) * scale(scale_attribute(nbt).unwrap_or(1.0) as f32);
        if matches!(entity.name.as_str(), "Dinnerbone" | "Grumm") && !entity.is_player() {
            stance =
                shift(0.0, entity.size.height as f32 + 0.1, 0.0) * stance * turn(Vec3::Z, 180.0);
        }
        let first = self.props.len();
        self.props.push(Prop::new(figure.mesh.clone(), feet, stance));

        let worn = |slot| Stack::read(equipped(nbt, slot)?, actor.version);
        if let (Some(head), Some(stack)) = (figure.head, worn("head")) {
            self.add_hat(stack, feet, stance * head);
        }
        let [right, left] = if nbt.flag(&["LeftHanded"]) {
            ["offhand", "mainhand"]
        } else {
            ["mainhand", "offhand"]
        };
        for (arm, slot, place, side) in [
            (figure.right_arm, right, ItemPlace::ThirdpersonRighthand, 1.0),
            (figure.left_arm, left, ItemPlace::ThirdpersonLefthand, -1.0),
        ] {
            if let (Some(arm), Some(stack)) = (arm, worn(slot)) {
                let hand =
                    turn(Vec3::X, -90.0) * turn(Vec3::Y, 180.0) * shift(side / 16.0, 0.125, -0.625);
                self.add(Look::Item(stack.into(), place), feet, stance * arm * hand);
            }
        }

        // A marker has no height, and is often sunk into the ground with only its head showing.
        let eye = if nbt.flag(&["Marker"]) { 1.7 } else { entity.size.eye as f32 };
        let lighting = Lighting::of_cell_at(self.open_point(feet, eye));
        self.props[first..].iter_mut().for_each(|prop| prop.lighting = lighting);
        Some(())
    }

    /// `usual` is the block that its kind carries, `offset` sixteenths high.
    pub(super) fn add_minecart(
        &mut self,
        actor: &Actor<'_>,
        usual: &str,
        offset: f32,
    ) -> Option<()> {
        let nbt = actor.nbt;
        let figure = self.wardrobe.figure(Costume::of(actor.kind, nbt)?, self.log);
        let (yaw, climb) = self.track_under(actor).unwrap_or((actor.yaw, 0.0));
        let axle = actor.feet + Vec3::Y * 0.375;
        let stance = facing(yaw) * turn(Vec3::Z, climb);
        self.props.push(Prop::new(figure.mesh.clone(), axle, stance * shift(0.0, -0.375, 0.0)));

        // Until 1.21.5 a flag said whether the other fields count.
        let is_custom = nbt.integer(&["CustomDisplayTile"]) != Some(0);
        let own =
            actor.block(&["DisplayState"], ["DisplayTile", "DisplayData"]).filter(|_| is_custom);
        let state = own.unwrap_or_else(|| BlockState::parse(usual).with_defaults());
        let offset =
            nbt.integer(&["DisplayOffset"]).filter(|_| is_custom).map_or(offset, |it| it as f32);
        let load = facing(180.0)
            * scale(0.75)
            * shift(-0.5, (offset - 8.0) / 16.0, 0.5)
            * turn(Vec3::Y, 90.0);
        self.add(Look::Block(state), axle, stance * load);
        Some(())
    }

    fn costume(&self, actor: &Actor<'_>) -> Option<Costume> {
        let (entity, nbt) = (actor.entity, &*with_todays_traits(actor));
        let profile = match actor.kind {
            "minecraft:player" => {
                Profile { uuid: Some(entity.uuid), name: Some(entity.name.clone()), texture: None }
            }
            "minecraft:mannequin" => nbt.any(&["profile"]).map(Profile::read).unwrap_or_default(),
            kind => return Costume::of(kind, nbt),
        };
        let (skin, is_slim) = self.wardrobe.skin_of(&profile, entity.is_player(), self.log);
        Some(Costume::player(skin, is_slim, nbt))
    }

    /// A helmet is part of the body.
    fn add_hat(&mut self, stack: Stack, feet: Vec3, head: Affine3A) {
        let (place, on_head) = match &stack.item {
            item if is_skull(&item.id) && item.model.is_none() => {
                (ItemPlace::None, scale(1.1875) * turn(Vec3::X, 180.0) * shift(0.0, 0.5, 0.0))
            }
            item if item.id.ends_with("_helmet") => return,
            _ => (ItemPlace::Head, shift(0.0, -0.25, 0.0) * turn(Vec3::Z, 180.0) * scale(0.625)),
        };
        self.add(Look::Item(stack.into(), place), feet, head * on_head);
    }

    /// The eye, unless it is inside a block and the feet or the cell above are not.
    fn open_point(&self, feet: Vec3, eye: f32) -> Vec3 {
        let points = [eye, 0.0, eye + 1.0].map(|height| feet + Vec3::Y * height);
        let cell =
            |point: Vec3| (self.section.position * 16).saturating_add(point.floor().as_ivec3());
        points.into_iter().find(|&point| !self.block(cell(point)).is_opaque()).unwrap_or(points[0])
    }

    /// The yaw at which a minecart's length lies along its rail, and how steeply that climbs.
    fn track_under(&self, actor: &Actor<'_>) -> Option<(f32, f32)> {
        let cell = DVec3::from(actor.entity.placement.pose.feet).floor().as_ivec3();
        let states = [cell.saturating_sub(IVec3::Y), cell].map(|at| &self.block(at).state);
        Some(match states.iter().find(|it| it.name().ends_with("rail"))?.property("shape")? {
            "east_west" => (0.0, 0.0),
            "north_south" => (90.0, 0.0),
            "south_west" | "north_east" => (45.0, 0.0),
            "south_east" | "north_west" => (-45.0, 0.0),
            "ascending_east" => (0.0, 45.0),
            "ascending_west" => (0.0, -45.0),
            "ascending_south" => (90.0, 45.0),
            "ascending_north" => (90.0, -45.0),
            _ => return None,
        })
    }
}

/// Its saved data, with what a figure cannot tell from that alone.
fn with_todays_traits<'a>(actor: &Actor<'a>) -> Cow<'a, Value> {
    let is_old = actor.version < GameVersion::FLATTENING;
    let collar = actor.nbt.integer(&["CollarColor"]).filter(|_| is_old);
    let collar = collar.map(|backward| ("CollarColor", Value::Byte(15 - (backward & 15) as i8)));
    let mut nbt = Cow::Borrowed(actor.nbt);
    for (key, value) in
        collar.into_iter().chain(actor.is_rider.then_some(("Riding", Value::Byte(1))))
    {
        if let Value::Compound(fields) = nbt.to_mut() {
            fields.insert(key.to_owned(), value);
        }
    }
    nbt
}
