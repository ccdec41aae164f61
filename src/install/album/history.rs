//! `blockcam/history/`: the steps that can be undone and redone, as `<number>.zip`.
//!
//! While a step is being made, undone or redone, it lies there as `pending.zip`. Renaming that file to
//! its number is the last change, so whoever finds it knows that the command was interrupted.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::format_1;
use super::step::{Side, Step, StepFile};
use crate::error::{Error, Result};
use crate::install::transaction::Transaction;

/// How many steps can be undone.
pub(crate) const STEPS_KEPT: usize = 30;

/// The number of format 1's one step, which comes before all of ours.
const FORMAT_1_STEP: u64 = 0;

pub(super) struct History {
    home: PathBuf,
    /// The side of each step that the save shows; `None` if its file is damaged.
    steps: BTreeMap<u64, Option<Side>>,
    /// Files that no longer count.
    litter: Vec<PathBuf>,
}

/// A change that was begun and not finished.
pub(super) struct Interrupted {
    pub step: Step,
    /// The side that the save was on its way to.
    pub toward: Side,
    /// The files that tell of it, in the order in which to delete them.
    pub files: Vec<PathBuf>,
}

fn folder(home: &Path) -> PathBuf {
    home.join(super::FOLDER).join("history")
}

fn pending_path(home: &Path) -> PathBuf {
    folder(home).join("pending.zip")
}

fn step_path(home: &Path, number: u64) -> PathBuf {
    folder(home).join(format!("{number}.zip"))
}

fn exists(path: &Path) -> Result<bool> {
    path.try_exists().map_err(|cause| Error::reading(path, cause))
}

impl Interrupted {
    pub fn is_in(home: &Path) -> bool {
        pending_path(home).exists() || format_1::marker_path(home).exists()
    }

    pub fn find(home: &Path) -> Result<Option<Self>> {
        let path = pending_path(home);
        if exists(&path)? {
            let file = StepFile::open(&path)?;
            return Ok(Some(Self { toward: file.shown(), step: file.read()?, files: vec![path] }));
        }
        let files = vec![format_1::record_path(home), format_1::marker_path(home)];
        if exists(&files[0])? && exists(&files[1])? {
            return Ok(Some(Self { step: format_1::read(home)?, toward: Side::After, files }));
        }
        Ok(None)
    }
}

impl History {
    pub fn read(home: &Path) -> Result<Self> {
        let mut history =
            Self { home: home.to_owned(), steps: BTreeMap::new(), litter: Vec::new() };
        for number in numbers_in(&folder(home))? {
            let path = step_path(home, number);
            history.steps.insert(number, StepFile::open(&path).ok().map(|file| file.shown()));
        }

        let old_record = format_1::record_path(home);
        let old_marker = format_1::marker_path(home);
        let is_migrated = history.steps.contains_key(&FORMAT_1_STEP);
        if exists(&old_marker)? {
            history.litter.push(old_marker);
        } else if is_migrated {
            history.litter.push(old_record);
        } else if exists(&old_record)? {
            history.steps.insert(FORMAT_1_STEP, Some(Side::After));
        }

        // A new step ends those that were undone, even if it was stopped before it could delete them.
        let newest_done = history.showing(Side::After).next_back().unwrap_or(0);
        let ended: Vec<_> = history.showing(Side::Before).filter(|&n| n < newest_done).collect();
        ended.into_iter().for_each(|number| history.forget(number));
        Ok(history)
    }

    /// The step to move so that the save shows its side `toward`.
    pub fn next_toward(&self, toward: Side) -> Option<u64> {
        let mut numbers = self.steps.iter().filter(|(_, shown)| **shown != Some(toward));
        match toward {
            Side::Before => numbers.next_back().map(|(&number, _)| number),
            Side::After => {
                let newest_done = self.showing(Side::After).next_back();
                numbers.map(|(&number, _)| number).find(|&number| Some(number) > newest_done)
            }
        }
    }

    /// How many steps show this side: `After` counts those that can be undone.
    pub fn count(&self, shown: Side) -> usize {
        self.showing(shown).count()
    }

    pub fn load(&self, number: u64) -> Result<Step> {
        let path = step_path(&self.home, number);
        if number == FORMAT_1_STEP && !exists(&path)? {
            return format_1::read(&self.home);
        }
        StepFile::open(&path)?.read()
    }

    /// Makes room for a new step and gives its number. What was undone cannot be redone after it.
    pub fn add(&mut self) -> u64 {
        let number = self.steps.keys().next_back().map_or(1, |last| last + 1);
        let undone: Vec<_> = self.showing(Side::Before).collect();
        undone.into_iter().for_each(|number| self.forget(number));
        let too_old: Vec<_> = self.steps.keys().rev().skip(STEPS_KEPT - 1).copied().collect();
        too_old.into_iter().for_each(|number| self.forget(number));
        number
    }

    /// Has `transaction` store a step. Call this before any other change.
    pub fn store(
        &mut self,
        number: u64,
        step: &Step,
        shown: Side,
        transaction: &mut Transaction,
    ) -> Result<()> {
        let pending = pending_path(&self.home);
        transaction.write(pending.clone(), step.to_bytes(shown))?;
        transaction.end_with_rename(pending, step_path(&self.home, number));
        self.steps.insert(number, Some(shown));
        if number == FORMAT_1_STEP {
            self.litter.push(format_1::record_path(&self.home));
        }
        self.litter.drain(..).for_each(|path| transaction.discard(path));
        Ok(())
    }

    fn showing(&self, side: Side) -> impl DoubleEndedIterator<Item = u64> {
        self.steps.iter().filter(move |(_, shown)| **shown == Some(side)).map(|(&number, _)| number)
    }

    fn forget(&mut self, number: u64) {
        self.steps.remove(&number);
        if number == FORMAT_1_STEP {
            self.litter.push(format_1::record_path(&self.home));
        }
        self.litter.push(step_path(&self.home, number));
    }
}

/// The numbers of the steps that have a file.
fn numbers_in(folder: &Path) -> Result<Vec<u64>> {
    let entries = match fs::read_dir(folder) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.map_err(|cause| Error::reading(folder, cause))?,
    };
    let mut numbers = Vec::new();
    for entry in entries {
        let name = entry.map_err(|cause| Error::reading(folder, cause))?.file_name();
        let digits = name.to_str().and_then(|name| name.strip_suffix(".zip")).unwrap_or("");
        let number = digits.parse::<u32>().ok().filter(|number| number.to_string() == digits);
        numbers.extend(number.map(u64::from));
    }
    Ok(numbers)
}
