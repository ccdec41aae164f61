use std::fs;

use image::{Rgba, RgbaImage};

use super::*;

/// Each texture is one shade, by which it is known again.
fn write_texture(pack: &Path, name: &str, shade: u8) {
    let path = pack.join(format!("assets/t/textures/block/{name}.png"));
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    RgbaImage::from_pixel(2, 2, Rgba([shade; 4])).save(path).unwrap();
}

/// `t:tile` has both LabPBR maps and `t:plain` none. `t:borrowed` has one, but no texture of its own.
fn write_pack(pack: &Path) {
    for block in ["tile", "plain", "borrowed"] {
        let states = format!(r#"{{"variants": {{"": {{"model": "t:block/{block}"}}}}}}"#);
        let model =
            format!(r#"{{"parent": "block/cube_all", "textures": {{"all": "t:block/{block}"}}}}"#);
        for (folder, text) in [("blockstates", states), ("models/block", model)] {
            let folder = pack.join("assets/t").join(folder);
            fs::create_dir_all(&folder).unwrap();
            fs::write(folder.join(format!("{block}.json")), text).unwrap();
        }
    }
    let names = ["tile", "tile_s", "tile_n", "plain", "borrowed_s", "unused", "unused_s"];
    names.into_iter().zip(1..).for_each(|(name, shade)| write_texture(pack, name, shade));
}

/// The shades of a block's two maps, fetched by the id that its model gives. That must be silent.
fn maps(paths: &[&PathBuf], block: &str) -> [Option<u8>; 2] {
    let cx = Context::new();
    let assets = open_assets(&Vec::from_iter(paths.iter().copied().cloned()), &cx).unwrap();
    let appearance = assets.appearance(&BlockState::parse(block), &Log::new()).unwrap();
    let id = &appearance.parts[0][0].quads[0].texture;
    let shade =
        |suffix, log: &Log| Some(assets.pack_texture(&format!("{id}{suffix}"), log)?[(0, 0)][0]);
    let shades = Log::reporting(&cx, |log| ["_s", "_n"].map(|suffix| shade(suffix, log))).unwrap();
    assert_eq!(cx.warnings(), []);
    shades
}

#[test]
fn labpbr_maps_stay_with_their_textures() {
    let folder = tempfile::tempdir().unwrap();
    let [pack, shiny, library, all, some] =
        ["pack", "shiny", "lib.db", "all.baked", "some.baked"].map(|it| folder.path().join(it));
    write_pack(&pack);
    write_texture(&shiny, "tile_s", 99);
    let cx = Context::new();
    import(&library, std::slice::from_ref(&pack), None, &cx).unwrap();
    let needs = Needs { blocks: [BlockState::parse("t:tile")].into(), ..Needs::default() };
    bake(&library, None, &all, &cx).unwrap();
    assert_eq!(bake(&library, Some(&needs), &some, &cx).unwrap().textures, 3);
    let pruned = |needs| {
        let paths = Library::open(&library).unwrap().prune(needs, false).unwrap();
        Vec::from_iter(
            paths
                .iter()
                .filter_map(|path| Some(path.rsplit_once('/')?.1.strip_suffix(".png")?.to_owned())),
        )
    };
    assert_eq!(pruned(None), ["unused", "unused_s"]);

    for form in [&pack, &library, &all] {
        assert_eq!(maps(&[form], "t:tile"), [Some(2), Some(3)], "{form:?}");
        assert_eq!(maps(&[form], "t:plain"), [None, None], "{form:?}");
        assert_eq!(maps(&[form], "t:borrowed"), [Some(5), None], "{form:?}");
    }
    assert_eq!(pruned(Some(&needs)), ["borrowed_s", "plain"]);
    for form in [&library, &some] {
        assert_eq!(maps(&[form], "t:tile"), [Some(2), Some(3)], "{form:?}");
        assert_eq!(maps(&[form, &shiny], "t:tile"), [Some(99), Some(3)], "{form:?}");
    }
}
