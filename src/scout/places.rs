//! Ranks the places of a census. Every weight here was tuned by eye, on real saves.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use glam::{DVec3, IVec3};
use glob::Pattern;

use super::census::{Census, around, chunks_apart};
use super::floating::{self, Clump};
use super::land::Land;
use super::plot::{Outline, Plot, Spread};
use crate::error::Result;
use crate::geom::ChunkPos;
use crate::table;

const MAX_BUILDS: usize = 12;
const MAX_LANDMARKS: usize = 5;
const MAX_FLOATING: usize = 5;
const MAX_PLAYERS: usize = 4;

/// A build reaches this many chunks from its densest one. A town is then several places.
const BUILD_RADIUS: i32 = 2;

/// Less craft than this is a stray torch or two.
const LEAST_CRAFT: f32 = 12.0;

/// So many block entities under the ground, in a chunk with no structure, are somebody's base.
const LEAST_CELLAR: usize = 5;

/// Land is judged this many chunks to each side.
const LAND_RADIUS: i32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum PlaceKind {
    Build,
    Structure,
    Land,
    Player,
    Spawn,
}

#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub name: String,
    pub kind: PlaceKind,
    /// Why it is worth seeing, in words.
    pub reason: String,
    pub center: DVec3,
    /// Half the sides of the box that a picture should hold.
    pub(super) half_size: DVec3,
    /// From 0 to about 1.
    pub(super) worth: f32,
}

impl Place {
    /// Whether its built blocks are the subject, and not the land around them.
    pub(super) fn is_built(&self) -> bool {
        matches!(self.kind, PlaceKind::Build | PlaceKind::Structure)
    }
}

struct Structure {
    patterns: Vec<Pattern>,
    name: &'static str,
    worth: f32,
}

static STRUCTURES: LazyLock<Vec<Structure>> = LazyLock::new(|| {
    let compile = |text| Pattern::new(text).expect("structures.tsv holds patterns");
    let rows = table::rows(include_str!("../../palettes/structures.tsv"));
    rows.map(|[patterns, name, worth]| Structure {
        patterns: patterns.split(' ').map(compile).collect(),
        name,
        worth: worth.parse().expect("structures.tsv holds numbers"),
    })
    .collect()
});

/// The best first. `players` are names and feet, and `decorations` counts the item frames, paintings and
/// armour stands in some chunks.
pub(crate) fn places(
    land: &Land,
    census: &Census,
    players: &[(String, DVec3)],
    spawn: Option<DVec3>,
    decorations: impl Fn(&[ChunkPos]) -> Result<usize>,
) -> Result<Vec<Place>> {
    let mut places = Vec::new();
    for chunks in built_clusters(census) {
        places.push(build(census, &chunks, decorations(&chunks)?));
    }
    places.extend(cellars(census));
    places.extend(landmarks(census));
    let is_saved =
        |feet: &DVec3| census.plot(ChunkPos::of_block(feet.floor().as_ivec3())).is_some();
    for (name, feet) in players.iter().filter(|(_, feet)| is_saved(feet)).take(MAX_PLAYERS) {
        places.push(spot(name, PlaceKind::Player, "where a player stands", *feet, 0.26));
    }
    places.extend(
        spawn
            .filter(is_saved)
            .map(|feet| spot("Spawn", PlaceKind::Spawn, "where players begin", feet, 0.22)),
    );
    places.extend(floating::clumps(land, census)?.into_iter().take(MAX_FLOATING).map(afloat));
    places.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    Ok(places)
}

/// Rises from 0 towards 1, and is a half at `half`.
fn saturating(amount: f32, half: f32) -> f32 {
    amount / (amount + half)
}

fn spot(name: &str, kind: PlaceKind, reason: &str, feet: DVec3, worth: f32) -> Place {
    let half_size = DVec3::new(14.0, 8.0, 14.0);
    Place { name: name.to_owned(), kind, reason: reason.to_owned(), center: feet, half_size, worth }
}

fn afloat(Clump { spread, blocks, richness }: Clump) -> Place {
    const LEAST_ISLAND: usize = 60;
    Place {
        name: if blocks >= LEAST_ISLAND { "Floating island" } else { "Floating blocks" }.to_owned(),
        kind: PlaceKind::Land,
        reason: format!("{blocks} block{} in the void", if blocks == 1 { "" } else { "s" }),
        center: spread.center(),
        half_size: spread.half_size().max(DVec3::ONE),
        worth: 0.7 * saturating(richness, 30.0),
    }
}

