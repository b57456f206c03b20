//! A line of MIR without the bookkeeping, short enough for a narrow pane.

use crate::model::Probability;

const BOOKKEEPING: [&str; 20] = [
    "renamable",
    "killed",
    "dead",
    "undef",
    "internal",
    "early-clobber",
    "nofpexcept",
    "nsw",
    "nuw",
    "nnan",
    "ninf",
    "nsz",
    "arcp",
    "contract",
    "afn",
    "reassoc",
    "exact",
    "disjoint",
    "frame-setup",
    "frame-destroy",
];

const X86_CONDITIONS: [&str; 16] = [
    "overflow",
    "no-overflow",
    "below",
    "not-below",
    "equal",
    "not-equal",
    "not-above",
    "above",
    "negative",
    "not-negative",
    "parity",
    "no-parity",
    "less",
    "not-less",
    "not-greater",
    "greater",
];

pub fn brief(line: &str) -> String {
    if let Some(list) = line.strip_prefix("successors:") {
        let entries = list.split(';').next().unwrap_or(list).split(',');
        return format!("to {}", entries.map(successor).collect::<Vec<_>>().join(", "));
    }
    if line.starts_with("bb.") {
        return line.split_once(" (").map_or(line.into(), |(label, _)| format!("{label}:"));
    }
    if line.contains("INLINEASM") {
        return line.split_inclusive('"').take(2).collect::<String>().replacen("&\"", "\"", 1);
    }
    let code = line.split(" :: ").next().unwrap_or(line);
    let hidden = ["implicit ", "implicit-def ", "debug-location ", "debug-instr-number "];
    let end = hidden.iter().filter_map(|word| code.find(&format!(" {word}"))).min().unwrap_or(code.len());
    let words =
        code[..end].trim_end_matches([',', '{', ' ']).split_whitespace().filter(|word| !BOOKKEEPING.contains(word));
    let mut words: Vec<_> = words.map(operand).collect();
    name_the_condition(&mut words);
    words.join(" ")
}

/// x86 gives the condition of a jump or a conditional move as a number, in the last operand.
fn name_the_condition(words: &mut [String]) {
    let is_conditional = |word: &String| ["JCC_", "CMOV", "SETCC"].iter().any(|start| word.starts_with(start));
    if let [before @ .., last] = words
        && before.iter().any(is_conditional)
        && let Some(name) = last.parse::<usize>().ok().and_then(|number| X86_CONDITIONS.get(number))
    {
        *last = format!("if-{name}");
    }
}

fn successor(entry: &str) -> String {
    let entry = entry.trim().trim_start_matches('%');
    let weighted = entry.split_once("(0x").and_then(|(block, weight)| {
        let weight = u32::from_str_radix(weight.strip_suffix(')')?, 16).ok().map(Probability)?;
        match weight {
            Probability::CERTAIN => Some(block.into()),
            _ if weight < Probability::CERTAIN => Some(format!("{block} {weight}")),
            _ => None,
        }
    });
    weighted.unwrap_or_else(|| entry.into())
}

/// `$sgpr0_sgpr1,` becomes `s[0:1],`, as in assembly.
fn operand(word: &str) -> String {
    let (name, comma) = word.strip_suffix(',').map_or((word, ""), |name| (name, ","));
    let Some(register) = name.strip_prefix('$') else {
        return word.strip_prefix("%bb.").map_or(word.into(), |block| format!("bb.{block}"));
    };
    let number = |part: &str| part.get(1..)?.strip_prefix("gpr")?.parse::<u32>().ok();
    match (register.split('_').next().and_then(number), register.rsplit('_').next().and_then(number)) {
        (Some(first), Some(last)) if first == last => format!("{}{first}{comma}", &register[..1]),
        (Some(first), Some(last)) => format!("{}[{first}:{last}]{comma}", &register[..1]),
        _ => format!("{register}{comma}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_what_a_reader_needs() {
        let load = "renamable $vgpr0 = GLOBAL_LOAD_DWORD killed $vgpr2_vgpr3, 0, implicit $exec :: (load (s32))";
        assert_eq!(brief(load), "v0 = GLOBAL_LOAD_DWORD v[2:3], 0");
        assert_eq!(brief("S_CBRANCH_EXECZ %bb.2, implicit $exec"), "S_CBRANCH_EXECZ bb.2");
        assert_eq!(brief("successors: %bb.1(0x60000000), %bb.2(0x20000000)"), "to bb.1 75%, bb.2 25%");
        assert_eq!(brief("JCC_1 %bb.2, 12, implicit $eflags"), "JCC_1 bb.2, if-less");
        assert_eq!(brief("bb.1.then (%ir-block.3):"), "bb.1.then:");
        assert_eq!(brief("INLINEASM &\"s_nop 0\", 1 /* sideeffect */"), "INLINEASM \"s_nop 0\"");
    }
}
