//! Where each jump of the final code goes, and which indirect jumps stay in their function.

use rustc_hash::FxHashMap;

use super::code::{FinalFunction, Instruction};
use super::spelling::{is_block_label, symbols_in};
use crate::syntax::debug_info::leading_number;
use crate::target::{Architecture, Role, Transfer};

/// The labels in one function's code.
#[derive(Default)]
pub struct Labels<'a> {
    /// Each with the position of the instruction after it. A number may be there many times.
    pub named: Vec<(&'a str, usize)>,
    /// Then a jump may go to any of them. Otherwise only blocks and inline assembly have labels that it can reach.
    pub is_handwritten: bool,
}

/// Some data, by the symbols that it holds.
pub struct Table<'a> {
    pub label: &'a str,
    pub entries: Vec<&'a str>,
}

/// The places in one function that a table leads to.
struct Targets<'a> {
    label: &'a str,
    places: Vec<usize>,
}

struct Function<'f, 'a> {
    code: &'f [Instruction<'a>],
    labels: &'f Labels<'a>,
    places: FxHashMap<&'a str, usize>,
    tables: Vec<Targets<'a>>,
}

pub fn find_targets<'a>(
    functions: &mut [FinalFunction<'a>],
    labels: &[Labels<'a>],
    tables: &[Table<'a>],
    architecture: Architecture,
) {
    let tables = tables_by_function(labels, tables);
    for ((function, labels), tables) in functions.iter_mut().zip(labels).zip(tables) {
        let places = labels.named.iter().copied().collect();
        let known = Function { code: &function.instructions, labels, places, tables };
        let targets = match architecture {
            Architecture::Wasm => wasm_targets(known.code),
            _ => known.direct_targets().into_iter().chain(known.indirect_targets()).collect(),
        };
        for (&at, targets) in &targets {
            let instruction = &mut function.instructions[at];
            let is_long_jump = architecture == Architecture::Amdgpu && targets.len() == 1;
            if is_indirect(instruction) && instruction.role != Role::Jump && !is_long_jump {
                instruction.role = Role::IndirectJump;
            }
        }
        function.targets = targets;
    }
}

/// A table may stand anywhere in the file.
fn tables_by_function<'a>(labels: &[Labels<'a>], tables: &[Table<'a>]) -> Vec<Vec<Targets<'a>>> {
    let mut homes = FxHashMap::default();
    for (function, labels) in labels.iter().enumerate() {
        homes.extend(labels.named.iter().map(|&(label, place)| (label, (function, place))));
    }
    let mut by_function: Vec<Vec<Targets<'_>>> = labels.iter().map(|_| Vec::new()).collect();
    for table in tables {
        for &(function, place) in table.entries.iter().filter_map(|entry| homes.get(entry)) {
            match by_function[function].last_mut() {
                Some(targets) if targets.label == table.label => targets.places.push(place),
                _ => by_function[function].push(Targets { label: table.label, places: vec![place] }),
            }
        }
    }
    by_function
}

impl Targets<'_> {
    /// Whether LLVM made it for a switch.
    fn is_jump_table(&self) -> bool {
        self.label.contains("JTI") || self.label.starts_with("$L_brx_")
    }
}

impl<'a> Function<'_, 'a> {
    /// Where a label is, as the instruction at `from` names it. `1f` is the next `1:`, and `1b` the last.
    fn place_of(&self, label: &str, from: usize) -> Option<usize> {
        if leading_number(label).is_none() {
            return self.places.get(label).copied();
        }
        let places = |number| self.labels.named.iter().filter(move |it| it.0 == number).map(|it| it.1);
        match label.strip_suffix('f') {
            Some(number) => places(number).find(|&place| place > from),
            None => places(label.strip_suffix('b')?).rfind(|&place| place <= from),
        }
    }

    fn direct_targets(&self) -> Vec<(usize, Vec<usize>)> {
        let mut targets = Vec::new();
        // Hexagon's hardware loops: `loop0(LABEL, COUNT)` comes first, and `endloop0` jumps.
        let mut loop_starts = FxHashMap::default();
        for (at, instruction) in self.code.iter().enumerate() {
            if let Some((number, operands)) = instruction.text.strip_prefix("loop").and_then(|it| it.split_once('(')) {
                loop_starts.insert(number, symbols_in(operands).find_map(|word| self.place_of(word, at)));
            }
            let last_operand = || symbols_in(instruction.operands()).next_back().unwrap_or("");
            let places: Vec<_> = match instruction.control.transfer {
                Transfer::Skip => vec![self.code.len().min(at + 2)],
                Transfer::Direct => match instruction.text.strip_prefix("endloop") {
                    Some(numbers) => {
                        let digits = numbers.matches(char::is_numeric);
                        digits.filter_map(|number| *loop_starts.get(number)?).collect()
                    }
                    None => self.place_of(last_operand(), at).into_iter().collect(),
                },
                // Thumb 1 has no other way to jump far.
                Transfer::Call if instruction.mnemonic() == "bl" && is_block_label(last_operand()) => {
                    self.place_of(last_operand(), at).into_iter().collect()
                }
                _ => continue,
            };
            if !places.is_empty() {
                targets.push((at, places));
            }
        }
        targets
    }

    /// An indirect jump with no place to go to is a tail call. Where the code does not show which of the function's
    /// tables it uses, it gets each that it may use.
    fn indirect_targets(&self) -> Vec<(usize, Vec<usize>)> {
        let jumps: Vec<_> = (0..self.code.len()).filter(|&at| is_indirect(&self.code[at])).collect();
        if jumps.is_empty() {
            return Vec::new();
        }
        let jump_tables: Vec<_> = self.tables.iter().filter(|table| table.is_jump_table()).collect();
        let mut places_of_jumps = vec![Vec::new(); jumps.len()];
        let mut users = vec![None; jump_tables.len()];
        for (&jump, places) in jumps.iter().zip(&mut places_of_jumps) {
            for (table, user) in jump_tables.iter().zip(&mut users) {
                if let Some(naming) = self.naming(table, jump) {
                    places.extend(&table.places);
                    *user = Some(naming);
                }
            }
        }
        let taken = self.addresses_taken();
        let is_link = |jump: usize| self.code[jump].control.transfer == Transfer::Link;
        let is_free = |(&jump, places): (&usize, &Vec<usize>)| places.is_empty() && !is_link(jump);
        let needs_a_jump = users.iter().any(Option::is_none) && !jumps.iter().zip(&places_of_jumps).any(is_free);
        for (&jump, places) in jumps.iter().zip(&mut places_of_jumps) {
            if !places.is_empty() || goes_through_the_got(&self.code[jump]) || is_link(jump) && !needs_a_jump {
                continue;
            }
            if let Some(place) = self.far_block(jump) {
                places.push(place);
                continue;
            }
            if self.follows_an_epilogue(jump) {
                continue;
            }
            places.extend(&taken);
            for (table, user) in jump_tables.iter().zip(&users) {
                if user.is_none_or(|naming| self.may_reuse(naming, jump)) {
                    places.extend(&table.places);
                }
            }
            // Such as ARM's `add pc, pc, r0`, which lands somewhere after itself.
            if places.is_empty() && self.code[jump].operands().starts_with("pc, pc") {
                places.extend(jump + 1..self.code.len());
            }
        }
        for places in &mut places_of_jumps {
            places.sort_unstable();
            places.dedup();
        }
        jumps.into_iter().zip(places_of_jumps).filter(|(_, places)| !places.is_empty()).collect()
    }

    /// The instructions of a basic block, up to the one at `at` and with it.
    fn run_up_to(&self, at: usize) -> &[Instruction<'a>] {
        let is_outside = |before: &Instruction<'_>| {
            before.block != self.code[at].block || !matches!(before.control.transfer, Transfer::None | Transfer::Call)
        };
        let mut start = self.code[..at].iter().rposition(is_outside).map_or(0, |before| before + 1);
        while start < at && self.code[start].is_bundled {
            start += 1;
        }
        &self.code[start..=at]
    }

    /// The instruction by which `jump` is seen to go through `table`: one that names it, or the jump if the table
    /// stands directly after it, as on ARM.
    fn naming(&self, table: &Targets<'_>, jump: usize) -> Option<&Instruction<'a>> {
        let names_it = |instruction: &&Instruction<'_>| symbols_in(instruction.text).any(|word| word == table.label);
        let follows = self.places.get(table.label) == Some(&(jump + 1)) && jump + 1 < self.code.len();
        if follows { Some(&self.code[jump]) } else { self.run_up_to(jump).iter().rfind(names_it) }
    }

    /// Whether `jump` may be a copy of another, and add to the register in which `naming` left a table's address.
    fn may_reuse(&self, naming: &Instruction<'_>, jump: usize) -> bool {
        let is_register = |word: &&str| !word.starts_with(|c: char| c.is_ascii_digit()) && !word.ends_with("ip");
        let registers: Vec<_> = symbols_in(naming.operands()).filter(is_register).collect();
        let run = self.run_up_to(jump);
        let adds = run.iter().any(|it| it.text.contains("add") && !it.text.contains("sp"));
        adds && run.iter().any(|it| symbols_in(it.operands()).any(|word| registers.contains(&word)))
    }

    /// Whether it comes straight after the last register is restored, as only a jump that leaves the function does.
    fn follows_an_epilogue(&self, jump: usize) -> bool {
        let is_a_pop = |it: &Instruction<'_>| ["pop", "popl", "popq"].contains(&it.mnemonic());
        // Code that is built for size loads a constant by a push and a pop.
        let run = self.run_up_to(jump);
        let pushes = run.iter().any(|it| it.mnemonic().starts_with("push"));
        matches!(run, [.., last, _] if is_a_pop(last)) && !pushes && !self.is_handwritten(jump)
    }

    /// The block whose address is worked out for `jump`, because a direct jump could not reach it.
    fn far_block(&self, jump: usize) -> Option<usize> {
        let plain = self.run_up_to(jump).iter().filter(|it| it.control.transfer == Transfer::None);
        let mut blocks = plain.flat_map(|it| symbols_in(it.operands())).filter(|word| is_block_label(word));
        let place = self.place_of(blocks.next()?, jump)?;
        // AArch64 names a block as the base of a table.
        if self.tables.iter().any(|table| table.places.contains(&place)) { None } else { Some(place) }
    }

    /// The places that a computed goto can reach.
    fn addresses_taken(&self) -> Vec<usize> {
        let in_data = self.tables.iter().filter(|table| !table.is_jump_table());
        let mut places: Vec<_> = in_data.flat_map(|table| table.places.iter().copied()).collect();
        for (at, instruction) in self.code.iter().enumerate() {
            if instruction.control.transfer == Transfer::None {
                let is_address = |word: &&str| word.contains("tmp") || self.is_handwritten(at);
                let labels = symbols_in(instruction.text).filter(is_address);
                places.extend(labels.filter_map(|label| self.place_of(label, at)));
            }
        }
        // The entry's address is a function pointer. The compiler's other labels serve relocations.
        let is_target = |place: usize| self.code[place].label.is_some() || self.is_handwritten(place);
        places.retain(|&place| place > 0 && place < self.code.len() && is_target(place));
        places
    }

    fn is_handwritten(&self, at: usize) -> bool {
        self.labels.is_handwritten || self.code[at].is_inline
    }
}

