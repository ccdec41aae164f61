//! Small things that float in the void, as on a skyblock map or in a lobby.

use std::cmp::Reverse;
use std::collections::HashSet;

use glam::{DVec3, IVec3};

use super::census::Census;
use super::land::Land;
use super::plot::Spread;
use super::site::Site;
use crate::error::Result;

/// How many of the thickest spots are followed up.
const SEEDS: usize = 64;

/// Anything of more blocks is land, which is found in other ways.
const MAX_BLOCKS: usize = 3000;

/// No clump is followed farther.
const REACH: f64 = 48.0;

/// Blocks that hang together.
pub(super) struct Clump {
    pub spread: Spread,
    pub blocks: usize,
    /// As a plot's: it grows with the number of colours more than with the number of blocks.
    pub richness: f32,
}

/// The richest first.
pub(super) fn clumps(land: &Land, census: &Census) -> Result<Vec<Clump>> {
    let mut sparse: Vec<_> = census.plots().filter(|(_, plot)| plot.outline.void > 0.5).collect();
    sparse.sort_by_key(|(_, plot)| Reverse(plot.outline.colors.count_ones()));
    let mut seen = HashSet::new();
    let mut clumps = Vec::new();
    for seed in sparse
        .into_iter()
        .take(SEEDS)
        .flat_map(|(pos, plot)| plot.top_blocks(pos).collect::<Vec<_>>())
    {
        if !seen.contains(&seed) {
            let site = Site::new(land, seed.as_dvec3(), REACH, None);
            clumps.extend(follow(&site, seed, &mut seen));
            site.finish()?;
        }
    }
    clumps.sort_by(|a, b| b.richness.total_cmp(&a.richness));
    Ok(clumps)
}

/// `None` if the blocks are too many, or are part of something that had too many.
fn follow(site: &Site, seed: IVec3, seen: &mut HashSet<IVec3>) -> Option<Clump> {
    let mut own = HashSet::from([seed]);
    let mut frontier = vec![seed];
    let mut spread = Spread::default();
    let mut counts = [0.0_f32; 64];
    let mut is_whole = true;
    while is_whole && let Some(at) = frontier.pop() {
        let Some(cell) = site.block(at) else { continue };
        spread.add(Spread::point(at.as_dvec3() + DVec3::splat(0.5), 1.0));
        counts[usize::from(cell.color.0 % 64)] += 1.0;
        // Corners count, as a tree's branches often touch by no more.
        let next = (0..27).map(|step| at + IVec3::new(step % 3, step / 3 % 3, step / 9) - 1);
        frontier.extend(next.filter(|&at| site.block(at).is_some() && own.insert(at)));
        is_whole = own.len() <= MAX_BLOCKS && !seen.contains(&at);
    }
    let clump = Clump {
        spread,
        blocks: own.len(),
        richness: counts.iter().map(|count| count.sqrt()).sum(),
    };
    seen.extend(own);
    is_whole.then_some(clump)
}
