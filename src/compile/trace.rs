//! Reading a compile's change log: which pass did what to which branch.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::conditionals::{self, Conditional};
use super::excerpt::{ExcerptLine, IndexedDump};
use super::known_passes::{Clue, KnownPass, PassRun, Remark, Situation, Trait, command_line_name, known_pass};
use super::{CallPath, StableNodeIds};
use crate::model::{BranchId, Form, Location, Places, Symbol};
use crate::stages::INLINER_IS_DONE;
use crate::syntax::dumps::{Dump, dumps};
use crate::syntax::ir::outline::Outline;

/// What there is of one branch in one function, by way of one series of calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub jumps: u32,
    pub selects: u32,
    /// Those of the jumps that are still switches.
    pub switches: u32,
    /// Those of the jumps that go to another function.
    pub tail_calls: u32,
    /// How many of them all carry a hint. Only IR shows that.
    pub hints: u32,
    /// The branch whose condition its test is a part of.
    pub joined_to: Option<BranchId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Event {
    pub function: Symbol,
    /// None for a change that the log shows, but not who made it.
    pub pass: Option<String>,
    pub branch: BranchId,
    pub calls: CallPath,
    pub before: Tally,
    pub after: Tally,
    /// It comes after the last inlining, and so stays within its function.
    pub is_late: bool,
    pub is_in_machine_code: bool,
    /// The number of the link's module that it is in. None before the link.
    pub module: Option<usize>,
    pub clue: Option<Clue>,
    /// The code round the branch, before the pass and after it.
    pub excerpts: [Vec<ExcerptLine>; 2],
}

impl Event {
    pub fn known_pass(&self) -> &'static KnownPass {
        known_pass(self.pass.as_deref())
    }

    pub fn is_by(&self, kind: Trait) -> bool {
        self.known_pass().has(kind)
    }

    pub fn situation(&self) -> Option<Situation> {
        let Event { before, after, .. } = *self;
        if after.tail_calls > before.tail_calls {
            Some(Situation::NewTailCall)
        } else if after.jumps > before.jumps && after.selects < before.selects {
            Some(Situation::SelectToJump)
        } else if after.jumps > 0 && before.form() == Form::None {
            Some(Situation::NewJump)
        } else if after.jumps > before.jumps && before.switches == 0 {
            Some(Situation::CopiedJump)
        } else if after.selects > before.selects {
            Some(Situation::NewSelect)
        } else if after.form() == Form::None && after.joined_to.is_none() {
            Some(Situation::Removed)
        } else {
            None
        }
    }

    pub fn loses_hint(&self) -> bool {
        !self.is_in_machine_code && self.before.hints > 0 && self.after.hints == 0 && self.after.form() != Form::None
    }
}

/// Every change to the form or the number of a branch's copies in some functions, in the compiler's order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Trace {
    pub functions: BTreeSet<Symbol>,
    pub events: Vec<Event>,
    pub remarks: Vec<Remark>,
    /// For each function that a link gives its code: the number of its module there.
    pub modules: BTreeMap<Symbol, usize>,
    /// The functions that came out otherwise than in the program, so that their events are not its.
    pub unfaithful: BTreeSet<Symbol>,
}

type Tallies = BTreeMap<(BranchId, CallPath), Tally>;

impl Tally {
    pub fn count(self, form: Form) -> u32 {
        match form {
            Form::Branch => self.jumps,
            Form::Select => self.selects,
            Form::None => u32::from(self.jumps + self.selects == 0),
            Form::Unknown => 0,
        }
    }

    pub fn form(self) -> Form {
        [Form::Branch, Form::Select].into_iter().find(|&form| self.count(form) > 0).unwrap_or(Form::None)
    }
}

