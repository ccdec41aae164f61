//! The console window that Windows opens for a double click or a drop, and closes when the program ends.

use std::io::{self, IsTerminal, Write};

/// Leaves time to read an error. A script has no keyboard, and is not kept waiting.
pub fn keep_open() {
    if cfg!(windows) && io::stdin().is_terminal() && io::stderr().is_terminal() {
        // Either way, the program ends next.
        let _ = write!(io::stderr(), "\nPress Enter to close.");
        let _ = io::stdin().read_line(&mut String::new());
    }
}

/// Windows ends a program as soon as its handler for a closed window returns. That of `ctrlc` returns
/// at once, while tokio's waits for `leave`.
#[cfg(windows)]
pub fn when_closed(leave: fn()) {
    std::thread::spawn(move || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build().ok()?;
        runtime.block_on(async { tokio::signal::windows::ctrl_close().ok()?.recv().await })?;
        leave();
        Some(())
    });
}
