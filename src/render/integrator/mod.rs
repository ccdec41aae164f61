//! The looks. Each turns what a packet of rays hits into pixels.

pub(crate) mod classic;
pub(crate) mod game;
pub(crate) mod photo;
