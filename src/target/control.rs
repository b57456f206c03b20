//! What an instruction of assembly does to control, by LLVM's own descriptions of its instructions.
//!
//! `generators/mnemonics.py` writes a table for each architecture. It has a sorted line for each mnemonic that LLVM
//! prints: the mnemonic, its kind, `delayed` if it has a delay slot, and on ARM `predicable` if it takes a condition.
//! What only an operand shows, such as that `pop {pc}` returns, is read here.

use super::architecture::Architecture;
use super::sorted;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Control {
    pub transfer: Transfer,
    /// It may do nothing instead. On ARM, arithmetic can be so too.
    pub is_conditional: bool,
    /// The next instruction runs before the transfer.
    pub has_delay_slot: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Transfer {
    #[default]
    None,
    Call,
    /// To the label that it names, or else out of the function.
    Direct,
    /// To an address in a register or in memory.
    Indirect,
    /// To the address in the link register. That is a return, unless the register was borrowed to read a table.
    Link,
    /// Over the next instruction.
    Skip,
    /// A return or a trap.
    Leave,
}

const ARM_CONDITIONS: [&str; 16] =
    ["eq", "ne", "cs", "hs", "cc", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"];

/// A line of a table, after its mnemonic.
#[derive(Clone, Copy)]
struct Row(&'static str);

impl Row {
    fn has(self, word: &str) -> bool {
        self.0.split(' ').any(|listed| listed == word)
    }

    fn control(self) -> Control {
        let kind = self.0.split_once(' ').map_or(self.0, |(kind, _)| kind);
        let transfer = match kind {
            "call" => Transfer::Call,
            "jump" | "conditional" => Transfer::Direct,
            "indirect" => Transfer::Indirect,
            "skip" => Transfer::Skip,
            "leave" => Transfer::Leave,
            _ => Transfer::None,
        };
        let is_conditional = matches!(kind, "conditional" | "skip");
        Control { transfer, is_conditional, has_delay_slot: self.has("delayed") }
    }
}

/// The first word of an instruction, and the rest.
pub fn split_mnemonic(text: &str) -> (&str, &str) {
    let (mnemonic, operands) = text.split_once([' ', '\t']).unwrap_or((text, ""));
    (mnemonic, operands.trim_ascii_start())
}

impl Architecture {
    fn mnemonics(self) -> &'static str {
        match self {
            Self::X86 => include_str!("tables/mnemonics/x86.txt"),
            Self::AArch64 => include_str!("tables/mnemonics/aarch64.txt"),
            Self::Arm => include_str!("tables/mnemonics/arm.txt"),
            Self::RiscV => include_str!("tables/mnemonics/riscv.txt"),
            Self::Avr => include_str!("tables/mnemonics/avr.txt"),
            Self::Amdgpu => include_str!("tables/mnemonics/amdgpu.txt"),
            Self::Bpf => include_str!("tables/mnemonics/bpf.txt"),
            Self::Hexagon => include_str!("tables/mnemonics/hexagon.txt"),
            Self::LoongArch => include_str!("tables/mnemonics/loongarch.txt"),
            Self::M68k => include_str!("tables/mnemonics/m68k.txt"),
            Self::Mips => include_str!("tables/mnemonics/mips.txt"),
            Self::Msp430 => include_str!("tables/mnemonics/msp430.txt"),
            Self::Nvptx => include_str!("tables/mnemonics/nvptx.txt"),
            Self::PowerPc => include_str!("tables/mnemonics/powerpc.txt"),
            Self::Sparc => include_str!("tables/mnemonics/sparc.txt"),
            Self::SystemZ => include_str!("tables/mnemonics/systemz.txt"),
            Self::Ve => include_str!("tables/mnemonics/ve.txt"),
            Self::Wasm => include_str!("tables/mnemonics/wasm.txt"),
            Self::Xtensa => include_str!("tables/mnemonics/xtensa.txt"),
            Self::Unknown => "",
        }
    }

    fn row(self, mnemonic: &str) -> Option<Row> {
        sorted::find(self.mnemonics(), b' ', mnemonic).map(|(_, row)| Row(row))
    }

    pub fn has_mnemonic(self, mnemonic: &str) -> bool {
        self.row(mnemonic).is_some()
    }

    /// Whether a mnemonic starts as a conditional jump's does, and so may be one with a new suffix.
    pub fn resembles_a_jump(self, mnemonic: &str) -> bool {
        let starts = (1..mnemonic.len()).filter_map(|length| mnemonic.get(..length));
        starts.filter_map(|start| self.row(start)).any(|row| row.control().is_conditional)
    }

    /// None for an instruction that LLVM does not spell so.
    pub fn control(self, text: &str) -> Option<Control> {
        let (mnemonic, operands) = split_mnemonic(text);
        let mut control = match self {
            Self::Bpf | Self::Hexagon | Self::Nvptx => return Some(self.control_by_keyword(text)),
            Self::Arm => arm_control(mnemonic, operands)?,
            _ => {
                let row = self.row(mnemonic)?;
                if row.has("prefix") && !operands.is_empty() {
                    return self.control(operands);
                }
                row.control()
            }
        };
        if control.transfer != Transfer::None {
            self.correct_by_operands(&mut control, mnemonic, operands);
        }
        Some(control)
    }

    /// For a syntax such as `if (p0) jump .LBB0_2` or `@%p1 bra $L__BB0_2`.
    fn control_by_keyword(self, text: &str) -> Control {
        let words = text.split(|c: char| c.is_ascii_whitespace() || c == ':');
        // A symbol may be called `exit`, but only a guard or a returned pair stands before a keyword.
        let has_guard = text.starts_with("if") || text.starts_with('@');
        let candidates = if has_guard || text.contains("dealloc_return(") { usize::MAX } else { 1 };
        let stems = words.filter(|word| !word.is_empty()).filter_map(|word| word.split(['.', '(']).next());
        let Some(row) = stems.take(candidates).find_map(|stem| self.row(stem)) else {
            return Control::default();
        };
        let mut control = row.control();
        control.is_conditional |= has_guard;
        let (_, last_operand) = text.rsplit_once([' ', '\t']).unwrap_or_default();
        self.correct_by_operands(&mut control, "", last_operand);
        control
    }

    fn correct_by_operands(self, control: &mut Control, mnemonic: &str, operands: &str) {
        match (self, mnemonic) {
            (Self::X86, "jmp") if !is_x86_indirect(operands) => control.transfer = Transfer::Direct,
            // 20 is the condition that always holds. Position-independent code calls so to learn its own address.
            (Self::PowerPc, "bcl") if operands.starts_with("20,") => {
                *control = Control { transfer: Transfer::Call, ..Control::default() };
            }
            // With no register to go to, it is a fence. With an empty mask, it is padding.
            (Self::SystemZ, "bcr" | "bctr" | "bctgr") if operands.ends_with("%r0") => *control = Control::default(),
            (Self::SystemZ, "bc" | "bcr" | "brc" | "brcl") if operands.starts_with("0,") => {
                *control = Control::default();
            }
            _ => {}
        }
        if control.transfer == Transfer::Indirect && self.return_addresses().contains(&operands) {
            control.transfer = Transfer::Link;
        }
    }
}

/// In either syntax.
fn is_x86_indirect(operands: &str) -> bool {
    const REGISTERS: [&str; 16] =
        ["ax", "bx", "cx", "dx", "si", "di", "bp", "sp", "8", "9", "10", "11", "12", "13", "14", "15"];
    let is_register = operands.strip_prefix(['r', 'e']).is_some_and(|rest| REGISTERS.contains(&rest));
    operands.starts_with('*') || operands.contains('[') || is_register
}

/// The condition stands before the width or the type: `movne.w`, `vaddgt.f32`.
fn arm_control(mnemonic: &str, operands: &str) -> Option<Control> {
    let arm = Architecture::Arm;
    let (name, suffix) = mnemonic.split_at(mnemonic.find('.').unwrap_or(mnemonic.len()));
    let row_of = |name: &str| arm.row(&format!("{name}{suffix}")).or_else(|| arm.row(name));
    let mut control = match arm.row(mnemonic).or_else(|| arm.row(name)) {
        Some(row) => row.control(),
        None => {
            let stem = ARM_CONDITIONS.iter().find_map(|condition| name.strip_suffix(condition))?;
            let row = row_of(stem).filter(|row| row.has("predicable"))?;
            Control { is_conditional: true, ..row.control() }
        }
    };
    let only_reads = ["str", "stm", "push", "cmp", "cmn", "tst", "teq"].iter().any(|stem| name.starts_with(stem));
    if control.transfer == Transfer::None && !only_reads {
        if operands.ends_with("pc}") || operands.starts_with("pc, [sp]") {
            control.transfer = Transfer::Leave;
        } else if operands.starts_with("pc,") {
            control.transfer = Transfer::Indirect;
        }
    }
    Some(control)
}
