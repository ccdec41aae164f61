//! How an item is drawn: by its definition from 1.21.4, by its model before that, or else by what its
//! name suggests.

mod definition;
mod sprite;

use std::sync::Arc;

use glam::Affine3A;

pub(super) use self::definition::models_in;
use super::display::{ItemPlace, Poses};
use super::files::Kind;
use super::model::{ModelFile, texture_in_slot};
use super::{Assets, Quad};
use crate::block::BlockState;
use crate::cache::Log;
use crate::geom::Face;
use crate::message::message;
use crate::setting::Setting;

const UNKNOWN: &str = "minecraft:item/unknown";

/// The game's colours for leather that is not dyed, and for water in a bottle.
const LEATHER: [u8; 3] = [0xa0, 0x65, 0x40];
const WATER: [u8; 3] = [0x38, 0x5d, 0xc6];

/// How the ids end of the items that are held by a handle.
const TOOLS: [&str; 10] =
    ["_sword", "_pickaxe", "_axe", "_shovel", "_hoe", "_rod", "_spear", "stick", "mace", "trident"];

/// What of an item stack can change its model.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Item {
    /// With its namespace.
    pub id: String,
    /// The definition that replaces the id's.
    pub model: Option<String>,
    /// Of dyed leather, a potion or a map's markings.
    pub color: Option<[u8; 3]>,
    pub trim_material: Option<String>,
    pub custom: CustomModelData,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct CustomModelData {
    /// As their bits.
    pub floats: Vec<u32>,
    pub flags: Vec<bool>,
    pub strings: Vec<String>,
    pub colors: Vec<[u8; 3]>,
}

pub(crate) struct ItemPart {
    pub shape: ItemShape,
    /// From the model's unit cube to a space whose zero is the item's middle.
    pub transform: Affine3A,
}

pub(crate) enum ItemShape {
    /// With a colour for each tint index. Without any, they are tinted as the item's block is.
    Quads(Vec<Quad>, Vec<[u8; 3]>),
    /// As that block stands in the world.
    Block(BlockState),
}

impl Item {
    fn short_id(&self) -> &str {
        self.id.strip_prefix("minecraft:").unwrap_or(&self.id)
    }

    fn float(&self, index: usize) -> f32 {
        self.custom.floats.get(index).map_or(0.0, |&bits| f32::from_bits(bits))
    }

    /// What the game's code gave the layers before there were definitions.
    fn old_tints(&self) -> Vec<[u8; 3]> {
        match self.short_id() {
            id if id.starts_with("leather_") => vec![self.color.unwrap_or(LEATHER)],
            id if id.ends_with("potion") || id == "tipped_arrow" => {
                vec![self.color.unwrap_or(WATER)]
            }
            "filled_map" => vec![[255; 3], self.color.unwrap_or([0x46, 0x40, 0x2e])],
            _ => Vec::new(),
        }
    }
}

/// `minecraft:apple` in `item` is `minecraft:item/apple`.
fn in_folder(folder: &str, id: &str) -> String {
    id.replacen(':', &format!(":{folder}/"), 1)
}

impl Assets {
    pub fn item(&self, item: &Item, place: ItemPlace, log: &Log) -> Vec<ItemPart> {
        self.packs.note_old_layers(log);
        let of = |item: &Item| {
            self.defined_item(item, place, log)
                .or_else(|| self.modelled_item(item, place, log).map(|part| vec![part]))
                .or_else(|| self.guessed_item(item, place, log).map(|part| vec![part]))
        };
        let renamed = item.model.as_ref().map(|id| Item { id: id.clone(), ..item.clone() });
        of(renamed.as_ref().unwrap_or(item)).unwrap_or_else(|| {
            let lack = "some items have no model in these assets, and are drawn plainly; ";
            log.note(message![lack, Setting::Assets, " can add their pack or mod"]);
            let unknown =
                || self.flat_item(item, &[UNKNOWN.into()], place, log).into_iter().collect();
            renamed.and_then(|_| of(item)).unwrap_or_else(unknown)
        })
    }

    fn defined_item(&self, item: &Item, place: ItemPlace, log: &Log) -> Option<Vec<ItemPart>> {
        let definition = self.document(Kind::Item, &item.id, log)?;
        let part = |leaf: definition::Leaf| {
            let part = self.item_model(leaf.model, item, leaf.tints, place, log)?;
            // The game's own nodes move a special model to where its block would stand.
            let is_placed = matches!(part.shape, ItemShape::Block(_));
            let moved = if is_placed { Affine3A::IDENTITY } else { leaf.transform };
            Some(ItemPart { transform: part.transform * moved, ..part })
        };
        definition::leaves(&definition["model"], item, place).into_iter().map(part).collect()
    }

    fn modelled_item(&self, item: &Item, place: ItemPlace, log: &Log) -> Option<ItemPart> {
        let own = in_folder("item", &item.id);
        let file = self.packs.model_file(&own, log)?;
        let model = file.override_for(item.float(0)).unwrap_or(&own);
        self.item_model(model, item, item.old_tints(), place, log)
    }

