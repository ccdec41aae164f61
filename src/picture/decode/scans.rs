//! Where a JPEG's scans end, and how much of the picture they claim to hold.

use std::collections::BTreeMap;
use std::ops::Range;

// The markers are those of ITU-T T.81.
pub(super) const END_MARKER: [u8; 2] = [0xff, 0xd9];
const START_OF_SCAN: u8 = 0xda;
const RESTART_INTERVAL: u8 = 0xdd;
/// Eight markers from this one part a scan's intervals in turn.
const FIRST_RESTART: u8 = 0xd0;

/// Anything but a marker, or the zeros that a decoder makes up.
const PADDING: [u8; 8] = [0xb6; 8];

#[derive(Default)]
pub(super) struct Scans {
    pub has_end_marker: bool,
    has_restarts: bool,
    /// Where each scan's data lies.
    spans: Vec<Range<usize>>,
    /// By component, a bit for each of the 64 coefficients that has had its last refinement.
    finished: BTreeMap<u8, u64>,
}

impl Scans {
    pub fn of(file: &[u8]) -> Self {
        let mut scans = Self::default();
        let mut rest = file;
        let mut is_in_scan = false;
        loop {
            // Any other 0xff is a restart, a filler or escaped data.
            let is_marker = |pair: &[u8]| matches!(pair, [0xff, 0xc0..=0xcf | 0xd9..=0xfe]);
            let (data, marked) =
                rest.split_at(rest.windows(2).position(is_marker).unwrap_or(rest.len()));
            let fillers = data.iter().rev().take_while(|&&byte| byte == 0xff).count();
            let start = file.len() - rest.len();
            scans.spans.extend(is_in_scan.then_some(start..start + data.len() - fillers));
            scans.has_end_marker = marked.starts_with(&END_MARKER);
            let ([_, marker, high, low, after @ ..], false) = (marked, scans.has_end_marker) else {
                return scans;
            };
            let length = usize::from(u16::from_be_bytes([*high, *low])).saturating_sub(2);
            let (segment, after) = after.split_at(length.min(after.len()));
            rest = after;
            is_in_scan = *marker == START_OF_SCAN;
            scans.has_restarts |= *marker == RESTART_INTERVAL;
            if is_in_scan {
                scans.note(segment);
            }
        }
    }

    fn note(&mut self, header: &[u8]) {
        // The low half of the last byte says how many bits are left for later scans.
        if let [_, components @ .., first @ 0..64, last @ 0..64, precision] = header
            && precision & 0x0f == 0
        {
            let band = (u64::MAX << first) & (u64::MAX >> (63 - last));
            components
                .iter()
                .step_by(2)
                .for_each(|id| *self.finished.entry(*id).or_default() |= band);
        }
    }

    pub fn finished_components(&self) -> usize {
        self.finished.values().filter(|&&bands| bands == u64::MAX).count()
    }

    /// The file with some more bytes after each scan.
    pub fn padded(&self, file: &[u8]) -> Vec<u8> {
        let mut padded = Vec::new();
        let mut start = 0;
        for span in &self.spans {
            padded.extend(file[start..span.end].iter().chain(&PADDING));
            // A scan that ends with one of its intervals reads on only after the next marker.
            if self.has_restarts {
                let is_restart = |pair: &&[u8]| pair[0] == 0xff && pair[1] & !7 == FIRST_RESTART;
                let restarts = file[span.clone()].windows(2).filter(is_restart).count();
                padded.extend([0xff, FIRST_RESTART + (restarts % 8) as u8].iter().chain(&PADDING));
            }
            start = span.end;
        }
        padded.extend(&file[start..]);
        padded
    }
}
