use std::process::ExitCode;

use color_eyre::config::{HookBuilder, Theme};

fn main() -> color_eyre::Result<ExitCode> {
    // Bad input gets a plain error from the library. This reports bugs, without colour, as it may go to a file.
    let advice = "This is a bug in branchwise. Your choices are kept: open the same file again to resume.";
    HookBuilder::default().theme(Theme::new()).panic_section(advice).install()?;
    // This thread works too, where it would sleep and have to be woken. Without the pool, rayon makes its own.
    std::mem::forget(rayon::ThreadPoolBuilder::new().use_current_thread().build());
    Ok(branchwise::run(std::env::args_os()))
}

/// Loading libgcc_s and libm would take a twentieth of a run on a small library, so what is wanted of them is built in.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod built_in {
    #[link(name = "gcc_eh", kind = "static", modifiers = "-bundle")]
    unsafe extern "C" {}

    // SAFETY: it has the signature and the meaning of the C function whose name it takes.
    #[unsafe(no_mangle)]
    extern "C" fn log10(number: f64) -> f64 {
        libm::log10(number)
    }
}
