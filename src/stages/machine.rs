//! The points of the back end at which a modelled pass runs.

use std::ops::RangeFrom;

use super::{Section, StageText};
use crate::model::{Pass, Release};
use crate::passes::PASSES;
use crate::syntax::debug_info::symbol_behind;
use crate::syntax::ir::outline::Outline;
use crate::syntax::mir;
use crate::target::Architecture;
use crate::text::{Diagnostic, Source};

pub struct Point {
    /// LLVM's pass, as a modelled pass names it in `runs_in`.
    pub name: &'static str,
    /// What it was called up to a release.
    former_name: Option<(Release, &'static str)>,
    releases: RangeFrom<Release>,
    architectures: &'static [Architecture],
    /// Code without this has nothing for the pass to judge.
    sign_of_work: &'static str,
}

/// In the order in which the compiler reaches them.
static POINTS: [Point; 3] = [
    Point {
        name: "early-tailduplication",
        former_name: None,
        releases: 9..,
        architectures: &[Architecture::X86, Architecture::AArch64, Architecture::Amdgpu],
        sign_of_work: "  bb.1",
    },
    Point {
        name: "x86-cmov-conversion",
        former_name: None,
        releases: 19..,
        architectures: &[Architecture::X86],
        sign_of_work: "CMOV",
    },
    Point {
        name: "si-pre-emit-peephole",
        former_name: Some((12, "si-remove-short-exec-branches")),
        releases: 11..,
        architectures: &[Architecture::Amdgpu],
        sign_of_work: "EXECZ",
    },
];

impl Point {
    /// None for a pass of the optimiser's.
    pub fn of(pass: &Pass) -> Option<&'static Self> {
        POINTS.iter().find(|point| point.name == pass.runs_in)
    }

    /// Those that a compile for `triple` goes through, and for which there are tables.
    pub fn all_in(triple: &str, release: Release) -> impl Iterator<Item = &'static Self> + use<> {
        // The tables for x86 and AArch64 are those of their 64-bit forms.
        let is_narrow = triple.starts_with('i') || triple.starts_with("arm64_32") || triple.starts_with("aarch64_");
        let architecture = if is_narrow { Architecture::Unknown } else { Architecture::of(triple) };
        POINTS
            .iter()
            .filter(move |point| point.releases.contains(&release) && point.architectures.contains(&architecture))
    }

    /// For the code of all functions here.
    pub fn section(&self) -> Section {
        let pass = PASSES.iter().find(|pass| pass.runs_in == self.name);
        Section { pass: pass.map(|pass| pass.name.into()), ..Section::default() }
    }

    /// The option that makes LLVM write its machine code here, and stop.
    pub fn stop_option(&self, release: Release) -> String {
        let former = self.former_name.filter(|(last, _)| release <= *last);
        format!("-stop-before={}", former.map_or(self.name, |(_, name)| name))
    }
}

/// Those that catch exceptions or clean up after them. MIR does not hold their tables, so `llc` cannot finish them.
pub fn functions_that_unwind(machine_code: &str) -> impl Iterator<Item = &str> {
    let documents = machine_code.split("\nname:").skip(1).filter(|document| document.contains("landing-pad"));
    documents.filter_map(|document| Some(document.lines().next()?.trim().trim_matches(['\'', '"'])))
}

/// A stage for each function of `machine_code` that is wanted and has work for the pass at `point`.
pub fn cut_machine_code(
    machine_code: String,
    point: &Point,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<Vec<StageText>, Diagnostic> {
    if !machine_code.contains("\nname:") {
        return Ok(Vec::new());
    }
    let module = mir::Module::parse(Source::new("the compiler's machine code", machine_code).into())?;
    let text = module.source.text();
    let indented_ir = text.split("\n...\n").next().unwrap_or("").lines().skip(1);
    let ir: String = indented_ir.flat_map(|line| [line.strip_prefix("  ").unwrap_or(line), "\n"]).collect();
    let outline = Outline::new(&ir);
    let mut stages = Vec::new();
    for function in &module.functions {
        let symbol = symbol_behind(&function.name);
        let code = module.source.slice(function.span);
        if !is_wanted(&symbol) || !code.contains(point.sign_of_work) {
            continue;
        }
        let Some(needed_ir) = outline.slice_of(&symbol, code) else { continue };
        let indented: String = needed_ir.lines().flat_map(|line| ["  ", line, "\n"]).collect();
        let opening = if code.starts_with("---") { "" } else { "---\n" };
        let section = Section { function: Some(symbol), ..point.section() };
        stages.push(StageText { section, text: format!("--- |\n{indented}...\n{opening}{code}") });
    }
    Ok(stages)
}
