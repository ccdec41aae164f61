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

/// Evaluates vector code with the best instructions at hand. Each set costs a copy of it, so x86-64 has just two.
macro_rules! with_simd {
    ($level:expr, $simd:ident => $code:expr) => {{
        let level: fearless_simd::Level = $level;
        #[cfg(target_arch = "x86_64")]
        let value = match level.as_avx2() {
            Some($simd) => $code,
            None => {
                let $simd = level.as_sse2().expect("x86-64 has SSE2");
                $code
            }
        };
        #[cfg(not(target_arch = "x86_64"))]
        let value = fearless_simd::dispatch!(level, $simd => $code);
        value
    }};
}

mod atmosphere;
mod beam;
pub(crate) mod camera;
mod cells;
mod darkroom;
mod film;
mod frustum;
pub(crate) mod integrator;
mod lanes;
mod mirrored;
mod optics;
mod sky;
mod stream;
mod traverse;
