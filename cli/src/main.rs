//! The `pointgate` command.

fn main() -> std::process::ExitCode {
    pointgate::run_command_line()
}
