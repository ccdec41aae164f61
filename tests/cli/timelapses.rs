//! Films of a folder of backups, pans and rests.

use fastnbt::nbt;

use crate::films::frames_of;
use crate::sandbox::Sandbox;
use crate::scenes::{VIEW, meadow};
use crate::support::world::write_nbt;

/// Backups in which a tower grows. Each was played at noon on the next day of March 2026.
fn backups(names: [&str; 3]) -> Sandbox {
    let sandbox = Sandbox::default();
    for (day, name) in (0..).zip(names) {
        let mut world = meadow(3955);
        world.fill([0, 4, -12], [2, 5 + 2 * day, -11], "gold_block");
        let folder = sandbox.path(&format!("backups/{name}"));
        world.save(&folder);
        let played = (1_772_366_400 + i64::from(day) * 86_400) * 1000;
        write_nbt(
            &folder.join("level.dat"),
            &nbt!({"Data": {"DataVersion": 3955, "LastPlayed": played}}),
        );
    }
    sandbox.write("backups/notes.txt", "not a backup");
    sandbox.write("backups/._day1.zip", "nor this");
    sandbox
}

#[test]
fn backups_are_taken_in_the_order_in_which_they_were_made() {
    for names in [
        ["day9", "Day10", "day100"],
        ["z 2025-12-31", "y 2026-1-9", "x 2026-1-10"],
        ["28.02.2026", "01.03.2026", "02.03.2026"],
        ["start", "castle", "final"],
    ] {
        let sandbox = backups(names);
        sandbox.run(&format!("animate backups {VIEW} -o film.gif"));
        let expected = names.map(|name| (sandbox.render(&format!("'backups/{name}' {VIEW}")), 100));
        assert!(frames_of(&sandbox, "film.gif") == expected, "{names:?}");
    }
}

#[test]
fn a_world_beside_its_resource_pack_is_no_series() {
    let sandbox = Sandbox::with(&meadow(3955));
    sandbox.write("resources.zip", "PK");
    assert_eq!(sandbox.json("animate . --orbit 4,5,-5 --fps 1 -o film.gif")["frames"], 6);
}

#[test]
fn each_is_stamped_with_its_date_and_the_last_is_held() {
    let sandbox = backups(["a", "b 2020-05-06_07-08", "c"]);
    let mut film = sandbox.command(&format!("animate backups {VIEW} --hold 2 -o film.gif"));
    assert!(film.args(["--caption", "{date}"]).env("TZ", "UTC").output().unwrap().status.success());
    let stamped =
        |name, text| sandbox.render(&format!("'backups/{name}' {VIEW} --caption '{text}'"));
    let expected = [
        (stamped("a", "2026-03-01"), 100),
        (stamped("b 2020-05-06_07-08", "2020-05-06"), 100),
        (stamped("c", "2026-03-03"), 2100),
    ];
    assert!(frames_of(&sandbox, "film.gif") == expected);
    assert!(
        stamped("b 2020-05-06_07-08", "{time} {file}")
            == stamped("b 2020-05-06_07-08", "07:08 b 2020-05-06_07-08")
    );

    sandbox.run(&format!("animate backups {VIEW} --hold 0.2 -o frames/{{frame}}.png"));
    let files = Vec::from_iter(sandbox.snapshot("frames").into_values());
    assert!(files.len() == 5 && files[2] == files[4] && files[1] != files[2]);
}

#[test]
fn an_orbit_stays_smooth_while_the_world_grows() {
    let sandbox = backups(["1", "2", "4"]);
    sandbox.write("backups/3.zip", "");
    let orbit = "--pos 4,12,-25 --orbit 1,6,-11 --frames 8 --size 60x40";
    let run = sandbox.run(&format!("animate backups {orbit} -o film.gif"));
    assert_eq!(run.stderr.matches("warning").count(), 1, "{}", run.stderr);
    let film = frames_of(&sandbox, "film.gif");
    for (name, numbers) in [("1", 0..2), ("2", 2..6), ("4", 6..8)] {
        sandbox.run(&format!("animate backups/{name} {orbit} -o one.gif"));
        assert!(film[numbers.clone()] == frames_of(&sandbox, "one.gif")[numbers], "{name}");
    }
    sandbox.refuses("animate backups --frames 2 -o x.gif", "4 frames");

    sandbox.run(&format!("animate backups/1 backups/2 {VIEW} --frames 6 -o still.apng"));
    assert_eq!(Vec::from_iter(frames_of(&sandbox, "still.apng").iter().map(|it| it.1)), [300, 300]);
}

#[test]
fn a_pan_ends_on_its_angle_and_a_whole_turn_loops() {
    let sandbox = Sandbox::with(&meadow(3955));
    let at = "save --pos 4,10,-15 --pitch 20 --size 60x40";
    for (span, angles) in [("-30..60", [-30, 0, 30, 60]), ("360..0", [360, 270, 180, 90])] {
        sandbox.run(&format!("animate {at} --yaw {span} --frames 4 -o film.gif"));
        let expected = angles.map(|yaw| (sandbox.render(&format!("{at} --yaw {yaw}")), 100));
        assert!(frames_of(&sandbox, "film.gif") == expected, "{span}");
    }
    sandbox.refuses("render save --yaw 0..90 -o x.png", "for `animate`");

    let cut_out = "save --box 2,4,-12..11,7,-3 --look game --size 60x40 --background transparent";
    sandbox.run(&format!("animate {cut_out} --yaw 0..180 --frames 3 -o box.apng"));
    let shown = |image: &image::RgbaImage| image.pixels().filter(|pixel| pixel[3] > 0).count();
    assert!(frames_of(&sandbox, "box.apng").iter().all(|(image, _)| shown(image) > 50));
}

#[test]
fn the_album_shows_a_film_as_a_film() {
    let sandbox = backups(["1", "2", "3"]);
    meadow(3955).save(&sandbox.path("save"));
    sandbox.write("shots.toml", "source = 'backups'\nhold = 1\nfps = 5\npos = [3, 9, -20]\nshot = [{into = 'save', name = 'grow'}, {output = 'film.gif'}]");
    sandbox.run("batch shots.toml");
    sandbox.run("album show save grow -o shown.gif");
    assert!(frames_of(&sandbox, "shown.gif") == frames_of(&sandbox, "film.gif"));
    assert!(sandbox.run("album show save grow -o first.png").stderr.contains("first frame"));
    assert_eq!(sandbox.image("first.png"), frames_of(&sandbox, "film.gif")[0].0);
}
