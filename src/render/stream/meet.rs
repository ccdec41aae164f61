//! Meets one ray with what a cell holds.

use glam::{Vec2, Vec3, Vec3A, Vec4};

use super::walk::Passage;
use super::{End, Purpose, Ray};
use crate::render::optics::{absorption_of_water, transmittance};
use crate::scene::bricks::{Content, Facet, Opacity, QuadPack};

/// Faces and cells are grown by this, so that no ray slips between two.
const MARGIN: f32 = 2e-4;

/// How far off the depth of a wall may be, as a share of it.
const ROUNDING: f32 = 1e-6;

/// Of two faces this close, the later shows.
const SAME_PLANE: f32 = 2e-5;

/// How near a hit may come to a face's edge, which keeps out the texels beyond it.
const INSIDE_EDGES: [Vec2; 2] = [Vec2::splat(0.0005), Vec2::splat(0.9995)];

/// Tells whether the ray ends there.
#[inline(always)]
pub(super) fn cell<'a>(ray: &mut Ray<'a>, passage: &Passage<'a>, purpose: Purpose) -> bool {
    let Passage { brick, entry, .. } = *passage;
    match *brick.content(passage.cell) {
        Content::Cube(ref sides) => {
            let side = |axis: usize| sides[axis][usize::from(ray.direction[axis] < 0.0)];
            ray.end =
                match passage.entry_axis(ray).and_then(|it| brick.facets.get(side(it) as usize)) {
                    Some(facet) if purpose == Purpose::Light => End::Face(facet, Vec2::ZERO),
                    Some(facet) => {
                        End::Face(facet, on_whole_side(facet, ray.at(entry) - passage.corner))
                    }
                    None => End::Buried,
                };
            ray.far = entry;
            true
        }
        Content::Quads { packs: [first, end], is_opaque } => {
            let packs = &brick.packs[first as usize..end as usize];
            let is_hit = quads(ray, passage, packs, purpose);
            if is_opaque && !is_hit {
                (ray.far, ray.end) = (entry, End::Buried);
            }
            is_hit || is_opaque
        }
    }
}

/// Such a side starts at one of the cell's corners, and its edges run along the axes.
#[inline(always)]
fn on_whole_side(facet: &Facet<'_>, in_cell: Vec3A) -> Vec2 {
    let from_middle = in_cell - 0.5;
    let point =
        Vec2::new(from_middle.dot(facet.duals[0].into()), from_middle.dot(facet.duals[1].into()))
            + 0.5;
    point.max(INSIDE_EDGES[0]).min(INSIDE_EDGES[1])
}

#[inline(always)]
fn quads<'a>(
    ray: &mut Ray<'a>,
    passage: &Passage<'a>,
    packs: &[QuadPack],
    purpose: Purpose,
) -> bool {
    let (entry, facets) = (passage.entry, &passage.brick.facets);
    // Distances are counted from the entry, which keeps them small and exact.
    let start = ray.at(entry) - passage.corner;
    let far = (passage.exit * (1.0 + ROUNDING) + MARGIN).min(ray.far) - entry;
    let mut near = (ray.near - entry).max(-MARGIN - entry * ROUNDING);
    while let Some(Crossing { distance, facet, point }) =
        nearest(start, ray.direction, [near, far], packs, facets, purpose)
    {
        if purpose == Purpose::Sight || !pass(ray, entry + distance, facet, point) {
            (ray.far, ray.end) = (entry + distance, End::Face(facet, point));
            return true;
        }
        near = distance + MARGIN;
        ray.near = entry + near;
    }
    false
}

struct Crossing<'a> {
    distance: f32,
    facet: &'a Facet<'a>,
    point: Vec2,
}

#[inline(always)]
fn nearest<'a>(
    start: Vec3A,
    direction: Vec3A,
    [near, mut far]: [f32; 2],
    packs: &[QuadPack],
    facets: &'a [Facet<'a>],
    purpose: Purpose,
) -> Option<Crossing<'a>> {
    let start = each_axis!(axis => Vec4::splat(start[axis]));
    let direction = each_axis!(axis => Vec4::splat(direction[axis]));
    let mut found = None;
    for pack in packs {
        let speed = dot(&pack.height, direction);
        let distances = -(dot(&pack.height, start) + pack.height[3]) / speed;
        let points = each_axis!(axis => start[axis] + direction[axis] * distances);
        let (s, t) = (dot(&pack.s, points) + pack.s[3], dot(&pack.t, points) + pack.t[3]);
        let is_within = (s - 0.5).abs().max((t - 0.5).abs()).cmple(Vec4::splat(0.5 + MARGIN));
        let is_ahead = speed.cmplt(Vec4::ZERO) & distances.cmpgt(Vec4::splat(near));
        let mut lanes = (is_within & is_ahead & distances.cmple(Vec4::splat(far))).bitmask();
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize % 4;
            lanes &= lanes - 1;
            let (distance, facet) = (distances[lane], &facets[pack.facets[lane] as usize]);
            let point = Vec2::new(s[lane], t[lane]).max(INSIDE_EDGES[0]).min(INSIDE_EDGES[1]);
            if distance <= far && is_there(facet, point, purpose) {
                far = distance + SAME_PLANE;
                found = Some(Crossing { distance, facet, point });
            }
        }
    }
    found
}

#[inline(always)]
fn dot(row: &[Vec4; 4], [x, y, z]: [Vec4; 3]) -> Vec4 {
    row[0] * x + row[1] * y + row[2] * z
}

#[inline(always)]
fn is_there(facet: &Facet<'_>, point: Vec2, purpose: Purpose) -> bool {
    let is_trimmed = facet.trim != Vec3::Z && facet.trim.dot(point.extend(1.0)) < -MARGIN;
    !is_trimmed
        && (purpose == Purpose::Sight || facet.casts_shadow())
        && match facet.opacity {
            Opacity::CutOut | Opacity::Blended(0.0) => facet.color_at(point) >> 24 != 0,
            // Glass mirrors even where it is clear.
            Opacity::Opaque | Opacity::Blended(_) | Opacity::Water { .. } => true,
        }
}

/// Takes a ray through a face, if light can pass there.
#[inline(always)]
fn pass(ray: &mut Ray<'_>, distance: f32, facet: &Facet<'_>, point: Vec2) -> bool {
    match facet.opacity {
        Opacity::Opaque | Opacity::CutOut => return false,
        Opacity::Water { is_way_in } => {
            ray.weight = ray.weight_at(distance);
            ray.absorption = if is_way_in { absorption_of_water(facet.tint) } else { Vec3A::ZERO };
        }
        Opacity::Blended(clarity) => {
            let texel = facet.color_at(point);
            if texel >> 24 == 255 {
                return false;
            }
            ray.weight = ray.weight_at(distance) * transmittance(texel, facet.tint, clarity);
            // Water has no face to be left by where it lies against glass.
            ray.absorption *= f32::from(clarity == 0.0);
        }
    }
    true
}
