//! The user's own editor.

use std::process::Command;

use super::Interruptible;
use crate::text::Diagnostic;

/// Lets the user edit `text` in `$VISUAL` or `$EDITOR`, which gets the terminal, and returns what they saved.
pub fn edit(text: &str, suffix: &str) -> Result<Vec<u8>, Diagnostic> {
    let named = ["VISUAL", "EDITOR"]
        .into_iter()
        .filter_map(|name| std::env::var(name).ok())
        .find(|line| !line.trim().is_empty());
    let line = named.unwrap_or_else(|| if cfg!(windows) { "notepad" } else { "vi" }.into());
    let words = if std::path::Path::new(&line).is_file() { Some(vec![line.clone()]) } else { shlex::split(&line) };
    let Some([program, arguments @ ..]) = words.as_deref() else {
        return Err(Diagnostic::plain(format!("$EDITOR is not a command: {line}")));
    };
    let _held = Interruptible::hold();
    let run = || {
        let path = tempfile::Builder::new().prefix("branchwise-").suffix(suffix).tempfile()?.into_temp_path();
        std::fs::write(&path, text)?;
        let mut command = Command::new(program);
        // Standard input may be the pipe that the code came through.
        if let Ok(terminal) = std::fs::File::open("/dev/tty") {
            command.stdin(terminal);
        }
        match command.args(arguments).arg(&path).status()? {
            status if status.success() => std::fs::read(&path),
            status => Err(std::io::Error::other(format!("it ended with {status}, so nothing is changed"))),
        }
    };
    run().map_err(|error| Diagnostic::plain(format!("cannot edit with {program}: {error}")))
}
