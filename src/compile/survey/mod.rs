//! Accounting for every jump and select of the final code, and so finding every copy of every branch.
//!
//! The argument runs from the code to the source. `origins` ties each instruction to the optimised IR, `deciders` and
//! `takeover` tie that to the tests of the source, and `copies` lists the result. Only then is a branch said to have none.

mod arms;
mod cases;
mod checks;
mod choice;
mod compares;
mod confirmation;
mod copies;
mod deciders;
mod equated;
mod flow;
mod frames;
mod front;
mod function;
mod gpu_jumps;
mod guards;
mod holder;
mod identities;
mod loop_jumps;
mod minimums;
mod numbers;
mod operands;
mod origins;
mod predicates;
mod ranges;
mod results;
mod room;
mod rows;
mod settling;
mod sites;
mod sources;
mod split;
mod structured;
mod surroundings;
mod symbolic;
mod takeover;
mod threaded;
mod unlisted;
mod variables;
mod ways;

use rustc_hash::FxHashMap;

use super::branch::{
    Branch, BranchCopy, Jump, Kind, Note, RuntimeCall, Survey, SurveyedFunction, inlined_branches, places_of,
};
use super::{ShowPath, Tagged};
use crate::model::{BranchId, Form, Location, Places, is_kernel_body};
use crate::syntax::debug_info::leading_number;
use crate::syntax::final_code::{FinalCode, FinalFunction, Instruction};
use crate::syntax::ir::outline::{Item, Outline};
use crate::target::Architecture;
use crate::text::{Span, demangle, plural};
use copies::{Accounts, FoundCopy};
use flow::{FinalFlow, conditionals_of};
use frames::Frames;
use front::FrontModule;
use function::OptimisedFunction;
use holder::Owner;
use origins::{Origins, origins};
use sites::{SitedAssembly, SitedModule, Sites};
use sources::SourceFinder;
use structured::StructuredFunction;

const LINK_DECIDES: &str = "With link-time optimisation the link makes the final code. To follow it there, name the project's folder and give --build.";
const UNREADABLE: &str = "branchwise cannot read this target's assembly, so no form is known.";

/// What the compiler made of the tagged IR.
pub struct Compiled<'a> {
    /// The file that is compiled, as it is shown.
    pub path: &'a str,
    pub front_ir: &'a str,
    pub optimised_ir: &'a str,
    /// A GPU's functions as instruction selection gets them. Empty for another target.
    pub structured_ir: &'a str,
    /// For each module: its assembly, and then that of the user's own command. Empty where a link is yet to make it.
    pub assemblies: &'a [[&'a str; 2]],
}

/// What each function's copies are found from.
struct Sources<'s, 'a> {
    architecture: Architecture,
    sites: &'s Sites,
    places: &'s Places,
    front: &'s FrontModule<'a>,
    optimised: &'s SitedModule<'a>,
    structured: &'s Outline<'a>,
    assembly: &'s SitedAssembly<'s>,
    /// Those of that assembly.
    functions: &'s FxHashMap<&'a str, &'s FinalFunction<'a>>,
    own_text: &'a str,
}

/// What is found in one function.
struct Found {
    copies: Vec<FoundCopy>,
    runtime_calls: Vec<RuntimeCall>,
    /// The followed code has the jumps and selects of the user's own.
    is_faithful: bool,
}

/// The branches, as their copies come in.
struct Collector<'s> {
    path: &'s str,
    branches: Vec<Branch>,
    places: &'s Places,
    functions: &'s [SurveyedFunction],
    added: FxHashMap<Location, BranchId>,
}