struct Reader<'a> {
    places: &'a Places,
    node_ids: Option<&'a StableNodeIds>,
    trace: Trace,
    states: FxHashMap<Symbol, Tallies>,
    /// Each function's IR, as it was last dumped.
    bodies: FxHashMap<Symbol, &'a str>,
    dumps: FxHashMap<Symbol, IndexedDump<'a>>,
    /// The function that the optimiser is at, and the number of the anchor there. A loop's dump has neither.
    function: Symbol,
    anchor: u32,
    loop_before: Option<(Tallies, IndexedDump<'a>)>,
    /// The passes that have changed or deleted a loop since the last dump of the whole function.
    loop_passes: Vec<String>,
    is_late: bool,
    machine_functions: BTreeSet<Symbol>,
    /// For each function, as its latest IR has them.
    owners_by_block: FxHashMap<Symbol, FxHashMap<String, BranchId>>,
}

impl Trace {
    /// Without `node_ids`, the log has each instruction's location in a comment.
    pub fn read(log: &str, functions: BTreeSet<Symbol>, places: &Places, node_ids: Option<&StableNodeIds>) -> Self {
        let mut reader = Reader {
            places,
            node_ids,
            trace: Self { functions, ..Self::default() },
            states: FxHashMap::default(),
            bodies: FxHashMap::default(),
            dumps: FxHashMap::default(),
            function: Symbol::default(),
            anchor: 0,
            loop_before: None,
            loop_passes: Vec::new(),
            is_late: false,
            machine_functions: BTreeSet::new(),
            owners_by_block: FxHashMap::default(),
        };
        for dump in dumps(log) {
            reader.read(&dump);
            reader.read_remarks(dump.text);
        }
        reader.trace
    }

    /// Goes on with the trace of a compile whose code is left to the link, which may still inline all of it.
    pub fn add_before_link(&mut self, other: Self) {
        self.events.extend(other.events.into_iter().map(|event| Event { is_late: false, ..event }));
        self.remarks.extend(other.remarks);
    }

    /// Goes on with the trace of a module of the link, which gives their code to the functions `defined`.
    pub fn add_module(&mut self, other: Self, module: usize, defined: impl IntoIterator<Item = Symbol>) {
        self.events.extend(other.events.into_iter().map(|event| Event { module: Some(module), ..event }));
        self.remarks.extend(other.remarks);
        self.unfaithful.extend(other.unfaithful);
        self.modules.extend(defined.into_iter().map(|symbol| (symbol, module)));
    }
}

impl<'a> Reader<'a> {
    fn read(&mut self, dump: &Dump<'a>) {
        let pass = command_line_name(dump.pass);
        self.is_late |= pass == INLINER_IS_DONE;
        if let Some(function) = dump.machine_function() {
            let mut conditionals = conditionals::in_machine_code(dump.text, |line| self.branch_in_comment(line));
            if let Some(owners) = self.owners_by_block.get(function) {
                conditionals::assign_by_block(&mut conditionals, owners);
            }
            self.function = function.into();
            self.is_late = true;
            self.machine_functions.insert(function.into());
            let first_event = self.trace.events.len();
            self.record_function(dump.text, &conditionals, if dump.is_before { None } else { Some(pass) });
            return self.add_clues(first_event, "", dump.text);
        }
        if dump.unit.contains("invalidated") || dump.pass.contains("invalidated") {
            // One that has replaced its loop is the likeliest to have changed the code round it.
            self.loop_passes.insert(0, command_line_name(dump.pass.split(' ').next().unwrap_or("")));
            return;
        }
        if dump.text.trim_start().starts_with("; Preheader:") || dump.text.starts_with("; Loop:") {
            return self.read_loop(dump, pass);
        }
        // A title with no code says that a pass changed nothing.
        if !dump.text.contains("define ") {
            return;
        }
        let loop_passes = std::mem::take(&mut self.loop_passes);
        for function in Outline::new(dump.text).functions() {
            self.function = function.symbol().into();
            if !self.trace.functions.contains(&self.function) || self.machine_functions.contains(&self.function) {
                continue;
            }
            self.anchor = StableNodeIds::anchor_in(function.head()).unwrap_or(self.anchor);
            let maker = if dump.is_before { None } else { Some(pass.clone()) };
            let conditionals = self.ir_conditionals(function.body());
            self.owners_by_block.insert(
                self.function.clone(),
                conditionals::owners_by_block(&conditionals, &conditionals::owners(&conditionals)),
            );
            let first_event = self.trace.events.len();
            self.record_function(function.body(), &conditionals, maker);
            for event in self.trace.events[first_event..].iter_mut().filter(|event| event.pass.is_none()) {
                event.pass = loop_pass_behind(event, &loop_passes);
            }
            let before = self.bodies.insert(self.function.clone(), function.body());
            self.add_clues(first_event, before.unwrap_or(""), function.body());
        }
    }

