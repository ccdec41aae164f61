//! `batch`.

use crate::sandbox::Sandbox;
use crate::scenes::{VIEW, meadow};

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
    assert_eq!(sandbox.json("batch shots.toml")["files"].as_array().unwrap().len(), 7);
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
