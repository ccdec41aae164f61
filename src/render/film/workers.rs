//! Shares a frame's tiles among rayon's threads, so that two frames on one pool take turns.
//!
//! A parallel iterator would keep the pool until its last tile, and a second job could neither start nor
//! hear of its cancellation until then.

use std::ops::Range;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::context::Context;
use crate::error::Result;

/// A thread goes back to the pool's queue at the end of the first tile after this.
const TURN: Duration = Duration::from_millis(5);

/// How many turns of each thread pass between two ticks.
const TURNS_A_TICK: usize = 8;

/// A worker's request for a turn. It holds the way to ask for the next, so the channel closes when the last
/// worker has finished.
struct Request {
    worker: usize,
    again: Sender<Request>,
}

/// Calls `work` with each number below `count`. Meanwhile it calls `tick` now and then, on this thread.
pub(in crate::render) fn for_each(
    count: usize,
    cx: &Context,
    work: &(dyn Fn(usize) + Sync),
    tick: &dyn Fn(),
) -> Result<()> {
    let workers = rayon::current_num_threads().min(count);
    // Workers start far apart, where they wait for no chunk that another is loading.
    let share = |worker| Mutex::new(worker * count / workers..(worker + 1) * count / workers);
    let shares: Vec<Mutex<Range<usize>>> = (0..workers).map(share).collect();
    let next_for = |worker: usize| {
        let own = shares[worker].lock().next();
        let of_other = |step: usize| shares[(worker + step) % workers].lock().next_back();
        own.or_else(|| (1..workers).find_map(of_other))
    };
    // Says whether there may be more to do.
    let take_turn = &|worker: usize| {
        let start = Instant::now();
        while let Some(index) = next_for(worker).filter(|_| !cx.is_cancelled()) {
            work(index);
            if start.elapsed() > TURN {
                return true;
            }
        }
        false
    };
    let count_turn = |turns: usize, threads: usize| {
        if turns.is_multiple_of(TURNS_A_TICK * threads) {
            tick();
        }
    };

    rayon::in_place_scope(|scope| {
        if rayon::current_thread_index().is_some() {
            // One of the pool's own threads must not sit and wait for it.
            for worker in 1..workers {
                scope.spawn(move |_| while take_turn(worker) {});
            }
            return (1..).take_while(|_| take_turn(0)).for_each(|turns| count_turn(turns, 1));
        }
        let queue = |request: Request| {
            scope.spawn(move |_| {
                if take_turn(request.worker) {
                    // The send fails only if the caller's thread has panicked.
                    let _ = request.again.clone().send(request);
                }
            });
        };
        let (again, requests) = mpsc::channel();
        (0..workers).for_each(|worker| queue(Request { worker, again: again.clone() }));
        drop(again);
        for (turns, request) in (1..).zip(requests) {
            queue(request);
            count_turn(turns, workers);
        }
    });
    cx.check_cancelled()
}
