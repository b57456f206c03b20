//! The user's own editor, `$VISUAL` or `$EDITOR`, which gets the terminal.

use std::io;
use std::path::Path;
use std::process::Command;

use super::Interruptible;
use crate::text::Diagnostic;

/// These go to a line on `+LINE`. Another might take that for a file's name.
const TAKE_A_LINE: [&str; 9] = ["vi", "vim", "nvim", "nano", "emacs", "emacsclient", "micro", "hx", "kak"];

/// Lets the user edit `text`, and returns what they saved.
pub fn edit(text: &[u8], suffix: &str) -> Result<Vec<u8>, Diagnostic> {
    let failed = |error: io::Error| Diagnostic::plain(format!("cannot keep the text for your editor: {error}"));
    let _held = Interruptible::hold();
    let file = tempfile::Builder::new().prefix("branchwise-").suffix(suffix).tempfile().map_err(failed)?;
    let path = file.into_temp_path();
    std::fs::write(&path, text).map_err(failed)?;
    edit_file(&path, None)?;
    std::fs::read(&path).map_err(failed)
}

/// `path` must be absolute, or the editor might take it for an option.
pub fn edit_file(path: &Path, line: Option<u32>) -> Result<(), Diagnostic> {
    let mut named = ["VISUAL", "EDITOR"].into_iter().filter_map(|name| std::env::var(name).ok());
    let editor = named.find(|editor| !editor.trim().is_empty()).unwrap_or_else(|| "vi".into());
    let words = if Path::new(&editor).is_file() { Some(vec![editor.clone()]) } else { shlex::split(&editor) };
    let Some([program, arguments @ ..]) = words.as_deref() else {
        return Err(Diagnostic::plain(format!("$EDITOR is not a command: {editor}")));
    };
    let _held = Interruptible::hold();
    let mut command = Command::new(program);
    // Standard input may be the pipe that the code came through.
    if let Ok(terminal) = std::fs::File::open("/dev/tty") {
        command.stdin(terminal);
    }
    let takes_a_line = TAKE_A_LINE.iter().any(|name| Path::new(program).ends_with(name));
    command.args(arguments);
    if takes_a_line && let Some(line) = line {
        command.arg(format!("+{line}"));
    }
    command.arg(path);
    let cause = match command.status() {
        Ok(status) if status.success() => return Ok(()),
        Ok(status) => format!("it ended with {status}, so nothing is changed"),
        Err(error) => error.to_string(),
    };
    Err(Diagnostic::plain(format!("cannot edit with {program}: {cause}")))
}
