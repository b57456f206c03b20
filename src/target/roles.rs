//! What part an instruction plays in a branch.
//!
//! LLVM says which instructions jump, in `control`. It has no flag for a select or a test, so those are listed here.

use super::architecture::Architecture;
use super::split_mnemonic;
use crate::model::Form;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A conditional transfer of control: a jump, a skip, a call or a return.
    Jump,
    /// A jump through a table, or a computed goto. It stays in the function, so it is no tail call.
    IndirectJump,
    Select,
    /// It sets the flags that a later jump or select reads.
    Test,
    /// Raw bytes, or an instruction that LLVM does not spell so. It may be a jump.
    Unreadable,
    Other,
}

fn starts_with_any(name: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| name.starts_with(start))
}

impl Architecture {
    /// Of an instruction that transfers no control. `is_conditional` says that it has a predicate.
    pub fn data_role(self, mnemonic: &str, operands: &str, is_conditional: bool) -> Role {
        let without_type = mnemonic.split_once('.').map_or(mnemonic, |(name, _)| name);
        match self {
            Self::X86 => x86_role(mnemonic, operands),
            Self::AArch64 => aarch64_role(without_type),
            Self::Arm => arm_role(without_type, is_conditional),
            Self::RiscV => riscv_role(mnemonic),
            Self::Avr if ["cp", "cpc", "cpi", "tst"].contains(&mnemonic) => Role::Test,
            Self::Amdgpu => amdgpu_role(mnemonic, operands),
            Self::PowerPc if sets_first_condition_field(mnemonic, operands) => Role::Test,
            _ => Role::Other,
        }
    }

    /// Whether a jump or a select goes by the flags that the last test set.
    pub fn reads_flags(self, mnemonic: &str, operands: &str) -> bool {
        let is = |starts: &[&str]| starts_with_any(mnemonic, starts);
        match self {
            Self::X86 => is(&["j", "cmov", "fcmov"]),
            Self::AArch64 => is(&["b.", "cs", "ci", "cneg", "fcsel"]),
            Self::Arm => !is(&["cb", "vb"]),
            Self::Avr => is(&["br"]),
            Self::Amdgpu => is(&["s_cbranch_scc", "s_cselect"]),
            Self::PowerPc => !is(&["bc", "bd"]) && (operands.starts_with('0') || operands.starts_with("cr0")),
            _ => false,
        }
    }
}

