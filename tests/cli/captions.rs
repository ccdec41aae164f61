//! `--caption` and `--overlay` on still pictures.

use image::{Rgba, RgbaImage};

use crate::maps::{furnished, map_image};

#[test]
fn a_still_takes_a_caption_and_an_overlay_and_keeps_the_rest() {
    let sandbox = furnished(3955);
    RgbaImage::from_pixel(20, 10, Rgba([255, 0, 0, 255])).save(sandbox.path("logo.png")).unwrap();
    let stamps = "--caption 'Hi Кот' --overlay logo.png";
    for source in ["save", "a.png --dither ordered", "a.png --colors full"] {
        let (plain, stamped) =
            (sandbox.render(source), sandbox.render(&format!("{source} {stamps}")));
        assert!(plain.rows().zip(stamped.rows()).take(110).all(|(a, b)| a.eq(b)), "{source}");
        assert_eq!(stamped[(120, 124)], Rgba([255, 0, 0, 255]));
        let label = (3..43).flat_map(|x| (111..125).map(move |y| (x, y)));
        let colors = std::collections::BTreeSet::from_iter(label.map(|at| stamped[at].0));
        assert_eq!(colors, [[25, 25, 25, 255], [255; 4]].into(), "{source}");
    }
    sandbox.run(&format!("map a.png --into save {stamps}"));
    assert_eq!(
        map_image(&sandbox, "save/data/map_0.dat"),
        sandbox.render(&format!("a.png {stamps}"))
    );
    assert!(sandbox.run("info shot.png").stdout.contains("--caption 'Hi Кот'"));

    assert!(sandbox.run("render a.png -o x.png --caption 城").stderr.contains("no letter 城"));
    sandbox.refuses("render a.png -o y.png --size 20x8 --caption long", "does not fit");
    sandbox.refuses("render a.png -o logo.png --overlay logo.png", "one of the inputs");
}
