//! Making the user's choices hold under their own command.
//!
//! A function is stopped at the stage of a choice, rewritten there, and put back in the front end's IR. The next
//! choice is then looked for in a new compile of that. What comes after the last inlining goes into the optimised
//! module instead, and machine code is finished by `llc` and put into the compiler's own assembly.

use std::collections::BTreeSet;

use super::Compilation;
use super::compiler::{CompileStep, Goal, Start};
use super::resume::ResumeSteps;
use crate::compile::{
    LineTables, exported, fits, graft, slice_with_copies, splice, with_block_comments_of, with_copies_of_callees,
    with_own_lines, with_silent_lines, without_tags,
};
use crate::engine::{Document, VerdictOverride, apply_overrides};
use crate::model::{DecisionId, Probe, Settings, is_kernel_body};
use crate::stages::{Point, Section, StageText, functions_that_unwind};
use crate::syntax::Language;
use crate::syntax::final_code::FinalCode;
use crate::syntax::ir::outline::{Kind, Outline};
use crate::text::{Diagnostic, Source, demangle, plural};
use crate::toolchain::Cancel;

pub struct OverrideCompiler<'c> {
    compilation: &'c Compilation,
    /// Those of the compile, with `options`.
    settings: &'c Settings,
    options: &'c [String],
    cancel: &'c Cancel,
    pending: Vec<VerdictOverride>,
    /// The front end's IR with its tags, and with the functions that were changed early.
    tagged_ir: String,
    changed_early: BTreeSet<String>,
    /// Each function that was changed late, in an optimised module of its own.
    changed_late: Vec<(String, String)>,
}

#[derive(Default)]
pub struct Held {
    pub assembly: String,
    /// The choices whose decisions no longer came up.
    pub lost: Vec<DecisionId>,
}

/// IR on its way to the back end.
struct Module {
    text: String,
    is_optimised: bool,
}

impl<'c> OverrideCompiler<'c> {
    pub fn new(
        compilation: &'c Compilation,
        settings: &'c Settings,
        options: &'c [String],
        cancel: &'c Cancel,
    ) -> Self {
        Self {
            compilation,
            settings,
            options,
            cancel,
            pending: Vec::new(),
            tagged_ir: compilation.followed.front_ir.clone(),
            changed_early: BTreeSet::new(),
            changed_late: Vec::new(),
        }
    }

    /// `plain` is what the command gives without the overrides.
    pub fn hold(mut self, overrides: Vec<VerdictOverride>, plain: &str) -> Result<Held, Diagnostic> {
        let compiler = &self.compilation.compiler;
        let wished: Vec<_> = overrides.iter().map(|wanted| wanted.symbol.clone()).collect();
        self.pending = overrides;
        let users_ir =
            if compiler.invocation.language == Language::Ir { self.change_source()? } else { self.change_ir()? };
        let in_machine_code: BTreeSet<_> = self
            .pending
            .iter()
            .filter(|wanted| Point::of(wanted.pass).is_some())
            .map(|wanted| wanted.symbol.clone())
            .collect();
        let module = self.with_late_changes(users_ir, LineTables::AsGiven)?;
        self.verify(&module)?;
        let assembly = if in_machine_code.is_empty() {
            self.compile(&module, None)?
        } else if !self.can_splice() {
            self.change_machine_code(&module)?
        } else {
            let tagged = self.with_late_changes(self.tagged_ir.clone(), LineTables::ForFollowing)?;
            let donor = self.change_machine_code(&Module { text: with_silent_lines(&tagged.text), ..tagged })?;
            let mut assembly = if self.changed().is_empty() { plain.into() } else { self.compile(&module, None)? };
            for symbol in &in_machine_code {
                assembly = splice(&assembly, &donor, symbol).unwrap_or(donor.clone());
            }
            assembly
        };
        self.note_what_did_not_hold(&wished, plain, &assembly);
        let assembly = with_block_comments_of(plain, &without_tags(&assembly));
        Ok(Held { assembly, lost: self.pending.into_iter().map(|wanted| wanted.id).collect() })
    }

