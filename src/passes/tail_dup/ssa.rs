//! Giving each use of a register that now has several definitions the right one.
//!
//! Each question is answered by searching backwards as far as known values, and placing PHIs on their
//! iterated dominance frontier. Answers are remembered, so the order of the questions can decide
//! whether a redundant PHI appears, as it does in LLVM.

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::function::{BlockId, Function, InstructionId};
use crate::syntax::mir::operands::Value;
use crate::target::RegisterClasses;

struct Repair<'f, 'a> {
    function: &'f mut Function<'a>,
    register: &'f str,
    /// The value at the end of a block.
    known: FxHashMap<BlockId, CompactString>,
}

/// `home` is the block that still has the original definition.
pub fn repair(
    function: &mut Function<'_>,
    classes: &RegisterClasses,
    register: &str,
    home: Option<BlockId>,
    versions: Vec<(BlockId, CompactString)>,
) {
    let known = home.map(|home| (home, register.into())).into_iter().chain(versions).collect();
    let mut uses: Vec<_> = function.uses(register).collect();
    uses.sort_by_key(|(id, _)| function.instructions[*id].is_debug());
    let mut repair = Repair { function, register, known };
    for usage @ (id, from) in uses {
        let user = &repair.function.instructions[id];
        let Some(block) = user.block else { continue };
        if repair.function.operands_of(register, usage) == 0 {
            continue;
        }
        let value = match from {
            _ if user.is_debug() => repair.on_entry_if_known(block),
            Some(from) => Some(repair.at_end(from)),
            None if Some(block) == home => continue,
            None => {
                let value = repair.on_entry(block);
                Some(repair.in_class_of_register(value, block, classes))
            }
        };
        if value.as_deref() != Some(register) {
            repair.function.rename_use(usage, register, value.as_deref());
        }
    }
}

/// The blocks between the known values and the one that is asked about.
struct SearchedBlocks {
    /// Those with no known value, in postorder.
    open: Vec<BlockId>,
    /// For each block, the one whose definition reaches its end: itself if it needs a PHI.
    source: FxHashMap<BlockId, BlockId>,
}

impl Repair<'_, '_> {
    fn predecessors(&self, block: BlockId) -> Vec<BlockId> {
        self.function.blocks[block].predecessors.to_vec()
    }

    fn define(&mut self, block: BlockId, opcode: &'static str) -> (InstructionId, CompactString) {
        let value = self.function.registers.add_like(self.register);
        let at = match opcode {
            "PHI" => 0,
            // Nothing reaches such a block, and LLVM puts the definition after its uses.
            _ if self.known.contains_key(&block) => self.function.first_terminator(block),
            _ => self.function.phis(block).len(),
        };
        let text = format!("{} = {opcode}", self.function.registers.definition(&value));
        (self.function.make(block, at, opcode, text), value)
    }

    /// A PHI that was there already may be of another class. It is narrowed, or else copied at the top of `block`.
    fn in_class_of_register(
        &mut self,
        value: CompactString,
        block: BlockId,
        classes: &RegisterClasses,
    ) -> CompactString {
        let [class, wanted] = [&value, self.register].map(|register| self.function.registers.class(register));
        if class == wanted {
            return value;
        }
        if let Some(common) = classes.common(&class, &wanted) {
            self.function.registers.narrow(&value, common);
            return value;
        }
        let copy = self.function.registers.add_like(self.register);
        let text = format!("{} = COPY %{value}", self.function.registers.definition(&copy));
        self.function.make(block, self.function.phis(block).len(), "COPY", text);
        copy
    }

    fn fill(&mut self, phi: InstructionId, inputs: Vec<(CompactString, BlockId)>) {
        for (at, (value, from)) in inputs.into_iter().enumerate() {
            self.function.insert_input(phi, at, Value::whole(&value), from);
        }
    }

