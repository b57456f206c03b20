//! The rewrite.

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

use super::function::{BlockId, Function, Instruction, InstructionId};
use super::ssa;
use crate::model::Probability;
use crate::syntax::mir::operands::{Value, mentions, respell, retarget};
use crate::target::RegisterClasses;

struct Copier<'f, 'a> {
    function: &'f mut Function<'a>,
    classes: &'f RegisterClasses,
    block: BlockId,
    /// The registers that the block's own PHIs read.
    feed_phis: FxHashSet<CompactString>,
    /// For each register of the block that is needed elsewhere, its version in each predecessor.
    versions: Vec<(CompactString, Vec<(BlockId, CompactString)>)>,
    copies: Vec<InstructionId>,
}

/// Serves `served`, which `Rule::judge` has listed, and mends the function after it.
pub fn duplicate(function: &mut Function<'_>, classes: &RegisterClasses, block: BlockId, mut served: Vec<BlockId>) {
    let feeds = |phi: InstructionId| function.instructions[phi].inputs.iter().map(|(value, _)| value.register.clone());
    let feed_phis = function.phis(block).into_iter().flat_map(feeds).collect();
    let (successors, is_simple) = (function.blocks[block].successors.clone(), function.is_simple(block));
    let results = function
        .code(block)
        .flat_map(|instruction| mentions(&instruction.text))
        .filter(|mention| mention.is_definition);
    let defined: Vec<CompactString> = results.map(|mention| mention.register.into()).collect();
    let mut copier = Copier { function, classes, block, feed_phis, versions: Vec::new(), copies: Vec::new() };
    if is_simple {
        served.iter().for_each(|&from| bypass(copier.function, from, block));
    } else {
        let previous = copier.function.blocks[block].previous;
        served.sort_by_key(|&from| Some(from) == previous);
        served.iter().for_each(|&from| copier.copy_into(from));
        let left = copier.function.blocks[block].predecessors.clone();
        for from in
            left.into_iter().filter(|&from| copier.function.blocks[from].successors.len() == 1).collect::<Vec<_>>()
        {
            let inputs = copier.take_inputs(from, false);
            copier.copy_inputs(from, inputs);
        }
    }
    let is_dead =
        copier.function.blocks[block].predecessors.is_empty() && !copier.function.blocks[block].is_addressed();
    successors.iter().for_each(|(to, _)| copier.extend_phis(*to, &served, is_dead));
    if is_dead {
        copier.function.delete_block(block);
    }
    let home = if is_dead { None } else { Some(block) };
    for (register, versions) in std::mem::take(&mut copier.versions) {
        ssa::repair(copier.function, classes, &register, home, versions);
    }
    // LLVM leaves debug uses of what has gone dangling, which it could not read back.
    if is_dead {
        for register in &defined {
            for debug_use in copier.function.uses(register).collect::<Vec<_>>() {
                copier.function.rename_use(debug_use, register, None);
            }
        }
    }
    copier.fold_copies();
}

/// Sends `from` straight to where `block` jumps.
fn bypass(function: &mut Function<'_>, from: BlockId, block: BlockId) {
    let Some(ending) = function.ending(from) else { return };
    let (target, next) = (function.blocks[block].successors[0].0, function.blocks[from].next);
    let moved = |to: Option<BlockId>| if to == Some(block) { Some(target) } else { to };
    let onward = moved(ending.jump.map_or(next, |jump| function.instructions[jump].target));
    let (old, new) = (function.blocks[block].label, function.blocks[target].label);
    let mut aim = |id: InstructionId| {
        let branch = &mut function.instructions[id];
        if branch.target == Some(block) {
            (branch.text, branch.target, branch.span) = (retarget(&branch.text, old, new).into(), Some(target), None);
        }
        branch.target
    };
    let differing = ending.conditions.iter().filter(|&&id| aim(id) != onward).count();
    ending.jump.map(aim);
    if differing == 0 {
        ending.conditions.iter().for_each(|&id| function.delete(id));
    }
    match (ending.jump, onward) {
        (Some(jump), _) if onward.is_none() || onward == next => function.delete(jump),
        (None, Some(to)) if onward != next => {
            let text = format!("{} %{}", function.machine.jump, function.blocks[to].label);
            let jump = function.make(from, function.blocks[from].code.len(), function.machine.jump, text);
            function.instructions[jump].target = Some(to);
        }
        _ => {}
    }
    let successors = match function.blocks[from].leads_to(target) {
        true => smallvec![(target, Probability::CERTAIN)],
        false => function.blocks[from]
            .successors
            .iter()
            .map(|&(to, odds)| (if to == block { target } else { to }, odds))
            .collect(),
    };
    function.set_successors(from, successors);
}

/// A PHI's result, its input from one predecessor, and the new register that will hold that.
type Input = (CompactString, Value, CompactString);

impl Copier<'_, '_> {
    /// A new register to stand for `register` in `from`.
    fn new_version(&mut self, register: &str, from: BlockId) -> CompactString {
        let version = self.function.registers.add_like(register);
        let known = self.versions.iter().position(|(versioned, _)| versioned == register);
        let is_outside = |(id, _): (InstructionId, _)| {
            let user = &self.function.instructions[id];
            user.block != Some(self.block) && !user.is_debug()
        };
        if self.feed_phis.contains(register) || self.function.uses(register).any(is_outside) {
            let entry = (from, version.clone());
            match known {
                Some(at) => self.versions[at].1.push(entry),
                None => self.versions.push((register.into(), vec![entry])),
            }
        }
        version
    }

