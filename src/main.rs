use std::process::ExitCode;

use color_eyre::config::{HookBuilder, Theme};

fn main() -> color_eyre::Result<ExitCode> {
    // Bad input gets a plain error from the library. This reports bugs, without colour, as it may go to a file.
    let advice = "This is a bug in branchwise. Your choices are kept: open the same file again to resume.";
    HookBuilder::default().theme(Theme::new()).panic_section(advice).install()?;
    Ok(branchwise::run(std::env::args_os()))
}
