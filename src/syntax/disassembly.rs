//! The functions of a program, a library or an object, as `llvm-objdump -t -d --no-show-raw-insn` prints them.

use rustc_hash::FxHashMap;

use crate::model::base_name;
use crate::target::{Architecture, Role, Transfer, split_mnemonic};

/// The end of each format's name, and the triple that it stands for.
const FORMATS: [(&str, &str); 7] = [
    ("x86-64", "x86_64"),
    ("i386", "i386"),
    ("aarch64", "aarch64"),
    ("64-littleriscv", "riscv64"),
    ("32-littleriscv", "riscv32"),
    ("littlearm", "arm"),
    ("loongarch", "loongarch64"),
];

#[derive(Default)]
pub struct Disassembly {
    /// Empty for a format that is not known.
    pub triple: String,
    pub functions: Vec<MachineFunction>,
    /// By the names that they have in the source's own compile.
    by_base_name: FxHashMap<String, Vec<usize>>,
}

pub struct MachineFunction {
    /// A linker gives one piece of code the names of all the functions that have it.
    pub symbols: Vec<String>,
    /// For a local function, the name of the file that it was compiled from.
    pub file: Option<String>,
    pub instructions: Vec<MachineInstruction>,
}

pub struct MachineInstruction {
    pub address: u64,
    /// With single spaces, and without its comment.
    pub text: String,
}

/// A line of the symbol table that names a function.
struct FunctionSymbol<'a> {
    name: &'a str,
    size: u64,
    file: Option<&'a str>,
}

#[derive(Default)]
struct Reader<'a> {
    disassembly: Disassembly,
    /// By section and address. Each member of an archive has its own.
    symbols: FxHashMap<(&'a str, u64), Vec<FunctionSymbol<'a>>>,
    file: Option<&'a str>,
    section: &'a str,
    /// The address at which the last function ends.
    end: u64,
}

fn hexadecimal(digits: &str) -> Option<u64> {
    u64::from_str_radix(digits, 16).ok()
}

impl Disassembly {
    pub fn read(printed: &str) -> Self {
        let mut reader = Reader::default();
        for line in printed.lines() {
            reader.read_line(line);
        }
        let mut disassembly = reader.disassembly;
        for (at, function) in disassembly.functions.iter().enumerate() {
            for symbol in &function.symbols {
                let named = disassembly.by_base_name.entry(base_name(symbol).into()).or_default();
                if named.last() != Some(&at) {
                    named.push(at);
                }
            }
        }
        disassembly
    }

    pub fn architecture(&self) -> Architecture {
        Architecture::of(&self.triple)
    }

    /// The positions of the functions that may be the one which a compile calls `symbol`.
    pub fn named(&self, symbol: &str) -> &[usize] {
        self.by_base_name.get(base_name(symbol)).map_or(&[], Vec::as_slice)
    }
}

impl<'a> Reader<'a> {
    fn read_line(&mut self, line: &'a str) {
        if let Some((_, format)) = line.split_once(":\tfile format ") {
            let known = FORMATS.iter().find(|(end, _)| format.starts_with("elf") && format.ends_with(end));
            self.disassembly.triple = known.map_or("", |(_, triple)| triple).into();
            self.symbols.clear();
            (self.section, self.file) = ("", None);
        } else if let Some(section) = line.strip_prefix("Disassembly of section ") {
            (self.section, self.end) = (section.trim_end_matches(':'), 0);
        } else if self.section.is_empty() {
            self.read_symbol(line);
        } else {
            self.read_instruction(line);
        }
    }

    /// `ADDRESS FLAGS SECTION<tab>SIZE [VERSION] [VISIBILITY] NAME`, with seven flags.
    fn read_symbol(&mut self, line: &'a str) -> Option<()> {
        let (place, named) = line.split_once('\t')?;
        let (address, rest) = place.split_once(' ')?;
        let (flags, section) = rest.split_at_checked(7)?;
        let (size, name) = named.split_once(' ')?;
        let name = name.rsplit(' ').next()?;
        if flags.ends_with('f') {
            self.file = Some(name).filter(|name| !name.is_empty());
        } else if flags.ends_with('F') {
            let file = if flags.starts_with('l') { self.file } else { None };
            let symbol = FunctionSymbol { name, size: hexadecimal(size)?, file };
            self.symbols.entry((section.trim_start(), hexadecimal(address)?)).or_default().push(symbol);
        }
        Some(())
    }

    fn read_instruction(&mut self, line: &str) -> Option<()> {
        let (address, code) = line.split_once(':')?;
        let address = hexadecimal(address.trim_start())?;
        if let Some(symbols) = self.symbols.get(&(self.section, address)) {
            // A function that is written in assembly may have no size.
            let size = symbols.iter().map(|symbol| symbol.size).max().filter(|&size| size > 0);
            self.end = size.map_or(u64::MAX, |size| address.saturating_add(size));
            self.disassembly.functions.push(MachineFunction {
                symbols: symbols.iter().map(|symbol| symbol.name.into()).collect(),
                file: symbols[0].file.map(String::from),
                instructions: Vec::new(),
            });
        }
        let comment_sign = format!(" {} ", self.disassembly.architecture().comment_sign(false));
        let code = code.split(&comment_sign).next()?;
        // A target is followed by its symbol, which may be longer than a line.
        let words = code.split_whitespace().take_while(|word| *word == "<unknown>" || !word.starts_with('<'));
        let text = words.collect::<Vec<_>>().join(" ");
        if address < self.end && !text.is_empty() && !text.starts_with('.') {
            self.disassembly.functions.last_mut()?.instructions.push(MachineInstruction { address, text });
        }
        Some(())
    }
}

impl MachineFunction {
    pub fn start(&self) -> u64 {
        self.instructions.first().map_or(0, |first| first.address)
    }

    /// Its conditional jumps.
    pub fn jumps(&self, architecture: Architecture) -> impl Iterator<Item = (usize, &MachineInstruction)> {
        self.instructions.iter().enumerate().filter(move |(_, it)| it.role(architecture) == Role::Jump)
    }
}

impl MachineInstruction {
    pub fn mnemonic(&self) -> &str {
        split_mnemonic(&self.text).0
    }

    /// An indirect jump may also be a tail call, which nothing in a disassembly shows.
    pub fn role(&self, architecture: Architecture) -> Role {
        let Some(control) = architecture.control(&self.text) else { return Role::Unreadable };
        let (mnemonic, operands) = split_mnemonic(&self.text);
        match control.transfer {
            Transfer::None => architecture.data_role(mnemonic, operands, control.is_conditional),
            _ if control.is_conditional => Role::Jump,
            // That address is fixed once the program is loaded.
            Transfer::Indirect if !operands.contains("(%rip)") => Role::IndirectJump,
            _ => Role::Other,
        }
    }
}
