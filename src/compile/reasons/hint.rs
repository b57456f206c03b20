//! What a hint changes, as a compile without it shows.

use serde::{Deserialize, Serialize};

use crate::compile::BranchCopy;
use crate::model::{BranchId, Form, Places};
use crate::syntax::debug_info::{Nodes, attached_location};
use crate::syntax::ir::fields;
use crate::syntax::ir::outline::{Outline, instructions, split_result};
use crate::text::{Edit, Span, apply_edits};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum HintEffect {
    SameWay,
    OtherWay,
    KeepsTheJump,
}

impl HintEffect {
    /// `unhinted` are all the copies of its branch. None where they do not tell.
    pub fn between(hinted: &BranchCopy, unhinted: &[BranchCopy]) -> Option<Self> {
        let alike: Vec<_> =
            unhinted.iter().filter(|it| it.symbol == hinted.symbol && it.calls == hinted.calls).collect();
        if !alike.is_empty() && alike.iter().all(|copy| matches!(copy.form, Form::Select | Form::None)) {
            return Some(Self::KeepsTheJump);
        }
        let [only] = alike[..] else { return None };
        let [with, without] = [hinted.ways.as_ref()?, only.ways.as_ref()?];
        if with.falls_to.has_line_of(&without.falls_to) {
            Some(Self::SameWay)
        } else if with.jumps_to.as_ref().is_some_and(|other| other.has_line_of(&without.falls_to)) {
            Some(Self::OtherWay)
        } else {
            None
        }
    }
}

/// The tagged IR, with each `llvm.expect` of a branch made a plain copy of its value. None if it has none.
pub fn without_hint(tagged_ir: &str, places: &Places, branch: BranchId) -> Option<String> {
    let module = &Outline::new(tagged_ir);
    let plain_copy = |instruction: &str| {
        let (result, code) = split_result(instruction);
        let (_, arguments) = code.split_once("@llvm.expect.")?.1.split_once('(')?;
        if places.branch_at(&module.location(module.node(attached_location(code)?)?)?) != Some(branch) {
            return None;
        }
        let value = fields(arguments).next()?;
        let copy = format!("{result} = bitcast {value} to {}", value.split(' ').next()?);
        Some(Edit::replace(Span::of(tagged_ir, instruction), copy))
    };
    let edits: Vec<_> =
        module.functions().flat_map(|function| instructions(function.body())).filter_map(plain_copy).collect();
    if edits.is_empty() { None } else { Some(apply_edits(tagged_ir, Span::new(0, tagged_ir.len()), edits)) }
}
