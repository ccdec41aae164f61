//! A backup shows what its world shows.

use std::fs::File;
use std::io::Write;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::sandbox::Sandbox;
use crate::scenes::{VIEW, meadow};

/// Zips the save under `folder`, and leaves the zip open for more.
fn zip_save(sandbox: &Sandbox, folder: &str) -> ZipWriter<File> {
    let mut zip = ZipWriter::new(File::create(sandbox.path("backup.zip")).unwrap());
    for (name, bytes) in sandbox.snapshot("save") {
        zip.start_file(format!("{folder}/{name}"), SimpleFileOptions::default()).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip
}

#[test]
fn a_world_may_be_called_anything_and_lie_anywhere() {
    let sandbox = Sandbox::with(&meadow(3955));
    let expected = sandbox.render("save");
    let usual = ["stats", "poi", "plugins", "plugins/worlds/a", "../world", "C:\\saves\\a"];
    let foreign_to_windows = ["backup 12:00/world", "a/C:/world", "why?", "aux"];
    for folder in usual.into_iter().chain(foreign_to_windows) {
        zip_save(&sandbox, folder).finish().unwrap();
        assert!(sandbox.render("backup.zip") == expected, "{folder}");
    }
}

#[test]
fn a_tar_is_not_taken_for_what_its_first_name_spells() {
    let sandbox = Sandbox::with(&meadow(3955));
    let expected = sandbox.render("save");
    for folder in ["BMW", "PK", "GIF89a", "BZh"] {
        let mut tar = tar::Builder::new(File::create(sandbox.path("backup")).unwrap());
        tar.append_dir_all(folder, sandbox.path("save")).unwrap();
        tar.finish().unwrap();
        assert!(sandbox.render("backup") == expected, "{folder}");
        sandbox.run("animate backup --orbit 0,4,0 --frames 2 -o film.gif");
    }
}

#[test]
fn a_zip_s_links_are_followed_or_named() {
    let sandbox = Sandbox::with(&meadow(3955));
    let link = |target: &str| {
        let mut zip = zip_save(&sandbox, "w");
        zip.add_symlink("w/DIM1/region", target, SimpleFileOptions::default()).unwrap();
        zip.finish().unwrap();
    };
    link("../region");
    let expected = sandbox.render(&format!("save {VIEW}"));
    assert!(sandbox.render(&format!("backup.zip {VIEW} --dimension end")) == expected);
    link("/mnt/end");
    sandbox.refuses("info backup.zip", "w/DIM1/region");
}
