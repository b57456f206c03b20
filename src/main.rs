use std::process::ExitCode;

fn main() -> ExitCode {
    branchwise::run(std::env::args_os())
}
