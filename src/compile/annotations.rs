//! A second record of where a test was written, for when it loses its location.
//!
//! LLVM drops the location of an instruction that it hoists, and a loop that is unswitched on such a test gets a
//! jump with no line at all. Annotations are kept, and InstCombine hands them on to what it makes of an instruction.

use rustc_hash::FxHashMap;

use crate::model::Location;
use crate::syntax::debug_info::{Nodes, attached_location, escape, leading_number, unescape};
use crate::syntax::ir::outline::{Outline, instructions, references, split_result};
use crate::text::{Edit, Span, apply_edits};

const ATTACHMENT: &str = "!annotation ";
const OPENING: &str = "!{!\"branchwise ";

/// Tests, and the operations on masks that InstCombine turns into tests.
const MARKED: [&str; 6] = ["icmp ", "fcmp ", "and ", "or ", "xor ", "mul "];

pub fn with_annotations(ir: &str) -> String {
    let module = Outline::new(ir);
    let mut numbers = FxHashMap::default();
    let mut nodes = String::new();
    let mut edits = Vec::new();
    for instruction in module.functions().flat_map(|function| instructions(function.body())) {
        let code = split_result(instruction).1;
        if !MARKED.iter().any(|opcode| code.starts_with(opcode)) || code.contains(ATTACHMENT) {
            continue;
        }
        let Some(place) = attached_location(code).and_then(|node| module.location(module.node(node)?)) else {
            continue;
        };
        let next = module.next_node_number() + numbers.len() as u32;
        let number = *numbers.entry(place).or_insert_with_key(|place| {
            nodes += &format!("!{next} = {OPENING}{} {} {}\"}}\n", place.line, place.column, escape(&place.path));
            next
        });
        let end = Span::of(ir, instruction).end;
        edits.push(Edit::replace(Span { start: end, end }, format!(", {ATTACHMENT}!{number}")));
    }
    apply_edits(ir, Span::new(0, ir.len()), edits) + &nodes
}

/// The reference, `!N`, in an instruction's annotation.
pub fn reference_in(instruction: &str) -> Option<&str> {
    references(instruction.rsplit_once(ATTACHMENT)?.1).next()
}

pub fn annotated_location(module: &Outline<'_>, instruction: &str) -> Option<Location> {
    let (_, record) = module.node(reference_in(instruction)?)?.split_once(OPENING)?;
    let mut fields = record.split('"').next()?.splitn(3, ' ');
    let mut number = || leading_number(fields.next()?);
    Some(Location { line: number()?, column: number()?, path: unescape(fields.next()?) })
}
