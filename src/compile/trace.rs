//! Reading a compile's change log: which pass did what to which branch.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::conditionals::{self, Conditional};
use super::excerpt::{ExcerptLine, IndexedDump};
use super::known_passes::{
    Clue, KnownPass, Motive, PassRun, Remark, Situation, Trait, command_line_name, known_pass, pass_with,
};
use super::loop_passes::steps_between;
use super::occurrence::{Descent, Occurrence, Tally, survivors};
use super::{CallPath, StableNodeIds};
use crate::model::{BranchId, Form, Location, Places, Symbol};
use crate::stages::INLINER_IS_DONE;
use crate::syntax::dumps::{Dump, dumps};
use crate::syntax::ir::outline::Outline;
use crate::text::lines_of;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Event {
    pub function: Symbol,
    /// None for a change that the log shows, but not who made it.
    pub pass: Option<String>,
    pub branch: BranchId,
    pub calls: CallPath,
    pub before: Tally,
    pub after: Tally,
    /// The instructions that those count. Where only their names change, the tallies are the same.
    pub descent: Descent,
    /// Once it is narrowed to one of several copies: the blocks that this one may be in before the pass.
    pub own_blocks: Option<Vec<String>>,
    /// How many of the changes to these instructions that are listed before it were made after it.
    pub seen_late_by: usize,
    /// It comes after the last inlining, and so stays within its function.
    pub is_late: bool,
    pub is_in_machine_code: bool,
    /// Jumps were threaded before it. That may have led some ways past this branch, which no tally shows.
    pub follows_threading: bool,
    /// The number of the link's module that it is in. None before the link.
    pub module: Option<usize>,
    pub clue: Option<Clue>,
    /// The code round the branch, before the pass and after it.
    pub excerpts: [Vec<ExcerptLine>; 2],
}

impl Event {
    /// As a change to just these of the instructions that there were before it.
    pub fn narrowed(&self, [before, after]: [Tally; 2], own: &[&Occurrence], clue: Option<Clue>) -> Self {
        let has_others = own.len() < self.descent.before.len();
        Self {
            function: self.function.clone(),
            pass: self.pass.clone(),
            calls: self.calls.clone(),
            before,
            after,
            descent: Descent::default(),
            own_blocks: has_others.then(|| own.iter().map(|occurrence| occurrence.block.clone()).collect()),
            clue: clue.or(self.clue),
            excerpts: self.excerpts.clone(),
            ..*self
        }
    }

    pub fn known_pass(&self) -> &'static KnownPass {
        known_pass(self.pass.as_deref())
    }

    pub fn is_by(&self, kind: Trait) -> bool {
        self.known_pass().has(kind)
    }

    pub fn is_in_the_back_end(&self) -> bool {
        self.is_in_machine_code || self.is_by(Trait::InBackEndIr)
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

/// Every change to the form, the number or the names of a branch's copies in some functions, in the compiler's order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Trace {
    pub functions: BTreeSet<Symbol>,
    pub events: Vec<Event>,
    pub remarks: Vec<Remark>,
    /// For each function that a link gives its code: the number of its module there.
    pub modules: BTreeMap<Symbol, usize>,
    /// The functions that came out otherwise than in the program, so that their events are not its.
    pub unfaithful: BTreeSet<Symbol>,
    /// Its functions have too much code to be logged, so it has no events.
    pub is_refused: bool,
}

/// By the branch, and the calls that have brought it in.
type Occurrences = BTreeMap<(BranchId, CallPath), Vec<Occurrence>>;