fn x86_role(mnemonic: &str, operands: &str) -> Role {
    let is = |starts: &[&str]| starts_with_any(mnemonic, starts);
    let unprefixed = mnemonic.trim_start_matches('v');
    if is(&["cmov", "fcmov", "cfcmov"])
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

fn aarch64_role(name: &str) -> Role {
    match name {
        "csel" | "fcsel" | "csinc" | "csinv" | "csneg" | "cinc" | "cinv" | "cneg" => Role::Select,
        "bsl" | "bit" | "bif" | "sel" | "smin" | "smax" | "umin" | "umax" => Role::Select,
        "cmp" | "cmn" | "tst" | "ccmp" | "ccmn" | "fcmp" | "fccmp" | "adds" | "subs" | "ands" | "bics" => Role::Test,
        _ => Role::Other,
    }
}

fn arm_role(name: &str, is_conditional: bool) -> Role {
    match name {
        // With a predicate, these only join one condition to another.
        _ if is_conditional && starts_with_any(name, &["cmp", "cmn", "tst", "teq", "vcmp", "vmrs"]) => Role::Other,
        _ if is_conditional || name.starts_with("vsel") => Role::Select,
        "csel" | "csinc" | "csinv" | "csneg" | "cinc" | "cinv" | "cneg" => Role::Select,
        "vbsl" | "vbit" | "vbif" | "vpsel" => Role::Select,
        "cmp" | "cmn" | "tst" | "teq" | "vcmp" | "subs" | "sbcs" | "adds" | "ands" | "orrs" | "lsls" => Role::Test,
        _ => Role::Other,
    }
}

fn riscv_role(mnemonic: &str) -> Role {
    match mnemonic {
        "min" | "max" | "minu" | "maxu" => Role::Select,
        _ if starts_with_any(mnemonic, &["czero.", "vmerge", "vt.maskc", "th.mveqz", "th.mvnez"]) => Role::Select,
        _ => Role::Other,
    }
}

/// PowerPC has eight sets of flags. A compare with two operands sets the first, as does any mnemonic with a final dot.
fn sets_first_condition_field(mnemonic: &str, operands: &str) -> bool {
    let names_no_other = operands.matches(',').count() == 1 || starts_with_any(operands, &["0,", "cr0,"]);
    mnemonic.ends_with('.') || starts_with_any(mnemonic, &["cmp", "fcmp", "xscmpu"]) && names_no_other
}

fn amdgpu_role(mnemonic: &str, operands: &str) -> Role {
    // These only widen a condition to a number or a mask.
    let is_conversion = operands.contains(", 0, 1, ") || operands.ends_with(", -1, 0");
    // The maximum of a value and itself only makes a NaN quiet.
    let is_of_one_value = matches!(Vec::from_iter(operands.split(", "))[..], [_, one, other] if one == other);
    let is = |starts: &[&str]| starts_with_any(mnemonic, starts);
    if is(&["v_cndmask", "v_dual_cndmask", "s_cselect", "s_cmov"]) && !is_conversion
        || operands.contains("v_dual_cndmask")
        || is(&["v_min", "v_max", "s_min", "s_max", "v_med3"]) && !is_of_one_value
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

/// For a jump of x86, Arm or RISC-V.
pub fn tests_equality(mnemonic: &str) -> bool {
    ["je", "jne", "b.eq", "b.ne", "beq", "bne"].contains(&mnemonic)
}

/// Whether it is a GPU's jump on whether any lane is left.
pub fn tests_exec(instruction: &str) -> bool {
    instruction.starts_with("s_cbranch_exec")
}

/// Whether a GPU's instruction masks lanes for an arm, and keeps the mask that there was.
pub fn saves_exec(mnemonic: &str) -> bool {
    mnemonic.contains("saveexec")
}

/// Whether a GPU's instruction lets the lanes that an arm had masked run again.
pub fn restores_exec(instruction: &str) -> bool {
    let (mnemonic, operands) = split_mnemonic(instruction);
    mnemonic.starts_with("s_or_b") && operands.starts_with("exec")
}

/// By its name, or on x86 by where it moves its value to.
pub fn may_be_a_store(instruction: &str) -> bool {
    let (mnemonic, operands) = split_mnemonic(instruction);
    starts_with_any(mnemonic, &["st", "global_store", "flat_store"])
        || ["sb", "sh", "sw", "sd"].contains(&mnemonic)
        || mnemonic.contains("mov") && operands.trim_end().ends_with(')')
}

/// Whether a GPU's instruction masks the lanes that are done with a loop.
pub fn ends_lanes_loop(instruction: &str) -> bool {
    let (mnemonic, operands) = split_mnemonic(instruction);
    ["s_andn2_b", "s_and_not1_b"].iter().any(|start| mnemonic.starts_with(start)) && operands.starts_with("exec")
}

/// Whether a GPU's instruction ends the first arm of a test, and lets the lanes of the second run.
pub fn turns_to_the_other_lanes(mnemonic: &str) -> bool {
    ["s_andn2_saveexec", "s_and_not1_saveexec", "s_or_saveexec"].iter().any(|start| mnemonic.starts_with(start))
}

/// How a back end asks whether a 64-bit division's operands would fit a 32-bit one. Of the processors only x86-64 does.
pub fn tests_the_upper_half(instruction: &str) -> bool {
    instruction.starts_with("shrq\t$32")
}
