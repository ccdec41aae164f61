//! The `blockcam` program.

fn main() -> std::process::ExitCode {
    blockcam::run_command_line()
}
