//! The same for changes beside a running game, which remembers every id that it has been told.

use super::*;

const LIVE: Access = Access { dry_run: false, live: true };
const FIRST: u32 = reserved::LIVE.start;

impl Fixture {
    /// "old" is an ordinary picture. "wall" was 30 and is 35, and a step that made it 40 can be redone.
    fn running() -> Self {
        let fixture = Self::empty();
        put(&fixture.save, &[("old", 10)]).unwrap();
        for pixel in [30, 35, 40] {
            put_with(&fixture.save, &[("wall", pixel)], LIVE).unwrap();
        }
        undo(&fixture.save, LIVE).unwrap();
        fixture
    }

    /// Each picture's name and pixel, once an interrupted change is rolled back.
    fn shown(&self) -> String {
        let catalog = Editor::open(&self.save, LIVE).unwrap().catalog;
        let pixel = |entry| show(&self.save, entry, 0).unwrap().pixels[0];
        Vec::from_iter(catalog.pictures().map(|it| format!("{} {}", it.name, pixel(it)))).join(", ")
    }

    fn live_ids(&self) -> Vec<u32> {
        self.save.maps().ids().unwrap().range(reserved::ALL).map(|id| id - FIRST).collect()
    }

    /// What is in `data` may only have been added or deleted since `start`, and only above its last id.
    fn assert_kept_clear_of_the_game(&self, start: &Self) {
        let (before, after) = (start.files(), self.files());
        let last = start.live_ids().pop();
        for (path, bytes) in after.iter().filter(|(path, _)| path.starts_with("data")) {
            assert!(before.get(path).is_none_or(|old| old == bytes), "{path:?} was replaced");
        }
        let is_fresh = |id: &u32| start.live_ids().contains(id) || Some(*id) > last;
        assert!(self.live_ids().iter().all(is_fresh));
        assert_eq!(self.pixels()[..2], [10, 10]);
        // Every id that the pack can hand to the game has its file.
        for (_, text) in after.iter().filter(|(path, _)| path.starts_with("datapacks")) {
            let numbers = str::from_utf8(text).unwrap().split(|c: char| !c.is_ascii_digit());
            for id in
                numbers.filter_map(|it| it.parse().ok()).filter(|it| reserved::ALL.contains(it))
            {
                self.save.read_map(id).unwrap();
            }
        }
    }
}

const CHANGES: [(Change, &str); 4] = [
    (
        |save| put_with(save, &[("wall", 45), ("old", 50), ("new", 55)], LIVE),
        "new 55, old 50, wall 45",
    ),
    (|save| remove(save, "wall", true, LIVE).map(drop), "old 10"),
    (|save| undo(save, LIVE).map(drop), "old 10, wall 30"),
    (|save| redo(save, LIVE).map(drop), "old 10, wall 40"),
];

#[test]
fn a_live_change_that_fails_changes_no_file() {
    let start = Fixture::running();
    for (change, result) in CHANGES {
        at_each_step(&start, change, false, |fixture, succeeded| {
            assert!(if succeeded {
                fixture.shown() == result
            } else {
                fixture.files() == start.files()
            });
        });
    }
}

#[test]
fn a_killed_live_change_reuses_no_id_and_can_be_run_again() {
    let start = Fixture::running();
    let before = start.shown();
    for (change, result) in CHANGES {
        at_each_step(&start, change, true, |fixture, succeeded| {
            fixture.assert_kept_clear_of_the_game(&start);
            if !succeeded {
                let killed = fixture.copy();
                assert_eq!(fixture.shown(), before);
                change(&fixture.save).unwrap();
                fixture.assert_kept_clear_of_the_game(&killed);
            }
            assert_eq!(fixture.shown(), result);
        });
    }
}

#[test]
fn undo_and_redo_go_all_the_way_although_old_maps_are_cleared() {
    for access in [LIVE, CLOSED] {
        let fixture = Fixture::empty();
        put(&fixture.save, &[("wall", 5)]).unwrap();
        let pixels = [5, 10, 15, 20, 25];
        pixels[1..].iter().for_each(|&it| put_with(&fixture.save, &[("wall", it)], LIVE).unwrap());
        assert_eq!(fixture.live_ids(), [4, 5, 6, 7]);
        for pixel in pixels.iter().rev().skip(1) {
            undo(&fixture.save, access).unwrap();
            assert_eq!(fixture.shown(), format!("wall {pixel}"));
        }
        for pixel in &pixels[1..] {
            redo(&fixture.save, access).unwrap();
            assert_eq!(fixture.shown(), format!("wall {pixel}"));
        }
        assert_eq!(fixture.live_ids(), [20, 21, 22, 23]);
        assert_eq!(fixture.save.maps().counter().unwrap(), Some(1));
    }
}

#[test]
fn a_step_of_a_closed_world_is_not_undone_beside_the_game() {
    let fixture = Fixture::furnished();
    let before = fixture.files();
    assert_eq!(undo(&fixture.save, LIVE).err().unwrap().kind(), crate::ErrorKind::WorldOpen);
    assert!(remove(&fixture.save, "old", true, LIVE).is_err());
    assert!(fixture.files() == before);
}

#[test]
fn an_id_is_not_reused_once_its_file_is_gone() {
    let fixture = Fixture::empty();
    put_with(&fixture.save, &[("wall", 5)], LIVE).unwrap();
    undo(&fixture.save, LIVE).unwrap();
    assert_eq!(fixture.live_ids(), [0; 0]);
    put_with(&fixture.save, &[("wall", 5)], LIVE).unwrap();
    assert_eq!(fixture.live_ids(), [2, 3]);
}

#[test]
fn clearing_takes_files_that_return_and_nothing_else() {
    let fixture = Fixture::running();
    fixture.edit_map(FIRST, "wall", 30);
    fixture.edit_map(FIRST + 1, "someone else", 99);
    put_with(&fixture.save, &[("wall", 45)], LIVE).unwrap();
    assert_eq!(fixture.live_ids(), [1, 6, 7, 8, 9]);
}

#[test]
fn the_counter_and_the_reserved_ids_keep_clear_of_each_other() {
    let fixture = Fixture::empty();
    let maps = fixture.save.maps();
    fs::create_dir(&maps.path).unwrap();
    fs::write(maps.counter_path(), crate::install::map_dat::counter_file(&maps, FIRST - 2))
        .unwrap();
    let refusal = put_with(&fixture.save, &[("wall", 5)], LIVE).unwrap_err();
    assert!(refusal.to_string().contains("counter stands at 399999998"));
    put(&fixture.save, &[("other", 5)]).unwrap();
    assert_eq!(maps.ids().unwrap().first(), Some(&reserved::ALL.end));
}