    /// The one value of `inputs`, or else a PHI that has just those.
    fn existing(&self, block: BlockId, inputs: &[(CompactString, BlockId)]) -> Option<CompactString> {
        let first = &inputs.first()?.0;
        if inputs.iter().all(|(value, _)| value == first) {
            return Some(first.clone());
        }
        let wanted: FxHashMap<_, _> = inputs.iter().map(|(value, from)| (*from, value)).collect();
        let mut phis = self.function.phis(block).into_iter().map(|phi| &self.function.instructions[phi]);
        phis.find(|phi| phi.inputs.iter().all(|(value, from)| wanted.get(from) == Some(&&value.register)))
            .map(|phi| phi.result())
    }

    /// Debug uses create nothing.
    fn on_entry_if_known(&self, block: BlockId) -> Option<CompactString> {
        if !self.known.contains_key(&block) {
            return None;
        }
        let input = |from: BlockId| Some((self.known.get(&from)?.clone(), from));
        let inputs: Vec<_> = self.predecessors(block).into_iter().map(input).collect::<Option<_>>()?;
        self.existing(block, &inputs)
    }

    fn on_entry(&mut self, block: BlockId) -> CompactString {
        if !self.known.contains_key(&block) {
            return self.at_end(block);
        }
        let inputs: Vec<_> = self.predecessors(block).into_iter().map(|from| (self.at_end(from), from)).collect();
        self.existing(block, &inputs).unwrap_or_else(|| {
            let (id, value) = self.define(block, if inputs.is_empty() { "IMPLICIT_DEF" } else { "PHI" });
            self.fill(id, inputs);
            value
        })
    }

    fn undefined(&mut self, block: BlockId) -> CompactString {
        let value = self.define(block, "IMPLICIT_DEF").1;
        self.known.insert(block, value.clone());
        value
    }

    fn at_end(&mut self, block: BlockId) -> CompactString {
        if let Some(value) = self.known.get(&block) {
            return value.clone();
        }
        let open = self.postorder(block);
        if open.is_empty() {
            return self.undefined(block);
        }
        let inside: FxHashSet<_> = open.iter().copied().collect();
        for from in open.iter().rev().flat_map(|&open_block| self.predecessors(open_block)).collect::<Vec<_>>() {
            if !inside.contains(&from) && !self.known.contains_key(&from) {
                self.undefined(from);
            }
        }
        let region = self.place_phis(open);
        let mut made = Vec::new();
        for &open_block in region.open.iter().filter(|&open_block| region.source[open_block] == *open_block) {
            let inputs = self.predecessors(open_block).into_iter().map(|from| self.known.get(&region.source[&from]));
            let mut inputs = inputs.collect::<Option<Vec<_>>>().unwrap_or_default();
            inputs.dedup();
            if self.known.contains_key(&open_block) {
                continue;
            } else if let [only] = inputs[..] {
                self.known.insert(open_block, only.clone());
            } else if let Some(web) =
                self.function.phis(open_block).into_iter().find_map(|phi| self.matching_web(&region, open_block, phi))
            {
                self.known.extend(web);
            } else {
                let (phi, value) = self.define(open_block, "PHI");
                self.known.insert(open_block, value);
                made.push((open_block, phi));
            }
        }
        for open_block in &region.open {
            self.known.insert(*open_block, self.known[&region.source[open_block]].clone());
        }
        for (open_block, phi) in made.into_iter().rev() {
            self.fill(
                phi,
                self.predecessors(open_block).into_iter().map(|from| (self.known[&from].clone(), from)).collect(),
            );
        }
        self.known[&block].clone()
    }

