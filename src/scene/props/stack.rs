//! Item stacks, and the ornaments that an item and its block have alike.

use fastnbt::Value;

use super::saved::{Saved, rgb};
use crate::block::namespaced;
use crate::color::parse_hex;
use crate::dye::Dye;
use crate::nbt::value::{at, items, numbers};
use crate::pack::{CustomModelData, Item, is_skull};
use crate::table;
use crate::version::GameVersion;
use crate::world::{Uuid, legacy_names};

/// The game draws no more of a banner's patterns.
const MAX_PATTERNS: usize = 16;

/// Bounds what a stack's custom data costs. Definitions use the first few.
const MAX_CUSTOM_VALUES: usize = 256;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Stack {
    pub item: Item,
    pub ornament: Option<Ornament>,
    pub map: Option<u32>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Ornament {
    /// The id and the colour of each of a banner's layers.
    Patterns(Vec<(String, [u8; 3])>),
    /// Whose head it is.
    Face(Profile),
    /// The items in a pot's back, left, right and front.
    Sherds([String; 4]),
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Profile {
    pub uuid: Option<Uuid>,
    pub name: Option<String>,
    /// One of a pack's, from 1.21.9.
    pub texture: Option<String>,
}

impl Stack {
    pub fn of(id: &str) -> Self {
        Self { item: Item { id: namespaced(id), ..Item::default() }, ornament: None, map: None }
    }

    /// `None` for an empty slot.
    pub fn read(saved: &Value, version: GameVersion) -> Option<Self> {
        let damage = saved.integer(&["Damage"]).filter(|_| version < GameVersion::FLATTENING);
        let id = saved.text(&["id"])?;
        let id = damage.map_or_else(|| namespaced(id), |damage| legacy_names::item(id, damage));
        if id == "minecraft:air"
            || saved.integer(&["Count", "count"]).is_some_and(|count| count < 1)
        {
            return None;
        }
        let component = |name: &str| saved.any(&["components"])?.any(&[&namespaced(name), name]);
        let tag = |keys: &[&str]| at(saved.any(&["tag"])?, keys);

        let dyed = component("dyed_color").map(|color| color.any(&["rgb"]).unwrap_or(color));
        let potion = component("potion_contents").or(saved.any(&["tag"]));
        let color = dyed.or(component("map_color")).or(tag(&["display", "color"]));
        let trim = component("trim").or(tag(&["Trim"])).and_then(|trim| trim.text(&["material"]));
        let custom = component("custom_model_data").or(tag(&["CustomModelData"]));
        let map = component("map_id").or(tag(&["map"])).and_then(Value::as_i64);
        let is_map = id == "minecraft:filled_map";
        let ornament = if id.ends_with("_banner") {
            let patterns = component("banner_patterns").or(tag(&["BlockEntityTag", "Patterns"]));
            patterns.and_then(|list| Ornament::patterns(list, version))
        } else if id.ends_with("decorated_pot") {
            component("pot_decorations")
                .or(tag(&["BlockEntityTag", "sherds"]))
                .map(Ornament::sherds)
        } else {
            let owner = component("profile").or(tag(&["SkullOwner"])).filter(|_| is_skull(&id));
            owner.map(|owner| Ornament::Face(Profile::read(owner)))
        };
        Some(Self {
            map: map.or(damage.filter(|_| is_map)).and_then(|id| id.try_into().ok()),
            ornament,
            item: Item {
                id,
                model: component("item_model").and_then(Value::as_str).map(namespaced),
                color: color.and_then(color_of).or_else(|| potion_color(potion?)),
                trim_material: trim.map(str::to_owned),
                custom: custom.map(custom_model_data).unwrap_or_default(),
            },
        })
    }
}

impl Ornament {
    /// `None` for a plain banner.
    pub fn patterns(list: &Value, version: GameVersion) -> Option<Self> {
        let layer = |saved: &Value| {
            let dye = match saved.integer(&["Color"]) {
                Some(number) if version < GameVersion::FLATTENING => {
                    Dye::numbered(15 - (number & 15))
                }
                _ => saved.dye(&["color", "Color"]),
            };
            let pattern = saved.any(&["pattern", "Pattern"])?;
            let name = pattern.as_str().or_else(|| pattern.text(&["asset_id"]))?;
            let mut codes = table::rows(include_str!("../../../palettes/banner_codes.tsv"));
            let name = codes.find(|[code, _]| *code == name).map_or(name, |[_, name]| name);
            Some((namespaced(name), dye?.tint))
        };
        let layers: Vec<_> = items(list).take(MAX_PATTERNS).filter_map(layer).collect();
        (!layers.is_empty()).then_some(Self::Patterns(layers))
    }

    /// From a list of ids, or from 26.3's compound of stacks.
    pub fn sherds(saved: &Value) -> Self {
        let mut listed = items(saved);
        Self::Sherds(["back", "left", "right", "front"].map(|side| {
            let stack = listed.next().or_else(|| saved.any(&[side]));
            namespaced(stack.and_then(|it| it.as_str().or(it.text(&["id"]))).unwrap_or("brick"))
        }))
    }
}

impl Profile {
    /// From a bare name, or from any version's compound.
    pub fn read(saved: &Value) -> Self {
        let uuid = |id: &Value| id.as_str().map_or_else(|| Uuid::from_ints(id), Uuid::parse);
        Self {
            uuid: saved.any(&["id", "Id"]).and_then(uuid),
            name: saved.as_str().or(saved.text(&["name", "Name"])).map(str::to_owned),
            texture: saved.text(&["texture"]).map(namespaced),
        }
    }
}

/// From a packed number, or from three shares.
fn color_of(saved: &Value) -> Option<[u8; 3]> {
    let shares = || numbers(saved).map(|shares: [f64; 3]| shares.map(|it| (it * 255.0) as u8));
    saved.as_i64().map(rgb).or_else(shares)
}

fn potion_color(contents: &Value) -> Option<[u8; 3]> {
    let of_kind = || {
        let kind = contents.as_str().or(contents.text(&["potion", "Potion"]))?;
        let mut rows = table::rows(include_str!("../../../palettes/potions.tsv"));
        parse_hex(rows.find(|[name, _]| kind.ends_with(name))?[1])
    };
    contents.integer(&["custom_color", "CustomPotionColor"]).map(rgb).or_else(of_kind)
}

/// It was one number before 1.21.4.
fn custom_model_data(saved: &Value) -> CustomModelData {
    let values = |key| -> Vec<Value> {
        match saved.any(&[key]) {
            Some(Value::ByteArray(all)) => {
                all.iter().take(MAX_CUSTOM_VALUES).map(|&it| Value::Byte(it)).collect()
            }
            Some(Value::IntArray(all)) => {
                all.iter().take(MAX_CUSTOM_VALUES).map(|&it| Value::Int(it)).collect()
            }
            _ => saved.list(&[key]).take(MAX_CUSTOM_VALUES).cloned().collect(),
        }
    };
    let floats = values("floats");
    let floats = saved.as_f64().into_iter().chain(floats.iter().filter_map(Value::as_f64));
    CustomModelData {
        floats: floats.map(|number| (number as f32).to_bits()).collect(),
        flags: values("flags").iter().map(|flag| flag.as_i64() != Some(0)).collect(),
        strings: values("strings").iter().filter_map(Value::as_str).map(str::to_owned).collect(),
        colors: values("colors").iter().filter_map(color_of).collect(),
    }
}
