//! `batch`.

use crate::sandbox::Sandbox;
use crate::scenes::{VIEW, meadow, write_gradient};

#[test]
fn a_batch_makes_what_the_commands_make() {
    let sandbox = Sandbox::with(&meadow(3955));
    let shots = r#"format = 1
        source = "../save"
        pos = [3.53, 9.21, -20.47]
        yaw = 10.3
        pitch = "20,1"
        maps = "2x1"
        zoom = 2
        no_textures = true
        [[shot]]
        output = "plain.png"
        [[shot]]
        facing = "0 0 0"
        size = [40, 30]
        no-textures = false
        output = "own.png"
        [[shot]]
        orbit = [4, 5, -5]
        frames = 2
        output = "film.gif"
        [[shot]]
        output = "build.schem"
        [[shot]]
        output = "loose"
        first-id = 5
        [[shot]]
        into = "../save"
        name = "hall"
    "#;
    sandbox.write("jobs/shots.toml", format!("\u{feff}{}", shots.replace('\n', "\r\n")));
    let result = sandbox.json("batch jobs/shots.toml");
    assert_eq!(result["maps"].as_array().unwrap().len(), 4);
    for (command, output) in [
        (format!("render save {VIEW} --maps 2x1 --zoom 2 --no-textures"), "plain.png"),
        ("render save --pos 3.53,9.21,-20.47 --facing 0,0,0 --size 40x30 --zoom 2".into(), "own.png"),
        ("animate save --pos 3.53,9.21,-20.47 --orbit 4,5,-5 --frames 2 --maps 2x1 --zoom 2 --no-textures".into(), "film.gif"),
        (format!("schematic save {VIEW} --maps 2x1 --no-textures"), "build.schem"),
    ] {
        sandbox.run(&format!("{command} -o {output}"));
        assert!(sandbox.read(output) == sandbox.read(&format!("jobs/{output}")), "{output}");
    }
    assert!(
        sandbox.path("jobs/loose/map_6.dat").exists()
            && sandbox.path("save/data/map_1.dat").exists()
    );
}

#[test]
fn a_pasted_line_beats_the_defaults_and_a_dry_run_writes_nothing() {
    let sandbox = Sandbox::with(&meadow(3955));
    let shot =
        "[[shot]]\ntp = '/execute in overworld run tp @s 1.5 9 -20 5 30'\noutput = 'a.png'\n";
    sandbox.write("shots.toml", format!("source = 'save'\ndry-run = true\n{shot}"));
    sandbox.refuses("batch shots.toml", "dry-run");
    sandbox
        .write("shots.toml", format!("source = 'save'\nyaw = 99\ndimension = 'end'\n{shot}{shot}"));
    assert!(sandbox.run("batch shots.toml").stderr.contains("line 7 replaces the one at line 4"));
    assert!(sandbox.image("a.png") == sandbox.render("save --pos 1.5,9,-20 --yaw 5 --pitch 30"));
}

#[test]
fn the_sample_file_runs() {
    let sandbox = Sandbox::default();
    meadow(3955).save(&sandbox.path("world"));
    sandbox.write("tour.txt", include_str!("../../samples/tour.txt"));
    sandbox.write(
        "shots.toml",
        include_str!("../../samples/shots.toml")
            .replace("samples = 2", "size = '8x8'")
            .replace("320x180", "8x8"),
    );
    let result = sandbox.json("batch shots.toml");
    let files = result["files"]
        .as_array()
        .unwrap()
        .iter()
        .map(|file| file.as_str().unwrap().replace('\\', "/"));
    let names = "classic.png sunset.png tour.gif cottage.litematic cottage.csv maps/map_1000.dat maps/map_1001.dat";
    assert_eq!(
        Vec::from_iter(files),
        Vec::from_iter(names.split(' ').map(|name| format!("out/{name}")))
    );
    assert_eq!(sandbox.snapshot("out").len(), 7);
    assert!(sandbox.image("out/classic.png") == sandbox.render("world --zoom 4"));
    let sunset = &sandbox.json("info out/sunset.png")["settings"];
    assert!(sunset["look"] == "game" && sunset["time"] == 12_500.0, "{sunset}");
}

#[test]
fn a_batch_is_one_step_of_each_saves_history() {
    let sandbox = Sandbox::with(&meadow(3955));
    meadow(3955).save(&sandbox.path("other"));
    sandbox.run("map save --into save --name a");
    let before = sandbox.read("save/data/map_0.dat");
    let shots = [("save", "a", 10), ("other", "b", 20), ("./save", "c", 30), ("save", "d", 999)]
        .map(|(into, name, fov)| {
            format!("[[shot]]\ninto = '{into}'\nname = '{name}'\nfov = {fov}\n")
        });
    sandbox.write("shots.toml", format!("source = 'save'\n{}", shots.concat()));
    assert!(sandbox.attempt("batch shots.toml").stderr.contains("1 of 4 shots failed"));
    assert!(sandbox.read("save/data/map_0.dat") != before);

    assert_eq!(sandbox.json("album undo save")["names"], serde_json::json!(["a", "c"]));
    assert!(sandbox.read("save/data/map_0.dat") == before);
    assert_eq!(sandbox.json("album undo other")["name"], "b");
}