    /// clang is built to skip LLVM's verifier, so `opt` runs it on what we have changed.
    fn verify(&self, module: &Module) -> Result<(), Diagnostic> {
        let tools = self.compilation.compiler.tools_with("opt")?;
        let Some(tools) = tools else { return Ok(()) };
        if self.changed().is_empty() {
            return Ok(());
        }
        let probe = Probe { tool: "opt", arguments: vec!["-disable-output".into()], input: module.text.clone() };
        let verified = tools.ask(&[probe], self.cancel);
        verified.map(drop).map_err(|error| error.inside(&self.compilation.paths.main, "with the choices made"))
    }

    /// Debug info refers to the labels in a function, so with that a function cannot be swapped alone.
    fn can_splice(&self) -> bool {
        let compiler = &self.compilation.compiler;
        compiler.takes_ir() && !compiler.adapter.has_debug_info()
    }

    /// Refuses to lose the tables by which exceptions find their handlers.
    fn require_no_unwinding(&self, machine_code: &str) -> Result<(), Diagnostic> {
        let is_wished = |symbol: &str| self.pending.iter().any(|wanted| wanted.symbol == symbol);
        let is_finished_by_llc = |symbol: &&str| !self.can_splice() || is_wished(symbol);
        let Some(symbol) = functions_that_unwind(machine_code).find(is_finished_by_llc) else { return Ok(()) };
        let name = demangle(symbol);
        let cause = format!(
            "a choice in machine code cannot be made to hold: {name} handles exceptions, and LLVM cannot resume it there"
        );
        let hint = match self.compilation.compiler.invocation.language {
            Language::Rust => "Add -Cpanic=abort.",
            _ if is_wished(symbol) => "Add -fno-exceptions, if the code allows.",
            _ => "Leave out -g, so that only the functions with choices are resumed.",
        };
        Err(Diagnostic::new(&self.compilation.paths.main, cause).hint(hint))
    }

    fn changed(&self) -> Vec<&str> {
        self.changed_early
            .iter()
            .chain(self.changed_late.iter().map(|(symbol, _)| symbol))
            .map(String::as_str)
            .collect()
    }

    /// Grants what it can in one stage.
    fn apply_overrides(&mut self, stage: &StageText) -> Result<Option<String>, Diagnostic> {
        let touched = self.compilation.survey().with_callers(&self.changed());
        let is_touched = |symbol: &str| !self.options.is_empty() || touched.contains(symbol);
        apply_overrides(stage, &mut self.pending, self.settings, &is_touched)
    }

    /// For an input of IR, which is its own first stage. Gives it as it is to be compiled.
    fn change_source(&mut self) -> Result<String, Diagnostic> {
        let source = self.compilation.source.text();
        let in_source: Vec<_> = self
            .pending
            .iter()
            .filter(|wanted| Point::of(wanted.pass).is_none())
            .map(|wanted| wanted.symbol.clone())
            .collect();
        let stage = StageText { section: Section { is_source: true, ..Section::default() }, text: source.into() };
        let Some(changed) = self.apply_overrides(&stage)? else { return Ok(source.into()) };
        self.changed_early.extend(in_source);
        self.tagged_ir = with_own_lines(&changed, &self.compilation.paths.main);
        Ok(changed)
    }

    /// Grants the overrides in the optimiser, and gives the user's own front end's IR with the early ones.
    fn change_ir(&mut self) -> Result<String, Diagnostic> {
        let mut settled = BTreeSet::new();
        while let functions @ [_, ..] = &self.next_functions(&settled)[..] {
            let symbols: Vec<_> = functions.iter().map(String::as_str).collect();
            let mut stages = self.compilation.runs(&self.tagged_ir, &symbols, self.options, self.cancel)?;
            for symbol in functions {
                if let Some(stage) = self.first_grant(stages.remove(symbol).unwrap_or_default())? {
                    if let Some(donor) = self.early_donor(symbol, &stage)? {
                        self.tagged_ir = self.grafted(&self.tagged_ir, &donor, symbol)?;
                        self.changed_early.insert(symbol.clone());
                        continue;
                    }
                    self.finish_alone(symbol, stage)?;
                }
                settled.insert(symbol.clone());
            }
        }
        let mut users_ir = self.compilation.compiler.adapter.front_ir(LineTables::AsGiven, self.cancel)?;
        for symbol in &self.changed_early {
            let donor = slice_with_copies(&self.tagged_ir, symbol).ok_or_else(|| self.cannot_hold(symbol))?;
            users_ir = self.grafted(&users_ir, &donor, symbol)?;
        }
        Ok(users_ir)
    }