    fn take_inputs(&mut self, from: BlockId, removes: bool) -> Vec<Input> {
        let mut taken = Vec::new();
        for phi in self.function.phis(self.block) {
            let instruction = &self.function.instructions[phi];
            let Some(at) = instruction.inputs.iter().position(|input| input.1 == from) else { continue };
            let (result, value) = (instruction.result(), instruction.inputs[at].0.clone());
            taken.push((result.clone(), value, self.new_version(&result, from)));
            if removes {
                self.function.inputs_mut(phi).remove(at);
            }
            if self.function.instructions[phi].inputs.is_empty() {
                let at = self.function.blocks[self.block].code.iter().position(|&id| id == phi).unwrap_or(0);
                self.function.delete(phi);
                if self.function.blocks[self.block].is_addressed() {
                    let text = format!("{} = IMPLICIT_DEF", self.function.registers.definition(&result));
                    self.function.make(self.block, at, "IMPLICIT_DEF", text);
                }
            }
        }
        taken
    }

    fn copy_inputs(&mut self, from: BlockId, inputs: Vec<Input>) {
        for (at, (_, value, version)) in (self.function.first_terminator(from)..).zip(inputs) {
            let text = format!("{} = COPY {value}", self.function.registers.definition(&version));
            self.copies.push(self.function.make(from, at, "COPY", text));
        }
    }

    fn copy_into(&mut self, from: BlockId) {
        if let Some(jump) = self.function.ending(from).and_then(|ending| ending.jump) {
            self.function.delete(jump);
        }
        let code: Vec<_> =
            self.function.code(self.block).filter(|instruction| !instruction.is_phi()).cloned().collect();
        let inputs = self.take_inputs(from, true);
        let mut renamed: FxHashMap<_, _> =
            inputs.iter().map(|(result, value, _)| (result.clone(), value.clone())).collect();
        for original in code {
            let text = respell(&without_number(&original.text), |mention| {
                if mention.is_definition {
                    let version = self.new_version(mention.register, from);
                    renamed.insert(mention.register.into(), Value::whole(&version));
                    return Some(self.function.registers.definition(&version));
                }
                let value = renamed.get_mut(mention.register)?;
                let is_free = original.is_debug() && self.function.release >= 17 && value.part.is_empty();
                if !is_free && !self.fit(value, mention.register) {
                    let copy = self.function.registers.add_like(mention.register);
                    let text = format!("{} = COPY {value}", self.function.registers.definition(&copy));
                    self.function.make(from, self.function.blocks[from].code.len(), "COPY", text);
                    *value = Value::whole(&copy);
                }
                let part = match (value.part.as_str(), mention.part) {
                    ("", part) | (part, "") => part,
                    (outer, inner) => self.classes.compose(outer, inner).unwrap_or(inner),
                };
                Some(Value { register: value.register.clone(), part: part.into() }.to_string())
            });
            let end = self.function.blocks[from].code.len();
            self.function.insert(from, end, Instruction { text: text.into(), ..original });
        }
        self.copy_inputs(from, inputs);
        self.function.set_successors(from, self.function.blocks[self.block].successors.clone());
    }

    /// Narrows the class of `value` so that it can stand for `register`, if that can be done.
    fn fit(&mut self, value: &Value, register: &str) -> bool {
        let (current, wanted) =
            (self.function.registers.class(&value.register), self.function.registers.class(register));
        let class = match value.part.as_str() {
            "" if current == wanted => return true,
            "" => self.classes.common(&current, &wanted),
            part => self.classes.with_part(&current, part, &wanted),
        };
        class.inspect(|class| self.function.registers.narrow(&value.register, class)).is_some()
    }

    /// Gives each PHI of `successor` an input for each predecessor that now leads there.
    fn extend_phis(&mut self, successor: BlockId, served: &[BlockId], is_dead: bool) {
        for phi in self.function.phis(successor) {
            let inputs = &self.function.instructions[phi].inputs;
            let Some(at) = inputs.iter().position(|input| input.1 == self.block) else { continue };
            let value = inputs[at].0.clone();
            let new: Vec<_> = match self.versions.iter().find(|(register, _)| *register == value.register) {
                Some((_, versions)) => versions.iter().map(|(from, version)| (Value::whole(version), *from)).collect(),
                None => served.iter().map(|&from| (value.clone(), from)).collect(),
            };
            let mut vacancy = None;
            if is_dead {
                vacancy = Some(at);
                self.function.inputs_mut(phi).retain(|input| input.1 != self.block);
            }
            for (value, from) in new {
                if self.function.blocks[from].leads_to(successor) {
                    let at = vacancy.take().unwrap_or(self.function.instructions[phi].inputs.len());
                    self.function.insert_input(phi, at, value, from);
                }
            }
        }
    }

    /// Removes each new copy that is the only use of its source.
    fn fold_copies(&mut self) {
        for copy in std::mem::take(&mut self.copies) {
            let names: Vec<_> =
                mentions(&self.function.instructions[copy].text).map(|mention| mention.value()).collect();
            let [result, source] = &names[..] else { continue };
            let is_only_use = self
                .function
                .uses(&source.register)
                .all(|(id, _)| id == copy || self.function.instructions[id].is_debug());
            if is_only_use && source.part.is_empty() && self.fit(source, &result.register) {
                self.function.delete(copy);
                for usage in self.function.uses(&result.register).collect::<Vec<_>>() {
                    self.function.rename_use(usage, &result.register, Some(&source.register));
                }
            }
        }
    }
}

/// Debug information numbers an instruction, and a copy is another instruction.
fn without_number(text: &str) -> String {
    let Some((before, after)) = text.split_once(" debug-instr-number ") else { return text.into() };
    match after.trim_start_matches(|c: char| c.is_ascii_digit()) {
        rest if rest.starts_with(',') => format!("{before}{}", &rest[1..]),
        rest => format!("{}{rest}", before.trim_end_matches(',')),
    }
}
