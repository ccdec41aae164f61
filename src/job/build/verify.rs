//! Finds the blocks of a build that are wrong or missing.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;

use glam::{DVec3, IVec2, IVec3};

pub use super::compare::FaultKind;
use super::compare::{Verdict, compare};
use super::locate::Locator;
use super::survey::{home, map_corner};
use super::{naming_schematic, read_upgraded, terrain_of};
use crate::cancel;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::fs::pattern;
use crate::geom::WORLD_EDGE;
use crate::job::{Session, counted};
use crate::map_color::MAP_SIZE;
use crate::mapart::schematic::Schematic;
use crate::message::message;
use crate::setting::Setting;
use crate::world::Terrain;

/// The most faults that are listed: every block of a map, and its supports.
const FAULTS_LISTED: usize = 50_000;

pub struct VerifyJob {
    pub schematic: PathBuf,
    /// The save in which it is built.
    pub save: PathBuf,
    /// About where the schematic's least corner lies: its west, bottom and north. Without it, the save
    /// is searched.
    pub at: Option<[f64; 3]>,
    pub dimension: Option<String>,
}

pub struct VerifyOutput {
    /// Where the least corner was taken to lie.
    pub at: [i32; 3],
    /// How many the schematic has.
    pub blocks: usize,
    pub total: Tally,
    /// The maps that have faults, by column and row, row by row.
    pub by_map: Vec<([u32; 2], Tally)>,
    /// The block that should be there, or that is extra. From most faults to fewest.
    pub by_block: Vec<(String, Tally)>,
    /// The first 50,000 at most, by kind and then in the order of building.
    pub faults: Vec<Fault>,
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub wrong: usize,
    pub missing: usize,
    pub extra: usize,
}

pub struct Fault {
    pub kind: FaultKind,
    pub at: [i32; 3],
    /// Block states, as commands spell them.
    pub expected: String,
    pub found: String,
}

impl VerifyJob {
    pub fn run(&self, session: &Session, cx: &Context) -> Result<VerifyOutput> {
        let given = self.at.map(block_of).transpose()?;
        let path = pattern::expand_to_one(&self.schematic)?;
        let other = || Error::reading(&path, "it is not a .litematic, .schem or .nbt schematic");
        let schematic = read_upgraded(&path, cx)?.ok_or_else(other)?;
        let save = session.begin(cx).save(&self.save)?;
        let terrain = terrain_of(&save, self.dimension.as_deref())?;
        let checked = match given {
            Some(given) => check_around(&schematic, &terrain, given, cx),
            None => check_anywhere(&schematic, &terrain, home(&save), cx),
        };
        let (corner, verdict) = checked.map_err(|error| naming_schematic(error, &path))?;
        warn(&schematic, corner, &verdict, cx);
        VerifyOutput::new(&schematic, corner, &verdict, cx)
    }
}

fn block_of(point: [f64; 3]) -> Result<IVec3> {
    let point = DVec3::from(point);
    if !point.abs().cmple(DVec3::splat(WORLD_EDGE)).all() {
        let cause = format!(" is beyond the edge of the world, at {WORLD_EDGE}");
        return Err(Error::usage(message![Setting::At, cause]));
    }
    Ok(point.floor().as_ivec3())
}

/// At the given corner, unless more blocks are right at one nearby.
fn check_around(
    schematic: &Schematic,
    terrain: &Terrain,
    given: IVec3,
    cx: &Context,
) -> Result<(IVec3, Verdict)> {
    let verdict = compare(schematic, terrain, given, cx)?;
    if verdict.misplaced() == 0 {
        return Ok((given, verdict));
    }
    let nearby = Locator::new(schematic, terrain, cx)?.around(given)?;
    if let Some(found @ IVec3 { x, y, z }) = nearby.filter(|&found| found != given) {
        let there = compare(schematic, terrain, found, cx)?;
        if there.misplaced() < verdict.misplaced() {
            let moved =
                format!(" is a little off: the build stands at {x},{y},{z}, and is checked there");
            cx.warn(message![Setting::At, moved]);
            return Ok((found, there));
        }
    }
    if nearby.is_none() && verdict.misplaced() > schematic.blocks.len() / 10 * 9 {
        cx.note(message![
            "little of the build is there; without ",
            Setting::At,
            ", the save is searched"
        ]);
    }
    Ok((given, verdict))
}