    /// For the events from `first` on, which are of one pass on one function.
    fn add_clues(&mut self, first: usize, before: &str, after: &str) {
        let Some(Event { pass: Some(pass), is_in_machine_code, .. }) = self.trace.events.get(first) else { return };
        let possible = known_pass(Some(pass)).clues;
        let clues = if *is_in_machine_code {
            PassRun { possible, before, after, identify: &|line| self.branch_in_comment(line) }.clues_in_machine_code()
        } else {
            PassRun { possible, before, after, identify: &|instruction| self.branch_of(instruction) }.clues_in_ir()
        };
        for event in &mut self.trace.events[first..] {
            event.clue = clues.get(&event.branch).copied();
        }
    }

    /// A remark is printed as its pass runs, and so follows a dump of its function. rustc's come at the end.
    fn read_remarks(&mut self, text: &str) {
        let lines = text.lines().filter(|line| line.starts_with("remark: ") || line.starts_with("note: "));
        for mut remark in lines.filter_map(Remark::read) {
            if self.node_ids.is_some() {
                remark.function = Some(self.function.to_string());
            }
            self.trace.remarks.push(remark);
        }
    }

    /// A loop's dump shows only a part of its function, so what counts is the difference from the dump before.
    fn read_loop(&mut self, dump: &Dump<'a>, pass: String) {
        if let Some((_, function)) = dump.unit.split_once(" in function ") {
            self.function = function.into();
        }
        // Which blocks are its exits may change, and their code is another's.
        let code = dump.text.split("; Exit blocks").next().unwrap_or(dump.text);
        let conditionals = self.ir_conditionals(code);
        let now = self.tallies(&conditionals);
        let indexed = IndexedDump::new(code, &conditionals, false);
        if dump.is_before {
            self.loop_before = Some((now, indexed));
            return;
        }
        let Some((before, indexed_before)) = self.loop_before.take() else { return };
        let Some(state) = self.states.get(&self.function) else { return };
        let mut state = state.clone();
        for branch in before.keys().chain(now.keys()).collect::<BTreeSet<_>>() {
            let [old, new] = [&before, &now].map(|tallies| tallies.get(branch).copied().unwrap_or_default());
            let tally = state.entry(branch.clone()).or_default();
            tally.jumps = (tally.jumps + new.jumps).saturating_sub(old.jumps);
            tally.selects = (tally.selects + new.selects).saturating_sub(old.selects);
            tally.switches = (tally.switches + new.switches).saturating_sub(old.switches);
            tally.hints = (tally.hints + new.hints).saturating_sub(old.hints);
        }
        self.record_state(state, Some(pass.clone()), [&indexed_before, &indexed]);
        // What it did outside the loop shows only in the next dump of the whole function.
        self.loop_passes.push(pass);
    }