    /// The blocks that lead to `block` from a known value without passing another.
    fn postorder(&self, block: BlockId) -> Vec<BlockId> {
        let (mut behind, mut work, mut roots) = (FxHashSet::from_iter([block]), vec![block], Vec::new());
        while let Some(current) = work.pop() {
            for &from in self.function.blocks[current].predecessors.iter().filter(|&&from| behind.insert(from)) {
                if self.known.contains_key(&from) { roots.push(from) } else { work.push(from) }
            }
        }
        behind.retain(|current| !self.known.contains_key(current));
        let (mut order, mut stack) = (Vec::new(), roots.into_iter().map(|root| (root, false)).collect::<Vec<_>>());
        while let Some((current, is_finished)) = stack.pop() {
            if is_finished {
                order.extend(Some(current).filter(|current| !self.known.contains_key(current)));
                continue;
            }
            stack.push((current, true));
            for &(to, _) in &self.function.blocks[current].successors {
                if behind.remove(&to) {
                    stack.push((to, false));
                }
            }
        }
        order
    }

    fn place_phis(&self, open: Vec<BlockId>) -> SearchedBlocks {
        // Nodes are positions in `open`, then the known blocks, then one root above those.
        let mut number: FxHashMap<_, _> = open.iter().enumerate().map(|(at, &block)| (block, at)).collect();
        let mut blocks = open.clone();
        let mut numbered = |from: BlockId| {
            *number.entry(from).or_insert_with(|| {
                blocks.push(from);
                blocks.len() - 1
            })
        };
        let predecessors: Vec<Vec<_>> =
            open.iter().map(|&block| self.predecessors(block).into_iter().map(&mut numbered).collect()).collect();
        let root = blocks.len();
        let mut dominator: Vec<_> = (0..=root).map(|node| if node < open.len() { None } else { Some(root) }).collect();
        settle(open.len(), |node| {
            let meet = |mut one: usize, mut other: usize| {
                while one != other {
                    let lower = if one < other { &mut one } else { &mut other };
                    *lower = dominator[*lower].filter(|above| above > lower).unwrap_or(root);
                }
                one
            };
            let new = predecessors[node].iter().copied().filter(|&from| dominator[from].is_some()).reduce(meet);
            std::mem::replace(&mut dominator[node], new) != new
        });
        let mut source: Vec<_> = (0..=root).map(|node| if node < open.len() { root } else { node }).collect();
        settle(open.len(), |node| {
            let above = dominator[node].unwrap_or(root);
            let path = |from: usize| {
                std::iter::successors(Some(from), |&ancestor| dominator[ancestor].filter(|&next| next > ancestor))
                    .take_while(|&ancestor| ancestor != above)
            };
            let needs_phi = source[node] == node
                || above == root
                || predecessors[node].iter().any(|&from| path(from).any(|ancestor| source[ancestor] == ancestor));
            let new = if needs_phi { node } else { source[above] };
            std::mem::replace(&mut source[node], new) != new
        });
        let source = blocks
            .iter()
            .zip(source)
            .map(|(&block, source)| (block, blocks.get(source).copied().unwrap_or(block)))
            .collect();
        SearchedBlocks { open, source }
    }

    /// The PHIs that, with `phi`, already compute what is needed, each with its block.
    fn matching_web(
        &self,
        region: &SearchedBlocks,
        block: BlockId,
        phi: InstructionId,
    ) -> Option<FxHashMap<BlockId, CompactString>> {
        let (function, mut work) = (&*self.function, vec![phi]);
        let mut web = FxHashMap::from_iter([(block, function.instructions[phi].result())]);
        while let Some(phi) = work.pop() {
            for (value, from) in &function.instructions[phi].inputs {
                let source = *region.source.get(from)?;
                match self.known.get(&source).or(web.get(&source)) {
                    Some(wanted) if *wanted == value.register => {}
                    Some(_) => return None,
                    None => {
                        let defines_it = |&phi: &InstructionId| function.instructions[phi].result() == value.register;
                        work.push(function.phis(source).into_iter().find(defines_it)?);
                        web.insert(source, value.register.clone());
                    }
                }
            }
        }
        Some(web)
    }
}

/// Updates the nodes in reverse postorder until none changes.
fn settle(count: usize, mut update: impl FnMut(usize) -> bool) {
    for _ in 0..count + 2 {
        if (0..count).rev().filter(|&node| update(node)).count() == 0 {
            return;
        }
    }
}
