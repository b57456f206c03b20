//! The jumps and selects in a function, at any stage, and the source branch that each belongs to.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{BranchId, Form};
use crate::syntax::debug_info::{attached_location, leading_number};
use crate::syntax::final_code::Instruction;
use crate::syntax::ir::outline::{instructions, references, split_result};
use crate::syntax::ir::{fields, labels, labels_in};
use crate::target::{Architecture, Role, is_machine_select};
use crate::text::lines_of;

/// Conditions are followed through this many `and`s and `or`s.
const DEEPEST_CONDITION: usize = 12;

/// Each of these picks one of two values by a test of its own.
const SELECTING_INTRINSICS: [&str; 9] = [
    "@llvm.smin.",
    "@llvm.smax.",
    "@llvm.umin.",
    "@llvm.umax.",
    "@llvm.abs.",
    "@llvm.minnum.",
    "@llvm.maxnum.",
    "@llvm.usub.sat.",
    "@llvm.uadd.sat.",
];

/// These hand a condition on as it is, or negated.
const PASSING_ON: [&str; 5] = ["xor", "freeze", "insertelement", "shufflevector", "extractelement"];

const FLAG_REGISTERS: [&str; 5] = ["$eflags", "$nzcv", "$cpsr", "$sreg", "$scc"];

/// The back end's name for the block in which it calls the library for the square root of a negative number. The jump to that has
/// the location of whatever comes after the call.
pub const LIBRARY_ROOT: &str = "call.sqrt";

/// A jump or a select. `I` is an instruction, in whatever way its stage has one.
#[derive(Clone, Debug)]
pub struct Conditional<I> {
    pub form: Form,
    pub instruction: I,
    /// The branch whose location the instruction carries.
    pub carried: Option<BranchId>,
    /// The branches whose compares make up its condition.
    pub tests: Vec<BranchId>,
    /// Its condition is made of several.
    pub is_combined: bool,
    /// Some are joined by `and` or `or`, whose operands LLVM may swap.
    pub may_be_reordered: bool,
    /// It is a switch or an indirect jump.
    pub is_multiway: bool,
    /// It is a jump to another function.
    pub is_tail_call: bool,
    /// Those with one number act on the same run of a test.
    pub run: usize,
    /// The compares and other truth values in its condition, from left to right. Machine code does not have them.
    pub compares: Vec<I>,
    /// The name that its block has in the IR, which the back end keeps. Empty if it has none, and in assembly.
    pub block: String,
    /// The names of the blocks that it leads to, likewise.
    pub targets: Vec<String>,
    /// It is a switch, or a jump with no location, so only its block says whose it is.
    pub is_known_by_block: bool,
}

impl<I> Conditional<I> {
    fn new(form: Form, instruction: I, carried: Option<BranchId>) -> Self {
        Self {
            form,
            instruction,
            carried,
            tests: Vec::new(),
            is_combined: false,
            may_be_reordered: false,
            is_multiway: false,
            is_tail_call: false,
            run: 0,
            compares: Vec::new(),
            block: String::new(),
            targets: Vec::new(),
            is_known_by_block: false,
        }
    }
}

/// The branch that each conditional is a copy of.
///
/// When the back end splits a combined condition, every jump gets the location of the whole, and only the
/// compare before it says which part it is.
pub fn owners<I>(conditionals: &[Conditional<I>]) -> Vec<Option<BranchId>> {
    let is_firm = |conditional: &&Conditional<I>| {
        conditional.tests.is_empty() || conditional.carried.is_some_and(|id| conditional.tests.contains(&id))
    };
    let jumps = conditionals.iter().filter(|conditional| conditional.form == Form::Branch);
    let with_firm_jump: FxHashSet<_> = jumps.filter(is_firm).filter_map(|conditional| conditional.carried).collect();
    let owner = |conditional: &Conditional<I>| match conditional.carried {
        _ if conditional.targets.iter().any(|target| target.starts_with(LIBRARY_ROOT)) => None,
        Some(carried)
            if conditional.form != Form::Branch || is_firm(&conditional) || !with_firm_jump.contains(&carried) =>
        {
            Some(carried)
        }
        _ => conditional.tests.first().copied(),
    };
    conditionals.iter().map(owner).collect()
}

