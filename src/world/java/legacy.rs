//! Sections with numeric block ids, from 1.12 and before.
//!
//! The game then worked out part of a block's state from its neighbours. That is done here from the
//! neighbours in the same chunk.

use std::sync::LazyLock;

use fastnbt::ByteArray;
use glam::IVec3;
use serde::Deserialize;

use super::level::ModdedBlocks;
use super::packed::Paletted;
use super::region::Damage;
use super::section;
use crate::block::BlockState;
use crate::geom::{Face, cell_index};
use crate::table;

const SIDES: [(Face, &str); 4] =
    [(Face::North, "north"), (Face::South, "south"), (Face::West, "west"), (Face::East, "east")];

/// What a block takes from its neighbours.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Nothing, and nothing joins it.
    Loose,
    /// Nothing, but fences, walls and panes join it.
    Sturdy,
    /// The lower half knows the facing, and the upper one the hinge.
    Door,
    /// Only the lower half knows which plant it is.
    TallPlant,
    /// Grass, podzol and mycelium turn white under snow.
    Turf,
    Fence,
    Gate,
    Wall,
    Pane,
}

struct Known {
    /// `id * 16 + data`.
    code: u16,
    state: BlockState,
    kind: Kind,
}

static KNOWN: LazyLock<Vec<Known>> = LazyLock::new(|| {
    let number = |text: &str| text.parse::<u16>().expect("legacy_blocks.tsv holds numbers");
    table::rows(include_str!("../../../palettes/legacy_blocks.tsv"))
        .map(|[id, data, state]| {
            let state = BlockState::parse(state);
            Known { code: number(id) << 4 | number(data), kind: kind_of(&state), state }
        })
        .collect()
});

fn kind_of(state: &BlockState) -> Kind {
    let ends_with =
        |suffixes: &[&str]| suffixes.iter().any(|suffix| state.name().ends_with(suffix));
    match state.short_name() {
        "sunflower" | "lilac" | "tall_grass" | "large_fern" | "rose_bush" | "peony" => {
            Kind::TallPlant
        }
        "grass_block" | "podzol" | "mycelium" => Kind::Turf,
        "water" | "lava" | "snow" | "cactus" | "lily_pad" | "cobweb" => Kind::Loose,
        _ if ends_with(&["_door"]) => Kind::Door,
        _ if ends_with(&["_fence"]) => Kind::Fence,
        _ if ends_with(&["_gate"]) => Kind::Gate,
        _ if ends_with(&["_wall"]) => Kind::Wall,
        _ if ends_with(&["_pane", "_bars"]) => Kind::Pane,
        _ if ends_with(&["glass"]) => Kind::Sturdy,
        _ if ends_with(&[
            "_leaves",
            "_slab",
            "_carpet",
            "_plate",
            "_trapdoor",
            "_bed",
            "chest",
            "_banner",
        ]) =>
        {
            Kind::Loose
        }
        _ if state.facts().is_some_and(|facts| facts.passes_rays) => Kind::Loose,
        _ => Kind::Sturdy,
    }
}

fn known(code: u16) -> Option<&'static Known> {
    let of_id = &KNOWN[KNOWN.partition_point(|known| known.code < code & !15)..];
    let of_id = &of_id[..of_id.iter().take_while(|known| known.code >> 4 == code >> 4).count()];
    of_id.iter().find(|known| known.code == code).or(of_id.first())
}

fn kind(code: u16) -> Kind {
    known(code).map_or(Kind::Sturdy, |known| known.kind)
}

/// A mod's id becomes a block of its own, so that it can be listed as missing.
fn plain_state(code: u16) -> BlockState {
    known(code).map_or_else(
        || BlockState::new(&format!("legacy:{}", code >> 4), []),
        |known| known.state.clone(),
    )
}

/// Gives a mod's numbered block the name that the save has for it.
pub(crate) fn name(state: &mut BlockState, names: &ModdedBlocks) {
    let id = state.name().strip_prefix("legacy:").and_then(|id| id.parse().ok());
    if let Some(name) = id.and_then(|id| names.get(&id)) {
        *state = BlockState::new(name, []);
    }
}

/// A block's code, `id * 16 + data`, with what it takes from its neighbours.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Numbered(u16, u16);

impl Numbered {
    /// For blocks that lie in no chunk.
    pub fn at(at: IVec3, code: u16, code_at: impl Fn(IVec3) -> u16) -> Self {
        Self(code, context(|at| Some(code_at(at)), at, code, kind(code)))
    }