/// The chunks of each of the densest builds.
fn built_clusters(census: &Census) -> Vec<Vec<ChunkPos>> {
    let density = |pos| census.plots_around(pos, 1).map(|(_, plot)| plot.craft).sum::<f32>();
    let built = census.plots().filter(|(_, plot)| plot.craft > 0.0);
    let mut seeds: Vec<_> = built.map(|(pos, plot)| (density(pos) + plot.craft, pos)).collect();
    seeds.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut taken = BTreeSet::new();
    let mut clusters = Vec::new();
    for (_, seed) in seeds {
        if clusters.len() == MAX_BUILDS {
            break;
        }
        if taken.contains(&seed) {
            continue;
        }
        let near = census.plots_around(seed, BUILD_RADIUS).filter(|(pos, _)| !taken.contains(pos));
        let near: Vec<_> = near.filter(|(_, plot)| plot.craft > 0.0).collect();
        if near.iter().map(|(_, plot)| plot.craft).sum::<f32>() >= LEAST_CRAFT {
            clusters.push(near.into_iter().map(|(pos, _)| pos).collect());
            taken.extend(around(seed, BUILD_RADIUS + 1));
        }
    }
    clusters
}

fn build(census: &Census, chunks: &[ChunkPos], decorations: usize) -> Place {
    const TICKS_AN_HOUR: f32 = 72_000.0;
    let plots: Vec<_> = chunks.iter().filter_map(|&pos| census.plot(pos)).collect();
    let mut spread = Spread::default();
    for plot in &plots {
        // Squared, so that the frame goes to the houses and not to the roads between them.
        spread.add(plot.built.weighing(f64::from(plot.craft).powi(2)));
    }
    let craft: f32 = plots.iter().map(|plot| plot.craft).sum();
    let block_entities: usize = plots.iter().map(|plot| plot.traces.block_entities.len()).sum();
    let hours = plots.iter().map(|plot| plot.traces.inhabited_ticks).max().unwrap_or(0).max(0)
        as f32
        / TICKS_AN_HOUR;
    let worth = 0.15
        + 0.65 * saturating(craft, 150.0)
        + 0.15 * saturating(hours, 2.0)
        + 0.1 * saturating(block_entities as f32, 20.0)
        + 0.1 * saturating(decorations as f32, 8.0);

    let mut reasons = vec!["blocks that terrain does not make".to_owned()];
    if block_entities > 1 {
        reasons.push(format!("{block_entities} chests, signs and the like"));
    }
    if decorations > 1 {
        reasons.push(format!("{decorations} frames and stands"));
    }
    if hours >= 2.0 {
        reasons.push(format!("{hours:.0} hours spent nearby"));
    }
    let place = Place {
        name: "Build".to_owned(),
        kind: PlaceKind::Build,
        reason: reasons.join(", "),
        center: spread.center(),
        half_size: spread.half_size().max(DVec3::splat(4.0)),
        worth,
    };
    match structure_of(&plots) {
        Some((name, weight)) => Place {
            name,
            kind: PlaceKind::Structure,
            reason: "a generated structure".to_owned(),
            worth: (worth + 0.1) * weight,
            ..place
        },
        None => place,
    }
}

/// The name and worth of the structure that reaches into the most crafted of these chunks.
fn structure_of(plots: &[&Plot]) -> Option<(String, f32)> {
    const MODDED_WORTH: f32 = 0.8;
    let ids = &plots.iter().max_by(|a, b| a.craft.total_cmp(&b.craft))?.traces.structures;
    let is_here = |structure: &&Structure| {
        ids.iter().any(|id| structure.patterns.iter().any(|it| it.matches(id)))
    };
    if let Some(structure) = STRUCTURES.iter().find(is_here) {
        return Some((structure.name.to_owned(), structure.worth));
    }
    let (_, modded) = ids.iter().find_map(|id| id.split_once(':'))?;
    let mut letters = modded.chars().map(|c| if c == '_' { ' ' } else { c });
    Some((letters.next()?.to_uppercase().chain(letters).collect(), MODDED_WORTH))
}