/// The owner of each jump of the IR that has no location, by its block.
pub fn owners_by_block(conditionals: &[Conditional<&str>], owners: &[Option<BranchId>]) -> FxHashMap<String, BranchId> {
    conditionals
        .iter()
        .zip(owners)
        .filter(|(conditional, _)| conditional.is_known_by_block && !conditional.block.is_empty())
        .filter_map(|(conditional, owner)| Some((conditional.block.clone(), (*owner)?)))
        .collect()
}

/// Gives each jump with no location the branch that its block ended in before the back end.
pub fn assign_by_block<I>(conditionals: &mut [Conditional<I>], owners_by_block: &FxHashMap<String, BranchId>) {
    for conditional in conditionals.iter_mut().filter(|conditional| conditional.is_known_by_block) {
        if let Some(&owner) = owners_by_block.get(&conditional.block) {
            conditional.carried = Some(owner);
            conditional.tests.clear();
        }
    }
}

/// `identify` gives the branch whose location an instruction carries.
pub fn in_ir(body: &str, identify: impl Fn(&str) -> Option<BranchId>) -> Vec<Conditional<&str>> {
    let mut conditionals = with_widenings(body, identify);
    conditionals.retain(|conditional| conditional.form != Form::None && !is_a_loops_bound(conditional.instruction));
    conditionals
}

/// A loop pass names so the minimum or maximum that it computes a bound with, and the vectoriser its count of the turns
/// left over. Those have the location of a test in the loop.
pub fn is_a_loops_bound(instruction: &str) -> bool {
    let (result, code) = split_result(instruction);
    let name = result.split('.').next().unwrap_or(result).trim_end_matches(char::is_numeric);
    ["%smin", "%smax", "%umin", "%umax"].contains(&name) && code.contains(" @llvm.")
        || code.starts_with("select ") && code.contains(" %n.mod.vf")
}

/// Also those that make a number of a test, whose form is `None`. Some processors need a jump for that.
pub fn with_widenings(body: &str, identify: impl Fn(&str) -> Option<BranchId>) -> Vec<Conditional<&str>> {
    let mut definitions = FxHashMap::default();
    let mut conditionals = Vec::new();
    let mut labels = labels(body).peekable();
    let mut block = "";
    for instruction in instructions(body) {
        let (result, code) = split_result(instruction);
        let mut add = |form: Form, is_multiway: bool| {
            while let Some(label) = labels.next_if(|label| label.as_ptr() < instruction.as_ptr()) {
                block = label;
            }
            // Some of the jumps that a switch is lowered to get no location.
            let has_no_location = code.starts_with("br ") && attached_location(code).is_none();
            conditionals.push(Conditional {
                is_multiway,
                block: block.into(),
                targets: labels_in(code).map(String::from).collect(),
                is_known_by_block: has_no_location || code.starts_with("switch "),
                run: conditionals.len(),
                ..Conditional::new(form, instruction, identify(instruction))
            });
        };
        match code.split(' ').next().unwrap_or("") {
            "br" if code.starts_with("br i1 %") => add(Form::Branch, false),
            "switch" | "indirectbr" => add(Form::Branch, true),
            "select" if !is_logic(code) => add(Form::Select, false),
            "call" | "tail" if SELECTING_INTRINSICS.iter().any(|name| code.contains(name)) => add(Form::Select, false),
            "zext" | "sext" if code.contains(" i1 %") => add(Form::None, false),
            _ => {}
        }
        definitions.insert(result, instruction);
    }
    for conditional in conditionals.iter_mut().filter(|conditional| !conditional.is_multiway) {
        let code = split_result(conditional.instruction).1;
        if code.starts_with("br ") || code.starts_with("select ") || conditional.form == Form::None {
            read_condition(conditional, fields(code).next().unwrap_or(""), &definitions, &identify, 0);
        }
        // A select that is moved above a jump gets that jump's location, as its compare does. The annotation stays.
        if let (Form::Select, &[compare], &[test]) =
            (conditional.form, &conditional.compares[..], &conditional.tests[..])
            && attached_location(compare).is_some_and(|place| attached_location(code) == Some(place))
        {
            conditional.carried = Some(test);
        }
    }
    conditionals
}

