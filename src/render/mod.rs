//! Casts rays through a scene. Nothing here knows of names, files or game versions.
//!
//! A [`camera`] makes rays, [`traverse`] finds what they hit, an [`integrator`] turns that into colours,
//! and the [`film`] shares the work out and gathers the pixels. `docs/tracing.md` follows one frame.
//!
//! Only correctly rounded operations are used, never fused ones, so every instruction set gives the same
//! pixels. Vector code must be inlined into the function that was compiled for that set, hence the
//! attributes and the lack of closures around it.

/// Evaluates an expression for x, y and z. A closure would not be inlined into vector code.
macro_rules! each_axis {
    ($axis:ident => $value:expr) => {
        each_axis!($axis => $value; 0 1 2)
    };
    ($axis:ident => $value:expr; $($index:literal)*) => {
        [$({ let $axis: usize = $index; $value }),*]
    };
}

/// Compiles vector code in a function of its own, which keeps the build quick.
macro_rules! vectorized {
    ($simd:expr, $code:expr) => {
        $simd.vectorize(
            #[inline(always)]
            || $code,
        )
    };
}

mod beam;
pub(crate) mod camera;
mod cells;
mod film;
pub(crate) mod integrator;
mod lanes;
mod sky;
mod traverse;