    /// The changed function in a form that the front end's IR can take. None if there is no such form.
    fn early_donor(&self, symbol: &str, stage: &StageText) -> Result<Option<String>, Diagnostic> {
        if stage.section.is_late {
            return Ok(None);
        }
        if fits(&self.tagged_ir, &stage.text) {
            return Ok(Some(stage.text.clone()));
        }
        // The optimiser has reshaped a local function for its callers, as it does with those of a GPU's library.
        let run = stage.section.runs[0];
        let around = self.compilation.module_before_run(&self.tagged_ir, symbol, run, self.options, self.cancel)?;
        let donor = with_copies_of_callees(&self.tagged_ir, &self.grafted(&around, &stage.text, symbol)?, symbol);
        Ok(donor.filter(|donor| fits(&self.tagged_ir, donor)))
    }

    /// The functions with overrides left whose callees have none, since a caller takes in its callees as they then are.
    fn next_functions(&self, settled: &BTreeSet<String>) -> Vec<String> {
        let in_ir =
            self.pending.iter().filter(|wanted| Point::of(wanted.pass).is_none() && !settled.contains(&wanted.symbol));
        let waiting: BTreeSet<_> = in_ir.map(|wanted| wanted.symbol.as_str()).collect();
        let is_ready =
            |symbol: &&str| self.compilation.survey().with_callees(&[symbol]).intersection(&waiting).count() == 1;
        let mut ready: Vec<_> = waiting.iter().copied().filter(is_ready).collect();
        // Functions that call each other have no order.
        if ready.is_empty() {
            ready.extend(waiting.first());
        }
        ready.into_iter().map(String::from).collect()
    }

    /// The first stage at which an override overrides the pass, with its code after that.
    fn first_grant(&mut self, stages: Vec<StageText>) -> Result<Option<StageText>, Diagnostic> {
        for stage in stages {
            if let Some(text) = self.apply_overrides(&stage)? {
                return Ok(Some(StageText { text, ..stage }));
            }
        }
        Ok(None)
    }

    /// Takes one function through the rest of the optimiser on its own, with the overrides that it has left.
    fn finish_alone(&mut self, symbol: &str, mut stage: StageText) -> Result<(), Diagnostic> {
        // Listed at once, so that its other overrides know that the code has changed.
        self.changed_late.push((symbol.into(), String::new()));
        while !stage.section.is_last {
            let alone = exported(&stage.text);
            let mut stages = self.compilation.runs(&alone, &[symbol], self.options, self.cancel)?;
            match self.first_grant(stages.remove(symbol).unwrap_or_default())? {
                Some(next) => stage = next,
                None => {
                    stage.text = self.optimise(&alone, LineTables::ForFollowing)?;
                    break;
                }
            }
        }
        self.changed_late.pop();
        self.changed_late.push((symbol.into(), stage.text));
        Ok(())
    }

    fn with_late_changes(&self, front_ir: String, lines: LineTables) -> Result<Module, Diagnostic> {
        if self.changed_late.is_empty() {
            return Ok(Module { text: front_ir, is_optimised: false });
        }
        let mut text = self.optimise(&front_ir, lines)?;
        let front = Outline::new(&front_ir);
        for (symbol, donor) in &self.changed_late {
            let optimised = Outline::new(&text);
            let is_gone =
                |name: &str| front.get(name).is_some_and(|item| item.is_discardable()) && optimised.get(name).is_none();
            let calls_what_is_gone =
                Outline::new(donor).items.iter().any(|item| item.kind == Kind::Declaration && is_gone(item.name));
            if calls_what_is_gone || !fits(&text, donor) {
                return Err(self.cannot_hold(symbol));
            }
            text = self.grafted(&text, donor, symbol)?;
        }
        Ok(Module { text, is_optimised: true })
    }

