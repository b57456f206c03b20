//! Why a secret could not be followed.

use crate::compile::Unseen;

pub fn unseen_text(secret: &str, unseen: &Unseen) -> String {
    let trust = |name: &str| format!("if it runs in constant time, give --safe {name}");
    match unseen {
        Unseen::Function(name) => format!("`{secret}` reaches {name}, whose code is not seen; {}", trust(name)),
        Unseen::Runtime(Some(name)) => format!("`{secret}` reaches {name}, which the compiler calls; {}", trust(name)),
        Unseen::Length(name) => format!("`{secret}` reaches a length, an address or a filler that {name} is given"),
        Unseen::Runtime(None) => format!("`{secret}` reaches a call that the compiler has added"),
        Unseen::CallThroughAPointer => {
            format!("`{secret}` reaches a call through a pointer, whose target is not known")
        }
        Unseen::InlineAssembly => format!("`{secret}` reaches inline assembly that has a jump"),
        Unseen::UntiedJumps => {
            format!("`{secret}` reaches it, and its final code may have jumps that were not followed")
        }
        Unseen::ChangedParameters => format!("the optimiser has changed its parameters, and `{secret}` is not found"),
        Unseen::InlinedCopy => format!(
            "the function of `{secret}` is inlined here, and the secret cannot be told from other values; name this function's secrets too"
        ),
    }
}