    pub fn state(self) -> BlockState {
        state_in_context((self.0, self.1))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Arrays {
    blocks: Option<ByteArray>,
    data: Option<ByteArray>,
    add: Option<ByteArray>,
}

impl Arrays {
    fn code(&self, cell: usize) -> u16 {
        let byte = |array: &Option<ByteArray>, at: usize| {
            array.as_ref().and_then(|a| a.get(at)).map_or(0, |&b| b as u8)
        };
        let nibble = |array| u16::from(byte(array, cell / 2) >> (cell % 2 * 4) & 15);
        nibble(&self.add) << 12 | u16::from(byte(&self.blocks, cell)) << 4 | nibble(&self.data)
    }
}

/// A section with the ones below and above it.
struct Stack([Option<Arrays>; 3]);

impl Stack {
    /// `None` beyond the chunk's sides.
    fn code(&self, at: IVec3) -> Option<u16> {
        let section = &self.0[(at.y + 16) as usize / 16];
        ((at.x | at.z) & !15 == 0)
            .then(|| section.as_ref().map_or(0, |arrays| arrays.code(cell_index(at))))
    }
}

/// What the block at `at` takes from its neighbours: a block's code, or a bit for each side.
fn context(code_at: impl Fn(IVec3) -> Option<u16>, at: IVec3, code: u16, own: Kind) -> u16 {
    let beside = |face: Face| code_at(at + face.normal());
    match own {
        Kind::Door | Kind::TallPlant => {
            beside(if code & 8 == 0 { Face::Up } else { Face::Down }).unwrap_or(0)
        }
        Kind::Turf => matches!(beside(Face::Up).unwrap_or(0) >> 4, 78 | 80).into(),
        Kind::Fence | Kind::Wall | Kind::Pane => {
            (0..).zip(SIDES).fold(0, |joins, (bit, (face, _))| {
                // At the chunk's edge, take a run to go on.
                let other = beside(face).or(code_at(at - face.normal())).map_or(Kind::Loose, kind);
                let joins_it = other == own
                    || matches!(other, Kind::Sturdy | Kind::Turf)
                    || other == Kind::Gate && own != Kind::Pane;
                joins | u16::from(joins_it) << bit
            })
        }
        Kind::Loose | Kind::Sturdy | Kind::Gate => 0,
    }
}

fn state_in_context((code, context): (u16, u16)) -> BlockState {
    let is_upper = code & 8 != 0;
    let half = ("half", if is_upper { "upper" } else { "lower" });
    let (lower, upper) = if is_upper { (context, code) } else { (code, context) };
    let sides = |yes, no| {
        (0..)
            .zip(SIDES)
            .map(move |(bit, (_, side))| (side, if context >> bit & 1 == 1 { yes } else { no }))
    };
    let (base, changes): (u16, Vec<_>) = match kind(code) {
        Kind::Door if context >> 4 == code >> 4 => {
            (lower, vec![half, ("hinge", if upper & 1 == 1 { "right" } else { "left" })])
        }
        Kind::TallPlant if context >> 4 == code >> 4 => (lower, vec![half]),
        Kind::Turf if context == 1 => (code, vec![("snowy", "true")]),
        Kind::Fence | Kind::Pane => (code, sides("true", "false").collect()),
        Kind::Wall => {
            let is_straight = matches!(context, 0b0011 | 0b1100);
            (
                code,
                sides("low", "none")
                    .chain([("up", if is_straight { "false" } else { "true" })])
                    .collect(),
            )
        }
        _ => return plain_state(code),
    };
    let base = plain_state(base);
    BlockState::new(base.name(), changes.into_iter().chain(base.properties()))
}

pub(crate) fn blocks(
    below: Option<&[u8]>,
    own: &[u8],
    above: Option<&[u8]>,
) -> Result<Option<Paletted<BlockState>>, Damage> {
    let own: Arrays = section::parse(own)?;
    match own.blocks.as_ref().map(|ids| ids.len()) {
        None => return Ok(None),
        Some(4096) => {}
        Some(_) => return Err(Damage::Palette),
    }
    let codes = Paletted::from_ids((0..4096).map(|cell| own.code(cell)), |code| (code, kind(code)));
    let stack = Stack([
        below.and_then(|d| section::parse(d).ok()),
        Some(own),
        above.and_then(|d| section::parse(d).ok()),
    ]);
    let cells = (0..4096).map(|cell| {
        let &(code, kind) = codes.get(cell as usize);
        (
            code,
            context(
                |at| stack.code(at),
                IVec3::new(cell & 15, cell >> 8, cell >> 4 & 15),
                code,
                kind,
            ),
        )
    });
    Ok(Some(Paletted::from_ids(cells, state_in_context)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::chunk::legacy_section;

    fn decoded(placed: &[([usize; 3], u16, u8)]) -> Vec<String> {
        let cell = |[x, y, z]: [usize; 3]| y * 256 + z * 16 + x;
        let mut codes = [0; 4096];
        for &(at, id, data) in placed {
            codes[cell(at)] = id << 4 | u16::from(data);
        }
        let document = fastnbt::to_bytes(&legacy_section(0, &codes)).unwrap();
        let section = blocks(None, &document, None).unwrap().unwrap();
        placed
            .iter()
            .map(|&(at, ..)| section.get(cell(at)).as_str().replace("minecraft:", ""))
            .collect()
    }

    #[test]
    fn the_table_is_sorted_and_names_known_blocks() {
        assert!(KNOWN.is_sorted_by(|a, b| a.code < b.code));
        assert!(KNOWN.iter().all(|known| known.state.facts().is_some()));
    }

    #[test]
    fn data_values_and_added_bits_count() {
        let states = decoded(&[
            ([0, 0, 0], 44, 8),
            ([2, 0, 0], 35, 14),
            ([4, 0, 0], 1, 15),
            ([5, 0, 0], 700, 2),
        ]);
        assert_eq!(states, ["smooth_stone_slab[type=top]", "red_wool", "stone", "legacy:700"]);
    }

    #[test]
    fn halves_learn_from_each_other() {
        let states = decoded(&[
            ([1, 1, 1], 175, 4),
            ([1, 2, 1], 175, 10),
            ([5, 1, 1], 64, 1),
            ([5, 2, 1], 64, 8),
        ]);
        assert_eq!(states[1], "rose_bush[half=upper]");
        assert_eq!(states[3], "oak_door[facing=south,half=upper,hinge=left]");
    }

    #[test]
    fn a_fence_joins_fences_and_walls_of_stone() {
        let states = decoded(&[
            ([5, 1, 5], 85, 0),
            ([6, 1, 5], 85, 0),
            ([5, 1, 4], 1, 0),
            ([4, 1, 5], 37, 0),
        ]);
        assert_eq!(states[0], "oak_fence[east=true,north=true,south=false,west=false]");
    }
}
