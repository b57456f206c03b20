//! The assembly that a compiler writes, for any target: its functions, their instructions and their lines.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::debug_info::leading_number;
use crate::model::{CodeCounts, Form};
use crate::target::{Architecture, Role, form_of_opcode};
use crate::text::{Lines, VERBATIM};

/// The comments in which the AMDGPU back end gives a function's figures.
const FIGURES: [(&str, &str); 5] = [
    ("code bytes", "; codeLenInByte = "),
    ("SGPRs", "; NumSgprs: "),
    ("SGPRs", "; TotalNumSgprs: "),
    ("VGPRs", "; NumVgprs: "),
    ("occupancy", "; Occupancy: "),
];

#[derive(Default)]
pub struct FinalCode<'a> {
    pub functions: Vec<FinalFunction<'a>>,
    /// By the numbers that `.file` gives them.
    pub files: FxHashMap<u32, String>,
}

pub struct FinalFunction<'a> {
    /// As the IR spells it.
    pub symbol: &'a str,
    pub instructions: Vec<Instruction<'a>>,
    /// What the back end's comments say of it, by the names in `FIGURES`.
    pub figures: Vec<(&'static str, usize)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Instruction<'a> {
    /// Without its comment.
    pub text: &'a str,
    pub position: Position,
    /// Rises at each label that a jump can reach.
    pub block: u32,
    /// The label of the block that it starts, with its colon.
    pub label: Option<&'a str>,
    /// The name that its block had in the IR, where a comment gives it.
    pub ir_block: Option<&'a str>,
    /// The user wrote it, as inline assembly.
    pub is_inline: bool,
}

/// What `.loc` says. Line 0 means no line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub file: u32,
    pub line: u32,
    pub column: u32,
}

impl<'a> Instruction<'a> {
    pub fn mnemonic(&self) -> &'a str {
        self.text.split_whitespace().next().unwrap_or("")
    }

    pub fn operands(&self) -> &'a str {
        self.text[self.mnemonic().len()..].trim_start()
    }

    pub fn role(&self, architecture: Architecture) -> Role {
        let names_block = self.operands().rsplit([' ', ',', '\t']).next().is_some_and(is_block_label);
        architecture.role(self.mnemonic(), self.operands(), names_block)
    }

    /// With single spaces.
    pub fn spelt(&self) -> String {
        self.text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// For counting, where the target is not known.
    pub fn form(&self) -> Form {
        if self.role(Architecture::Other) == Role::Jump { Form::Branch } else { form_of_opcode(self.mnemonic()) }
    }

    /// With single spaces, and without the names of private labels, which depend on the rest of the file.
    pub fn essence(&self) -> String {
        let without_label = |word: &'a str| {
            let Some(label) = [".L", "LBB", "LCPI", "LJTI", "Ltmp"].iter().find_map(|start| word.find(start)) else {
                return word.to_string();
            };
            let (before, label) = word.split_at(label);
            let after = label.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "._$".contains(c));
            format!("{before}.L{after}")
        };
        self.text.split_whitespace().map(without_label).collect::<Vec<_>>().join(" ")
    }
}

impl FinalFunction<'_> {
    pub fn successors(&self, architecture: Architecture) -> Vec<Vec<usize>> {
        let labels: FxHashMap<_, _> = self
            .instructions
            .iter()
            .enumerate()
            .filter_map(|(at, it)| Some((it.label?.trim_end_matches(':'), at)))
            .collect();
        self.instructions
            .iter()
            .enumerate()
            .map(|(at, it)| {
                let target = it.operands().rsplit([' ', ',', '\t']).next().and_then(|l| labels.get(l)).copied();
                let role = it.role(architecture);
                if role == Role::IndirectJump {
                    return labels
                        .values()
                        .copied()
                        .filter(|&l| {
                            l > 0
                                && ["jmp", "jmpq", "retq", "b", "j", "ret"]
                                    .contains(&self.instructions[l - 1].mnemonic())
                        })
                        .collect();
                }
                let ends = role != Role::Jump
                    && (target.is_some()
                        || ["jmp", "ret", "retq", "ud2", "b", "bx", "j", "tail"].contains(&it.mnemonic())
                        || it.operands().ends_with("pc}"));
                target.into_iter().chain((!ends && at + 1 < self.instructions.len()).then_some(at + 1)).collect()
            })
            .collect()
    }

    /// `instruction` must be one of its own.
    pub fn position_of(&self, instruction: &Instruction<'_>) -> usize {
        self.instructions.partition_point(|other| other.text.as_ptr() < instruction.text.as_ptr())
    }

    pub fn has_same_code(&self, other: &FinalFunction<'_>) -> bool {
        self.instructions.iter().map(Instruction::essence).eq(other.instructions.iter().map(Instruction::essence))
    }
}

