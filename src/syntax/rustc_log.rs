//! What rustc writes to its standard error, where its own messages and LLVM's log meet.

use serde::Deserialize;

/// Makes rustc write each message at once, in a form whose start and end can be found inside another line.
pub const MESSAGES_AS_JSON: &str = "--error-format=json";

/// The second is that of an older rustc.
const MESSAGE_STARTS: [&str; 2] = [r#"{"$message_type":"#, r#"{"message":"#];

#[derive(Deserialize)]
struct Message {
    rendered: Option<String>,
}

/// LLVM's log, and then the messages as text. One thread of rustc prints the messages while another runs LLVM, so a
/// message may come at any byte of the log.
pub fn with_messages_last(stderr: &str) -> Result<String, serde_json::Error> {
    let mut log = String::with_capacity(stderr.len());
    let mut messages = String::new();
    let mut rest = stderr;
    while let Some(start) = first_message(rest) {
        let (before, from_message) = rest.split_at(start);
        let (json, after) = from_message.split_once('\n').unwrap_or((from_message, ""));
        log += before;
        messages.extend(serde_json::from_str::<Message>(json)?.rendered);
        rest = after;
    }
    Ok(log + rest + &messages)
}

fn first_message(text: &str) -> Option<usize> {
    let is_a_start = |&at: &usize| MESSAGE_STARTS.iter().any(|start| text[at..].starts_with(start));
    memchr::memmem::find_iter(text.as_bytes(), "{\"").find(is_a_start)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LOG: &str = "*** IR Dump Before CodeGen Prepare (codegenprepare) ***\n\
                       define void @f(i1 %c) {\n  br i1 %c, label %a, label %b, !dbg !9 ; a.rs:4:8\n}\n";

    #[test]
    fn a_message_at_any_byte_leaves_the_log_whole() {
        let new = r#"{"$message_type":"diagnostic","message":"one","rendered":"note: one\n\n"}"#;
        let old = r#"{"message":"two","children":[{"message":"inner"}],"rendered":"note: two\n\n"}"#;
        for at in 0..=LOG.len() {
            let stderr = format!("{}{new}\n{}{old}\n", &LOG[..at], &LOG[at..]);
            assert_eq!(with_messages_last(&stderr).unwrap(), format!("{LOG}note: one\n\nnote: two\n\n"));
        }
    }

    #[test]
    fn a_message_that_the_log_cuts_in_two_is_an_error() {
        assert!(with_messages_last(&format!(r#"{{"message":"o{LOG}ne"}}"#)).is_err());
    }
}