    fn grafted(&self, module: &str, donor: &str, symbol: &str) -> Result<String, Diagnostic> {
        graft(module, donor, symbol).ok_or_else(|| self.cannot_hold(symbol))
    }

    fn cannot_hold(&self, symbol: &str) -> Diagnostic {
        let name = demangle(symbol);
        let cause = format!(
            "the choice in {name} cannot be made to hold: the optimiser reshapes {name} together with the code round it"
        );
        Diagnostic::new(&self.compilation.paths.main, cause)
            .hint("Make the choice at an earlier run of SimplifyCFG, or in a function that calls it.")
    }

    fn optimise(&self, ir: &str, lines: LineTables) -> Result<String, Diagnostic> {
        let step =
            CompileStep { start: Start::FrontIr(ir), goal: Goal::OptimisedIr, lines, options: self.options.into() };
        Ok(self.compilation.compiler.run(&step, self.cancel)?.code)
    }

    /// To assembly, or else to the machine code at `stop`.
    fn compile(&self, module: &Module, stop: Option<&Point>) -> Result<String, Diagnostic> {
        let start = if module.is_optimised { Start::OptimisedIr(&module.text) } else { Start::FrontIr(&module.text) };
        let mut options = self.options.to_vec();
        options.extend(stop.map(|point| point.stop_option(self.compilation.release())));
        let step = CompileStep { start, goal: Goal::Assembly, lines: LineTables::AsGiven, options };
        Ok(self.compilation.compiler.run(&step, self.cancel)?.code)
    }

    /// The module's assembly, by way of each point of the back end that has an override.
    fn change_machine_code(&mut self, module: &Module) -> Result<String, Diagnostic> {
        let compiler = &self.compilation.compiler;
        let has_wish = |point: &&Point| self.pending.iter().any(|wanted| wanted.pass.runs_in == point.name);
        let points: Vec<_> = self.compilation.points().filter(has_wish).collect();
        let mut code = self.compile(module, points.first().copied())?;
        self.require_no_unwinding(&code)?;
        for (at, point) in points.iter().enumerate() {
            let wished = self.pending.iter().filter(|wanted| wanted.pass.runs_in == point.name);
            let wished: Vec<_> = wished.map(|wanted| wanted.symbol.clone()).collect();
            let stage = StageText { section: point.section(), text: code };
            let changed = self.apply_overrides(&stage)?.unwrap_or(stage.text.clone());
            let source = Source::new("the compiler's machine code", stage.text);
            let legs = ResumeSteps {
                document: &Document::open(source.into(), stage.section.pass.as_deref())?,
                settings: self.settings,
                flags: [compiler.adapter.llc_flags(), self.options.into()].concat(),
                last_flag: points.get(at + 1).map(|next| next.stop_option(compiler.release)),
            };
            code = legs
                .run(changed, &|tool| compiler.command(tool), self.cancel)?
                .map_or(String::new(), |last| last.text());
            if at + 1 < points.len() {
                self.changed_early.extend(wished);
            }
        }
        Ok(code)
    }

    fn note_what_did_not_hold(&self, wished: &[String], plain: &str, assembly: &str) {
        let compilation = self.compilation;
        if let Some(first) = self.pending.first() {
            let count = plural(self.pending.len(), "choice");
            compilation.note(format!(
                "{count} had no effect, such as that for {}: after the others, the decision no longer comes up.",
                first.id
            ));
        }
        let reached = compilation.survey().with_callers(&wished.iter().map(String::as_str).collect::<Vec<_>>());
        let [plain, held] = [plain, assembly]
            .map(|code| FinalCode::read_for(code, &compilation.survey().triple, compilation.survey().symbols()));
        let held = held.by_symbol();
        let is_reached = |symbol: &str| is_kernel_body(symbol) || reached.contains(symbol);
        let others = plain.functions.iter().filter(|function| !is_reached(function.symbol));
        let differing: Vec<_> = others
            .filter(|function| held.get(function.symbol).is_some_and(|new| !new.has_same_code(function)))
            .collect();
        if let Some(first) = differing.first() {
            let count = plural(differing.len(), "other function");
            compilation.note(format!(
                "The code of {count}, such as {}, is not what the command gives without the choices.",
                demangle(first.symbol)
            ));
        }
    }
}
