//! The words of assembly that are no instructions: comments, labels and directives.

use std::path::Path;

use crate::syntax::debug_info::leading_number;

/// The comments in which the AMDGPU back end gives a function's figures.
const FIGURES: [(&str, &str); 5] = [
    ("code bytes", "; codeLenInByte = "),
    ("SGPRs", "; NumSgprs: "),
    ("SGPRs", "; TotalNumSgprs: "),
    ("VGPRs", "; NumVgprs: "),
    ("occupancy", "; Occupancy: "),
];

/// What the kind of object file changes in the assembly.
#[derive(Clone, Copy)]
pub struct ObjectFormat {
    pub is_mach_o: bool,
    /// Every symbol starts with an underscore, and a private label with `L`.
    has_underscores: bool,
    /// A function's code is under its name with a dot before it.
    is_xcoff: bool,
}

impl ObjectFormat {
    pub fn of(assembly: &str) -> Self {
        let line_after = |mark: &str| {
            let start = memchr::memmem::find(assembly.as_bytes(), mark.as_bytes())?;
            assembly[start + mark.len()..].lines().next()
        };
        let is_mach_o = line_after("\n.subsections_via_symbols").is_some();
        // Only COFF for 32-bit x86 sets the low bit.
        let features = line_after("\n@feat.00 = ").or_else(|| line_after("\n.set @feat.00, ")).and_then(leading_number);
        let has_underscores = is_mach_o || features.is_some_and(|bits| bits % 2 == 1);
        Self { is_mach_o, has_underscores, is_xcoff: line_after("\n\t.csect ").is_some() }
    }

    pub fn ir_name(self, label: &str) -> &str {
        let prefix = match self {
            Self { is_xcoff: true, .. } => ".",
            Self { has_underscores: true, .. } => "_",
            _ => ".L",
        };
        label.strip_prefix(prefix).unwrap_or(label)
    }

    /// Whether a label stays out of the object's symbols.
    pub fn is_private(self, label: &str) -> bool {
        label.starts_with(".L") && !self.is_xcoff
            || label.starts_with(|c: char| c == '$' || c.is_ascii_digit())
            || label.starts_with('L') && (self.has_underscores || self.is_xcoff)
            || is_block_label(label)
    }
}

/// Splits `text` at the first of `signs` that is in no string. The second part starts with the sign.
pub fn split_outside_strings<'a>(text: &'a str, signs: [&str; 2]) -> (&'a str, &'a str) {
    let bytes = text.as_bytes();
    let [first, second] = signs.map(|sign| sign.as_bytes()[0]);
    let mut at = 0;
    while let Some(found) = memchr::memchr3(first, second, b'"', &bytes[at..]) {
        at += found;
        if signs.iter().any(|sign| text[at..].starts_with(sign)) {
            return text.split_at(at);
        }
        at = match read_string(&text[at..]) {
            Some((_, after)) if bytes[at] == b'"' => text.len() - after.len(),
            _ => at + 1,
        };
    }
    (text, "")
}

fn is_in_symbol(c: char) -> bool {
    c.is_alphanumeric() || "_.$".contains(c)
}

/// The label that a statement starts with, with its colon, and the rest.
pub fn split_label(statement: &str) -> Option<(&str, &str)> {
    let length = match statement.strip_prefix('"') {
        Some(rest) => rest.find('"')? + 2,
        // COFF's names have `@` and `?` too.
        None => statement.find(|c| !is_in_symbol(c) && !"@?".contains(c))?,
    };
    let rest = statement[length..].strip_prefix(':')?;
    // On Hexagon, `r1:0` is a pair of registers, and `jump:nt` has a hint.
    let is_set_apart = rest.is_empty() || rest.starts_with([' ', '\t']) || leading_number(statement).is_some();
    if length > 0 && is_set_apart { Some((&statement[..=length], rest.trim_ascii_start())) } else { None }
}

/// The words of some operands that could be labels.
pub fn symbols_in(operands: &str) -> impl DoubleEndedIterator<Item = &str> {
    // A dollar starts an immediate on x86, and a private label on MIPS and in PTX.
    let words = operands.split(|c| !is_in_symbol(c)).filter(|word| !word.is_empty());
    words.map(|word| if word.starts_with("$.L") || word.starts_with("$Ltmp") { &word[1..] } else { word })
}

pub fn figure(comment: &str) -> Option<(&'static str, usize)> {
    FIGURES.iter().find_map(|&(name, mark)| Some((name, comment.strip_prefix(mark)?.parse().ok()?)))
}

/// Whether inline assembly starts or ends at this comment.
pub fn inline_assembly_state(comment: &str) -> Option<bool> {
    match comment.trim_start_matches(COMMENT_SIGNS) {
        "APP" | "ASMSTART" | "InlineAsm Start" | "begin inline asm" => Some(true),
        "NO_APP" | "ASMEND" | "InlineAsm End" | "end inline asm" => Some(false),
        _ => None,
    }
}

const COMMENT_SIGNS: [char; 6] = ['#', ';', '/', '@', '!', ' '];