impl Survey {
    pub fn new(tagged: Tagged, compiled: &Compiled<'_>, show_path: ShowPath<'_>) -> Self {
        let Tagged { triple, branches, mut functions, .. } = tagged;
        let sites = &Sites::default();
        let places = &places_of(&branches);
        let optimised = &SitedModule::new(compiled.optimised_ir, sites, show_path);
        let in_ir: FxHashMap<_, _> = optimised.outline.functions().map(|it| (it.symbol(), it)).collect();
        for function in &mut functions {
            function.is_final = in_ir.contains_key(function.symbol.as_str());
        }
        let read = |assembly| FinalCode::read_for(assembly, &triple, in_ir.keys().map(String::as_str));
        let codes: Vec<_> = compiled.assemblies.iter().map(|texts| texts.map(read)).collect();
        let mut collector =
            Collector { path: compiled.path, branches, places, functions: &functions, added: FxHashMap::default() };
        let has_no_code = codes.iter().all(|[followed, _]| followed.functions.is_empty());
        let is_unreadable = has_no_code && in_ir.values().any(|function| !function.is_discardable());
        if codes.is_empty() || is_unreadable || Architecture::of(&triple) == Architecture::Unknown {
            let (note, cause) =
                if codes.is_empty() { (Note::LinkDecides, LINK_DECIDES) } else { (Note::Unreadable, UNREADABLE) };
            let branches = collector.all_unknown(&note);
            return Self { triple, branches, functions, notes: vec![cause.into()], ..Self::default() };
        }
        let front = &FrontModule::new(SitedModule::new(compiled.front_ir, sites, show_path), sites, places);
        let structured = &Outline::new(compiled.structured_ir);
        let mut differing = Vec::new();
        let mut runtime_calls = Vec::new();
        for ([followed, users], [followed_text, own_text]) in codes.iter().zip(compiled.assemblies) {
            let assembly = &SitedAssembly::new(followed_text, followed, sites, show_path);
            let architecture = Architecture::of(&triple);
            let functions = &followed.by_symbol();
            let sources =
                Sources { architecture, sites, places, front, optimised, structured, assembly, functions, own_text };
            let users = users.by_symbol();
            for function in followed.functions.iter().filter(|function| !is_kernel_body(function.symbol)) {
                let users = users.get(function.symbol).copied();
                let ir = |symbol: &str| in_ir.get(symbol).copied();
                let merged = function.aliases.iter().filter_map(|alias| Some((*alias, ir(alias)?)));
                let Found { mut copies, runtime_calls: calls, is_faithful } =
                    sources.copies_in(function, users, ir(function.symbol), merged.collect());
                runtime_calls.extend(calls);
                if calls_only(function, &in_ir) {
                    let lost = copies.iter_mut().filter(|it| it.copy.origin.is_some() && it.copy.form == Form::None);
                    lost.for_each(|it| it.copy.make_unknown(Note::MergedFunction));
                }
                differing.extend((!is_faithful).then_some(function.symbol));
                collector.add(copies);
            }
        }
        let differs = |first: &&str| {
            let (count, first) = (plural(differing.len(), "function"), demangle(first));
            format!(
                "Following the branches changes the jumps or selects of {count}, such as {first}; their forms are unknown."
            )
        };
        let notes = differing.first().map(differs).into_iter().collect();
        let branches = collector.finish();
        Self { triple, inlined: inlined_branches(&branches), branches, functions, runtime_calls, notes }
    }
}

