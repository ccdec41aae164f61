//! Tells what each entity is, and whether it is to be drawn.

use std::sync::{Arc, LazyLock};

use fastnbt::Value;
use glam::{Affine3A, DVec3, IVec3, Vec3};

use super::lettering::{Alignment, Layout, Text};
use super::saved::{Saved, block_state};
use super::stack::Stack;
use super::wardrobe::Look;
use super::{Set, facing, scale, shift};
use crate::block::BlockState;
use crate::cache::Log;
use crate::geom::BlockBox;
use crate::nbt::value::{at, numbers};
use crate::pack::ItemPlace;
use crate::scene::model::{Billboard, Lighting, Mesh, Prop};
use crate::table;
use crate::version::GameVersion;
use crate::world::text::{Component, Run};
use crate::world::{Entity, legacy_names};

/// Blocks to a font pixel, for text in the air.
pub(super) const TEXT_SCALE: f32 = 0.025;

/// Behind such text, unless it says otherwise.
pub(super) const TEXT_BACKGROUND: [u8; 4] = [0, 0, 0, 0x40];

/// The game shows a name within so many blocks.
const NAME_REACH: f32 = 64.0;

/// A dropped item bobs about this height.
const HOVER: f32 = 0.16;

/// How high in a cell of water a boat must lie for its floor to be dry.
const AFLOAT: f32 = 0.71;

const TO_THE_CAMERA: Billboard = Billboard { yaw: None, pitch: None };

static CARRIED: LazyLock<Vec<[&str; 4]>> =
    LazyLock::new(|| table::rows(include_str!("../../../palettes/carried.tsv")).collect());

/// An entity that is to be drawn.
pub(super) struct Actor<'a> {
    pub entity: &'a Entity,
    /// Today's id, with its namespace.
    pub kind: &'a str,
    pub nbt: &'a Value,
    pub version: GameVersion,
    /// From the section's corner.
    pub feet: Vec3,
    pub yaw: f32,
    pub pitch: f32,
    pub is_rider: bool,
}

impl Actor<'_> {
    pub fn stack(&self, keys: &[&str]) -> Option<Stack> {
        Stack::read(self.nbt.any(keys)?, self.version)
    }

    /// The block that it shows: under one of `keys`, or before 1.13 by the two fields in `old`.
    pub fn block(&self, keys: &[&str], old: [&str; 2]) -> Option<BlockState> {
        let legacy = || {
            let id = legacy_names::item(
                self.nbt.text(&old[..1])?,
                self.nbt.integer(&old[1..]).unwrap_or(0),
            );
            Some(BlockState::new(&id, []).with_defaults())
        };
        self.nbt.any(keys).and_then(|saved| block_state(saved, self.version)).or_else(legacy)
    }
}

