//! Which load a wait is waiting for.
//!
//! A wait names counters and how many operations of each may still be under way. So the newest
//! one that it waits for is found by counting backwards. A store is counted, but no instruction needs its result.

use super::code::Code;
use crate::target::Flags;

/// How far back to look, which keeps a huge function linear.
const LONGEST_SEARCH: usize = 400;

const VECTOR_LOAD: u8 = 1;
const VECTOR_STORE: u8 = 2;
const SAMPLE: u8 = 4;
const LDS: u8 = 8;
const SCALAR: u8 = 16;
const EXPORT: u8 = 32;

/// The kinds of operation that a counter tracks, and how many of them may be left.
type Counter = (u8, u32);

/// The newest load that the wait at `wait` waits for, along the path that falls into it.
pub fn awaited(code: Code<'_>, wait: usize, processor: Option<&str>) -> Option<usize> {
    let generation = processor.map(generation);
    let mut counters = counters(code, wait, generation);
    let mut block = code.body.blocks.partition_point(|block| block.instructions.end as usize <= wait);
    for at in (0..wait).rev().take(LONGEST_SEARCH) {
        while at < code.body.blocks[block].instructions.start as usize {
            block -= 1;
            code.edges(block).iter().find(|(to, _)| *to == block + 1)?;
        }
        let (name, flags) = (code.name(at).to_ascii_uppercase(), code.latest_flags(at));
        // A function waits for all that its caller has under way.
        if name.starts_with("SI_CALL") || name.starts_with("S_SWAPPC") || name.starts_with("S_SWAP_PC") {
            return None;
        }
        if flags.has(Flags::LOAD | Flags::STORE) {
            let kinds = kinds(&name, flags);
            for (_, left) in counters.iter_mut().filter(|(tracked, _)| tracked & kinds != 0) {
                match left.checked_sub(1) {
                    Some(fewer) => *left = fewer,
                    None if gives_a_value(&name, flags) => return Some(at),
                    None => {}
                }
            }
        }
        if flags.has(Flags::KEEPS_EXECZ) {
            let earlier = self::counters(code, at, generation);
            counters.retain(|&(tracked, left)| !earlier.iter().any(|&(same, fewer)| same == tracked && fewer <= left));
        }
        counters.first()?;
    }
    None
}

/// 9 for gfx90a, 11 for gfx1100 and gfx11-generic. The named processors are all gfx8 or older.
pub(super) fn generation(processor: &str) -> u32 {
    let number = processor.strip_prefix("gfx").unwrap_or_default();
    let major = number.split_once('-').map_or(number.get(..number.len().saturating_sub(2)), |(major, _)| Some(major));
    major.and_then(|major| major.parse().ok()).unwrap_or(8)
}

fn gives_a_value(opcode: &str, flags: Flags) -> bool {
    flags.has(Flags::LOAD) && (!flags.has(Flags::STORE) || opcode.contains("_RTN"))
}

fn kinds(opcode: &str, flags: Flags) -> u8 {
    let vector = if gives_a_value(opcode, flags) { VECTOR_LOAD } else { VECTOR_STORE };
    match opcode.split('_').next().unwrap_or_default() {
        "DS" => LDS,
        "S" if opcode.contains("LOAD") || opcode.contains("STORE") || opcode.contains("MEM") => SCALAR,
        "FLAT" => vector | LDS,
        "IMAGE" if opcode.contains("SAMPLE") || opcode.contains("GATHER") => SAMPLE,
        "GLOBAL" | "BUFFER" | "TBUFFER" | "SCRATCH" | "IMAGE" if !opcode.contains("INV") => vector,
        "EXP" => EXPORT,
        _ => 0,
    }
}

fn counters(code: Code<'_>, at: usize, generation: Option<u32>) -> Vec<Counter> {
    let opcode = code.name(at).to_ascii_uppercase();
    let Some(kind) = opcode.strip_prefix("S_WAIT").map(|kind| kind.trim_end_matches("_SOFT")) else {
        return Vec::new();
    };
    let operands = code.operands(at);
    let number = |word: &str| match word.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => word.parse::<i32>().ok().map(i32::cast_unsigned),
    };
    let vector = vector_kinds(generation);
    if kind == "CNT" && operands.contains("cnt(") {
        let named = |(name, kinds): (&str, u8)| Some((kinds, number(operands.split_once(name)?.1.split(')').next()?)?));
        return [("vmcnt(", vector), ("lgkmcnt(", LDS | SCALAR), ("expcnt(", EXPORT)]
            .into_iter()
            .filter_map(named)
            .collect();
    }
    let Some(value) = operands.split([',', ' ', '\t']).find_map(number) else { return Vec::new() };
    fields(kind, value, generation).into_iter().map(|(_, counter)| counter).collect()
}

/// The counters that the operand of `S_WAIT{kind}` names, each with its name in assembly.
pub(super) fn fields(kind: &str, value: u32, generation: Option<u32>) -> Vec<(&'static str, Counter)> {
    let vector = vector_kinds(generation);
    // A field with all its bits set waits for nothing.
    let field = |name: &'static str, kinds: u8, bits: u32, width: u32| {
        let left = bits & ((1 << width) - 1);
        if left + 1 < 1 << width { Some((name, (kinds, left))) } else { None }
    };
    let fields = match (kind, generation) {
        ("CNT", None) if value != 0 => vec![],
        ("CNT", Some(11..)) => vec![
            field("vmcnt", vector, value >> 10, 6),
            field("expcnt", EXPORT, value, 3),
            field("lgkmcnt", LDS | SCALAR, value >> 4, 6),
        ],
        ("CNT", _) => vec![
            field("vmcnt", vector, value & 0xf | (value >> 14) << 4, if generation >= Some(9) { 6 } else { 4 }),
            field("expcnt", EXPORT, value >> 4, 3),
            field("lgkmcnt", LDS | SCALAR, value >> 8, if generation == Some(10) { 6 } else { 4 }),
        ],
        ("_LOADCNT_DSCNT", _) => vec![field("loadcnt", VECTOR_LOAD, value >> 8, 6), field("dscnt", LDS, value, 6)],
        ("_STORECNT_DSCNT", _) => vec![field("storecnt", VECTOR_STORE, value >> 8, 6), field("dscnt", LDS, value, 6)],
        ("_LOADCNT", _) => vec![field("loadcnt", VECTOR_LOAD, value, 6)],
        ("CNT_VMCNT", _) => vec![field("vmcnt", vector, value, 6)],
        ("_STORECNT" | "CNT_VSCNT", _) => vec![field("storecnt", VECTOR_STORE, value, 6)],
        ("_SAMPLECNT", _) => vec![field("samplecnt", SAMPLE, value, 6)],
        ("_DSCNT", _) => vec![field("dscnt", LDS, value, 6)],
        ("_KMCNT", _) => vec![field("kmcnt", SCALAR, value, 5)],
        ("CNT_LGKMCNT", _) => vec![field("lgkmcnt", LDS | SCALAR, value, 6)],
        ("_EXPCNT" | "CNT_EXPCNT", _) => vec![field("expcnt", EXPORT, value, 3)],
        _ => vec![],
    };
    fields.into_iter().flatten().collect()
}

fn vector_kinds(generation: Option<u32>) -> u8 {
    VECTOR_LOAD | SAMPLE | if generation >= Some(10) { 0 } else { VECTOR_STORE }
}