impl<'a> FinalCode<'a> {
    pub fn read(assembly: &'a str) -> Self {
        Self::read_for(assembly, [])
    }

    /// A name that the source fixes, as with `asm("name")`, has a mark in the IR that only `ir_symbols` can give back.
    pub fn read_for(assembly: &'a str, ir_symbols: impl IntoIterator<Item = &'a str>) -> Self {
        let by_label = |symbol: &'a str| Some((symbol.strip_prefix(VERBATIM)?, symbol));
        let verbatim: FxHashMap<_, _> = ir_symbols.into_iter().filter_map(by_label).collect();
        let mut code = Self::with_labels(assembly);
        let prefix = if has_underscores(assembly) { "_" } else { "" };
        for FinalFunction { symbol, .. } in &mut code.functions {
            let bare = symbol.strip_prefix(prefix).unwrap_or(symbol);
            *symbol = verbatim.get(symbol).unwrap_or(&bare);
        }
        code
    }

    /// Each function's symbol is still its label.
    fn with_labels(assembly: &'a str) -> Self {
        let mut code = Self::default();
        let mut position = Position::default();
        let mut block = 0;
        let mut is_inline = false;
        let mut is_metadata = false;
        let mut label = None;
        let mut block_label = None;
        let mut ir_block = None;
        for line in Lines::new(assembly) {
            let text = without_comment(line.text);
            if starts_block(line.text) {
                ir_block = block_name(line.text);
            }
            let mut words = text.split_whitespace();
            match words.next() {
                None => {
                    is_inline = inline_assembly_state(line.text).unwrap_or(is_inline);
                    if let Some(function) = code.functions.last_mut() {
                        function.figures.extend(figure(line.text));
                    }
                }
                Some(".amdgpu_metadata") => is_metadata = true,
                Some(".end_amdgpu_metadata") => is_metadata = false,
                Some(".file") => code.files.extend(read_file(line.text)),
                Some(".loc" | ".cv_loc") => {
                    let mut numbers = words.skip(usize::from(text.starts_with(".cv"))).map_while(leading_number);
                    let mut next = || numbers.next().unwrap_or(0);
                    position = Position { file: next(), line: next(), column: next() };
                }
                Some(".cv_file") => {
                    code.files.extend(read_file(line.text).map(|(number, _)| (number, first_string(line.text))))
                }
                _ if is_metadata => {}
                _ if text.ends_with(':') => {
                    if is_block_label(text) {
                        block += 1;
                        block_label = Some(text);
                    }
                    if line.indent == 0 && !is_inline && !is_local_label(text) {
                        label = Some(text.trim_end_matches(':').trim_matches('"'));
                        position = Position::default();
                    }
                }
                Some(word) if word.starts_with('.') || line.indent == 0 => {}
                Some(_) => {
                    // A label is a function's once an instruction follows it.
                    code.functions.extend(label.take().map(|symbol| FinalFunction {
                        symbol,
                        instructions: Vec::new(),
                        figures: Vec::new(),
                    }));
                    if let Some(function) = code.functions.last_mut() {
                        let label = block_label.take();
                        function.instructions.push(Instruction { text, position, block, label, ir_block, is_inline });
                    }
                }
            }
        }
        code
    }

