//! Measures blockcam against baselines in the same run, on worlds and packs that it generates.
//!
//! ```text
//! cargo bench                  # everything
//! cargo bench -- camera        # or cold, scale, assets, entities, photo or cancel
//! ```

mod assets;
mod camera;
mod cancel;
mod cold;
mod entities;
mod land;
mod measure;
mod photo;
mod scale;
#[doc(hidden)]
#[path = "../../tests/support/mod.rs"]
pub mod support;

use std::path::Path;

// The program's own.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, run) in [
        ("camera", camera::run as fn(&Path)),
        ("cold", cold::run),
        ("scale", scale::run),
        ("assets", assets::run),
        ("entities", entities::run),
        ("photo", photo::run),
        ("cancel", cancel::run),
    ] {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            println!("\n# {name}");
            run(tempfile::tempdir().unwrap().path());
        }
    }
}
