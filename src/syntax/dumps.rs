//! The log that LLVM's `-print-*` options write.

/// The code at one moment of a compile.
#[derive(Clone, Copy, Debug)]
pub struct Dump<'a> {
    pub is_before: bool,
    /// A class, such as `SimplifyCFGPass`, or else the name on the command line.
    pub pass: &'a str,
    /// What the pass ran on, such as a function's symbol. Empty where the log does not say.
    pub unit: &'a str,
    pub text: &'a str,
}

/// Heads the dump of `-print-isel-input`.
const BEFORE_SELECTION: &str = "Final LLVM Code input to ISel";

pub fn dumps(log: &str) -> impl Iterator<Item = Dump<'_>> {
    let line_start = |at: usize| log[..at].rfind('\n').map_or(0, |end| end + 1);
    let is_title = move |&at: &usize| {
        let title = &log[at + 4..];
        at - line_start(at) <= 2
            && (title.starts_with("IR D") || title.starts_with("IR Pass ") || title.starts_with(BEFORE_SELECTION))
    };
    let mut starts = memchr::memmem::find_iter(log.as_bytes(), "*** ").filter(is_title).peekable();
    std::iter::from_fn(move || {
        let start = starts.next()?;
        let end = starts.peek().map_or(log.len(), |&next| line_start(next));
        let part = &log[start + 4..end];
        let (title, text) = part.split_once('\n').unwrap_or((part, ""));
        Some(Dump::new(title.split(" ***").next().unwrap_or(title), text))
    })
}

impl<'a> Dump<'a> {
    fn new(title: &'a str, text: &'a str) -> Self {
        if title == BEFORE_SELECTION {
            return Self { is_before: true, pass: "isel", unit: "", text };
        }
        if let Some((pass, unit)) = title.strip_prefix("IR Pass ").and_then(|rest| rest.split_once(' ')) {
            return Self { is_before: false, pass, unit, text };
        }
        let is_before = title.starts_with("IR Dump Before");
        let title = title.splitn(4, ' ').nth(3).unwrap_or("");
        let (name, unit) = title.rsplit_once(" on ").unwrap_or((title, ""));
        // The back end gives a description, and then the name in brackets.
        let pass = name.strip_suffix(')').and_then(|name| name.rsplit_once(" (")).map_or(name, |(_, pass)| pass);
        Self { is_before, pass, unit, text }
    }

    /// The symbol of a machine function.
    pub fn machine_function(&self) -> Option<&'a str> {
        let title = self.text.strip_prefix("# Machine code for function ")?;
        Some(title.split_once(": ")?.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_title_gives_its_pass_and_unit() {
        let log = "; *** IR Dump Before SROAPass on f ***\na\n  call @\"*** IR Dump\"\n\
                   *** IR Dump After X86 cmov Conversion (x86-cmov-conversion) on g ***\nb\n\
                   # *** IR Dump After Early Tail Duplication (early-tailduplication) ***:\n";
        let found: Vec<_> = dumps(log).map(|dump| (dump.is_before, dump.pass, dump.unit)).collect();
        assert_eq!(
            found,
            [(true, "SROAPass", "f"), (false, "x86-cmov-conversion", "g"), (false, "early-tailduplication", "")]
        );
    }
}
