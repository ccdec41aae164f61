//! Schematic files.
