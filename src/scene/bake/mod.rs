//! Turns block states into what the tracers draw.
