//! The families of processors, and what differs in the syntax of their assembly.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Architecture {
    X86,
    AArch64,
    /// With Thumb.
    Arm,
    RiscV,
    Avr,
    Amdgpu,
    Bpf,
    Hexagon,
    LoongArch,
    M68k,
    Mips,
    Msp430,
    Nvptx,
    PowerPc,
    Sparc,
    SystemZ,
    Ve,
    Wasm,
    Xtensa,
    /// Its instructions cannot be read.
    Unknown,
}

/// How a triple starts. The first that fits counts.
const TRIPLES: [(&[&str], Architecture); 19] = [
    (&["x86", "amd64", "i386", "i486", "i586", "i686"], Architecture::X86),
    (&["aarch64", "arm64"], Architecture::AArch64),
    (&["arm", "thumb"], Architecture::Arm),
    (&["riscv"], Architecture::RiscV),
    (&["avr"], Architecture::Avr),
    (&["amdg"], Architecture::Amdgpu),
    (&["bpf"], Architecture::Bpf),
    (&["hexagon"], Architecture::Hexagon),
    (&["loongarch"], Architecture::LoongArch),
    (&["m68k"], Architecture::M68k),
    (&["mips"], Architecture::Mips),
    (&["msp430"], Architecture::Msp430),
    (&["nvptx"], Architecture::Nvptx),
    (&["powerpc", "ppc"], Architecture::PowerPc),
    (&["sparc"], Architecture::Sparc),
    (&["s390x", "systemz"], Architecture::SystemZ),
    (&["ve-"], Architecture::Ve),
    (&["wasm"], Architecture::Wasm),
    (&["xtensa"], Architecture::Xtensa),
];

impl Architecture {
    pub fn of(triple: &str) -> Self {
        let fitting = TRIPLES.iter().find(|(starts, _)| starts.iter().any(|start| triple.starts_with(start)));
        fitting.map_or(Self::Unknown, |&(_, architecture)| architecture)
    }

    /// All but `Unknown`.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> {
        TRIPLES.iter().map(|&(_, architecture)| architecture)
    }

    /// On the others, jumps are found but selects are not.
    pub fn knows_selects(self) -> bool {
        matches!(self, Self::X86 | Self::AArch64 | Self::Arm | Self::RiscV | Self::Avr | Self::Amdgpu)
    }

    /// Others may merge a module's variables, or keep the registers that a callee is seen to leave alone.
    pub fn generates_functions_alone(self) -> bool {
        self == Self::X86
    }

    /// What starts a comment. So does `//`, everywhere.
    pub fn comment_sign(self, is_mach_o: bool) -> &'static str {
        match self {
            Self::AArch64 if is_mach_o => ";",
            Self::AArch64 | Self::Hexagon | Self::Nvptx => "//",
            Self::Arm => "@",
            Self::Avr | Self::Amdgpu | Self::M68k | Self::Msp430 | Self::Unknown => ";",
            Self::Sparc => "!",
            _ => "#",
        }
    }

    /// What stands between two statements on one line.
    pub fn separator(self, is_mach_o: bool) -> &'static str {
        match self {
            Self::AArch64 if is_mach_o => "%%",
            Self::Avr => "$",
            Self::Msp430 => "{",
            _ => ";",
        }
    }

    /// The operands of an indirect jump through the link register.
    pub(super) fn return_addresses(self) -> &'static [&'static str] {
        match self {
            Self::Arm => &["lr", "pc, lr"],
            Self::Amdgpu => &["s[30:31]"],
            Self::Hexagon => &["r31"],
            Self::Mips => &["$ra"],
            Self::Sparc => &["%i7+12", "%o7+12"],
            Self::SystemZ => &["%r14"],
            Self::Ve => &["(, %s10)"],
            _ => &[],
        }
    }
}