    fn ir_conditionals<'c>(&self, code: &'c str) -> Vec<Conditional<&'c str>> {
        conditionals::in_ir(code, |instruction| self.branch_of(instruction))
    }

    fn branch_of(&self, instruction: &str) -> Option<BranchId> {
        let listed = self.node_ids.and_then(|node_ids| node_ids.branch_of(instruction, self.anchor));
        listed.or_else(|| self.branch_in_comment(instruction))
    }

    /// From a comment such as `; a.c:3:7 @[ a.c:9:2 ]`.
    fn branch_in_comment(&self, line: &str) -> Option<BranchId> {
        let (_, comment) = line.rsplit_once("; ")?;
        let place = comment.split(" @[").next()?.split(" line no:").next()?;
        self.places.branch_at(&Location::parse(place)?)
    }

    fn record_function(&mut self, code: &'a str, conditionals: &[Conditional<&str>], pass: Option<String>) {
        let before = self.dumps.remove(&self.function).unwrap_or_default();
        let after = IndexedDump::new(code, conditionals, self.machine_functions.contains(&self.function));
        self.record_state(self.tallies(conditionals), pass, [&before, &after]);
        self.dumps.insert(self.function.clone(), after);
    }

    /// Takes `now` as the current function's state. Its first state is no change.
    fn record_state(&mut self, now: Tallies, pass: Option<String>, dumps: [&IndexedDump<'_>; 2]) {
        if let Some(state) = self.states.get(&self.function) {
            for key @ &(branch, ref calls) in state.keys().chain(now.keys()).collect::<BTreeSet<_>>() {
                let [before, after] = [state, &now].map(|tallies| tallies.get(key).copied().unwrap_or_default());
                if before != after {
                    self.trace.events.push(Event {
                        function: self.function.clone(),
                        pass: pass.clone(),
                        branch,
                        calls: calls.clone(),
                        before,
                        after,
                        is_late: self.is_late,
                        is_in_machine_code: self.machine_functions.contains(&self.function),
                        module: None,
                        clue: None,
                        excerpts: dumps.map(|indexed| indexed.excerpt(branch, calls)),
                    });
                }
            }
        }
        self.states.insert(self.function.clone(), now);
    }

    fn tallies(&self, conditionals: &[Conditional<&str>]) -> Tallies {
        let mut tallies = Tallies::new();
        for (conditional, owner) in conditionals.iter().zip(conditionals::owners(conditionals)) {
            let Some(owner) = owner else { continue };
            let tally = tallies.entry(self.key_of(owner, conditional)).or_default();
            tally.jumps += u32::from(conditional.form == Form::Branch);
            tally.selects += u32::from(conditional.form == Form::Select);
            tally.switches += u32::from(conditional.instruction.starts_with("switch "));
            tally.tail_calls += u32::from(conditional.is_tail_call);
            tally.hints += u32::from(conditionals::has_hint(conditional.instruction));
            for &test in conditional.tests.iter().filter(|&&test| test != owner && conditional.is_combined) {
                tallies.entry(self.key_of(test, conditional)).or_default().joined_to = Some(owner);
            }
        }
        for tally in tallies.values_mut().filter(|tally| tally.form() != Form::None) {
            tally.joined_to = None;
        }
        tallies
    }

    /// An instruction that has lost the branch's location goes to the copy of it that was nearest before.
    fn key_of(&self, branch: BranchId, conditional: &Conditional<&str>) -> (BranchId, CallPath) {
        let calls = CallPath::in_comment(conditional.instruction);
        if self.branch_in_comment(conditional.instruction) == Some(branch) && conditional.carried == Some(branch) {
            return (branch, calls);
        }
        let known =
            self.states.get(&self.function).into_iter().flat_map(|state| state.range((branch, CallPath::default())..));
        let copies = known.map(|(key, _)| key).take_while(|(other, _)| *other == branch);
        let nearest = copies.max_by_key(|(_, known)| (*known == calls, known.shared_callers(&calls)));
        nearest.cloned().unwrap_or((branch, calls))
    }
}

/// For a change outside the loops that `passes` ran on. Only a pass that is known to copy code is blamed for more of it.
fn loop_pass_behind(event: &Event, passes: &[String]) -> Option<String> {
    let Event { before, after, .. } = event;
    let is_more = after.jumps > before.jumps || after.selects > before.selects;
    let copies = |pass: &&String| known_pass(Some(pass)).motives.iter().any(|(when, _)| *when == Situation::CopiedJump);
    passes.iter().find(|pass| !is_more || copies(pass)).cloned()
}
