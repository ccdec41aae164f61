//! The mapart tests.
