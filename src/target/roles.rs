//! What part an instruction plays in a branch.
//!
//! A jump within a function is known on any target by the block that it names. What has to be
//! listed is the rest: jumps that are unconditional or name no block, selects, and tests.

use crate::model::Form;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Architecture {
    X86,
    AArch64,
    /// With Thumb.
    Arm,
    RiscV,
    Avr,
    Amdgpu,
    /// Its jumps are found, but not its selects.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Jump,
    /// A jump to an address in a register or in memory: a switch, a computed goto, or just a tail call.
    IndirectJump,
    Select,
    /// It sets the flags that a later jump or select reads.
    Test,
    Other,
}

/// These name a block, and do not choose between two.
const UNCONDITIONAL: [&str; 16] = [
    "jmp", "jmpq", "jmpl", "b", "b.w", "b.n", "bl", "j", "c.j", "jump", "rjmp", "s_branch", "ba", "bra", "bra.uni",
    "br",
];

const ARM_CONDITIONS: [&str; 16] =
    ["eq", "ne", "cs", "hs", "cc", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"];

/// Arithmetic that compilers predicate. Knowing the stems tells `movs` and `teq` from `movvs` and `moveq`.
const ARM_STEMS: [&str; 40] = [
    "mov", "movw", "movt", "mvn", "add", "adc", "sub", "sbc", "rsb", "and", "orr", "orn", "eor", "bic", "lsl", "lsr",
    "asr", "ror", "mul", "mla", "mls", "ldr", "ldrb", "ldrh", "ldrsb", "ldrsh", "ldrd", "str", "strb", "strh", "strd",
    "uxtb", "uxth", "sxtb", "sxth", "vmov", "vadd", "vsub", "vneg", "clz",
];

fn starts_with_any(name: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| name.starts_with(start))
}

impl Architecture {
    pub fn of(triple: &str) -> Self {
        let is = |starts: &[&str]| starts_with_any(triple, starts);
        if is(&["x86", "amd64", "i386", "i486", "i586", "i686"]) {
            Self::X86
        } else if is(&["aarch64", "arm64"]) {
            Self::AArch64
        } else if is(&["arm", "thumb"]) {
            Self::Arm
        } else if is(&["riscv"]) {
            Self::RiscV
        } else if is(&["avr"]) {
            Self::Avr
        } else if is(&["amdg"]) {
            Self::Amdgpu
        } else {
            Self::Other
        }
    }

    /// Of an instruction of assembly. `names_block` says whether its last operand is the label of a block.
    pub fn role(self, mnemonic: &str, operands: &str, names_block: bool) -> Role {
        if names_block && !UNCONDITIONAL.contains(&mnemonic) && !starts_with_any(mnemonic, &["adr", "lea", "mov", "ld"])
        {
            return Role::Jump;
        }
        match self {
            Self::X86 => x86_role(mnemonic, operands),
            Self::AArch64 => aarch64_role(mnemonic),
            Self::Arm => arm_role(mnemonic, operands),
            Self::RiscV => riscv_role(mnemonic),
            Self::Avr => avr_role(mnemonic),
            Self::Amdgpu => amdgpu_role(mnemonic, operands),
            Self::Other => Role::Other,
        }
    }

    /// Whether a jump or a select goes by the flags that the last test set.
    pub fn reads_flags(self, mnemonic: &str) -> bool {
        let is = |starts: &[&str]| starts_with_any(mnemonic, starts);
        match self {
            Self::X86 => is(&["j", "cmov", "fcmov"]),
            Self::AArch64 => is(&["b.", "cs", "ci", "cneg", "fcsel"]),
            Self::Arm => !is(&["cb", "vb"]),
            Self::Avr => is(&["br"]),
            Self::Amdgpu => is(&["s_cbranch_scc", "s_cselect"]),
            Self::RiscV | Self::Other => false,
        }
    }
}

fn x86_role(mnemonic: &str, operands: &str) -> Role {
    let is = |starts: &[&str]| starts_with_any(mnemonic, starts);
    let unprefixed = mnemonic.trim_start_matches('v');
    if mnemonic == "notrack" || is(&["jmp"]) && is_x86_indirect(operands) {
        Role::IndirectJump
    } else if is(&["j"]) && !is(&["jmp"]) {
        // A conditional tail call.
        Role::Jump
    } else if is(&["cmov", "fcmov", "cfcmov"])
        || starts_with_any(unprefixed, &["blendv", "pblendv", "andnp", "pandn", "min", "max", "pmin", "pmax"])
        || operands.contains("{%k")
        || operands.contains("{k")
    {
        Role::Select
    } else if is(&[
        "cmp", "test", "bt", "add", "adc", "sub", "sbb", "and", "or", "xor", "inc", "dec", "neg", "sh", "sar",
    ]) && !operands.contains("mm")
        || starts_with_any(unprefixed, &["ucomi", "comi", "ptest", "kortest", "fucomi"])
    {
        Role::Test
    } else {
        Role::Other
    }
}

/// In either syntax.
fn is_x86_indirect(operands: &str) -> bool {
    let is_register = operands.len() <= 3 && operands.starts_with(['r', 'e']);
    operands.starts_with('*') || operands.contains('[') || is_register
}

