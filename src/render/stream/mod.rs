//! Answers what each of many unrelated rays hits among the [`Bricks`].
//!
//! Each lane of a packet follows a ray of its own, and takes the next from the queue as soon as that has ended. The
//! lanes leap through empty space together, and meet the faces of occupied cells one by one.

mod meet;
mod walk;

use fearless_simd::{Level, Simd};
use glam::{Vec2, Vec3A};

use self::walk::{NearBricks, Packet};
use super::lanes::{LANES, lanes_in};
use super::optics::decay;
use crate::scene::bricks::{Bricks, Facet};

/// How many are under way at once. While one waits for memory, the processor works on another.
const PACKETS: usize = 3;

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
    packets: [Packet<'a>; PACKETS],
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
        2e-5 + (self.origin.abs().max_element() + self.far) * 8e-7
    }
}

impl<'a> Tracer<'a> {
    pub fn new(level: Level, bricks: &'a Bricks<'a>) -> Self {
        let packets = std::array::from_fn(|_| Packet::new(bricks));
        Self { level, bricks: NearBricks::new(bricks), packets }
    }

    pub fn trace(&mut self, rays: &mut [Ray<'a>], purpose: Purpose) {
        with_simd!(self.level, simd => vectorized!(simd, self.trace_with(simd, rays, purpose)));
    }

    #[inline(always)]
    fn trace_with<S: Simd>(&mut self, simd: S, rays: &mut [Ray<'a>], purpose: Purpose) {
        let mut waiting = 0..rays.len();
        loop {
            for packet in &mut self.packets {
                for (lane, number) in lanes_in(!packet.busy & ((1 << LANES) - 1)).zip(&mut waiting)
                {
                    packet.start(lane, number, &rays[number]);
                }
            }
            if self.packets.iter().all(|packet| packet.busy == 0) {
                return;
            }
            for packet in self.packets.iter_mut().filter(|it| it.busy != 0) {
                packet.locate(simd);
            }
            for packet in self.packets.iter_mut().filter(|it| it.busy != 0) {
                packet.look_up(&mut self.bricks);
            }
            let mut arrived = [0; PACKETS];
            for (packet, arrived) in
                self.packets.iter_mut().zip(&mut arrived).filter(|it| it.0.busy != 0)
            {
                *arrived = packet.leap(simd);
            }
            for (packet, arrived) in self.packets.iter_mut().zip(arrived) {
                for lane in lanes_in(arrived) {
                    let ray = &mut rays[packet.number[lane] as usize];
                    let has_ended = meet::cell(ray, &packet.passage(lane), purpose);
                    packet.busy &= !(u64::from(has_ended) << lane);
                }
            }
        }
    }
}
