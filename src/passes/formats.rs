//! Telling what an input is from its contents, and handing it to the passes of that stage.

use std::sync::Arc;

use super::{cmov, execz, simplifycfg, tail_dup};
use crate::model::Program;
use crate::syntax::{asm, ir, mir};
use crate::text::{Diagnostic, Lines, Source};

const HOW_TO_MAKE_MIR: &str =
    "Make MIR with: llc -mcpu=gfx90a -stop-before=si-pre-emit-peephole kernel.ll -o kernel.mir";

const FOREIGN: [(&str, &str); 7] = [
    (".target sm_", "NVIDIA PTX"),
    ("code for sm_", "NVIDIA SASS"),
    ("OpCapability", "SPIR-V"),
    ("tt.func", "Triton's own IR; open the .llir or .amdgcn file beside it"),
    (";; Function ", "a dump of GCC's"),
    ("ACO shader stage", "a dump of ACO's, which has its own rule"),
    (".cfi_endproc", "assembly for another target than AMDGPU; open its source"),
];

enum Format {
    Mir,
    Ir,
    RustMir,
    Assembly,
    MachineLog,
    /// Another compiler's output, or assembly for another target.
    Foreign(&'static str),
}

/// The first line that belongs to one format alone decides, so that a log header does no harm.
fn sniff(text: &str) -> Option<(Format, u32)> {
    let mut named = false;
    Lines::new(text).find_map(|line| {
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| line.text.starts_with(prefix));
        named |= starts(&["name:"]);
        let format = if starts(&["--- |", "exposesReturnsTwice:"]) || (named && starts(&["body:"])) {
            Format::Mir
        } else if starts(&["define ", "declare ", "target triple", "target datalayout", "source_filename"]) {
            Format::Ir
        } else if starts(&["// WARNING: This output format is intended for human", "bb0: {"]) {
            Format::RustMir
        } else if execz::dumped_function(line.text).is_some() {
            Format::MachineLog
        } else if let Some((_, what)) = FOREIGN.iter().find(|(sign, _)| line.text.starts_with(sign)) {
            Format::Foreign(what)
        } else if asm::is_assembly(line) {
            Format::Assembly
        } else {
            return None;
        };
        Some((format, line.number))
    })
}

/// `pass` is the pass that the user asked for, if any.
pub fn open(source: Arc<Source>, pass: Option<&str>) -> Result<Box<dyn Program>, Diagnostic> {
    let refuse = |line: u32, cause: &str| Err(source.error(line, cause).hint(HOW_TO_MAKE_MIR));
    match sniff(source.text()) {
        Some((Format::Assembly, _)) => Ok(execz::open_assembly(source)),
        Some((Format::MachineLog, line)) => execz::open_log(source, line),
        Some((Format::Foreign(what), line)) => Err(source
            .error(line, format!("this is {what}"))
            .hint("branchwise reads source, LLVM IR, MIR and AMDGPU assembly.")),
        Some((Format::Mir, _)) => {
            let module = mir::Module::parse(source)?;
            let asked = pass.or(module.run_line.option("run-pass"));
            if asked.is_some_and(|pass| pass.contains(cmov::PASS.name)) {
                return cmov::open(module);
            }
            match asked.is_some_and(|pass| pass.contains("tail"))
                || module.first_virtual_register.is_some() && pass != Some(execz::PASS.name)
            {
                true => tail_dup::open(module),
                false => execz::open(module),
            }
        }
        Some((Format::Ir, line)) => {
            let hint = match pass {
                Some(pass) if pass == execz::PASS.name => HOW_TO_MAKE_MIR,
                Some(pass) if pass == tail_dup::PASS.name => tail_dup::RIGHT_STAGE,
                Some(pass) if pass == cmov::PASS.name => cmov::RIGHT_STAGE,
                _ => return Ok(simplifycfg::open(ir::Module::parse(source)?)),
            };
            Err(source.error(line, "this is LLVM IR, not machine IR").hint(hint))
        }
        Some((Format::RustMir, line)) => Err(source
            .error(line, "this is Rust's own MIR, which comes before LLVM and is not LLVM's machine IR")
            .hint("Open the .rs file itself, or make LLVM IR with: rustc -O --emit=llvm-ir")),
        None if source.text().trim().is_empty() => refuse(1, "the file is empty"),
        None => refuse(1, "this is not LLVM IR, machine IR or AMDGPU assembly"),
    }
}