fn is_indirect(instruction: &Instruction<'_>) -> bool {
    matches!(instruction.control.transfer, Transfer::Indirect | Transfer::Link)
}

fn goes_through_the_got(jump: &Instruction<'_>) -> bool {
    jump.text.contains("@GOTPCREL") || jump.text.contains("__imp_")
}

/// WebAssembly names a target by how many constructs lie between: the end of a `block`, or the start of a `loop`.
fn wasm_targets(code: &[Instruction<'_>]) -> FxHashMap<usize, Vec<usize>> {
    let mut targets = FxHashMap::<usize, Vec<usize>>::default();
    // Each open construct: where it starts, and the jumps that wait for its end.
    let mut open: Vec<(usize, Vec<usize>)> = Vec::new();
    for (at, instruction) in code.iter().enumerate() {
        match instruction.mnemonic() {
            "block" | "loop" | "try" | "try_table" => open.push((at, Vec::new())),
            "if" => open.push((at, vec![at])),
            "else" => {
                let Some((start, waiting)) = open.last_mut() else { continue };
                waiting.retain(|jump| jump != start);
                waiting.push(at);
                targets.insert(*start, vec![at + 1]);
            }
            "end_block" | "end_loop" | "end_if" | "end_try" | "end_try_table" | "delegate" => {
                let Some((start, waiting)) = open.pop() else { continue };
                let place = if code[start].mnemonic() == "loop" { start } else { at };
                for jump in waiting {
                    targets.entry(jump).or_default().push(place);
                }
            }
            "br" | "br_if" | "br_table" => {
                for depth in symbols_in(instruction.operands()).filter_map(leading_number) {
                    match open.iter_mut().rev().nth(depth as usize) {
                        Some((_, waiting)) if waiting.last() == Some(&at) => {}
                        Some((_, waiting)) => waiting.push(at),
                        None => targets.entry(at).or_default().push(code.len()),
                    }
                }
            }
            _ => {}
        }
    }
    targets
}
