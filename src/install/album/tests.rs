//! Fails and kills each kind of change at each of its writes, renames and removals in turn.

mod live;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::history::STEPS_KEPT;
use super::*;
use crate::fs::atomic::DRAFT_PREFIX;
use crate::install::reserved;
use crate::install::transaction::faults::with_failing;
use crate::mapart::map_file;
use crate::support::world::World;

const CLOSED: Access = Access { dry_run: false, live: false };

fn picture(name: &str, pixel: u8) -> Install {
    Install {
        tiles: TileSet::still(&MapImage {
            width: 256,
            height: 128,
            pixels: vec![pixel; 256 * 128],
        }),
        name: Some(name.to_owned()),
        source: String::new(),
        settings: serde_json::Value::Null,
    }
}

fn put(save: &Save, pictures: &[(&str, u8)]) -> Result<()> {
    put_with(save, pictures, CLOSED)
}

fn put_with(save: &Save, pictures: &[(&str, u8)], access: Access) -> Result<()> {
    let pictures = pictures.iter().map(|&(name, pixel)| picture(name, pixel)).collect();
    install(save, pictures, access)?.0.into_iter().try_for_each(|result| result.map(drop))
}

struct Fixture {
    folder: tempfile::TempDir,
    save: Save,
}

/// The pixel of each map file, the names in the album, and the pack's hanging functions.
#[derive(Clone, Debug, PartialEq)]
struct State {
    pixels: Vec<u8>,
    names: Vec<String>,
    functions: usize,
}

impl Fixture {
    fn empty() -> Self {
        let folder = tempfile::tempdir().unwrap();
        World::default().save(folder.path());
        let save = Save::open(folder.path()).unwrap();
        Self { folder, save }
    }

    /// "old" was 5 and is 10, and a step that added "undone" can be redone.
    fn furnished() -> Self {
        let fixture = Self::empty();
        for pictures in [[("old", 5)], [("old", 10)], [("undone", 15)]] {
            put(&fixture.save, &pictures).unwrap();
        }
        undo(&fixture.save, CLOSED).unwrap();
        fixture
    }

    fn copy(&self) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, bytes) in self.files() {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
        let save = Save::open(folder.path()).unwrap();
        Self { folder, save }
    }

    fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        fn walk(folder: &Path) -> Vec<PathBuf> {
            let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
            paths.flat_map(|path| if path.is_dir() { walk(&path) } else { vec![path] }).collect()
        }
        let root = self.folder.path();
        let read =
            |path: PathBuf| (path.strip_prefix(root).unwrap().into(), fs::read(path).unwrap());
        walk(root).into_iter().map(read).collect()
    }

    fn pixels(&self) -> Vec<u8> {
        let ids = self.save.maps().ids().unwrap();
        ids.into_iter().map(|id| self.save.read_map(id).unwrap().image.pixels[0]).collect()
    }

    fn state(&self) -> State {
        let names = read(&self.save).unwrap().pictures().map(|entry| entry.name.clone()).collect();
        let is_hang = |path: &PathBuf| path.parent().is_some_and(|folder| folder.ends_with("hang"));
        let functions = self.files().into_keys().filter(is_hang).count();
        State { pixels: self.pixels(), names, functions }
    }

    /// Every state from the oldest to the newest, with the place of the present one. It ends at the newest.
    fn timeline(&self) -> (Vec<State>, usize) {
        let mut states = vec![self.state()];
        while undo(&self.save, CLOSED).is_ok() {
            states.insert(0, self.state());
        }
        let present = states.len() - 1;
        for at in 1.. {
            if redo(&self.save, CLOSED).is_err() {
                break;
            }
            match states.get(at) {
                Some(seen) => assert_eq!(self.state(), *seen, "redo goes through the same states"),
                None => states.push(self.state()),
            }
        }
        (states, present)
    }

    /// What a game that opens the save now relies on.
    fn assert_sound(&self) {
        let maps = self.save.maps();
        let last = maps.ids().unwrap().into_iter().rfind(|id| !reserved::ALL.contains(id));
        assert!(last <= maps.counter().unwrap());
        for entry in Catalog::of(&self.save).unwrap().pictures() {
            show(&self.save, entry, 0).unwrap();
        }
    }

    /// Paints over a map as another tool would, keeping our mark.
    fn edit_map(&self, id: u32, owner: &str, pixel: u8) {
        let tile = MapImage { width: 128, height: 128, pixels: vec![pixel; 128 * 128] };
        let file = map_file::encode(&tile, self.save.version(), map_file::center_for(owner));
        fs::write(self.save.maps().map_path(id), file).unwrap();
    }
}

