//! Makes saves for the tests, the benchmarks and the sample world. It shares no code with the
//! readers that it tests.

pub mod chunk;
pub mod literal;
pub mod rcon;
pub mod world;