/// Such as `.LBB0_2`, with any target's prefix.
pub fn is_block_label(label: &str) -> bool {
    let numbers = label.trim_start_matches(['.', '$', 'L']).trim_start_matches("__").strip_prefix("BB");
    let Some((function, block)) = numbers.and_then(|numbers| numbers.split_once('_')) else { return false };
    function.parse::<u32>().is_ok() && block.parse::<u32>().is_ok()
}

/// Whether LLVM made this label for a function that it compiled, such as `.Lfunc_end3`.
pub fn marks_compiled_code(label: &str) -> bool {
    let stem = label.trim_end_matches(|c: char| c.is_ascii_digit());
    is_block_label(label) || stem.ends_with("func_begin") || stem.ends_with("func_end")
}

/// Whether `label` starts a piece that the back end has split from `function`: cold code, or a handler on Windows.
pub fn is_part_of(function: &str, label: &str) -> bool {
    match label.strip_prefix(function) {
        Some(suffix) => suffix == ".cold" || suffix == ".eh" || suffix.starts_with(".__part."),
        None => label.starts_with("?catch$") || label.starts_with("?dtor$"),
    }
}

/// A block that no jump reaches has its label in a comment.
pub fn starts_block(line: &str) -> bool {
    let is_labelled = line.split_once(':').is_some_and(|(label, _)| is_block_label(label));
    is_labelled || line.trim_start_matches(COMMENT_SIGNS).starts_with("%bb.")
}

/// The name that the block which starts on `line` had in the IR, where a comment gives it.
pub fn block_name(line: &str) -> Option<&str> {
    if !starts_block(line) {
        return None;
    }
    let (_, comment) = line.split_once(':')?;
    comment.split_once(" %").map(|(_, name)| name.trim_matches('"'))
}

/// Whether a directive puts bytes into its section.
pub fn is_data(directive: &str) -> bool {
    const DIRECTIVES: [&str; 30] = [
        ".byte", ".2byte", ".4byte", ".8byte", ".vbyte", ".short", ".hword", ".half", ".value", ".word", ".int",
        ".long", ".quad", ".xword", ".dword", ".octa", ".gpword", ".gpdword", ".inst", ".inst.n", ".inst.w", ".insn",
        ".ascii", ".asciz", ".string", ".fill", ".space", ".skip", ".zero", ".incbin",
    ];
    DIRECTIVES.contains(&directive) || directive.starts_with(".dc.")
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Section {
    #[default]
    Code,
    Data,
    /// Tables for debuggers and unwinders. They name labels that no jump goes to.
    Metadata,
}

impl Section {
    /// From the operands of `.section`.
    pub fn named(operands: &str) -> Self {
        let mut fields = operands.split(',').map(|field| field.trim_matches([' ', '"']));
        let (name, flags) = (fields.next().unwrap_or(""), fields.next().unwrap_or(""));
        let is_executable = flags.contains('x') && !flags.starts_with("__") || operands.contains("pure_instructions");
        if is_executable || name.starts_with(".text") || flags == "__text" || name.ends_with("[PR]") {
            Self::Code
        } else if [".debug", "__DWARF", "gcc_except_tab", ".xdata"].iter().any(|part| operands.contains(part)) {
            Self::Metadata
        } else {
            Self::Data
        }
    }
}

/// The name in the header of a function in PTX: `.visible .func (.param .b32 result) NAME(`.
pub fn ptx_function(statement: &str) -> Option<&str> {
    let (_, rest) = statement.split_once(".func ").or_else(|| statement.split_once(".entry "))?;
    let rest = rest.trim_ascii_start();
    let after_result = if rest.starts_with('(') { rest.split_once(')')?.1 } else { rest };
    symbols_in(after_result).next()
}

/// `.file N "NAME"` or `.file N "FOLDER" "NAME"`.
pub fn read_file(line: &str) -> Option<(u32, String)> {
    let number = leading_number(line.split_whitespace().nth(1)?)?;
    let (first, rest) = read_string(line)?;
    let path = match read_string(rest) {
        Some((name, _)) if rest.trim_start().starts_with('"') => {
            Path::new(&first).join(name).to_string_lossy().into_owned()
        }
        _ => first,
    };
    Some((number, path))
}

pub fn first_string(line: &str) -> String {
    read_string(line).map(|(text, _)| text).unwrap_or_default()
}

/// The first string in `text`, and what follows it.
pub fn read_string(text: &str) -> Option<(String, &str)> {
    let (_, mut rest) = text.split_once('"')?;
    let mut bytes = Vec::new();
    loop {
        let (plain, special) = rest.split_at(rest.find(['"', '\\'])?);
        bytes.extend(plain.bytes());
        let Some(escaped) = special.strip_prefix('\\') else {
            return Some((String::from_utf8_lossy(&bytes).into_owned(), &special[1..]));
        };
        if let Some(Ok(byte)) = escaped.get(..3).map(|digits| u8::from_str_radix(digits, 8)) {
            bytes.push(byte);
            rest = &escaped[3..];
            continue;
        }
        bytes.push(match escaped.bytes().next()? {
            b'n' => b'\n',
            b't' => b'\t',
            b'r' => b'\r',
            other => other,
        });
        rest = escaped.get(1..)?;
    }
}
