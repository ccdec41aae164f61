//! Answers what each of many unrelated rays hits among the [`Bricks`].
//!
//! One ray's steps depend on each other, so alone it would keep the processor waiting. Here all rays take one step
//! in turn, and those that have come to an occupied cell are then met with its faces.

mod meet;
mod walk;

use fearless_simd::{Level, Simd};
use glam::{Vec2, Vec3A};

use self::walk::{NearBricks, Walk};
use super::optics::decay;
use crate::scene::bricks::{Brick, Bricks, Cell, Facet};

/// The points `origin + distance * direction`, from `near` to `far`.
#[derive(Clone, Copy)]
pub(super) struct Ray<'a> {
    pub origin: Vec3A,
    /// Of unit length.
    pub direction: Vec3A,
    /// What the light that it finds is worth. Whatever it passes through lowers this.
    pub weight: Vec3A,
    /// For each block of the water that it is in; zero in air.
    pub absorption: Vec3A,
    /// It moves up to the last surface that was passed.
    pub near: f32,
    /// It moves down to what was hit.
    pub far: f32,
    pub end: End<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum End<'a> {
    /// It met nothing.
    Free,
    /// It started within a block.
    Buried,
    /// With the point (s, t), which only [`Purpose::Sight`] can rely on.
    Face(&'a Facet<'a>, Vec2),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Rays end on water and glass too.
    Sight,
    /// Rays go straight through water and glass, and are tinted by them.
    Light,
}

/// Serves one thread.
pub(super) struct Tracer<'a> {
    level: Level,
    bricks: NearBricks<'a>,
    walks: Vec<Walk>,
    moving: Vec<Step>,
    /// The numbers of the rays that stand in occupied cells.
    arrived: Vec<(u32, &'a Brick<'a>, Cell)>,
}

/// A ray that is under way, and what [`Walk::leap`] is to be given for it.
#[derive(Clone, Copy, Default)]
struct Step {
    number: u32,
    gap: u32,
    beyond: u32,
}

impl Ray<'_> {
    /// In air, and with a weight of 1.
    #[inline(always)]
    pub fn new(origin: Vec3A, direction: Vec3A, far: f32) -> Self {
        let (weight, absorption) = (Vec3A::ONE, Vec3A::ZERO);
        Self { origin, direction, weight, absorption, near: 0.0, far, end: End::Free }
    }

    #[inline(always)]
    pub fn at(&self, distance: f32) -> Vec3A {
        self.origin + self.direction * distance
    }

    #[inline(always)]
    pub fn is_wet(&self) -> bool {
        self.absorption.x > 0.0
    }

    /// Its weight after the water up to a distance.
    #[inline(always)]
    pub fn weight_at(&self, distance: f32) -> Vec3A {
        if self.is_wet() {
            self.weight * decay(self.absorption * (distance - self.near).max(0.0))
        } else {
            self.weight
        }
    }

    /// How far from what it hit a new ray must start, to be clear of rounding.
    #[inline(always)]
    pub fn clearance(&self) -> f32 {
        2e-5 + (self.origin.abs().max_element() + self.far) * 4e-7
    }
}

impl<'a> Tracer<'a> {
    pub fn new(level: Level, bricks: &'a Bricks<'a>) -> Self {
        let (walks, moving, arrived) = Default::default();
        Self { level, bricks: NearBricks::new(bricks), walks, moving, arrived }
    }

    pub fn trace(&mut self, rays: &mut [Ray<'a>], purpose: Purpose) {
        with_simd!(self.level, simd => vectorized!(simd, self.trace_with(simd, rays, purpose)));
    }

    #[inline(always)]
    fn trace_with<S: Simd>(&mut self, simd: S, rays: &mut [Ray<'a>], purpose: Purpose) {
        let Self { bricks, walks, moving, arrived, .. } = self;
        walks.resize(rays.len(), Walk::default());
        moving.resize(rays.len(), Step::default());
        arrived.resize(rays.len(), (0, bricks.empty(), Cell::OPEN));
        let (walks, moving, arrived) = (&mut walks[..], &mut moving[..], &mut arrived[..]);
        for (number, ray) in rays.iter().enumerate() {
            (walks[number], moving[number].number) = (Walk::new(simd, ray), number as u32);
        }

        // Whether a ray stays in a list cannot be foreseen, so it is always written, and counted or not.
        let mut count = rays.len();
        while count > 0 {
            let (mut leaping, mut stopped) = (0, 0);
            for index in 0..count {
                let number = moving[index].number;
                let walk = &walks[number as usize];
                let (brick, cell, beyond) = bricks.look_up(simd, walk);
                moving[leaping] = Step { number, gap: cell.gap(walk.octant), beyond };
                arrived[stopped] = (number, brick, cell);
                leaping += usize::from(!cell.is_occupied());
                stopped += usize::from(cell.is_occupied());
            }
            for &(number, brick, cell) in &arrived[..stopped] {
                let passage = walks[number as usize].passage(simd);
                if !meet::cell(&mut rays[number as usize], &passage, brick, cell, purpose) {
                    moving[leaping] = Step { number, gap: 1, beyond: 0 };
                    leaping += 1;
                }
            }
            count = 0;
            for index in 0..leaping {
                let Step { number, gap, beyond } = &moving[index];
                let goes_on = walks[*number as usize].leap(simd, *gap, *beyond);
                moving[count].number = *number;
                count += usize::from(goes_on);
            }
        }
    }
}