impl<'a> Sources<'_, 'a> {
    fn function<'s>(&'s self, ir: &Item<'a>) -> OptimisedFunction<'s, 'a> {
        let frames = Frames::new(self.front, self.optimised, self.sites, ir.name);
        let mut function = OptimisedFunction::new(ir, self.optimised, frames, self.places);
        deciders::find_deciders(&mut function);
        deciders::count_lent_parts(&mut function);
        takeover::find_takeovers(&mut function);
        deciders::name_inlined_parts(&mut function);
        compares::name_parts_of_deciders(&mut function);
        deciders::mark_masks(&mut function);
        function
    }

    /// `merged` are the functions that LLVM found to be the same as this one, and made aliases of it.
    fn copies_in(
        &self,
        followed: &FinalFunction<'a>,
        users: Option<&FinalFunction<'a>>,
        ir: Option<&Item<'a>>,
        merged: Vec<(&str, &Item<'a>)>,
    ) -> Found {
        let symbol = followed.symbol;
        let function = ir.map(|ir| self.function(ir));
        let code = &FinalFlow::new(followed, self.assembly, self.architecture);
        // Line numbers can move registers and swap neighbours.
        let in_own = users.map(|users| conditionals_of(users, self.architecture)).unwrap_or_default();
        let [jumps, own_jumps] = [&code.conditionals, &in_own]
            .map(|all| all.iter().filter(|(_, it)| it.form == Form::Branch).collect::<Vec<_>>());
        let mnemonics = [&jumps, &own_jumps].map(|all| all.iter().map(|(_, it)| it.instruction.mnemonic()));
        let [mnemonics, own_mnemonics] = mnemonics;
        let has_its_jumps = users.is_some() && mnemonics.eq(own_mnemonics);
        let has_its_selects = code.conditionals.len() == in_own.len();
        let own_jumps = own_jumps.iter().map(|(at, jump)| Jump {
            at: *at,
            instruction: jump.instruction.spelt(),
            is_indirect: jump.is_multiway,
            address: None,
            sources: None,
            block: if self.architecture == Architecture::Amdgpu {
                block_number(self.own_text, jump.instruction.text)
            } else {
                None
            },
        });
        let structured =
            function.as_ref().and_then(|it| StructuredFunction::new(self.structured.function(symbol)?, it));
        let leads = &match self.architecture {
            Architecture::Amdgpu => gpu_jumps::leads(structured.as_ref(), code),
            _ => FxHashMap::default(),
        };
        let Origins { choices: origins, guessed, possible, square_roots } = match &function {
            Some(function) => origins(function, code, leads),
            None => Origins { choices: vec![Vec::new(); code.conditionals.len()], ..Origins::default() },
        };
        let finder = function.as_ref().zip(ir).map(|(function, ir)| SourceFinder::new(function, ir, code, &origins));
        let symbols = [symbol].into_iter().chain(merged.iter().map(|(alias, _)| *alias));
        let calls_of = |symbol| finder.iter().flat_map(move |finder| finder.runtime_calls(symbol, self.functions));
        let runtime_calls = symbols.flat_map(calls_of).collect();
        let with_sources = |((position, _), jump): (&&(usize, _), Jump)| {
            let at = code.conditionals.partition_point(|(other, _)| other < position);
            (*position, Jump { sources: finder.as_ref().map(|finder| finder.of_jump(at)), ..jump })
        };
        let accounts = Accounts {
            symbol: symbol.into(),
            architecture: self.architecture,
            function: function.as_ref(),
            code,
            origins: &origins,
            guessed: &guessed,
            possible: &possible,
            square_roots: &square_roots,
            leads,
            masking_choices: &structured.map(|it| it.masking_choices()).unwrap_or_default(),
            own_jumps: &jumps.iter().zip(own_jumps.clone()).map(with_sources).collect(),
        };
        let mut copies = accounts.copies();
        for (alias, ir) in merged {
            let alike = self.function(ir);
            let has_its_choices = function.as_ref().is_some_and(|it| it.choices.len() == alike.choices.len());
            let no_origins = vec![Vec::new(); origins.len()];
            let origins = if has_its_choices { &origins } else { &no_origins };
            for mut found in (Accounts { symbol: alias.into(), function: Some(&alike), origins, ..accounts }).copies() {
                // The code has the other function's lines.
                found.copy.ways = None;
                if !has_its_choices && found.copy.form == Form::None {
                    found.copy.make_unknown(Note::MergedFunction);
                }
                copies.push(found);
            }
        }
        for FoundCopy { copy, shared_with, .. } in &mut copies {
            if !has_its_jumps || !has_its_selects && copy.form != Form::Branch {
                shared_with.clear();
                copy.make_unknown(Note::FollowingChangesIt);
            }
        }
        if !has_its_jumps {
            copies.extend(own_jumps.map(|jump| unowned(symbol, jump)));
        }
        Found { copies, runtime_calls, is_faithful: has_its_jumps && has_its_selects }
    }
}

/// Where aliases cannot be used, a function that is the same as another becomes a call of it.
fn calls_only(function: &FinalFunction<'_>, in_ir: &FxHashMap<String, &Item<'_>>) -> bool {
    const LONGEST_THUNK: usize = 4;
    let names_a_function = |call: &Instruction<'_>| {
        let callee = call.operands().split('@').next().unwrap_or("");
        in_ir.contains_key(callee) || callee.strip_prefix('_').is_some_and(|callee| in_ir.contains_key(callee))
    };
    let has_a_jump =
        in_ir.get(function.symbol).is_some_and(|ir| ir.text.contains("\n  br i1 ") || ir.text.contains(" = select "));
    has_a_jump
        && function.instructions.len() <= LONGEST_THUNK
        && function.instructions.last().is_some_and(names_a_function)
}