    pub fn by_symbol(&self) -> FxHashMap<&'a str, &FinalFunction<'a>> {
        self.functions.iter().map(|function| (function.symbol, function)).collect()
    }
}

/// Mach-O and 32-bit x86 COFF put an underscore before every symbol. Only the latter sets the low bit of `@feat.00`.
fn has_underscores(assembly: &str) -> bool {
    let line_after = |mark: &str| {
        let start = memchr::memmem::find(assembly.as_bytes(), mark.as_bytes())?;
        assembly[start + mark.len()..].lines().next()
    };
    let features = line_after("\n@feat.00 = ").or_else(|| line_after("\n.set @feat.00, ")).and_then(leading_number);
    features.is_some_and(|bits| bits % 2 == 1) || line_after("\n.subsections_via_symbols").is_some()
}

/// Each target has its own sign for a comment, and uses some of the others' in operands.
fn without_comment(line: &str) -> &str {
    if line.starts_with(['#', ';', '@']) || line.starts_with("//") {
        return "";
    }
    let end = [";", "# ", "//", "@ "].iter().filter_map(|sign| line.find(sign)).min();
    line[..end.unwrap_or(line.len())].trim_end_matches([' ', '\t', '#'])
}

fn figure(comment: &str) -> Option<(&'static str, usize)> {
    FIGURES.iter().find_map(|&(name, mark)| Some((name, comment.strip_prefix(mark)?.parse().ok()?)))
}

fn inline_assembly_state(comment: &str) -> Option<bool> {
    match comment.trim_start_matches(['#', ';', '/', '@', ' ']) {
        "APP" | "ASMSTART" | "InlineAsm Start" => Some(true),
        "NO_APP" | "ASMEND" | "InlineAsm End" => Some(false),
        _ => None,
    }
}

/// Whether `word` is, or starts with, the label of a basic block.
fn is_block_label(word: &str) -> bool {
    let numbers = word.trim_start_matches(['.', '$', 'L', '_']).strip_prefix("BB");
    numbers.is_some_and(|numbers| numbers.starts_with(|c: char| c.is_ascii_digit()))
}

/// A block that no jump reaches has its label in a comment.
fn starts_block(line: &str) -> bool {
    is_block_label(line) || line.trim_start_matches([';', '#', '/', '@', ' ']).starts_with("%bb.")
}

/// The name that the block which starts on `line` had in the IR, where a comment gives it.
pub fn block_name(line: &str) -> Option<&str> {
    if !starts_block(line) {
        return None;
    }
    let (_, comment) = line.split_once(':')?;
    comment.split_once(" %").map(|(_, name)| name)
}

fn is_local_label(label: &str) -> bool {
    let private = [".L", "\".L", "$", "Ltmp", "Lloh", "Lfunc_", "LCPI", "LJTI", "LPC"];
    is_block_label(label)
        || private.iter().any(|start| label.starts_with(start))
        || label.starts_with(|c: char| c.is_ascii_digit())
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

fn first_string(line: &str) -> String {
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

pub fn code_counts_of(assembly: &str) -> CodeCounts {
    let code = FinalCode::read(assembly);
    let mut code_counts = CodeCounts::default();
    code_counts.0[CodeCounts::FUNCTIONS] = code.functions.len() as i64;
    for instruction in code.functions.iter().flat_map(|function| &function.instructions) {
        let name = instruction.mnemonic();
        code_counts.count(instruction.form(), ["jmp", "b", "j", "rjmp", "s_branch"].contains(&name));
        code_counts.0[CodeCounts::CMOVS] += i64::from(name.starts_with("cmov"));
        code_counts.0[CodeCounts::BLENDS] += i64::from(name.contains("blend"));
    }
    code_counts.0[CodeCounts::BLOCKS] = Lines::new(assembly).filter(|line| starts_block(line.text)).count() as i64;
    code_counts
}
