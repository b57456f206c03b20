//! The local variables of a front end's function: what is stored to each, and which store a load sees.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::syntax::ir::outline::{opcode, references, split_result};
use crate::syntax::ir::{Blocks, fields};

/// The stores that reach a load are looked for in this many blocks.
const MOST_BLOCKS: usize = 256;

pub struct Variables<'a> {
    /// For each address, the block and the value of each store to it.
    stores: FxHashMap<&'a str, Vec<(usize, &'a str)>>,
    /// Those that are only loaded and stored, so that nothing else can change them.
    plain: FxHashSet<&'a str>,
    /// With the edges that go back.
    predecessors: Vec<Vec<usize>>,
}

/// What a variable holds at some instruction.
pub enum Held<'a> {
    /// On every way there, this value was stored last.
    Stored(&'a str),
    /// The same as where this block starts.
    AsAt(usize),
}

impl<'a> Variables<'a> {
    pub fn new(blocks: &Blocks<'a>) -> Self {
        let mut stores = FxHashMap::<_, Vec<_>>::default();
        let mut plain = FxHashSet::default();
        let mut predecessors = vec![Vec::new(); blocks.labels.len()];
        for (block, successors) in blocks.successors.iter().enumerate() {
            successors.iter().for_each(|&next| predecessors[next].push(block));
            for instruction in blocks.code(block) {
                let (result, code) = split_result(instruction);
                match opcode(code) {
                    "alloca" => {
                        plain.insert(result);
                    }
                    "store" => {
                        let mut operands = fields(code).map(|operand| operand.rsplit(' ').next().unwrap_or(operand));
                        if let (Some(value), Some(variable)) = (operands.next(), operands.next()) {
                            stores.entry(variable).or_default().push((block, value));
                            plain.remove(value);
                        }
                    }
                    "load" => {}
                    _ if code.contains(" @llvm.lifetime.") => {}
                    _ => references(code).for_each(|name| {
                        plain.remove(name);
                    }),
                }
            }
        }
        Self { stores, plain, predecessors }
    }

    /// Each with its block and its value.
    pub fn stores_to(&self, variable: &str) -> &[(usize, &'a str)] {
        self.stores.get(variable).map_or(&[], Vec::as_slice)
    }

    pub fn is_plain(&self, variable: &str) -> bool {
        self.plain.contains(variable)
    }

    /// Just before an instruction of `block`. None for a variable whose address is taken.
    pub fn held_by(&self, variable: &str, mut block: usize, instruction: &str) -> Option<Held<'a>> {
        if !self.is_plain(variable) {
            return None;
        }
        let stores = self.stores_to(variable);
        let in_block = |block: usize| {
            &stores[stores.partition_point(|(it, _)| *it < block)..stores.partition_point(|(it, _)| *it <= block)]
        };
        let earlier = in_block(block).iter().rfind(|(_, value)| value.as_ptr() < instruction.as_ptr());
        if let ([(_, value)], _) | (_, Some((_, value))) = (stores, earlier) {
            return Some(Held::Stored(value));
        }
        let last_in = |block: usize| in_block(block).last().map(|(_, value)| *value);
        let mut seen = FxHashSet::default();
        while let [before] = self.predecessors[block][..]
            && last_in(before).is_none()
            && seen.len() < MOST_BLOCKS
            && seen.insert(before)
        {
            block = before;
        }
        let mut values = FxHashSet::default();
        let mut waiting = self.predecessors[block].clone();
        seen.clear();
        while let Some(before) = waiting.pop() {
            match last_in(before) {
                Some(value) => {
                    values.insert(value);
                }
                None if seen.insert(before) => waiting.extend(&self.predecessors[before]),
                None => {}
            }
            if values.len() > 1 || seen.len() > MOST_BLOCKS {
                return Some(Held::AsAt(block));
            }
        }
        Some(values.into_iter().next().map_or(Held::AsAt(block), Held::Stored))
    }
}
