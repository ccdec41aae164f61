use fastnbt::nbt;

use super::costume::KINDS;
use super::*;
use crate::cache::Log;
use crate::pack::Assets;

#[test]
fn every_kind_has_a_body() {
    let assets = Assets::open(&[]).unwrap();
    for kind in KINDS.keys() {
        let costume = Costume::of(&format!("minecraft:{kind}"), &nbt!({})).unwrap();
        assert!(!assets.body(&costume, &Log::new()).pieces.is_empty(), "{kind}");
    }
}
