//! The halo that a lens puts around what is very bright.

use glam::{IVec2, UVec2, Vec2, Vec3A};

/// The share of the light that each of the ever wider blurs gets. Tuned by eye.
const SHARE: f32 = 0.03;

/// The finest and the coarsest blur have about so many cells in the picture's height, whatever its size.
const FINEST: u32 = 240;
const COARSEST: u32 = 12;

pub(super) struct Bloom {
    halo: Plane,
    /// Pixels along the side of one of its cells.
    scale: u32,
}

struct Plane {
    size: UVec2,
    cells: Vec<Vec3A>,
}

impl Bloom {
    /// `light` is given a pixel's number, row by row.
    pub fn new(size: UVec2, light: impl Fn(usize) -> Vec3A) -> Self {
        let scale = (size.y / FINEST).max(1);
        let mut finest = Plane::of((size + scale - 1) / scale, |_| Vec3A::ZERO);
        for (y, x) in (0..size.y).flat_map(|y| (0..size.x).map(move |x| (y, x))) {
            finest.cells[(y / scale * finest.size.x + x / scale) as usize] +=
                light((y * size.x + x) as usize) * (SHARE / (scale * scale) as f32);
        }
        Self { halo: finest.with_wider_blurs(), scale }
    }

    #[inline]
    pub fn at(&self, x: usize, y: usize) -> Vec3A {
        self.halo.between((Vec2::new(x as f32, y as f32) + 0.5) / self.scale as f32)
    }
}

impl Plane {
    /// `value` is given the middle of each cell.
    fn of(size: UVec2, value: impl Fn(Vec2) -> Vec3A) -> Self {
        let cells = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
        Self { size, cells: cells.map(|at| value(at.as_vec2() + 0.5)).collect() }
    }

    fn with_wider_blurs(&self) -> Self {
        let halved = || Self::of((self.size + 1) / 2, |at| self.around(at * 2.0)).with_wider_blurs();
        let wider = (self.size.y >= 2 * COARSEST).then(halved);
        Self::of(self.size, |at| self.around(at) + wider.as_ref().map_or(Vec3A::ZERO, |it| it.around(at / 2.0)))
    }

    fn around(&self, point: Vec2) -> Vec3A {
        let offsets = [[-0.7, -0.7], [0.7, -0.7], [-0.7, 0.7], [0.7, 0.7]];
        offsets.iter().map(|&it| self.between(point + Vec2::from(it))).sum::<Vec3A>() / 4.0
    }

    #[inline]
    fn between(&self, point: Vec2) -> Vec3A {
        let last = self.size.as_ivec2() - 1;
        let point = (point - 0.5).max(Vec2::ZERO);
        let corner = point.as_ivec2();
        let share = point - corner.as_vec2();
        let cell = |x, y| {
            let at = (corner + IVec2::new(x, y)).min(last);
            self.cells[(at.y * self.size.x as i32 + at.x) as usize]
        };
        let row = |y| cell(0, y).lerp(cell(1, y), share.x);
        row(0).lerp(row(1), share.y)
    }
}