#[test]
fn a_shot_can_read_the_map_that_an_earlier_one_installs() {
    let sandbox = Sandbox::with(&meadow(3955));
    let shots = "[[shot]]\nsource = 'save'\ninto = 'save'\n\
                 [[shot]]\nsource = 'save/data/map_0.dat'\noutput = 'map.png'";
    sandbox.write("shots.toml", shots);
    sandbox.run("batch shots.toml");
    assert!(sandbox.image("map.png") == sandbox.render("save"));
}

#[test]
fn a_value_may_have_capitals_and_a_source_may_be_a_pattern() {
    let sandbox = Sandbox::with(&meadow(3955));
    for (name, blue) in [("jobs/day 2.png", 200), ("jobs/day 1.png", 0)] {
        sandbox.write(name, "");
        write_gradient(&sandbox, name, blue);
    }
    let shots = "step = 0.5\nshadows = true\nsize = '16x16'\n\
                 [[shot]]\nsource = '../sav*'\nlook = 'Game'\noutput = 'game.png'\n\
                 [[shot]]\nsource = 'day ?.png'\ndither = 'None'\noutput = 'days.gif'";
    sandbox.write("jobs/shots.toml", shots);
    sandbox.run("batch jobs/*.toml");
    assert!(
        sandbox.image("jobs/game.png") == sandbox.render("save --look game --shadows --size 16x16")
    );
    let options = "--dither none --size 16x16";
    sandbox.run(&format!("animate 'jobs/day 1.png' 'jobs/day 2.png' {options} -o named.gif"));
    sandbox.run(&format!("animate jobs/day*.png {options} -o matched.gif"));
    assert!(sandbox.read("named.gif") == sandbox.read("jobs/days.gif"));
    assert!(sandbox.read("named.gif") == sandbox.read("matched.gif"));
    sandbox.refuses("render jobs/day*.png -o one.png", "matches 2 files");
    sandbox.refuses("animate backups/*.zip -o none.gif", "no file or folder matches");
}

#[test]
fn one_failed_shot_does_not_stop_the_rest() {
    let sandbox = Sandbox::with(&meadow(3955));
    sandbox.write(
        "shots.toml",
        "source = 'save'\n[[shot]]\nfov = 'wide'\noutput = 'a.png'\n[[shot]]\noutput = 'b.png'",
    );
    let run = sandbox.attempt("batch shots.toml");
    assert!(
        run.code == 1
            && run.stderr.contains("line 2")
            && run.stderr.contains("`wide` is not a number"),
        "{}",
        run.stderr
    );
    assert!(!sandbox.path("a.png").exists() && sandbox.path("b.png").exists());
}

#[test]
fn a_mistyped_file_is_refused_with_its_line_before_any_shot() {
    let sandbox = Sandbox::with(&meadow(3955));
    for (mistake, cause) in [
        ("[[shot]]\npich = 5", "line 5: unknown key `pich`; did you mean `pitch`?"),
        ("[[shots]]", "`[[shot]]`"),
        ("maps = 2x2", "line 4"),
        (r#"source = "C:\Users\me""#, "single quotes"),
        (r#"source = "saves\new""#, "single quotes"),
        ("look = “game”", "straight quotes"),
    ] {
        sandbox
            .write("shots.toml", format!("source = 'save'\n[[shot]]\noutput = 'a.png'\n{mistake}"));
        sandbox.refuses("batch shots.toml", cause);
    }
    sandbox.write("shots.toml", "format = 2\n[[shot]]");
    sandbox.refuses("batch shots.toml", "upgrade");
}

#[test]
fn a_check_names_what_is_out_of_date_and_writes_nothing() {
    let sandbox = crate::maps::furnished(3955);
    sandbox.write(
        "shots.toml",
        r#"source = "a.png"
        shot = [
            {output = "out/a.png"},
            {source = "save", output = "view.png"},
            {into = "save", name = "wall"},
            {output = "loose", first-id = 7},
            {bundle = "a.zip"},
            {source = ["a.png", "b.png"], output = "frames/{frame}.png"},
        ]"#,
    );
    let states = |expected_code| {
        let before = sandbox.snapshot("");
        let run = sandbox.attempt("batch shots.toml --check --json");
        assert_eq!(run.code, expected_code, "{}", run.stderr);
        let results = sandbox.json("batch shots.toml --dry-run")["results"].take();
        assert!(sandbox.snapshot("") == before);
        let state = |result: &serde_json::Value| result["state"].as_str().unwrap().to_owned();
        results.as_array().unwrap().iter().map(state).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(states(1), "new new new new new new new");
    sandbox.run("batch shots.toml");
    // Packed in another way, it is still the same picture.
    sandbox.image("view.png").save(sandbox.path("view.png")).unwrap();
    assert_eq!(states(0), "same same same same same same same");
    crate::scenes::write_gradient(&sandbox, "a.png", 128);
    assert_eq!(states(1), "changed same changed changed changed changed same");
    assert!(
        sandbox.attempt("batch shots.toml --check -q").stdout.contains("changed \"wall\" in save")
    );
}