/// From `.LBB0_4:` or `; %bb.4:`, whichever is the last before an instruction.
fn block_number(assembly: &str, instruction: &str) -> Option<u32> {
    let before = &assembly[..Span::of(assembly, instruction).start as usize];
    before.lines().rev().find_map(|line| {
        let label = line.trim_start_matches(['.', 'L']).strip_prefix("BB").and_then(|it| Some(it.split_once('_')?.1));
        leading_number(label.or_else(|| line.strip_prefix("; %bb."))?)
    })
}

fn unowned(symbol: &str, jump: Jump) -> FoundCopy {
    let mut copy = BranchCopy::new(symbol, Form::Branch, Some(Note::NotFollowed));
    copy.instruction = Some(jump.instruction.clone());
    copy.jumps.push(jump);
    FoundCopy::new(Owner::Added { place: None, is_carried: false }, copy)
}

impl Collector<'_> {
    fn add(&mut self, copies: Vec<FoundCopy>) {
        for FoundCopy { owner, mut copy, shared_with, split_from } in copies {
            let id = match owner {
                Owner::Written(id) => id,
                Owner::Added { place, is_carried } => self.added_at(place, is_carried, &copy),
            };
            copy.shared_with = shared_with.iter().map(|other| self.branches[other.index()].location.clone()).collect();
            if let Some(split) = &mut copy.split {
                split.whole = split_from.map(|whole| self.branches[whole.index()].location.clone());
            }
            copy.calls.retain(|call| !self.is_call_of_a_kernel_body(call));
            self.branches[id.index()].copies.push(copy);
        }
    }

    /// An OpenCL kernel calls its own body, from the line that it starts on.
    fn is_call_of_a_kernel_body(&self, call: &Location) -> bool {
        let bodies = self.functions.iter().filter(|function| function.symbol.is_kernel_body());
        bodies.filter_map(|body| body.location.as_ref()).any(|start| start.has_line_of(call))
    }

    /// Code with no line at all stands at the start of its function, or else of the file.
    fn added_at(&mut self, place: Option<Location>, mut is_carried: bool, copy: &BranchCopy) -> BranchId {
        let start = || self.functions.iter().find(|function| function.symbol == copy.symbol)?.location.clone();
        let mut place = place.or_else(start).unwrap_or(Location { path: self.path.into(), line: 1, column: 0 });
        if let Some(written) = self.places.branch_at(&place) {
            // At -O0 the IR is not seen after inlining, so the code has sites that it lacks.
            if is_carried && copy.note.is_none() {
                return written;
            }
            place = self.branches[written.index()].location.clone();
            is_carried = false;
        }
        let new_id = BranchId(self.branches.len() as u32);
        let id = *self.added.entry(place.clone()).or_insert(new_id);
        if id == new_id {
            self.branches.push(Branch::new(place.clone(), Kind::Added));
        }
        let branch = &mut self.branches[id.index()];
        if branch.defined_in.last() != Some(&copy.symbol) {
            branch.defined_in.push(copy.symbol.clone());
        }
        if is_carried && branch.places.is_empty() {
            branch.places.push(place);
        }
        id
    }

    fn all_unknown(mut self, note: &Note) -> Vec<Branch> {
        for branch in &mut self.branches {
            branch.copies = vec![BranchCopy::new(branch.function(), Form::Unknown, Some(note.clone()))];
        }
        self.branches
    }

    fn finish(mut self) -> Vec<Branch> {
        for at in 0..self.branches.len() {
            if let Some(first) = self.branches[at].shares {
                self.branches[at].copies = self.branches[first.index()].copies.clone();
            }
            let branch = &mut self.branches[at];
            if branch.places.is_empty() && !branch.is_added() {
                branch.copies = vec![BranchCopy::new(branch.function(), Form::Unknown, Some(Note::TooManyOnItsLine))];
            } else if branch.copies.is_empty() {
                branch.copies = vec![BranchCopy::new(branch.function(), Form::None, Some(Note::NoCodeLeft))];
            }
        }
        self.branches
    }
}
