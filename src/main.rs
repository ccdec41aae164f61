//! The `blockcam` program.

// A cold picture spends much of its time in page faults, as the system's allocator grows its heap a
// little at a time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    blockcam::run_command_line()
}
