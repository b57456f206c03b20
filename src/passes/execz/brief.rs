//! A GPU's instruction with its operands spelt as assembly has them, and not as bare numbers.

use super::waits::{fields, generation};
use crate::syntax::mir;

/// A smaller number is an integer or a modifier: as a float it would be a denormal.
const LEAST_FLOAT_BITS: u32 = 1 << 23;

/// How to shorten a row for this processor. Each generation packs a wait's counters in its own way.
pub fn brief_for(processor: Option<&str>) -> fn(&str) -> String {
    match processor.map(generation) {
        None => |line| brief(line, None),
        Some(..=8) => |line| brief(line, Some(8)),
        Some(9) => |line| brief(line, Some(9)),
        Some(10) => |line| brief(line, Some(10)),
        Some(11..) => |line| brief(line, Some(11)),
    }
}

fn brief(line: &str, generation: Option<u32>) -> String {
    let brief = mir::brief(line);
    let decoded = || {
        let (opcode, operand) = brief.split_once(' ')?;
        let kind = opcode.strip_prefix("S_WAIT")?.trim_end_matches("_soft");
        let fields = fields(kind, operand.parse::<i32>().ok()?.cast_unsigned(), generation);
        let counters: String = fields.iter().map(|(name, (_, left))| format!(" {name}({left})")).collect();
        if counters.is_empty() { None } else { Some(format!("{opcode}{counters}")) }
    };
    decoded().unwrap_or_else(|| with_floats(&brief))
}

/// MIR gives a float by its bits.
fn with_floats(instruction: &str) -> String {
    let takes_floats = |word: &str| word.starts_with("V_") && word.contains("_F32") && !word.contains("CVT");
    if !instruction.split(' ').any(takes_floats) {
        return instruction.into();
    }
    let operand = |word: &str| {
        let (number, comma) = word.strip_suffix(',').map_or((word, ""), |number| (number, ","));
        let bits = number.parse::<i64>().ok().filter(|bits| bits.unsigned_abs() >= LEAST_FLOAT_BITS.into());
        bits.map_or_else(|| word.into(), |bits| format!("{:?}{comma}", f32::from_bits(bits as u32)))
    };
    instruction.split(' ').map(operand).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The right sides are what `llvm-mc` prints for these operands.
    #[test]
    fn a_wait_is_spelt_as_in_assembly() {
        for (processor, operand, spelt) in [
            ("gfx90a", 49279, "lgkmcnt(0)"),
            ("gfx90a", 3953, "vmcnt(1)"),
            ("gfx803", 127, "lgkmcnt(0)"),
            ("gfx1030", 16240, "vmcnt(0)"),
            ("gfx1100", 64519, "lgkmcnt(0)"),
            ("gfx1100", 0, "vmcnt(0) expcnt(0) lgkmcnt(0)"),
        ] {
            assert_eq!(brief_for(Some(processor))(&format!("S_WAITCNT {operand}")), format!("S_WAITCNT {spelt}"));
        }
        assert_eq!(brief_for(None)("S_WAITCNT 49279"), "S_WAITCNT 49279");
    }

    #[test]
    fn only_a_floats_bits_are_read_as_one() {
        assert_eq!(brief("$vgpr0 = V_FMA_F32_e64 0, 1065353216, -1073741824", None), "v0 = V_FMA_F32_e64 0, 1.0, -2.0");
        assert_eq!(brief("$vgpr0 = V_MOV_B32_e32 1065353216", None), "v0 = V_MOV_B32_e32 1065353216");
    }
}
