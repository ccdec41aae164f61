//! Encodes a film on a thread of its own, beside those that make the next frame.
//!
//! A frame's compression cannot be interrupted. So the thread only borrows the writer, and a job that
//! stops takes it back without waiting.

use std::io::{self, Seek, SeekFrom, Write};
use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use parking_lot::Mutex;

use super::{Frame, apng, gif, merged, webp};
use crate::cancel::{self, Cancellable};
use crate::context::Context;
use crate::error::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Gif,
    Apng,
    WebP,
}

/// Dropping it drops the writer at once.
pub(crate) struct Encoder<W> {
    out: Lender<W>,
    frames: Sender<Frame>,
    /// Gets a message whenever there is room for another frame to wait.
    room: Receiver<()>,
    thread: JoinHandle<io::Result<()>>,
    cx: Context,
}

impl<W: Write + Seek + Send + 'static> Encoder<W> {
    pub fn new(out: W, format: Format, cx: &Context) -> Self {
        let out = Lender(Arc::new(Mutex::new(Some(out))));
        let mut loan = Cancellable::new(Loan(out.0.clone()), cx);
        let (frames, waiting) = mpsc::channel();
        let (offer_room, room) = mpsc::channel();
        let thread_cx = cx.clone();
        let thread = thread::spawn(move || {
            offer_room.send(()).map_err(io::Error::other)?;
            let frames = merged(waiting.into_iter().take_while(|_| offer_room.send(()).is_ok()));
            match format {
                Format::Gif => gif::write(&mut loan, frames, &thread_cx),
                Format::Apng => apng::write(&mut loan, frames),
                Format::WebP => webp::write(&mut loan, frames),
            }
        });
        Self { out, frames, room, thread, cx: cx.clone() }
    }

    /// Returns whether it takes more. If not, [`Self::finish`] says why.
    pub fn add(&self, frame: Frame) -> bool {
        let has_room = matches!(cancel::receive(&self.room, &self.cx), Ok(Some(())));
        has_room && self.frames.send(frame).is_ok()
    }

    pub fn finish(self) -> io::Result<W> {
        // The thread ends the film when no more frames can come, and then hangs up in turn.
        drop(self.frames);
        while cancel::receive(&self.room, &self.cx)?.is_some() {}
        self.thread.join().unwrap_or_else(|panic| resume_unwind(panic))?;
        Ok(self.out.take_back().expect("only the lender takes the writer"))
    }
}

struct Lender<W>(Arc<Mutex<Option<W>>>);

impl<W> Lender<W> {
    /// It waits for one write at most.
    fn take_back(&self) -> Option<W> {
        self.0.lock().take()
    }
}

impl<W> Drop for Lender<W> {
    fn drop(&mut self) {
        self.take_back();
    }
}

/// A writer that fails once its [`Lender`] has taken it back.
struct Loan<W>(Arc<Mutex<Option<W>>>);

impl<W> Loan<W> {
    fn with<T>(&self, act: impl FnOnce(&mut W) -> io::Result<T>) -> io::Result<T> {
        act(self.0.lock().as_mut().ok_or_else(Error::cancelled)?)
    }
}

impl<W: Write> Write for Loan<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.with(|out| out.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.with(W::flush)
    }
}

impl<W: Seek> Seek for Loan<W> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.with(|out| out.seek(to))
    }
}
