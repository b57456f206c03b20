//! The classes and the uses of a function's virtual registers.

use std::sync::Arc;

use compact_str::{CompactString, ToCompactString};
use rustc_hash::FxHashMap;

use super::function::{BlockId, Instruction, InstructionId};
use crate::syntax::mir::operands::mentions;

/// A use: by an instruction, and if that is a PHI, for the edge from this block.
pub type Use = (InstructionId, Option<BlockId>);

#[derive(Clone, Default)]
pub struct Index {
    classes: FxHashMap<CompactString, CompactString>,
    /// The oldest first. Some may have gone since.
    uses: FxHashMap<CompactString, Vec<Use>>,
    highest_number: u64,
}

#[derive(Clone, Default)]
pub struct Registers {
    /// Of the input, so every run on a function can share it. None until the first rewrite.
    read: Option<Arc<Index>>,
    changes: Index,
    /// Those whose class has been narrowed.
    pub narrowed: Vec<CompactString>,
}

impl Index {
    /// `declared` is the classes that the function's fields give.
    pub fn new<'d>(instructions: &[Instruction<'_>], declared: impl Iterator<Item = (&'d str, &'d str)>) -> Self {
        let mut index = Self::default();
        index.classes.extend(declared.map(|(register, class)| (register.into(), class.into())));
        for (id, instruction) in instructions.iter().enumerate() {
            let stated = mentions(&instruction.text).filter(|mention| !mention.class.is_empty());
            index.classes.extend(stated.map(|mention| (mention.register.into(), mention.class.into())));
            index.note_uses(id, instruction);
        }
        let numbers = index.classes.keys().filter_map(|register| register.parse::<u32>().ok());
        index.highest_number = numbers.max().map_or(0, u64::from);
        index
    }

    fn note_use(&mut self, register: &str, usage: Use) {
        self.uses.entry(register.into()).or_default().push(usage);
    }

    fn note_uses(&mut self, id: InstructionId, instruction: &Instruction<'_>) {
        for mention in mentions(&instruction.text).filter(|mention| !mention.is_definition) {
            self.note_use(mention.register, (id, None));
        }
        for (value, from) in &instruction.inputs {
            self.note_use(&value.register, (id, Some(*from)));
        }
    }
}

impl Registers {
    pub fn new(read: Arc<Index>) -> Self {
        let changes = Index { highest_number: read.highest_number, ..Index::default() };
        Self { read: Some(read), changes, narrowed: Vec::new() }
    }

    pub fn are_indexed(&self) -> bool {
        self.read.is_some()
    }

    /// The older first.
    fn layers(&self) -> impl DoubleEndedIterator<Item = &Index> {
        self.read.as_deref().into_iter().chain([&self.changes])
    }

    fn known_class(&self, register: &str) -> Option<&CompactString> {
        self.layers().rev().find_map(|index| index.classes.get(register))
    }

    pub fn class(&self, register: &str) -> CompactString {
        self.known_class(register).cloned().unwrap_or_default()
    }

    pub fn narrow(&mut self, register: &str, class: &str) {
        if self.known_class(register).is_some_and(|old| old != class) {
            self.narrowed.push(register.into());
        }
        self.changes.classes.insert(register.into(), class.into());
    }

    /// A new register of the same class as `model`.
    pub fn add_like(&mut self, model: &str) -> CompactString {
        self.changes.highest_number += 1;
        let register = self.changes.highest_number.to_compact_string();
        self.changes.classes.insert(register.clone(), self.class(model));
        register
    }

    /// How a register is spelt where it is defined.
    pub fn definition(&self, register: &str) -> String {
        format!("%{register}:{}", self.class(register))
    }

    pub fn note_use(&mut self, register: &str, usage: Use) {
        self.changes.note_use(register, usage);
    }

    pub fn note_uses(&mut self, id: InstructionId, instruction: &Instruction<'_>) {
        self.changes.note_uses(id, instruction);
    }

    /// The oldest first. Some may have gone since.
    pub fn noted_uses(&self, register: &str) -> impl Iterator<Item = Use> {
        self.layers().filter_map(move |index| index.uses.get(register)).flatten().copied()
    }
}