    fn item_model(
        &self,
        id: &str,
        item: &Item,
        tints: Vec<[u8; 3]>,
        place: ItemPlace,
        log: &Log,
    ) -> Option<ItemPart> {
        let lineage = self.packs.lineage(id, log)?;
        let pose = lineage.iter().find_map(|file| file.display.at(place)).unwrap_or_default();
        let layer = |index| texture_in_slot(&lineage, &format!("layer{index}")).ok().flatten();
        let layers: Vec<_> = (0..5).map_while(layer).collect();
        let shape = if lineage.last().is_some_and(|root| root.is_generated()) {
            ItemShape::Quads(self.extruded(&layers, log)?, tints)
        } else if lineage.iter().any(|file| ModelFile::has_shape(file)) {
            ItemShape::Quads(self.model(id, log)?.quads.clone()?, tints)
        } else {
            ItemShape::Block(block_of(item)?)
        };
        Some(ItemPart { shape, transform: pose.transform(place) })
    }

    fn guessed_item(&self, item: &Item, place: ItemPlace, log: &Log) -> Option<ItemPart> {
        let own = in_folder("item", &item.id);
        let overlay = format!("{own}_overlay");
        let layers: Vec<Arc<str>> = match item.short_id() {
            id if id.ends_with("potion") => {
                vec!["minecraft:item/potion_overlay".into(), own.into()]
            }
            id if id.ends_with("_spawn_egg") && self.texture(&own, log).is_none() => {
                vec!["minecraft:item/spawn_egg".into()]
            }
            _ if self.texture(&overlay, log).is_some() => vec![own.into(), overlay.into()],
            _ => vec![own.into()],
        };
        self.flat_item(item, &layers, place, log).or_else(|| self.block_item(item, place, log))
    }

    fn block_item(&self, item: &Item, place: ItemPlace, log: &Log) -> Option<ItemPart> {
        let state = block_of(item)?;
        let appearance = self.appearance(&state, log)?;
        let quads: Vec<_> = appearance
            .parts
            .iter()
            .filter_map(|part| part.first())
            .flat_map(|it| &it.quads)
            .collect();
        // Plants, torches, rails and ladders are pictures of themselves.
        if quads.len() <= 2 || quads.iter().all(|quad| quad.shade_as == Some(Face::Up)) {
            let first = quads.first()?;
            let mut part =
                self.flat_item(item, std::slice::from_ref(&first.texture), place, log)?;
            if let ItemShape::Quads(quads, _) = &mut part.shape {
                quads.iter_mut().for_each(|quad| quad.tint_index = first.tint_index);
            }
            return Some(part);
        }
        let family = match state.short_name() {
            name if name.ends_with("_banner") => "banner",
            name if is_skull(name) => "skull",
            name if name.ends_with("chest") || name == "decorated_pot" => "chest",
            _ => "block",
        };
        let pose = Poses::of_family(family).at(place).unwrap_or_default();
        Some(ItemPart { shape: ItemShape::Block(state), transform: pose.transform(place) })
    }

    fn flat_item(
        &self,
        item: &Item,
        layers: &[Arc<str>],
        place: ItemPlace,
        log: &Log,
    ) -> Option<ItemPart> {
        let poses = Poses::of_family(match item.short_id() {
            "shield" => "shield",
            id if TOOLS.iter().any(|ending| id.ends_with(ending)) => "handheld",
            _ => "generated",
        });
        Some(ItemPart {
            shape: ItemShape::Quads(self.extruded(layers, log)?, item.old_tints()),
            transform: poses.at(place).unwrap_or_default().transform(place),
        })
    }

    /// None if a layer's texture is absent.
    fn extruded(&self, layers: &[Arc<str>], log: &Log) -> Option<Vec<Quad>> {
        let mut quads = Vec::new();
        for (index, id) in (0..).zip(layers) {
            quads.extend(sprite::extrude(id, &*self.texture(id, log)?, index));
        }
        Some(quads)
    }
}

pub(crate) fn is_skull(name: &str) -> bool {
    name.ends_with("_skull") || name.ends_with("_head") && name != "piston_head"
}

/// The block that an item places, turned as its item shows it. A mod's item may be one.
fn block_of(item: &Item) -> Option<BlockState> {
    let turned = match item.short_id() {
        name if is_skull(name) => &[("rotation", "8")][..],
        name if name.ends_with("_banner") => &[("rotation", "0")],
        name if name.ends_with("chest") => &[("facing", "south")],
        name if name.ends_with("_stairs") => &[("facing", "east")],
        name if name.ends_with("_fence") => &[("east", "true"), ("west", "true")],
        name if name.ends_with("_wall") => &[("east", "low"), ("west", "low")],
        _ => &[],
    };
    let state = BlockState::new(&item.id, turned.iter().copied()).with_defaults();
    (state.facts().is_some() || item.short_id().contains(':')).then_some(state)
}