/// Whether an instruction of the IR says how it is likely to go.
pub fn has_hint(instruction: &str) -> bool {
    instruction.contains(", !prof !") || instruction.contains(", !unpredictable !")
}

fn picks_a_truth(select: &str) -> bool {
    fields(select).nth(1).is_some_and(|value| value.starts_with("i1 ") || value.contains(" x i1> "))
}

/// IR spells `&&` and `||` as a select of truth values, one of which is a constant.
fn is_logic(select: &str) -> bool {
    picks_a_truth(select) && !fields(select).skip(1).take(2).all(|value| value.starts_with("i1 %"))
}

fn read_condition<'a>(
    conditional: &mut Conditional<&'a str>,
    operands: &'a str,
    definitions: &FxHashMap<&str, &'a str>,
    identify: &impl Fn(&str) -> Option<BranchId>,
    depth: usize,
) {
    for name in references(operands).filter(|name| name.starts_with('%')) {
        let definition = definitions.get(name).copied().unwrap_or(name);
        let code = split_result(definition).1;
        let opcode = code.split(' ').next().unwrap_or("");
        let is_combining = ["and", "or"].contains(&opcode) || opcode == "select" && picks_a_truth(code);
        let is_within_reach = depth < DEEPEST_CONDITION && conditional.compares.len() < DEEPEST_CONDITION;
        if ["icmp", "fcmp", "trunc"].contains(&opcode) {
            conditional.tests.extend(identify(definition));
            conditional.compares.push(definition);
        } else if (is_combining || PASSING_ON.contains(&opcode)) && is_within_reach {
            conditional.is_combined |= is_combining;
            conditional.may_be_reordered |= ["and", "or"].contains(&opcode);
            // The other operands of an operation on vectors pick lanes.
            let operands = match opcode {
                "extractelement" => fields(code).next().unwrap_or(code),
                "insertelement" => fields(code).nth(1).unwrap_or(code),
                _ => code,
            };
            read_condition(conditional, operands, definitions, identify, depth + 1);
        } else {
            conditional.compares.push(definition);
        }
    }
}

/// In the dump of a machine function. A block with two successors ends in a jump, whatever the target.
pub fn in_machine_code(dump: &str, identify: impl Fn(&str) -> Option<BranchId>) -> Vec<Conditional<&str>> {
    let mut conditionals = Vec::new();
    let mut last_test = None;
    let blocks = blocks_of(dump);
    let names: FxHashMap<_, _> = blocks.iter().map(|block| (block.number, block.name)).collect();
    for MachineBlock { name, lines: block, .. } in &blocks {
        let successors = block.iter().find_map(|line| line.strip_prefix("successors:")?.split(';').next());
        let successors: Vec<_> = successors.into_iter().flat_map(|line| line.split("%bb.").skip(1)).collect();
        let is_fork = successors.len() > 1;
        let code: Vec<_> = block.iter().copied().filter_map(|line| Some((line, machine_opcode(line)?))).collect();
        let names_block =
            |(line, (opcode, _)): &(&str, (&str, &str))| line.contains("%bb.") && !opcode.ends_with("PHI");
        let unwinds = code.iter().any(|(_, (opcode, _))| *opcode == "EH_LABEL");
        let jump = match code.iter().position(names_block) {
            // With only a landing pad for its other successor, a block ends in a plain jump.
            Some(at)
                if is_fork && !(unwinds && code[at].1.1.starts_with("%bb.") && !code[at].0.contains("implicit")) =>
            {
                Some(at)
            }
            None if is_fork && !unwinds => code.len().checked_sub(1),
            _ => None,
        };
        for (at, &(line, (opcode, operands))) in code.iter().enumerate() {
            let is_tail_call = opcode.starts_with("TCRETURN") && opcode.ends_with("cc");
            let form = if jump == Some(at) || is_tail_call {
                Form::Branch
            } else if is_machine_select(opcode, operands) {
                Form::Select
            } else {
                if sets_flags(line) {
                    last_test = identify(line);
                }
                continue;
            };
            let mut conditional = Conditional { is_tail_call, ..Conditional::new(form, line, identify(line)) };
            if reads_flags(operands) {
                conditional.tests.extend(last_test);
            }
            conditional.block = String::from(*name);
            if form == Form::Branch {
                let targets = successors.iter().filter_map(|successor| names.get(&leading_number(successor)));
                conditional.targets = targets.filter(|name| !name.is_empty()).map(|&name| name.into()).collect();
                conditional.is_known_by_block = !line.contains("debug-location");
            }
            conditionals.push(conditional);
        }
    }
    conditionals
}

