//! Casts rays through a scene. Nothing here knows of names, files or game versions.

/// Evaluates an expression for x, y and z. A closure would not be inlined into vector code.
macro_rules! each_axis {
    ($axis:ident => $value:expr) => {
        each_axis!($axis => $value; 0 1 2)
    };
    ($axis:ident => $value:expr; $($index:literal)*) => {
        [$({ let $axis: usize = $index; $value }),*]
    };
}

mod beam;
mod camera;
pub(crate) mod classic;
pub(crate) mod game;
mod tiles;

pub(crate) use camera::Camera;
