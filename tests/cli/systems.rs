//! What differs from system to system: names, temporary folders, and how the program is started.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::maps::furnished;
use crate::sandbox::Sandbox;

#[test]
fn a_path_may_be_long_and_in_any_script() {
    let sandbox = furnished(3955);
    let expected = sandbox.render("save");
    // Past the old limit of Windows, 260 letters, and within that of SQLite, 512 bytes.
    let folder = ["Größe_мир_世界_🐈_of_a_folder"; 10].join("/");
    let states = r#"{"variants": {"": {"model": "block/stone"}}}"#;
    sandbox.write(&format!("{folder}/pack/assets/mod/blockstates/a.json"), states);
    fs::rename(sandbox.path("save"), sandbox.path(&format!("{folder}/save"))).unwrap();
    // The second time, there are files to replace.
    for picture in ["a.png", "b.png"] {
        sandbox.run(&format!("render {folder}/save -o {folder}/写真.png"));
        sandbox.run(&format!("map {picture} --into {folder}/save --name 猫"));
        sandbox.run(&format!("assets import {folder}/库.db {folder}/pack"));
    }
    assert!(sandbox.image(&format!("{folder}/写真.png")) == expected);
    assert_eq!(sandbox.json(&format!("album list {folder}/save"))["pictures"][0]["name"], "猫");
}

#[test]
fn paths_are_shown_as_people_write_them() {
    let sandbox = furnished(3955);
    let mut command = sandbox.command("map ../a.png --into . --json");
    let output = command.current_dir(sandbox.path("save")).output().unwrap();
    let result: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let path = result["maps"][0]["path"].as_str().unwrap();
    assert!(path.ends_with("map_0.dat") && !path.starts_with(r"\\?\"), "{path}");
}

#[cfg(windows)]
#[test]
fn a_name_that_windows_reserves_is_refused() {
    let sandbox = furnished(3955);
    sandbox.refuses("render a.png -o nul.png", "device");
    sandbox.refuses("render a.png -o out/12:00.png", "':'");
}

#[test]
fn a_backup_is_unpacked_in_the_chosen_temporary_folder_and_cleared_away() {
    let sandbox = furnished(3955);
    let mut tar = tar::Builder::new(fs::File::create(sandbox.path("backup.tar")).unwrap());
    tar.append_dir_all("save", sandbox.path("save")).unwrap();
    tar.finish().unwrap();
    let scratch = sandbox.path("臨時");
    let mut command = sandbox.command("info backup.tar");
    command.env(if cfg!(windows) { "TMP" } else { "TMPDIR" }, &scratch);
    assert!(String::from_utf8(command.output().unwrap().stderr).unwrap().contains("臨時"));
    fs::create_dir(&scratch).unwrap();
    assert!(command.output().unwrap().status.success());
    assert_eq!(fs::read_dir(scratch).unwrap().count(), 0);
}

#[test]
fn a_picture_or_a_world_in_the_commands_place_opens_the_studio() {
    let sandbox = furnished(3955);
    for source in ["a.png", "save"] {
        let mut command = sandbox.command(&format!("{source} --no-open --port 0"));
        // A studio that is killed leaves its folder.
        command.envs(["TMP", "TMPDIR"].map(|name| (name, sandbox.path(""))));
        let mut studio = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(studio.stdout.take().unwrap()).lines();
        let first = lines.next();
        studio.kill().and_then(|()| studio.wait()).unwrap();
        assert!(first.unwrap().unwrap().starts_with("The studio is at http://"));
    }
    sandbox.refuses("absent.png", "absent.png: no such file");
}

#[test]
fn a_mistyped_command_gets_a_suggestion() {
    assert_eq!(Sandbox::default().refuses("rendr a.png", "'render'").code, 2);
}

#[test]
fn each_command_has_a_manual_page() {
    let sandbox = Sandbox::default();
    sandbox.run("manual man");
    let pages = sandbox.snapshot("man");
    assert!(pages.contains_key("blockcam.1") && pages.contains_key("blockcam-album-undo.1"));
    assert!(String::from_utf8_lossy(&pages["blockcam-render.1"]).contains(r"\-\-yaw"));
}
