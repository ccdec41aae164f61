//! The results of jobs that run in a row. Their installs wait until the end, so that each save changes
//! once: that makes them one step of its history, and spares writing its album for every picture.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::maps::PendingInstall;
use super::picture_job::{Output, Prepared};
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::fs::extension;
use crate::install::Access;

/// Stands for one job's result.
pub(super) struct Ticket(usize);

pub(super) struct Ledger<'a> {
    cx: &'a Context,
    results: BTreeMap<usize, Result<Output>>,
    tickets: usize,
    groups: Vec<Group>,
}

/// The installs that go into one world together.
struct Group {
    world: PathBuf,
    access: Access,
    installs: Vec<PendingInstall>,
    /// The ticket of each, and what a warning calls it.
    labels: Vec<(usize, String)>,
}

impl<'a> Ledger<'a> {
    pub fn new(cx: &'a Context) -> Self {
        Self { cx, results: BTreeMap::new(), tickets: 0, groups: Vec::new() }
    }

    /// A failure is told at once, under its `label`.
    pub fn enter(&mut self, label: String, prepared: Result<Prepared>) -> Ticket {
        let ticket = self.tickets;
        self.tickets += 1;
        match prepared {
            Ok(Prepared::Done(output)) => self.record(ticket, &label, Ok(output)),
            Err(error) => self.record(ticket, &label, Err(error)),
            Ok(Prepared::Install(pending)) => {
                let group = self.group_of(&pending);
                group.installs.push(pending);
                group.labels.push((ticket, label));
            }
        }
        Ticket(ticket)
    }

    /// Installs what waits, if one of these sources may be a map file that it would write.
    pub fn settle_for(&mut self, sources: &[PathBuf]) -> Result<()> {
        let is_waiting = |folder: &Path| {
            let folder = folder.canonicalize().ok();
            self.groups.iter().any(|group| Some(&group.world) == folder.as_ref())
        };
        let is_map =
            |source: &&PathBuf| extension(source) == "dat" && !source.ends_with("level.dat");
        if sources.iter().filter(is_map).any(|source| source.ancestors().any(is_waiting)) {
            self.settle()?;
        }
        Ok(())
    }

    /// Installs what waits. It fails only if it is cancelled.
    pub fn settle(&mut self) -> Result<()> {
        for Group { installs, labels, .. } in std::mem::take(&mut self.groups) {
            let results = match PendingInstall::install_together(installs) {
                Ok(results) => results,
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                Err(error) => vec![Err(error); labels.len()],
            };
            for ((ticket, label), result) in labels.into_iter().zip(results) {
                self.record(ticket, &label, result.map(Output::Install));
            }
        }
        Ok(())
    }

    /// To be called once all is settled.
    pub fn redeem(&mut self, ticket: Ticket) -> Result<Output> {
        self.results.remove(&ticket.0).expect("a settled ticket, which is redeemed once")
    }

    fn record(&mut self, ticket: usize, label: &str, result: Result<Output>) {
        if let Err(error) = &result {
            self.cx.warn(error.clone().within(label));
        }
        self.results.insert(ticket, result);
    }

    fn group_of(&mut self, pending: &PendingInstall) -> &mut Group {
        let home = pending.target.save.data_home();
        let world = home.canonicalize().unwrap_or(home);
        let access = pending.target.access;
        let is_same = |group: &Group| group.world == world && group.access == access;
        let at = self.groups.iter().position(is_same).unwrap_or(self.groups.len());
        if at == self.groups.len() {
            self.groups.push(Group { world, access, installs: Vec::new(), labels: Vec::new() });
        }
        &mut self.groups[at]
    }
}

/// Sums up the failures among `total` things, such as shots.
pub(super) fn summary(failures: &[&Error], total: usize, noun: &str) -> Option<Error> {
    // A script may want to try again later if an open world was all that stood in the way.
    let is_world_open = failures.iter().all(|error| error.kind() == ErrorKind::WorldOpen);
    let kind = if is_world_open { ErrorKind::WorldOpen } else { ErrorKind::Failure };
    let text = format!("{} of {} failed", failures.len(), super::counted(total, noun));
    (!failures.is_empty()).then(|| Error::new(kind, text))
}
