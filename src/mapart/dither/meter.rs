//! Counts the pixels that a dither has visited, to tell of its progress and to notice cancellation.

use crate::context::Context;
use crate::error::Result;

const TASK: &str = "Dithering";

/// Fewer visits than this are over before anyone wonders.
const SLOW_VISITS: u64 = 1 << 20;

const VISITS_PER_EVENT: u64 = 1 << 16;

pub(in crate::mapart) struct Meter<'a> {
    pub cx: &'a Context,
    done: u64,
    /// The most visits that the work can take. It may end sooner.
    total: u64,
    last_told: u64,
}

impl<'a> Meter<'a> {
    pub fn new((width, height): (u32, u32), passes: usize, cx: &'a Context) -> Self {
        let total = u64::from(width) * u64::from(height) * passes as u64;
        Self { cx, done: 0, total, last_told: 0 }
    }

    /// To be called before each row.
    pub fn visit(&mut self, pixels: usize) -> Result<()> {
        if self.total >= SLOW_VISITS && self.done >= self.last_told + VISITS_PER_EVENT {
            self.last_told = self.done;
            self.cx.progress(TASK, self.done, self.total);
        }
        self.done += pixels as u64;
        self.cx.check_cancelled()
    }

    pub fn finish(self) {
        if self.last_told > 0 {
            self.cx.progress(TASK, self.total, self.total);
        }
    }
}
