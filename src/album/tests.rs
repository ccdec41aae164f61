//! Stops an install and an undo at each of their steps in turn.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::*;
use crate::support::world::World;

fn picture(pixel: u8) -> Reel {
    Reel::still(&MapImage { width: 256, height: 128, pixels: vec![pixel; 256 * 128] })
}

fn label(name: &str) -> Label {
    Label { name: Some(name.to_owned()), source: String::new(), settings: serde_json::Value::Null }
}

/// A save with the picture "old", all of pixel 10.
fn furnished_save(folder: &Path) -> Save {
    World::default().save(folder);
    let save = Save::open(folder).unwrap();
    install(&save, &picture(10), label("old"), false).unwrap();
    save
}

fn snapshot(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                snapshot(&path)
            } else {
                [(path.clone(), fs::read(path).unwrap())].into()
            }
        })
        .collect()
}

fn first_pixels(save: &Save) -> Vec<u8> {
    save.maps()
        .ids()
        .unwrap()
        .into_iter()
        .map(|id| save.read_map(id).unwrap().image.pixels[0])
        .collect()
}

/// Runs `plan` on a fresh save once for each step, failing that step, and hands the save to `check`.
fn fail_each_step(plan: impl Fn(&Save, &mut Transaction), check: impl Fn(&Save, bool)) {
    for failing in 0.. {
        let folder = tempfile::tempdir().unwrap();
        let save = furnished_save(folder.path());
        let mut transaction = Transaction::begin(&save, false).unwrap();
        plan(&save, &mut transaction);
        let before = snapshot(folder.path());
        let mut steps = 0..;
        let fail = || {
            if steps.next() == Some(failing) {
                Err(io::ErrorKind::StorageFull.into())
            } else {
                Ok(())
            }
        };
        if transaction.commit_with(fail).is_ok() {
            return assert!(failing >= 6, "there should be a write and a rename for each file");
        }

        let after = snapshot(folder.path());
        assert!(
            after.keys().all(|path| !path.to_string_lossy().contains(crate::atomic::DRAFT_PREFIX))
        );
        assert!(
            save.maps().ids().unwrap().last().copied() <= save.maps().counter().unwrap(),
            "step {failing}"
        );
        for entry in Catalog::of(&save).unwrap().pictures {
            show(&save, &entry).unwrap();
        }
        check(&save, after == before);
    }
}

#[test]
fn a_new_picture_that_fails_harms_no_other_and_can_be_run_again() {
    let plan = |save: &Save, transaction: &mut _| {
        drop(install::plan(save, &picture(20), label("new"), transaction).unwrap())
    };
    fail_each_step(plan, |save, _| {
        assert_eq!(first_pixels(save)[..2], [10, 10]);
        let entry = install(save, &picture(20), label("new"), false).unwrap().entry;
        assert!(show(save, &entry).unwrap().pixels.iter().all(|&pixel| pixel == 20));
        assert_eq!(first_pixels(save), [10, 10, 20, 20], "no orphan is left");
    });
}

#[test]
fn losing_the_album_loses_no_map() {
    let folder = tempfile::tempdir().unwrap();
    let save = furnished_save(folder.path());
    fs::remove_file(folder.path().join("blockcam/album.json")).unwrap();
    install(&save, &picture(20), label("new"), false).unwrap();
    assert_eq!(first_pixels(&save), [10, 10, 20, 20]);
}

#[test]
fn a_replacement_that_fails_can_be_undone() {
    let plan = |save: &Save, transaction: &mut _| {
        drop(install::plan(save, &picture(20), label("old"), transaction).unwrap())
    };
    fail_each_step(plan, |save, is_unchanged| {
        if !is_unchanged {
            undo(save, false).unwrap();
        }
        assert_eq!(first_pixels(save), [10, 10]);
    });
}

#[test]
fn an_undo_that_fails_can_be_run_again() {
    let plan = |save: &Save, transaction: &mut _| drop(plan_undo(save, transaction).unwrap());
    fail_each_step(plan, |save, _| {
        undo(save, false).unwrap();
        assert_eq!((first_pixels(save), save.maps().counter().unwrap()), (vec![], Some(1)));
    });
}

#[test]
fn equal_tiles_of_a_film_share_a_map() {
    let folder = tempfile::tempdir().unwrap();
    let save = furnished_save(folder.path());
    let mut reel = Reel::film(2);
    for right in [11, 12, 11] {
        let pixels = (0..256 * 128).map(|at| if at % 256 < 128 { 10 } else { right }).collect();
        reel.push(&MapImage { width: 256, height: 128, pixels }).unwrap();
    }
    assert_eq!(
        install(&save, &reel, label("film"), false).unwrap().entry.frames,
        [[2, 3], [2, 4], [2, 3]]
    );
}
