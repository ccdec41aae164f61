//! Three ways for long work to notice that its job was cancelled: loops go in [`bands`], codecs read
//! and write through [`Cancellable`], and calls that cannot be interrupted are [`detached`].

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use crate::context::Context;
use crate::error::{Error, Result};

/// So many pixels or blocks take a simple loop a millisecond at most.
pub(crate) const BAND_LEN: usize = 1 << 16;

/// The most that one call reads or writes, however much it is asked to.
const MAX_TRANSFER_BYTES: usize = 1 << 20;

/// Work on no more pixels or blocks than this is over in time, and not worth threads of its own.
const SMALL_WORK: u64 = 1 << 18;

const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// `items` piece by piece, with an error in place of each once the job is cancelled.
pub(crate) fn bands<'a, T>(
    items: &'a [T],
    cx: &Context,
) -> impl DoubleEndedIterator<Item = Result<&'a [T]>> {
    items.chunks(BAND_LEN).map(|band| cx.check_cancelled().map(|()| band))
}

/// Maps and collects `items`, in bands.
pub(crate) fn map<T, U>(items: &[T], cx: &Context, mut f: impl FnMut(&T) -> U) -> Result<Vec<U>> {
    let mut mapped = Vec::with_capacity(items.len());
    for band in bands(items, cx) {
        mapped.extend(band?.iter().map(&mut f));
    }
    Ok(mapped)
}

/// `vec![value; len]`, in bands. Merely touching a few hundred megabytes takes too long.
pub(crate) fn filled<T: Copy>(value: T, len: usize, cx: &Context) -> Result<Vec<T>> {
    map(&vec![(); len], cx, |()| value)
}

/// A reader or writer that fails once the job is cancelled.
pub(crate) struct Cancellable<T> {
    inner: T,
    cx: Context,
}

impl<T> Cancellable<T> {
    pub fn new(inner: T, cx: &Context) -> Self {
        Self { inner, cx: cx.clone() }
    }

    pub fn into_inner(self) -> T {
        self.inner
    }
}

impl<R: Read> Read for Cancellable<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.cx.check_cancelled()?;
        let len = buffer.len().min(MAX_TRANSFER_BYTES);
        self.inner.read(&mut buffer[..len])
    }
}

impl<W: Write> Write for Cancellable<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.cx.check_cancelled()?;
        self.inner.write(&bytes[..bytes.len().min(MAX_TRANSFER_BYTES)])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

impl<S: Seek> Seek for Cancellable<S> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.cx.check_cancelled()?;
        self.inner.seek(to)
    }
}

/// Lets an error pass through a reader or a writer with its kind and its settings.
impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}

/// Runs `work`, on `size` pixels or blocks, where the job can stop waiting for it. It then runs on to
/// its end unheeded, so it must change no file.
pub(crate) fn detached<T: Send + 'static>(
    size: u64,
    cx: &Context,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    cx.check_cancelled()?;
    if size <= SMALL_WORK {
        return Ok(work());
    }
    // In the job's own pool, the waiting thread may be the only one, and unheeded work would hold up
    // the next job.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build();
    let Ok(pool) = pool else { return Ok(work()) };
    let (sender, receiver) = mpsc::channel();
    pool.spawn(move || {
        let _ = sender.send(panic::catch_unwind(AssertUnwindSafe(work)));
    });
    let outcome = receive(&receiver, cx)?.expect("even a panic is sent");
    Ok(outcome.unwrap_or_else(|panic| panic::resume_unwind(panic)))
}

/// For [`detached`]: parsing a byte of typed text takes about as long as work on several pixels.
pub(crate) fn size_of_text(bytes: &[u8]) -> u64 {
    8 * bytes.len() as u64
}

/// Waits for another thread's next message. `None` if there will be no more.
pub(crate) fn receive<T>(receiver: &Receiver<T>, cx: &Context) -> Result<Option<T>> {
    loop {
        cx.check_cancelled()?;
        match receiver.recv_timeout(POLL_INTERVAL) {
            Err(RecvTimeoutError::Timeout) => {}
            received => return Ok(received.ok()),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::ErrorKind;

    #[test]
    fn a_loop_stops_within_a_band() {
        let cx = Context::new();
        let mut visited = 0;
        let mapped = map(&[0_u8; 3 * BAND_LEN], &cx, |_| {
            visited += 1;
            cx.cancel();
        });
        assert_eq!((mapped.unwrap_err().kind(), visited), (ErrorKind::Cancelled, BAND_LEN));
    }

    #[test]
    fn a_cancelled_writer_is_no_failure_of_its_file() {
        let cx = Context::new();
        cx.cancel();
        let cause = Cancellable::new(Vec::new(), &cx).write_all(b"a").unwrap_err();
        assert_eq!(Error::writing(Path::new("a"), cause).kind(), ErrorKind::Cancelled);
    }

    #[test]
    fn work_that_never_ends_is_not_waited_for() {
        let cx = Context::new();
        let (_keeps_it_waiting, never) = mpsc::channel::<()>();
        let inner = cx.clone();
        let waited = detached(u64::MAX, &cx, move || {
            inner.cancel();
            never.recv()
        });
        assert_eq!(waited.unwrap_err().kind(), ErrorKind::Cancelled);
    }

    #[test]
    fn a_pool_of_one_thread_can_wait_for_parallel_work() {
        let alone = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let work = || rayon::join(rayon::current_num_threads, || 2);
        assert_eq!(alone.install(|| detached(u64::MAX, &Context::new(), work)).unwrap(), (1, 2));
    }
}