/// The fullest room under the ground, if there is one.
fn cellars(census: &Census) -> Option<Place> {
    let buried = |plot: &Plot| -> Vec<IVec3> {
        let lowest = plot.solid_tops().map(|top| i32::from(top.y)).min().unwrap_or(i32::MIN);
        plot.traces.block_entities.iter().copied().filter(|at| at.y < lowest).collect()
    };
    // Mineshafts reach into most chunks, but hold only loot and spawners.
    let is_wild = |plot: &Plot| plot.traces.structures.iter().all(|id| id.starts_with("mineshaft"));
    let candidates = census.plots().filter(|(_, plot)| is_wild(plot) && plot.headroom.is_none());
    let blocks = candidates.map(|(_, plot)| buried(plot)).max_by_key(Vec::len)?;
    let mut spread = Spread::default();
    blocks.iter().for_each(|at| spread.add(Spread::point(at.as_dvec3() + 0.5, 1.0)));
    (blocks.len() >= LEAST_CELLAR).then(|| Place {
        name: "Underground base".to_owned(),
        kind: PlaceKind::Build,
        reason: format!("{} chests, signs and the like under the ground", blocks.len()),
        center: spread.center() + DVec3::Y,
        half_size: spread.half_size().max(DVec3::splat(3.0)),
        worth: 0.2 + 0.3 * saturating(blocks.len() as f32, 20.0),
    })
}

/// The most striking stretches of land, well apart.
fn landmarks(census: &Census) -> Vec<Place> {
    let radius = LAND_RADIUS.max(census.stride);
    let mut ranked: Vec<_> =
        census.plots().filter_map(|(pos, _)| Some((pos, landmark(census, pos, radius)?))).collect();
    ranked.sort_by(|a, b| b.1.worth.total_cmp(&a.1.worth));
    let mut chosen: Vec<(ChunkPos, Place)> = Vec::new();
    for (pos, mut place) in ranked {
        if chosen.len() < MAX_LANDMARKS
            && chosen.iter().all(|&(other, _)| chunks_apart(other, pos) > 2 * radius + 1)
        {
            // More of the same is worth less.
            place.worth *= 0.8_f32
                .powi(chosen.iter().filter(|(_, other)| other.name == place.name).count() as i32);
            chosen.push((pos, place));
        }
    }
    chosen.into_iter().map(|(_, place)| place).collect()
}

fn landmark(census: &Census, pos: ChunkPos, radius: i32) -> Option<Place> {
    let plot = census.plot(pos).filter(|plot| plot.outline.void < 0.5)?;
    let height = plot.outline.height?;
    let near: Vec<_> = census.plots_around(pos, radius).map(|(_, plot)| plot.outline).collect();
    let mean = |of: fn(&Outline) -> f32| near.iter().map(of).sum::<f32>() / near.len() as f32;
    let lowest = near.iter().filter_map(|it| it.height).fold(height, f32::min);
    let highest = near.iter().filter_map(|it| it.height).fold(height, f32::max);
    let rise = height - lowest;
    let water = mean(|it| it.water);
    let shore = 4.0 * water * (1.0 - water);
    let colors = near.iter().fold(0, |all, it| all | it.colors).count_ones() as f32;
    // Near the rim of what is saved, most views would show the rim.
    let ring = around(pos, 1)
        .map(|step| ChunkPos { x: pos.x + (step.x - pos.x) * 6, z: pos.z + (step.z - pos.z) * 6 });
    let inland = ring.filter(|&pos| census.plot_or_nearest(pos).is_some()).count() as f32 / 9.0;
    let openness = plot.headroom.map_or(1.0, |gap| saturating(gap, 20.0) * 1.5);
    let beauty =
        0.05 + 0.38 * saturating(rise, 30.0) + 0.14 * shore + 0.12 * saturating(colors, 8.0);

    let (name, reason) = match plot.headroom {
        Some(gap) => ("Cavern", format!("open space {gap:.0} blocks high")),
        None if rise >= 20.0 && shore > 0.4 => {
            ("Cliffs", format!("land that rises {rise:.0} blocks from the water"))
        }
        None if rise >= 20.0 && height >= highest - 5.0 => {
            ("Peak", format!("{rise:.0} blocks above its surroundings"))
        }
        None if rise >= 20.0 => ("Hillside", format!("land that rises {rise:.0} blocks")),
        None if shore > 0.4 => ("Shore", "where land and water meet".to_owned()),
        None if mean(|it| it.trees) > 0.3 => ("Forest", "a stretch of woods".to_owned()),
        None => ("Open land", "the most varied land around".to_owned()),
    };
    // The Nether's fog hides what is far.
    let reach = if plot.headroom.is_some() { 18.0 } else { 36.0 };
    let y = plot.headroom.map_or(height - rise / 3.0, |gap| height + gap / 4.0);
    Some(Place {
        name: name.to_owned(),
        kind: PlaceKind::Land,
        reason,
        center: DVec3::new(f64::from(pos.x) * 16.0 + 8.0, y.into(), f64::from(pos.z) * 16.0 + 8.0),
        half_size: DVec3::new(reach, f64::from(rise / 2.0).max(10.0), reach),
        worth: beauty * inland.powi(2).max(0.2) * openness,
    })
}
