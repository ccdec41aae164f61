//! A folder of backups or of pictures, as the sources of a film.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::fs::{extension, pattern};
use crate::job::dates;
use crate::job::session::Run;
use crate::job::source::Content;
use crate::world::{backups_in, holds_a_world};

/// Each folder of several among the sources gives way to what it holds, from the oldest on.
pub(super) fn expand(sources: &[PathBuf], run: &Run) -> Result<Vec<PathBuf>> {
    let mut all = Vec::new();
    for source in pattern::expand_all(sources)? {
        match members(&source)? {
            members if members.is_empty() => all.push(source),
            members => all.extend(in_order(members, run)?),
        }
    }
    Ok(all)
}

/// How many there will be. No save is opened.
pub(in crate::job) fn count(sources: &[PathBuf]) -> Result<usize> {
    let counts = pattern::expand_all(sources)?.into_iter().map(|it| Ok(members(&it)?.len().max(1)));
    counts.sum()
}

/// In the order of their names' numbers. None, unless it is a folder of that kind.
fn members(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() || holds_a_world(folder) {
        return Ok(Vec::new());
    }
    let listed =
        fs::read_dir(folder).and_then(|entries| entries.map(|it| Ok(it?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.map_err(|cause| Error::reading(folder, cause))?;
    // Such as the `._` twins that macOS leaves.
    paths.retain(|path| !name_of(path).starts_with('.') && extension(path) != "jar");
    paths.sort_by(|a, b| {
        let [a_name, b_name] = [a, b].map(|path| name_of(path).to_lowercase());
        alphanumeric_sort::compare_str(a_name, b_name).then_with(|| a.cmp(b))
    });
    let backups = backups_in(&paths);
    Ok(match backups.as_slice() {
        [] => {
            paths.into_iter().filter(|it| matches!(Content::of(it), Ok(Content::Image))).collect()
        }
        // A folder with one world in it is a way to name that world, even beside its resource pack.
        [only] if only.is_dir() => Vec::new(),
        [a, b]
            if a.is_dir() != b.is_dir()
                && !are_dated(&backups)
                && !differ_in_one_number(&backups) =>
        {
            Vec::new()
        }
        _ => backups,
    })
}

/// Names decide wherever they cannot mislead.
fn in_order(mut members: Vec<PathBuf>, run: &Run) -> Result<Vec<PathBuf>> {
    let order = if are_dated(&members) {
        members.sort_by_cached_key(|path| dates::in_name(path));
        "the dates in their names"
    } else if differ_in_one_number(&members) {
        "their numbers"
    } else {
        // One that cannot be read is told of when its turn comes.
        members.sort_by_cached_key(|path| run.last_changed(path).ok());
        run.cx.check_cancelled()?;
        "when they were last played or changed"
    };
    if let [first, .., last] = members.as_slice() {
        let (count, first, last) = (members.len(), name_of(first), name_of(last));
        run.cx.note(format_args!("taking {count} sources by {order}, from {first} to {last}"));
    }
    Ok(members)
}

fn are_dated(paths: &[PathBuf]) -> bool {
    paths.iter().all(|path| dates::in_name(path).is_some())
}

/// As `day9.zip` and `day10.tar.gz` do. In `28.02.2026` and `01.03.2026`, the first number would mislead.
fn differ_in_one_number(paths: &[PathBuf]) -> bool {
    let runs = |path: &PathBuf| -> Vec<Vec<u8>> {
        let name = name_of(path).to_lowercase();
        let is_ending = |ending: &&str| ending.starts_with(char::is_alphabetic);
        let endings = name.rsplit('.').take(2).take_while(is_ending).count();
        let stem = name.rsplitn(endings + 1, '.').last().unwrap_or(&name);
        let is_one_run = |a: &u8, b: &u8| a.is_ascii_digit() == b.is_ascii_digit();
        stem.as_bytes().chunk_by(is_one_run).map(<[u8]>::to_vec).collect()
    };
    let names: Vec<_> = paths.iter().map(runs).collect();
    let first = &names[0];
    let differs = |&at: &usize| names.iter().any(|name| name[at] != first[at]);
    let is_number = |at: usize| names.iter().all(|name| name[at][0].is_ascii_digit());
    names.iter().all(|name| name.len() == first.len())
        && matches!(Vec::from_iter((0..first.len()).filter(differs))[..], [at] if is_number(at))
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_decide_only_where_one_of_them_counts() {
        for (names, expected) in [
            ("day9.zip Day10.tar.gz day11", true),
            ("1.20-world.1.zip 1.20-world.2.zip", true),
            ("1772370000.zip 1772456400.zip", true),
            ("28.02.2026.zip 01.03.2026.zip", false),
            ("1-feb.zip 2-jan.zip", false),
            ("day1.zip day2.zip final.zip", false),
        ] {
            let paths: Vec<_> = names.split(' ').map(PathBuf::from).collect();
            assert_eq!(differ_in_one_number(&paths), expected, "{names}");
        }
    }
}