struct MachineBlock<'a> {
    number: Option<u32>,
    /// That of the IR's block which it comes from, or else empty.
    name: &'a str,
    /// Without the slot numbers that some dumps start them with.
    lines: Vec<&'a str>,
}

fn blocks_of(dump: &str) -> Vec<MachineBlock<'_>> {
    let mut blocks = Vec::<MachineBlock<'_>>::new();
    for line in lines_of(dump) {
        let line = line.rsplit_once('\t').map_or(line, |(_, rest)| rest);
        if let Some(title) = line.strip_prefix("bb.") {
            let label = title.split([':', ' ']).next().unwrap_or(title);
            let name = label.split_once('.').map_or("", |(_, name)| name);
            blocks.push(MachineBlock { number: leading_number(label), name, lines: Vec::new() });
        } else if line.starts_with("  ")
            && let Some(block) = blocks.last_mut()
        {
            block.lines.push(line.trim_start());
        }
    }
    blocks
}

/// The opcode, and what follows it.
fn machine_opcode(line: &str) -> Option<(&str, &str)> {
    if line.starts_with("successors:") || line.starts_with("liveins:") || line.starts_with([';', '}']) {
        return None;
    }
    let code = line.split(';').next().unwrap_or(line);
    let mut rest = code.split_once(" = ").map_or(code, |(_, rest)| rest);
    loop {
        let (word, after) = rest.split_once(' ').unwrap_or((rest, ""));
        // Flags, such as `nsw`, come first and are in lower case.
        if word.contains(|c: char| c.is_ascii_uppercase()) {
            return Some((word, after));
        }
        if after.is_empty() {
            return None;
        }
        rest = after;
    }
}

fn reads_flags(operands: &str) -> bool {
    let mut read = operands.split(", ").filter(|operand| !operand.starts_with("implicit-def "));
    read.any(|operand| FLAG_REGISTERS.iter().any(|flags| operand.contains(flags)))
}

fn sets_flags(line: &str) -> bool {
    let definitions = line.split("implicit-def ").skip(1);
    definitions
        .map(|rest| rest.trim_start_matches("dead "))
        .any(|rest| FLAG_REGISTERS.iter().any(|flags| rest.starts_with(flags)))
}

pub fn in_assembly<'a>(code: &[Instruction<'a>], architecture: Architecture) -> Vec<Conditional<Instruction<'a>>> {
    let mut conditionals = Vec::new();
    let mut last_test = None;
    let mut block_start = 0;
    for (at, instruction) in code.iter().enumerate() {
        if instruction.block != code[block_start].block {
            block_start = at;
            last_test = None;
        }
        let role = instruction.role();
        let form = match role {
            Role::Jump | Role::IndirectJump => Form::Branch,
            _ if instruction.is_inline => continue,
            Role::Select => Form::Select,
            Role::Test => {
                last_test = Some(at);
                continue;
            }
            Role::Unreadable | Role::Other => continue,
        };
        let mut conditional = Conditional::new(form, *instruction, None);
        conditional.is_multiway = role == Role::IndirectJump;
        conditional.run = if form == Form::Branch { at } else { block_start };
        if let Some(test) = last_test
            && !conditional.is_multiway
            && architecture.reads_flags(instruction.mnemonic(), instruction.operands())
        {
            conditional.compares.push(code[test]);
            conditional.run = test;
        }
        conditionals.push(conditional);
    }
    conditionals
}
