//! The compiles that follow every branch of a file to the final code.

use std::collections::BTreeSet;

use super::compiler::{
    CompileStep, Compiler, FIRST_THAT_DUMPS_TO_FILES, Goal, LIST_BACK_END_PASSES, Start, UNKNOWN_LOCATIONS,
};
use super::followed::Followed;
use super::paths::Paths;
use crate::compile::reduction::{Fingerprints, INLINER, IPSCCP, names_used_in};
use crate::compile::remedy::AssemblyStats;
use crate::compile::{Compiled, LineTables, PROFILE_MARK, PROFILE_READER, Survey, Tagged, tag};
use crate::syntax::Language;
use crate::syntax::dumps::Dump;
use crate::target::Architecture;
use crate::text::Diagnostic;
use crate::toolchain::Cancel;

/// The last pass over the whole module in every release's optimiser.
const END_OF_OPTIMISER: &str = "constmerge";

pub(super) fn follow(compiler: &Compiler, paths: &Paths, cancel: &Cancel) -> Result<Followed, Diagnostic> {
    let with_tags = || {
        let (tagged, front_ir) = tagged_front(compiler, paths, cancel)?;
        let traced =
            compile_tagged(compiler, &front_ir, &tagged.triple, checkpoint_options(compiler, &tagged.triple), cancel)?;
        Ok::<_, Diagnostic>((tagged, front_ir, traced))
    };
    let as_given = || {
        if compiler.adapter.leaves_code_to_the_link() {
            return Ok(None);
        }
        let options = if compiler.prints_its_pipeline() { vec![LIST_BACK_END_PASSES.into()] } else { Vec::new() };
        let step = CompileStep { start: Start::Source, goal: Goal::Assembly, lines: LineTables::AsGiven, options };
        compiler.run(&step, cancel).map(Some)
    };
    let (with_tags, plain) = rayon::join(with_tags, as_given);
    let (tagged, front_ir, traced) = with_tags?;
    let (back_end_passes, plain) = plain?.map(|output| (output.back_end_passes(), output.code)).unzip();
    let assemblies = &Vec::from_iter(plain.as_deref().map(|plain| [traced.code.as_str(), plain]));
    let show_path = &|path: &str| paths.typed(path);
    let compiled = Compiled {
        path: &paths.main,
        front_ir: &front_ir,
        optimised_ir: &traced.optimised_ir,
        structured_ir: &traced.structured_ir,
        assemblies,
    };
    let mut survey = Survey::new(tagged, &compiled, show_path);
    if front_ir.contains(PROFILE_MARK) {
        survey.count(&front_ir, 1, show_path);
    } else if traced.optimised_ir.contains(PROFILE_MARK) {
        survey.count(&with_its_profile(compiler, &front_ir, cancel)?, 0, show_path);
    }
    let own_code = plain.unwrap_or_default();
    let assembly_stats = AssemblyStats::new(&own_code, &survey);
    Ok(Followed {
        survey: survey.into(),
        front_ir,
        optimised_ir: traced.optimised_ir,
        followed_code: traced.code,
        own_code,
        assembly_stats: assembly_stats.into(),
        back_end_passes,
        after_ipsccp: traced.after_ipsccp,
        ..Followed::default()
    })
}

/// Empty where no module is reduced: on a GPU a function's code depends on its callers.
pub(super) fn checkpoint_options(compiler: &Compiler, triple: &str) -> Vec<String> {
    let makes_the_code = compiler.prints_its_pipeline() && !compiler.adapter.leaves_code_to_the_link();
    if !makes_the_code
        || compiler.release < FIRST_THAT_DUMPS_TO_FILES
        || Architecture::of(triple) == Architecture::Amdgpu
    {
        return Vec::new();
    }
    vec![format!("-print-after={}", IPSCCP[0])]
}

/// The module just after a profile that was made from IR is read into it. Empty for another kind of profile.
fn with_its_profile(compiler: &Compiler, front_ir: &str, cancel: &Cancel) -> Result<String, Diagnostic> {
    let step = compiler.following(front_ir, Goal::OptimisedIr, vec![format!("-print-after={PROFILE_READER}")]);
    let mut first = None;
    compiler.run_with_dumps(step, cancel, |dump| {
        first.get_or_insert_with(|| dump.text.to_string());
    })?;
    Ok(first.unwrap_or_default())
}

/// The front end's branches, and its IR with their tags.
pub(super) fn tagged_front(
    compiler: &Compiler,
    paths: &Paths,
    cancel: &Cancel,
) -> Result<(Tagged, String), Diagnostic> {
    let front_ir = compiler.adapter.front_ir(LineTables::ForFollowing, cancel)?;
    if !front_ir.contains("target triple") && compiler.invocation.language != Language::Ir {
        return Err(Diagnostic::new(&paths.main, format!("{} gave no IR for it", compiler.name)));
    }
    let mut tagged = tag(&front_ir, compiler.takes_ir(), &|path| paths.printed(path));
    let ir = tagged.ir.take().unwrap_or(front_ir);
    Ok((tagged, ir))
}

#[derive(Default)]
pub(super) struct Traced {
    pub optimised_ir: String,
    /// As `Compiled` has it.
    pub structured_ir: String,
    /// Empty without `checkpoint_options`.
    pub after_ipsccp: Fingerprints,
    /// What is still called or referred to after a run of the inliner. Empty unless those runs are printed.
    pub not_inlined: BTreeSet<String>,
    /// The assembly, unless the link makes it.
    pub code: String,
}

pub(super) fn compile_tagged(
    compiler: &Compiler,
    ir: &str,
    triple: &str,
    mut options: Vec<String>,
    cancel: &Cancel,
) -> Result<Traced, Diagnostic> {
    if compiler.adapter.leaves_code_to_the_link() {
        let output = compiler.run(&compiler.following(ir, Goal::OptimisedIr, options), cancel)?;
        return Ok(Traced { optimised_ir: output.code, ..Traced::default() });
    }
    options.push(UNKNOWN_LOCATIONS.into());
    if Architecture::of(triple) == Architecture::Amdgpu {
        options.push("-print-isel-input".into());
    }
    if compiler.invocation.language != Language::Ir {
        options.push(format!("-print-after={END_OF_OPTIMISER}"));
    }
    let mut optimised_ir = None;
    let mut structured_ir = String::new();
    let mut after_ipsccp = None;
    let mut not_inlined = BTreeSet::new();
    let take = |dump: &Dump<'_>| {
        if dump.is_before {
            structured_ir += dump.text;
        } else if dump.pass == IPSCCP[1] {
            after_ipsccp.get_or_insert_with(|| Fingerprints::of(dump.text));
        } else if dump.pass == INLINER[1] {
            not_inlined.extend(names_used_in(dump.text));
        } else {
            optimised_ir = Some(dump.text.to_string());
        }
    };
    let step = compiler.following(ir, Goal::Assembly, options);
    let code = compiler.run_with_dumps(step, cancel, take)?;
    // At -O0 there is no such pass.
    let optimised_ir = optimised_ir.unwrap_or_else(|| ir.into());
    Ok(Traced { optimised_ir, structured_ir, after_ipsccp: after_ipsccp.unwrap_or_default(), not_inlined, code })
}