type Change = fn(&Save) -> Result<()>;

const CHANGES: [(&str, Change); 4] = [
    ("a batch", |save| put(save, &[("old", 20), ("new", 25)])),
    ("a removal", |save| remove(save, "old", true, CLOSED).map(drop)),
    ("an undo", |save| undo(save, CLOSED).map(drop)),
    ("a redo", |save| redo(save, CLOSED).map(drop)),
];

/// Hands `check` a copy of `start` for each operation of `change`, on which that operation failed. In a
/// kill, all that follow fail too.
fn at_each_step(start: &Fixture, change: Change, is_kill: bool, check: impl Fn(Fixture, bool)) {
    for first in 0.. {
        let fixture = start.copy();
        let failing = first..if is_kill { usize::MAX } else { first + 1 };
        let (result, was_hit) = with_failing(failing, || change(&fixture.save));
        if !was_hit {
            return assert!(first >= 4, "each file is written and renamed");
        }
        fixture.assert_sound();
        check(fixture, result.is_ok());
    }
}

#[test]
fn a_change_that_fails_changes_no_file() {
    let start = Fixture::furnished();
    for (name, change) in CHANGES {
        at_each_step(&start, change, false, |fixture, succeeded| {
            let files = fixture.files();
            assert!(succeeded || files == start.files(), "{name}");
            assert!(files.keys().all(|path| !path.to_string_lossy().contains(DRAFT_PREFIX)));
        });
    }
}

#[test]
fn a_killed_change_can_be_run_again_and_then_undone_and_redone() {
    let start = Fixture::furnished();
    for (name, change) in CHANGES {
        let undisturbed = start.copy();
        change(&undisturbed.save).unwrap();
        let expected = undisturbed.timeline();
        at_each_step(&start, change, true, |fixture, succeeded| {
            if !succeeded {
                change(&fixture.save).unwrap();
            }
            assert_eq!(fixture.timeline(), expected, "{name}");
        });
    }
}

#[test]
fn a_killed_change_is_rolled_back_even_if_that_is_killed_too() {
    let start = Fixture::furnished();
    let before = start.state();
    at_each_step(&start, CHANGES[0].1, true, |killed, _| {
        if killed.pixels() == [20, 20, 25] {
            let recover: Change = |save| Editor::open(save, CLOSED).map(drop);
            at_each_step(&killed, recover, true, |again, _| assert_eq!(again.state(), before));
        }
    });
}

#[test]
fn undoing_a_killed_install_takes_back_nothing_else() {
    let start = Fixture::furnished();
    let before = start.state();
    at_each_step(&start, CHANGES[0].1, true, |fixture, succeeded| {
        let had_begun = succeeded || Interrupted::is_in(fixture.folder.path());
        let files = fixture.files();
        let planned = undo(&fixture.save, Access::closed(true)).unwrap().0;
        assert!(files == fixture.files(), "a dry run writes nothing");
        let undone = undo(&fixture.save, CLOSED).unwrap().0;
        assert_eq!((planned.restored, planned.deleted), (undone.restored, undone.deleted));
        if !had_begun {
            redo(&fixture.save, CLOSED).unwrap();
        }
        assert_eq!(fixture.state(), before);
    });
}

