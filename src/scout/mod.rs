//! Finds the places in a world that are worth seeing, and cameras that show them well.
//!
//! A [`Census`] sums up the chunks, or a sample of them. [`places`] ranks what it holds. For each place,
//! [`Site`] casts a few hundred rays from many cameras, and the best composition wins. Nothing here
//! needs a block's look, so the answer is the same with any assets.

mod cameras;
mod census;
mod composition;
mod floating;
mod islands;
mod land;
mod overview;
mod places;
mod plot;
mod site;

pub(crate) use self::cameras::{Lens, View, best_views, camera_for_point};
pub(crate) use self::census::Census;
pub(crate) use self::islands::{Island, islands};
pub(crate) use self::land::Land;
pub(crate) use self::overview::{Panel, panels};
pub(crate) use self::places::{Place, places};
pub(crate) use self::plot::ground_at;