struct Reader<'a> {
    places: &'a Places,
    node_ids: Option<&'a StableNodeIds>,
    trace: Trace,
    states: FxHashMap<Symbol, Occurrences>,
    /// Each function's IR, as it was last dumped.
    bodies: FxHashMap<Symbol, &'a str>,
    dumps: FxHashMap<Symbol, IndexedDump<'a>>,
    /// The function that the optimiser is at, and the number of the anchor there. A loop's dump has neither.
    function: Symbol,
    anchor: u32,
    loop_before: Option<(Occurrences, IndexedDump<'a>)>,
    /// The passes that have changed or deleted a loop since the last dump of the whole function.
    loop_passes: Vec<String>,
    /// The position of the first event since that dump.
    first_loop_event: usize,
    is_late: bool,
    has_threaded: bool,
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
            first_loop_event: 0,
            is_late: false,
            has_threaded: false,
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
        self.is_refused |= other.is_refused;
    }

    /// Goes on with the trace of a module of the link, which gives their code to the functions `defined`.
    pub fn add_module(&mut self, other: Self, module: usize, defined: impl IntoIterator<Item = Symbol>) {
        self.events.extend(other.events.into_iter().map(|event| Event { module: Some(module), ..event }));
        self.remarks.extend(other.remarks);
        self.is_refused |= other.is_refused;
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
        for function in Outline::new(dump.text).functions() {
            self.function = function.symbol().into();
            if !self.trace.functions.contains(&self.function) || self.machine_functions.contains(&self.function) {
                continue;
            }
            self.anchor = StableNodeIds::anchor_in(function.head()).unwrap_or(self.anchor);
            let maker = if dump.is_before { None } else { Some(pass.clone()) };
            self.has_threaded |= maker.as_deref() == pass_with(Motive::SettledOnEachPath);
            let conditionals = self.ir_conditionals(function.body());
            self.owners_by_block.insert(
                self.function.clone(),
                conditionals::owners_by_block(&conditionals, &conditionals::owners(&conditionals)),
            );
            let first_event = self.trace.events.len();
            self.record_function(function.body(), &conditionals, maker);
            let before = self.bodies.insert(self.function.clone(), function.body());
            self.add_clues(first_event, before.unwrap_or(""), function.body());
        }
        self.loop_passes.clear();
        self.first_loop_event = self.trace.events.len();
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
        let lines = lines_of(text).filter(|line| line.starts_with("remark: ") || line.starts_with("note: "));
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
        let now = self.occurrences(&conditionals);
        let indexed = IndexedDump::new(code, &conditionals, false);
        if dump.is_before {
            // An earlier pass, on another loop, may have changed this one.
            let whole = self.dumps.remove(&self.function).unwrap_or_default();
            self.record_part(&now, now.clone(), None, [&whole, &indexed]);
            self.dumps.insert(self.function.clone(), whole);
            self.loop_before = Some((now, indexed));
            return;
        }
        let Some((before, indexed_before)) = self.loop_before.take() else { return };
        self.record_part(&before, now, Some(&pass), [&indexed_before, &indexed]);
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
        self.record_state(self.occurrences(conditionals), pass.as_deref(), [&before, &after]);
        self.dumps.insert(self.function.clone(), after);
    }

    /// Takes `now` as the current function's state. Its first state is no change.
    fn record_state(&mut self, now: Occurrences, pass: Option<&str>, dumps: [&IndexedDump<'_>; 2]) {
        if let Some(state) = self.states.get(&self.function) {
            for key in state.keys().chain(now.keys()).collect::<BTreeSet<_>>() {
                let change = [state, &now].map(|all| all.get(key).map_or(&[][..], Vec::as_slice));
                self.trace.events.extend(self.events(key, change, pass, dumps));
            }
        }
        self.states.insert(self.function.clone(), now);
    }

    /// Puts `now` in the place of `before`, which are a part of the current function's state.
    fn record_part(
        &mut self,
        before: &Occurrences,
        now: Occurrences,
        pass: Option<&str>,
        dumps: [&IndexedDump<'_>; 2],
    ) {
        let Some(mut state) = self.states.remove(&self.function) else { return };
        for key in before.keys().chain(now.keys()).collect::<BTreeSet<_>>() {
            let [known, old, new] = [&state, before, &now].map(|all| all.get(key).map_or(&[][..], Vec::as_slice));
            let outside = known.iter().zip(survivors(old, known)).filter(|(_, same)| same.is_none());
            let after: Vec<_> = outside.map(|(occurrence, _)| occurrence).chain(new).cloned().collect();
            self.trace.events.extend(self.events(key, [known, &after], pass, dumps));
            state.insert(key.clone(), after);
        }
        self.states.insert(self.function.clone(), state);
    }

    fn events(
        &self,
        key: &(BranchId, CallPath),
        [before, after]: [&[Occurrence]; 2],
        pass: Option<&str>,
        dumps: [&IndexedDump<'_>; 2],
    ) -> Vec<Event> {
        if pass.is_some() || before == after {
            return Vec::from_iter(self.event(key, [before, after], pass, dumps));
        }
        let steps = steps_between(before, after, &self.loop_passes);
        let states = std::iter::once(before).chain(steps.iter().map(|(_, state)| state.as_slice()));
        let mut events = Vec::new();
        for (before, (pass, after)) in states.zip(&steps) {
            let Some(mut event) = self.event(key, [before, after], *pass, dumps) else { continue };
            // A loop is rotated before anything else is done to it, but its dumps do not show the jump before it.
            if event.known_pass().copies_for(Motive::Rotated) {
                let is_its = |other: &&Event| (other.branch, &other.calls) == (key.0, &key.1);
                event.seen_late_by = self.trace.events[self.first_loop_event..].iter().filter(is_its).count();
            }
            events.push(event);
        }
        events
    }

    /// The names of an only occurrence are of no use, so a change to those alone is none.
    fn event(
        &self,
        (branch, calls): &(BranchId, CallPath),
        [before, after]: [&[Occurrence]; 2],
        pass: Option<&str>,
        dumps: [&IndexedDump<'_>; 2],
    ) -> Option<Event> {
        let has_its_tallies = before.iter().map(|it| it.tally).eq(after.iter().map(|it| it.tally));
        if has_its_tallies && (before.len() < 2 || before.iter().all(|occurrence| after.contains(occurrence))) {
            return None;
        }
        // The log does not show an inlining that changes which functions call each other in a circle.
        let may_be_an_inlining = if pass.is_none() { !self.is_late } else { known_pass(pass).has(Trait::Inlines) };
        Some(Event {
            function: self.function.clone(),
            pass: pass.map(String::from),
            branch: *branch,
            calls: calls.clone(),
            before: Tally::sum(before),
            after: Tally::sum(after),
            descent: Descent::between(before.into(), after.into(), may_be_an_inlining),
            own_blocks: None,
            seen_late_by: 0,
            is_late: self.is_late,
            follows_threading: self.has_threaded,
            is_in_machine_code: self.machine_functions.contains(&self.function),
            module: None,
            clue: None,
            excerpts: if has_its_tallies { Default::default() } else { dumps.map(|it| it.excerpt(*branch, calls)) },
        })
    }

    fn occurrences(&self, conditionals: &[Conditional<&str>]) -> Occurrences {
        let mut occurrences = Occurrences::new();
        for (conditional, owner) in conditionals.iter().zip(conditionals::owners(conditionals)) {
            let Some(owner) = owner else { continue };
            let occurrence = Occurrence::new(conditional);
            let parts = conditional.tests.iter().filter(|&&test| test != owner && conditional.is_combined);
            for &test in BTreeSet::from_iter(parts) {
                let mut part = occurrence.clone();
                part.tally = Tally { joined_to: Some(owner), ..Tally::default() };
                occurrences.entry(self.key_of(test, conditional)).or_default().push(part);
            }
            occurrences.entry(self.key_of(owner, conditional)).or_default().push(occurrence);
        }
        occurrences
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