fn check_anywhere(
    schematic: &Schematic,
    terrain: &Terrain,
    home: IVec2,
    cx: &Context,
) -> Result<(IVec3, Verdict)> {
    let Some(corner) = Locator::new(schematic, terrain, cx)?.anywhere(home)? else {
        return Err(Error::failure(message![
            format!("no build of it was found in {}; give its corner as ", terrain.dimension()),
            Setting::At,
            ", or check ",
            Setting::Dimension
        ]));
    };
    Ok((corner, compare(schematic, terrain, corner, cx)?))
}

impl VerifyOutput {
    fn new(schematic: &Schematic, corner: IVec3, verdict: &Verdict, cx: &Context) -> Result<Self> {
        let expected = |index: u16| &schematic.palette[usize::from(index)];
        let mut total = Tally::default();
        let mut by_map = BTreeMap::<_, Tally>::new();
        let mut by_block = BTreeMap::<_, Tally>::new();
        for band in cancel::bands(&verdict.faults, cx) {
            for fault in band? {
                let within = (fault.at - corner).as_uvec3();
                // The north row counts towards the top maps.
                let map = [within.z.saturating_sub(1), within.x].map(|side| side / MAP_SIZE);
                let block = match fault.kind {
                    FaultKind::Extra => fault.found.name(),
                    _ => expected(fault.expected).name(),
                };
                total.add(fault.kind);
                by_map.entry(map).or_default().add(fault.kind);
                by_block.entry(block).or_default().add(fault.kind);
            }
        }
        let mut by_block: Vec<_> =
            by_block.into_iter().map(|(block, tally)| (block.to_owned(), tally)).collect();
        by_block.sort_by_key(|(_, tally)| Reverse(tally.sum()));
        let faults = verdict.faults.iter().take(FAULTS_LISTED).map(|fault| Fault {
            kind: fault.kind,
            at: fault.at.into(),
            expected: expected(fault.expected).as_str().to_owned(),
            found: fault.found.as_str().to_owned(),
        });
        Ok(Self {
            at: corner.into(),
            blocks: schematic.blocks.len(),
            total,
            by_map: by_map.into_iter().map(|([row, col], tally)| ([col, row], tally)).collect(),
            by_block,
            faults: faults.collect(),
        })
    }
}

impl Tally {
    pub fn sum(self) -> usize {
        self.wrong + self.missing + self.extra
    }

    fn add(&mut self, kind: FaultKind) {
        match kind {
            FaultKind::Wrong => self.wrong += 1,
            FaultKind::Missing => self.missing += 1,
            FaultKind::Extra => self.extra += 1,
        }
    }
}

fn warn(schematic: &Schematic, corner: IVec3, verdict: &Verdict, cx: &Context) {
    let [width, _, length] = schematic.size.map(u32::from);
    let is_of_whole_maps = width % MAP_SIZE == 0 && length % MAP_SIZE == 1;
    let first_pixel = IVec2::new(corner.x, corner.z + 1);
    let on_grid = map_corner(first_pixel + MAP_SIZE as i32 / 2);
    if is_of_whole_maps && on_grid != first_pixel {
        let nearest = format!("x {}, z {}", on_grid.x, on_grid.y - 1);
        cx.warn(format!("the build is off the map grid, where the nearest corner is {nearest}"));
    }
    if verdict.absent_chunks > 0 {
        let lacks =
            format!("the save lacks {} under the build", counted(verdict.absent_chunks, "chunk"));
        cx.warn(message![lacks, "; check ", Setting::At, " and ", Setting::Dimension]);
    }
    if let Some(IVec3 { x, y, z }) = verdict.overhead.first() {
        let pixels = counted(verdict.overhead.len(), "pixel");
        cx.warn(format!("blocks overhead hide {pixels} from a map, as at {x},{y},{z}"));
    }
}
