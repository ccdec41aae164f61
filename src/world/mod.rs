//! Reads saves.
