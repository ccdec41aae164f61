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
use crate::scene::bricks::{Bricks, Facet};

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
    /// The numbers of the rays that are under way, and of those that stand in occupied cells.
    moving: Vec<u32>,
    arrived: Vec<u32>,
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
        walks.clear();
        walks.reserve(rays.len());
        for ray in rays.iter() {
            walks.push(Walk::new(simd, ray));
        }
        moving.clear();
        moving.extend(0..rays.len() as u32);
        arrived.resize(rays.len(), 0);
        let (walks, moving, arrived) = (walks.as_mut_slice(), moving.as_mut_slice(), arrived.as_mut_slice());

        let mut count = rays.len();
        while count > 0 {
            // Each number is written to both lists and counted in at most one, as a branch could not be foreseen.
            let (mut kept, mut stopped) = (0, 0);
            for index in 0..count {
                let number = moving[index];
                let walk = &mut walks[number as usize];
                let (_, cell) = bricks.look_up(simd, walk);
                let is_occupied = cell.is_occupied();
                let goes_on = walk.leap(simd, if is_occupied { 0 } else { cell.gap(walk.octant) });
                (moving[kept], arrived[stopped]) = (number, number);
                kept += usize::from(goes_on & !is_occupied);
                stopped += usize::from(is_occupied);
            }
            for &number in &arrived[..stopped] {
                let (walk, ray) = (&mut walks[number as usize], &mut rays[number as usize]);
                let (brick, cell) = bricks.look_up(simd, walk);
                if !meet::cell(ray, &walk.passage(simd), brick, cell, purpose) {
                    moving[kept] = number;
                    kept += usize::from(walk.leap(simd, 1));
                }
            }
            count = kept;
        }
    }
}
