//! Turns pictures into map colours, and map colours into builds.
