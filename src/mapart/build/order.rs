//! The order in which a builder places the stacks of one column.

use std::ops::Range;

use super::layout::{Build, Stack};
use crate::mapart::dither::stairs::HeightRange;

const FLOOR: HeightRange = HeightRange { low: 0, high: 0 };

/// One stack to place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub row: u32,
    pub stack: Stack,
    /// The layer of the block to start with. The others go above and beneath it.
    pub first: u16,
}

impl Build {
    /// Some rows of column `x`, once all to their west and north is built. They run from north to
    /// south, but in a placeable build a stack that touches nothing yet waits for the next one.
    pub fn steps(&self, x: u32, rows: Range<u32>) -> Vec<Step> {
        let firm = |x, row| self.stack(x, row).firm_layers();
        let from_bottom = |row| {
            let stack = self.stack(x, row);
            Step { row, stack, first: stack.bottom() }
        };
        if !self.is_placeable {
            return rows.map(from_bottom).collect();
        }
        let against = |row, neighbours: &[Option<HeightRange>]| {
            let Some(own) = firm(x, row) else { return Some(from_bottom(row)) };
            let shared = neighbours.iter().flatten().map(|other| other.and(own));
            let first =
                shared.filter(|shared| !shared.is_empty()).map(|shared| shared.low).min()?;
            Some(Step { first: first as u16, ..from_bottom(row) })
        };
        let mut steps = Vec::with_capacity(rows.len());
        let mut first_waiting = rows.start;
        for row in rows {
            let west = x.checked_sub(1).and_then(|x| firm(x, row));
            let north =
                row.checked_sub(1).filter(|_| first_waiting == row).and_then(|z| firm(x, z));
            let Some(step) = against(row, &[Some(FLOOR), west, north]) else { continue };
            steps.push(step);
            for row in (first_waiting..row).rev() {
                steps.push(against(row, &[firm(x, row + 1)]).expect("a waiting stack is joined"));
            }
            first_waiting = row + 1;
        }
        steps
    }
}
