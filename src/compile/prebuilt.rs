//! The jumps and selects of a program whose build is not known, by its line tables alone.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::branch::{Branch, BranchCopy, Jump, Kind, Note, Survey, SurveyedFunction, inlined_branches};
use crate::model::{Form, Location, Symbol};
use crate::syntax::debug_info::escape;
use crate::syntax::disassembly::{Disassembly, MachineFunction, MachineInstruction};
use crate::target::Role;

/// A jump through a table comes within this many instructions of the table's index.
const LONGEST_TABLE_READ: usize = 7;

/// How x86-64, AArch64 and RISC-V scale an index.
const SCALINGS: [&str; 8] = [",4)", ",8)", "lsl #2", "lsl #3", "xtb #2", "xth #2", "slli ", "sh2add "];

/// One of the functions that an instruction lies in, and the place there.
pub struct Frame {
    pub function: Option<String>,
    pub location: Location,
}

/// The frames of an instruction of the function at a position, the innermost first. Empty if it has no line.
pub type FramesAt<'a> = &'a dyn Fn(usize, u64) -> Vec<Frame>;

pub struct Prebuilt {
    pub survey: Survey,
    /// The disassembly as a compiler would write it, with its lines.
    pub assembly: String,
}

#[derive(Default)]
struct Collector {
    survey: Survey,
    assembly: String,
    files: FxHashMap<String, usize>,
    by_location: FxHashMap<Location, usize>,
}

impl Prebuilt {
    pub fn new(disassembly: &Disassembly, frames_at: FramesAt<'_>) -> Self {
        let mut collector = Collector::default();
        collector.survey.triple.clone_from(&disassembly.triple);
        let mut copies_of = FxHashMap::<&str, usize>::default();
        for (at, function) in disassembly.functions.iter().enumerate() {
            let name = function.symbols[0].as_str();
            let count = copies_of.entry(name).and_modify(|count| *count += 1).or_insert(1);
            let symbol = Symbol::from(if *count == 1 { name.into() } else { format!("{name}.{count}") });
            let frames: Vec<_> = function.instructions.iter().map(|it| frames_at(at, it.address)).collect();
            collector.write(&symbol, function, &frames);
            collector.add(symbol, function, &frames, disassembly);
        }
        let Collector { mut survey, assembly, .. } = collector;
        survey.inlined = inlined_branches(&survey.branches);
        Self { survey, assembly }
    }
}

fn reads_a_table(code: &[MachineInstruction]) -> bool {
    code.iter().rev().take(LONGEST_TABLE_READ).any(|it| SCALINGS.iter().any(|scaling| it.text.contains(scaling)))
}

impl Collector {
    fn write(&mut self, symbol: &str, function: &MachineFunction, frames: &[Vec<Frame>]) {
        let mut lines = vec![format!("\t.type\t\"{symbol}\",@function\n\"{symbol}\":\n# %bb.0:")];
        let mut last = None;
        for (instruction, frames) in function.instructions.iter().zip(frames) {
            let place = frames.first().map(|frame| &frame.location);
            if place != last {
                let Location { path, line, column } = place.cloned().unwrap_or_default();
                let next_number = self.files.len() + 1;
                let number = *self.files.entry(path).or_insert_with_key(|path| {
                    lines.push(format!("\t.file\t{next_number} \"{}\"", escape(path)));
                    next_number
                });
                lines.push(format!("\t.loc\t{number} {line} {column}"));
                last = place;
            }
            lines.push(format!("\t{}", instruction.text));
        }
        writeln!(self.assembly, "{}\n\t.size\t\"{symbol}\", 0", lines.join("\n")).expect("a string takes any text");
    }

    /// A function with no line at all is only named, so that a check can say that it was not seen.
    fn add(&mut self, symbol: Symbol, function: &MachineFunction, frames: &[Vec<Frame>], disassembly: &Disassembly) {
        let location = frames.iter().find_map(|frames| frames.last()).map(|frame| frame.location.clone());
        for (at, instruction) in function.instructions.iter().enumerate() {
            let role = instruction.role(disassembly.architecture());
            let (form, mut note) = match role {
                Role::Jump => (Form::Branch, None),
                Role::IndirectJump if reads_a_table(&function.instructions[..=at]) => (Form::Branch, None),
                Role::IndirectJump => (Form::Unknown, Some(Note::MayBeATailCall)),
                Role::Select => (Form::Select, None),
                _ => continue,
            };
            let nearest = frames[..=at].iter().rev().chain(&frames[at..]).find(|frames| !frames.is_empty());
            let Some([innermost, calls @ ..]) = nearest.map(Vec::as_slice) else { continue };
            if frames[at].is_empty() {
                note.get_or_insert(Note::NoLine);
            }
            let mut copy = BranchCopy::new(&symbol, form, note);
            copy.instruction = Some(instruction.text.clone());
            copy.position = Some(at);
            copy.address = Some(instruction.address);
            copy.linked_as = Some(function.symbols[0].clone());
            copy.calls = calls.iter().map(|call| call.location.clone()).collect();
            if form == Form::Branch {
                let (instruction, is_indirect) = (instruction.text.clone(), role == Role::IndirectJump);
                copy.jumps.push(Jump {
                    at,
                    instruction,
                    is_indirect,
                    block: None,
                    address: copy.address,
                    sources: None,
                });
            }
            self.add_copy(innermost, copy);
        }
        self.survey.functions.push(SurveyedFunction { symbol, location, callees: Vec::new(), is_final: true });
    }

    fn add_copy(&mut self, frame: &Frame, copy: BranchCopy) {
        let branches = &mut self.survey.branches;
        let at = *self.by_location.entry(frame.location.clone()).or_insert(branches.len());
        if at == branches.len() {
            let kind = if copy.form == Form::Select { Kind::Select } else { Kind::Jump };
            branches.push(Branch::new(frame.location.clone(), kind));
            branches[at].defined_in.push(frame.function.as_deref().unwrap_or(&copy.symbol).into());
        }
        branches[at].copies.push(copy);
    }
}