impl Set<'_> {
    /// With all who ride it.
    pub(super) fn add_entity(&mut self, nbt: &Value, version: GameVersion) {
        self.add_with_riders(nbt, version, false);
    }

    fn add_with_riders(&mut self, nbt: &Value, version: GameVersion, is_rider: bool) {
        let first = self.props.len();
        if let Some(entity) = Entity::read(nbt, self.section.terrain().dimension(), version) {
            self.add_unless_hidden(&entity, nbt, version, is_rider);
        }
        for rider in nbt.list(&["Passengers"]) {
            self.add_with_riders(rider, version, true);
        }
        self.keep_afloat(nbt, first);
    }

    /// The game masks the water inside a boat. We lift the boat instead, and the props from `first` on.
    fn keep_afloat(&mut self, boat: &Value, first: usize) {
        let is_boat = boat.text(&["id"]).is_some_and(|id| id.ends_with("boat"));
        let Some(feet) = boat.any(&["Pos"]).filter(|_| is_boat).and_then(numbers) else { return };
        let cell = DVec3::from(feet).floor().as_ivec3();
        let is_wet = |cell: IVec3| self.block(cell).state.holds_water();
        if is_wet(cell) && !is_wet(cell.saturating_add(IVec3::Y)) {
            let lift = (AFLOAT - feet[1].rem_euclid(1.0) as f32).max(0.0);
            self.props[first..].iter_mut().for_each(|prop| prop.anchor.y += lift);
        }
    }

    pub(super) fn add_players(&mut self) {
        const SPECTATOR: i64 = 3;
        let position = self.section.position;
        let is_here = |feet: [f64; 3]| (DVec3::from(feet) / 16.0).floor().as_ivec3() == position;
        for player in self.cast.players.iter().filter(|it| is_here(it.placement.pose.feet)) {
            let nbt = player.live_nbt();
            let own = nbt.integer(&["DataVersion"]).map(|number| GameVersion(number as i32));
            let version = own.unwrap_or(self.section.column.chunk.version());
            let (mount, first) = (at(&nbt, &["RootVehicle", "Entity"]), self.props.len());
            if nbt.integer(&["playerGameType"]) != Some(SPECTATOR) {
                self.add_unless_hidden(&player.entity(&nbt), &nbt, version, mount.is_some());
            }
            if let Some(mount) = mount {
                self.keep_afloat(mount, first);
                self.add_entity(mount, version);
            }
        }
    }

    pub(super) fn runs(&self, text: &Component) -> Vec<Run> {
        text.runs(&|key| self.wardrobe.assets().translation(key, self.log))
    }

    fn add_unless_hidden(
        &mut self,
        entity: &Entity,
        nbt: &Value,
        version: GameVersion,
        is_rider: bool,
    ) {
        let pose = entity.placement.pose;
        let cell = DVec3::from(pose.feet).floor().as_ivec3();
        let is_cut_out = |bounds: BlockBox| !bounds.contains(BlockBox::between(cell, cell));
        if self.section.terrain().bounds().is_some_and(is_cut_out)
            || self.cast.hides.iter().any(|hides| hides(entity, nbt))
        {
            return;
        }
        let [yaw, pitch] = [pose.yaw, pose.pitch].map(|degrees| (degrees % 360.0) as f32);
        let kind = &legacy_names::entity(&entity.kind);
        let actor =
            Actor { entity, kind, nbt, version, feet: self.local(pose.feet), yaw, pitch, is_rider };
        let first = self.props.len();
        if self.add_actor(&actor).is_none() {
            self.add_absence(&actor);
        }
        self.add_name(&actor);
        self.props[first..].iter_mut().for_each(|prop| prop.feet = Some(actor.feet));
    }

    /// `None` if it has no model.
    fn add_actor(&mut self, actor: &Actor<'_>) -> Option<()> {
        let name = actor.kind.strip_prefix("minecraft:")?;
        let [_, family, look, number] =
            CARRIED.iter().find(|[own, ..]| *own == name).unwrap_or(&[""; 4]);
        let number = number.parse().unwrap_or(0.0);
        match (name, *family) {
            ("item_frame" | "glow_item_frame", _) => self.add_frame(actor),
            ("painting", _) => self.add_painting(actor)?,
            ("block_display" | "item_display" | "text_display", _) => self.add_display(actor),
            ("item" | "ominous_item_spawner", _) => self.add_dropped(actor),
            (_, "cart") => self.add_minecart(actor, look, number)?,
            (_, "block") => {
                let own = actor.block(&["BlockState", "block_state"], ["Block", "Data"]);
                let state = own.unwrap_or_else(|| BlockState::parse(look).with_defaults());
                self.add(Look::Block(state), actor.feet + Vec3::Y * 0.5, shift(-0.5, -0.5, -0.5));
            }
            (_, "item") => {
                let stack = actor
                    .stack(&["Item", "Potion", "FireworksItem"])
                    .unwrap_or_else(|| Stack::of(look));
                let prop = self.add(
                    Look::Item(stack.into(), ItemPlace::Ground),
                    actor.feet,
                    scale(number),
                );
                prop.billboard = Some(TO_THE_CAMERA);
            }
            // Its yaw counts the other way round.
            (_, "missile") => self.add_creature(&Actor { yaw: -actor.yaw, ..*actor })?,
            (_, "unseen") => {}
            _ => self.add_creature(actor)?,
        }
        Some(())
    }

    fn add_dropped(&mut self, actor: &Actor<'_>) {
        let Some(stack) = actor.stack(&["Item", "item"]) else { return };
        let mesh = self.wardrobe.mesh(Look::Item(stack.into(), ItemPlace::Ground), self.log);
        // It spins in the game, and is saved with a yaw that was drawn by lot.
        let placement = facing(actor.yaw) * shift(0.0, -mesh.bounds[0].y, 0.0);
        self.props.push(Prop::new(mesh, actor.feet + Vec3::Y * HOVER, placement));
    }

    /// Rays that pass where it would be report it.
    fn add_absence(&mut self, actor: &Actor<'_>) {
        let size = actor.entity.size;
        let half = DVec3::new(size.width / 2.0, 0.0, size.width / 2.0).as_vec3();
        let mesh = Arc::new(Mesh::hollow([-half, half.with_y(size.height as f32)]));
        let log = Log::new();
        log.note_missing_entity(&actor.entity.kind);
        self.props.push(Prop {
            when_seen: log.into_findings(),
            ..Prop::new(mesh, actor.feet, Affine3A::IDENTITY)
        });
    }

    fn add_name(&mut self, actor: &Actor<'_>) {
        let Actor { entity, nbt, .. } = *actor;
        let name = match nbt.any(&["CustomName"]) {
            _ if entity.is_player() && entity.name != entity.uuid.to_string() => {
                Component::literal(&entity.name)
            }
            Some(name) if nbt.flag(&["CustomNameVisible"]) => {
                Component::of_name(name, actor.version)
            }
            _ => return,
        };
        let layout = Layout::Panel { width: u32::MAX, alignment: Alignment::Center };
        let text =
            Text { background: TEXT_BACKGROUND, ..Text::new(vec![self.runs(&name)], layout) };
        let top = actor.feet + Vec3::Y * (entity.size.height as f32 + 0.5);
        // The game hangs the line from this point, and a panel stands on its own.
        let prop = self.add(Look::Text(text), top, scale(TEXT_SCALE) * shift(-1.0, -9.0, 0.0));
        (prop.billboard, prop.seen_from, prop.casts_shadow) =
            (Some(TO_THE_CAMERA), 0.0..NAME_REACH, false);
        prop.lighting = Lighting { least: [0, 7], ..prop.lighting };
    }
}
