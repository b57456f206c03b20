//! One module of optimised IR, with the places and the inlined functions of its instructions.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::names::Written;
use crate::compile::Survey;
use crate::compile::tag::{shown_location, shown_paths, subprogram_of};
use crate::model::{Location, Symbol};
use crate::syntax::debug_info::{Nodes, attached_location};
use crate::syntax::ir::outline::{Kind, Outline};
use crate::syntax::ir::{Module, has_word};

/// Broken input may have a circle of calls.
const DEEPEST_INLINING: usize = 256;

/// One compile, or one link.
pub struct Unit<'a> {
    /// As it is shown.
    pub path: &'a str,
    pub survey: &'a Survey,
    pub front_ir: &'a str,
    /// Each module that is given its final code.
    pub optimised: Vec<&'a str>,
    pub show_path: Box<dyn Fn(&str) -> String + 'a>,
    pub is_own: Box<dyn Fn(&str) -> bool + 'a>,
    /// The functions whose final code may have more jumps than the survey lists.
    pub unreadable: BTreeSet<&'a str>,
    /// Where another unit has all its other functions: those in which a secret may start.
    pub only_functions: Option<&'a BTreeSet<Symbol>>,
}

pub struct IrModule<'a> {
    pub unit: usize,
    pub outline: Outline<'a>,
    /// It has nothing but the data layout and the types.
    pub types: Module,
    paths: FxHashMap<&'a str, String>,
}

impl<'a> IrModule<'a> {
    pub fn new(ir: &'a str, at: usize, unit: &Unit<'a>) -> Self {
        let outline = Outline::new(ir);
        Self { unit: at, paths: shown_paths(&outline, &unit.show_path), types: Module::of_types(&outline), outline }
    }

    pub fn is_constant(&self, name: &str) -> bool {
        self.outline.get(name).is_some_and(|item| item.kind != Kind::Global || has_word(item.text, "constant"))
    }

    /// Its own location, and then those of the calls that inlined it.
    fn locations(&self, instruction: &str) -> impl Iterator<Item = &'a str> {
        let outline = &self.outline;
        let attached = attached_location(instruction).and_then(|reference| outline.node(reference));
        std::iter::successors(attached, move |inner| outline.linked(inner, "inlinedAt")).take(DEEPEST_INLINING)
    }

    /// With their tags.
    pub fn places(&self, instruction: &str) -> impl Iterator<Item = Location> {
        self.locations(instruction).filter_map(|node| shown_location(&self.outline, &self.paths, node))
    }

    /// None for an instruction with no line of its own.
    pub fn own_place(&self, instruction: &str) -> Option<Location> {
        shown_location(&self.outline, &self.paths, self.locations(instruction).next()?)
    }

    /// The subprograms of the inlined calls that an instruction comes from, innermost first.
    pub fn inlined_subprograms(&self, instruction: &str) -> impl Iterator<Item = &'a str> {
        let inlined = self.locations(instruction).filter(|node| node.contains("inlinedAt:"));
        inlined.filter_map(|node| subprogram_of(&self.outline, node))
    }

    pub fn is_inlined_from(&self, instruction: &str, functions: &[Written]) -> bool {
        let is_one = |subprogram| Written::of(subprogram, &self.outline).is_some_and(|it| functions.contains(&it));
        !functions.is_empty() && self.inlined_subprograms(instruction).any(is_one)
    }
}
