//! Finds the blocks of a build that are wrong or missing.

use std::path::PathBuf;

use glam::{DVec3, IVec2, IVec3};

pub use super::compare::FaultKind;
use super::compare::{Verdict, compare};
use super::survey::map_corner;
use super::{naming_schematic, read_upgraded, terrain_of};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::fs::pattern;
use crate::geom::WORLD_EDGE;
use crate::job::{Session, counted};
use crate::map_color::MAP_SIZE;
use crate::mapart::schematic::Schematic;
use crate::message::message;
use crate::setting::Setting;

/// The most faults that are listed: every block of a map, and its supports.
const FAULTS_LISTED: usize = 50_000;

pub struct VerifyJob {
    pub schematic: PathBuf,
    /// The save in which it is built.
    pub save: PathBuf,
    /// Where the schematic's least corner lies: its west, bottom and north.
    pub at: [f64; 3],
    pub dimension: Option<String>,
}

pub struct VerifyOutput {
    /// How many the schematic has.
    pub blocks: usize,
    pub wrong: usize,
    pub missing: usize,
    pub extra: usize,
    /// The first 50,000 at most, by kind and then in the order of building.
    pub faults: Vec<Fault>,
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
        let corner = self.corner()?;
        let path = pattern::expand_to_one(&self.schematic)?;
        let other = || Error::reading(&path, "it is not a .litematic, .schem or .nbt schematic");
        let schematic = read_upgraded(&path, cx)?.ok_or_else(other)?;
        let save = session.begin(cx).save(&self.save)?;
        let terrain = terrain_of(&save, self.dimension.as_deref())?;
        let verdict = compare(&schematic, &terrain, corner, cx)
            .map_err(|error| naming_schematic(error, &path))?;
        warn(&schematic, corner, &verdict, cx);

        let faults = verdict.faults.iter().take(FAULTS_LISTED).map(|fault| Fault {
            kind: fault.kind,
            at: fault.at.into(),
            expected: schematic.palette[usize::from(fault.expected)].as_str().to_owned(),
            found: fault.found.as_str().to_owned(),
        });
        Ok(VerifyOutput {
            blocks: schematic.blocks.len(),
            wrong: verdict.count(FaultKind::Wrong),
            missing: verdict.count(FaultKind::Missing),
            extra: verdict.count(FaultKind::Extra),
            faults: faults.collect(),
        })
    }

    fn corner(&self) -> Result<IVec3> {
        let point = DVec3::from(self.at);
        if !point.abs().cmple(DVec3::splat(WORLD_EDGE)).all() {
            let cause = format!(" is beyond the edge of the world, at {WORLD_EDGE}");
            return Err(Error::usage(message![Setting::At, cause]));
        }
        Ok(point.floor().as_ivec3())
    }
}

fn warn(schematic: &Schematic, corner: IVec3, verdict: &Verdict, cx: &Context) {
    let [width, _, length] = schematic.size.map(u32::from);
    let is_of_whole_maps = width % MAP_SIZE == 0 && length % MAP_SIZE == 1;
    let first_pixel = IVec2::new(corner.x, corner.z + 1);
    let on_grid = map_corner(first_pixel + MAP_SIZE as i32 / 2);
    if is_of_whole_maps && on_grid != first_pixel {
        let nearest = format!("x {}, z {}", on_grid.x, on_grid.y - 1);
        cx.warn(message![
            Setting::At,
            " is off the map grid, where the nearest corner is ",
            nearest
        ]);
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