fn aarch64_role(mnemonic: &str) -> Role {
    match mnemonic {
        "br" | "braa" | "braaz" => Role::IndirectJump,
        "csel" | "fcsel" | "csinc" | "csinv" | "csneg" | "cinc" | "cinv" | "cneg" => Role::Select,
        "bsl" | "bit" | "bif" | "sel" | "smin" | "smax" | "umin" | "umax" => Role::Select,
        "cmp" | "cmn" | "tst" | "ccmp" | "ccmn" | "fcmp" | "fccmp" | "adds" | "subs" | "ands" | "bics" => Role::Test,
        _ if mnemonic.starts_with("b.") => Role::Jump,
        _ => Role::Other,
    }
}

fn arm_role(mnemonic: &str, operands: &str) -> Role {
    let name = mnemonic.split('.').next().unwrap_or(mnemonic);
    let stem = ARM_CONDITIONS.iter().find_map(|condition| name.strip_suffix(condition));
    let writes_pc = operands.starts_with("pc,") || operands.ends_with("pc}");
    match stem {
        // A conditional return or call.
        Some("b" | "bx" | "bl" | "blx") => return Role::Jump,
        Some("pop" | "ldm" | "mov" | "ldr") if writes_pc => return Role::Jump,
        Some("vsel") => return Role::Select,
        Some(stem) if ARM_STEMS.contains(&stem) => return Role::Select,
        _ => {}
    }
    match name {
        "tbb" | "tbh" => Role::IndirectJump,
        "mov" | "add" | "ldr" if writes_pc => Role::IndirectJump,
        "bx" if operands != "lr" => Role::IndirectJump,
        "csel" | "csinc" | "csinv" | "csneg" | "cinc" | "cinv" | "cneg" | "vbsl" | "vbit" | "vbif" => Role::Select,
        "cmp" | "cmn" | "tst" | "teq" | "vcmp" | "subs" | "sbcs" | "adds" | "ands" | "orrs" | "lsls" => Role::Test,
        _ => Role::Other,
    }
}

fn riscv_role(mnemonic: &str) -> Role {
    match mnemonic {
        "jr" | "c.jr" => Role::IndirectJump,
        "min" | "max" | "minu" | "maxu" => Role::Select,
        _ if starts_with_any(mnemonic, &["czero.", "vmerge", "vt.maskc", "th.mveqz", "th.mvnez"]) => Role::Select,
        _ => Role::Other,
    }
}

fn avr_role(mnemonic: &str) -> Role {
    match mnemonic {
        "ijmp" | "eijmp" => Role::IndirectJump,
        // These skip the next instruction.
        "cpse" | "sbrc" | "sbrs" | "sbic" | "sbis" => Role::Jump,
        "cp" | "cpc" | "cpi" | "tst" => Role::Test,
        _ => Role::Other,
    }
}

fn amdgpu_role(mnemonic: &str, operands: &str) -> Role {
    // These only widen a condition to a number or a mask.
    let is_conversion = operands.contains(", 0, 1, ") || operands.ends_with(", -1, 0");
    let is = |starts: &[&str]| starts_with_any(mnemonic, starts);
    if is(&["v_cndmask", "v_dual_cndmask", "s_cselect", "s_cmov"]) && !is_conversion
        || operands.contains("v_dual_cndmask")
        || is(&["v_min", "v_max", "s_min", "s_max", "v_med3"])
    {
        Role::Select
    } else if is(&["s_cmp", "s_bitcmp", "s_and", "s_or", "s_xor", "s_add", "s_sub", "s_lsh"]) {
        Role::Test
    } else {
        Role::Other
    }
}

/// For counting: the form of a mnemonic or a machine opcode of AMDGPU, x86-64 or AArch64, by its name alone.
pub fn form_of_opcode(opcode: &str) -> Form {
    const JUMPS: [&str; 10] =
        ["s_cbranch", "b.", "bcc", "cbz", "cbnz", "tbz", "tbnz", "g_brcond", "si_else", "si_loop"];
    const SELECTS: [&str; 12] = [
        "cmov",
        "csel",
        "csin",
        "csneg",
        "cinc",
        "cneg",
        "cinv",
        "fcsel",
        "v_cndmask",
        "v_dual_cndmask",
        "s_cselect",
        "g_select",
    ];
    let name = opcode.to_ascii_lowercase();
    let is_unconditional = starts_with_any(&name, &["jmp", "jump", "jal"]) || name == "j" || name == "jr";
    let is_x86_jump = name.starts_with('j') && !is_unconditional;
    if starts_with_any(&name, &JUMPS) || name == "si_if" || is_x86_jump {
        Form::Branch
    } else if starts_with_any(&name, &SELECTS) || name.contains("blendv") {
        Form::Select
    } else {
        Form::None
    }
}

/// Whether an instruction of a machine function, of any target, picks one of two values.
pub fn is_machine_select(opcode: &str, operands: &str) -> bool {
    const PARTS: [&str; 17] = [
        "CMOV", "CSEL", "CSINC", "CSINV", "CSNEG", "CNDMASK", "SELECT", "Select", "MOVCC", "CZERO", "BLENDV", "ANDNP",
        "PANDN", "MIN", "MAX", "BSP", "VSEL",
    ];
    const CONVERSIONS: [&str; 4] = ["$wzr, $wzr", "$xzr, $xzr", "0, 0, 0, 1,", "-1, 0,"];
    let is_conversion = CONVERSIONS.iter().any(|operand| operands.starts_with(operand));
    let is_predicated = operands.contains("/* CC::") && !operands.contains("CC::al") && operands.contains("$cpsr");
    let is_test = opcode.contains("CMP") || opcode.contains("TERMINATOR");
    (is_predicated || PARTS.iter().any(|part| opcode.contains(part))) && !is_conversion && !is_test
}
