//! Which value makes a GPU run an instruction in a loop, once for each value that its lanes have.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::Location;
use crate::syntax::ir::fields;
use crate::syntax::ir::outline::{instructions, references, split_result};

const LANE_IDS: [&str; 3] = ["@llvm.amdgcn.workitem.id.", "@llvm.amdgcn.mbcnt.", "get_local_id"];
const MAKES_UNIFORM: [&str; 2] = ["@llvm.amdgcn.readfirstlane", "@llvm.amdgcn.readlane"];
const DESCRIPTOR_TYPES: [&str; 3] = ["ptr addrspace(8) ", "<4 x i32> ", "<8 x i32> "];

/// One that the instruction can only take from scalar registers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    Descriptor,
    Callee,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DivergentValue {
    pub operand: Operand,
    /// Where it is computed.
    pub place: Option<Location>,
    /// Where the lane's id is read that it depends on.
    pub lane_id: Location,
}

/// For an instruction of `body`. None unless such an operand is seen to depend on the lane.
pub fn divergent_value(
    instruction: &str,
    body: &str,
    locate: impl Fn(&str) -> Option<Location>,
) -> Option<DivergentValue> {
    let definitions: FxHashMap<_, _> = instructions(body).map(|it| (split_result(it).0, it)).collect();
    let local = |operand: &str| references(operand).filter_map(|name| definitions.get(name).copied()).last();
    let code = split_result(instruction).1;
    let (operand, value) =
        if let Some((_, arguments)) = code.split_once("@llvm.amdgcn.").and_then(|(_, call)| call.split_once('(')) {
            let is_a_descriptor = |argument: &&str| DESCRIPTOR_TYPES.iter().any(|start| argument.starts_with(start));
            (Operand::Descriptor, local(fields(arguments).filter(is_a_descriptor).last()?)?)
        } else if code.contains("call ") && !code.contains('@') {
            (Operand::Callee, references(code).find_map(|name| definitions.get(name).copied())?)
        } else {
            return None;
        };
    let mut seen = FxHashSet::default();
    let mut waiting = vec![value];
    while let Some(next) = waiting.pop() {
        if LANE_IDS.iter().any(|id| next.contains(id)) {
            return Some(DivergentValue { operand, place: locate(value), lane_id: locate(next)? });
        }
        if seen.insert(next) && !MAKES_UNIFORM.iter().any(|name| next.contains(name)) {
            waiting.extend(references(split_result(next).1).filter_map(|name| definitions.get(name)));
        }
    }
    None
}