#[test]
fn the_history_keeps_its_newest_steps() {
    let fixture = Fixture::empty();
    let pixels = 4..4 + STEPS_KEPT as u8 + 3;
    for pixel in pixels.clone() {
        put(&fixture.save, &[("wall", pixel)]).unwrap();
        put(&fixture.save, &[("wall", pixel)]).unwrap();
    }
    let shown: Vec<_> = fixture.timeline().0.iter().map(|state| state.pixels[0]).collect();
    assert_eq!(shown, Vec::from_iter(pixels.skip(2)));
    assert_eq!(
        fs::read_dir(fixture.folder.path().join("blockcam/history")).unwrap().count(),
        STEPS_KEPT
    );
}

#[test]
fn an_edited_map_comes_back_with_redo() {
    let fixture = Fixture::furnished();
    fixture.edit_map(1, "old", 99);
    undo(&fixture.save, CLOSED).unwrap();
    assert_eq!(fixture.pixels(), [5, 5]);
    assert!(fixture.save.warnings()[0].contains("map_1.dat was edited"));
    redo(&fixture.save, CLOSED).unwrap();
    assert_eq!(fixture.pixels(), [10, 99]);
}

#[test]
fn a_map_that_was_left_alone_keeps_its_pixels_in_the_history() {
    let fixture = Fixture::furnished();
    fixture.edit_map(1, "someone else", 99);
    undo(&fixture.save, CLOSED).unwrap();
    assert_eq!(fixture.pixels(), [5, 99]);
    fs::remove_file(fixture.save.maps().map_path(1)).unwrap();
    redo(&fixture.save, CLOSED).unwrap();
    assert_eq!(fixture.pixels(), [10, 10]);
    undo(&fixture.save, CLOSED).unwrap();
    assert_eq!(fixture.pixels(), [5, 5]);
}

#[test]
fn a_map_that_cannot_be_read_stops_every_change() {
    let fixture = Fixture::furnished();
    let path = fixture.save.maps().map_path(1);
    fs::remove_file(&path).unwrap();
    fs::create_dir(&path).unwrap();
    let before = fixture.files();
    let replace: Change = |save| put(save, &[("old", 20)]);
    for change in [replace, CHANGES[1].1, CHANGES[2].1] {
        assert!(change(&fixture.save).unwrap_err().to_string().contains("map_1.dat"));
        assert!(fixture.files() == before);
    }
}

#[test]
fn a_damaged_step_is_named_and_costs_no_other() {
    let fixture = Fixture::furnished();
    let path = fixture.folder.path().join("blockcam/history/2.zip");
    fs::write(&path, "damaged").unwrap();
    assert!(undo(&fixture.save, CLOSED).err().unwrap().to_string().contains("2.zip"));
    put(&fixture.save, &[("old", 20)]).unwrap();
    undo(&fixture.save, CLOSED).unwrap();
    assert_eq!(fixture.pixels(), [10, 10]);
}

#[test]
fn losing_the_album_loses_no_map() {
    let fixture = Fixture::furnished();
    fs::remove_file(fixture.folder.path().join("blockcam/album.json")).unwrap();
    put(&fixture.save, &[("new", 20)]).unwrap();
    assert_eq!(fixture.pixels(), [10, 10, 20, 20]);
}

#[test]
fn equal_tiles_of_a_film_share_a_map() {
    let fixture = Fixture::empty();
    let mut tiles = TileSet::film(2);
    for right in [11, 12, 11] {
        let pixels = (0..256 * 128).map(|at| if at % 256 < 128 { 10 } else { right }).collect();
        tiles.push(&MapImage { width: 256, height: 128, pixels }).unwrap();
    }
    let film = Install { tiles, ..picture("film", 0) };
    let installed = install(&fixture.save, vec![film], CLOSED).unwrap().0.remove(0).unwrap();
    assert_eq!(installed.entry.frames, [[0, 1], [0, 2], [0, 1]]);
}
