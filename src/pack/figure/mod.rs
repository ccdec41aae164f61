//! Creatures and vehicles as boxes. `textures/README.md` describes the files in `textures/figures/`.
//!
//! Saved data becomes a [`Costume`], which runs its kind's script to give a model of posed boxes,
//! which the textures at hand turn into a [`Body`].

mod body;
mod costume;
mod equipment;
pub(super) mod model;
mod skins;
#[cfg(test)]
mod tests;
mod traits;

use std::sync::LazyLock;

pub(crate) use body::Coat;
pub(crate) use costume::Costume;
pub(crate) use equipment::equipped;

use super::builtin::script::Script;

static FIGURES: LazyLock<Script> = LazyLock::new(|| {
    Script::new(concat!(
        include_str!("../../../textures/figures/people.txt"),
        include_str!("../../../textures/figures/animals.txt"),
        include_str!("../../../textures/figures/swimmers.txt"),
        include_str!("../../../textures/figures/monsters.txt"),
        include_str!("../../../textures/figures/babies.txt"),
        include_str!("../../../textures/figures/things.txt"),
    ))
});
