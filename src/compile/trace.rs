//! Reading a compile's change log: which pass did what to which branch.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::StableNodeIds;
use super::excerpt::{ExcerptLine, Sight};
use super::marks::{self, Mark};
use super::pass_names::command_line_name;
use super::reasons::{Clue, Passage, Remark};
use crate::model::{BranchId, Form, Location, Places};
use crate::stages::INLINER_IS_DONE;
use crate::syntax::dumps::{Dump, dumps};
use crate::syntax::ir::outline::Outline;

/// What there is of one branch in one function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub jumps: u32,
    pub selects: u32,
    /// Those of the jumps that are still switches.
    pub switches: u32,
    /// How many of them all carry a hint. Only IR shows that.
    pub hints: u32,
    /// The branch whose condition its test is a part of.
    pub joined_to: Option<BranchId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Event {
    pub function: String,
    /// None for a change that the log shows, but not who made it.
    pub pass: Option<String>,
    pub branch: BranchId,
    pub before: Tally,
    pub after: Tally,
    /// It comes after the last inlining, and so stays within its function.
    pub is_late: bool,
    pub is_in_machine_code: bool,
    pub clue: Option<Clue>,
    /// The code round the branch, before the pass and after it.
    pub excerpts: [Vec<ExcerptLine>; 2],
}

impl Event {
    pub fn loses_hint(&self) -> bool {
        !self.is_in_machine_code && self.before.hints > 0 && self.after.hints == 0 && self.after.form() != Form::None
    }
}

/// Every change to the form or the number of a branch's copies in some functions, in the compiler's order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Trace {
    pub functions: BTreeSet<String>,
    pub events: Vec<Event>,
    pub remarks: Vec<Remark>,
}

type Tallies = BTreeMap<BranchId, Tally>;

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
    pins: Option<&'a StableNodeIds>,
    trace: Trace,
    states: FxHashMap<String, Tallies>,
    /// Each function's IR, as it was last dumped.
    bodies: FxHashMap<String, &'a str>,
    sights: FxHashMap<String, Sight<'a>>,
    /// The function that the optimiser is at, and the number of the anchor there. A loop's dump has neither.
    function: String,
    anchor: u32,
    loop_before: Option<(Tallies, Sight<'a>)>,
    /// A pass that has deleted its loop, and so is behind the next change that no dump claims.
    unseen_pass: Option<String>,
    is_late: bool,
    machine_functions: BTreeSet<String>,
    /// For each function, as its latest IR has them.
    owners_by_block: FxHashMap<String, FxHashMap<String, BranchId>>,
}

impl Trace {
    /// Without `pins`, the log has each instruction's location in a comment.
    pub fn read(log: &str, functions: BTreeSet<String>, places: &Places, pins: Option<&StableNodeIds>) -> Self {
        let mut reader = Reader {
            places,
            pins,
            trace: Self { functions, ..Self::default() },
            states: FxHashMap::default(),
            bodies: FxHashMap::default(),
            sights: FxHashMap::default(),
            function: String::new(),
            anchor: 0,
            loop_before: None,
            unseen_pass: None,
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
}

impl<'a> Reader<'a> {
    fn read(&mut self, dump: &Dump<'a>) {
        let pass = command_line_name(dump.pass);
        self.is_late |= pass == INLINER_IS_DONE;
        if let Some(function) = dump.machine_function() {
            let mut marks = marks::in_machine_code(dump.text, |line| self.branch_in_comment(line));
            if let Some(owners) = self.owners_by_block.get(function) {
                marks::adopt(&mut marks, owners);
            }
            self.function = function.into();
            self.is_late = true;
            self.machine_functions.insert(function.into());
            let first_event = self.trace.events.len();
            self.settle_function(dump.text, &marks, (!dump.is_before).then_some(pass));
            return self.add_clues(first_event, "", dump.text);
        }
        if dump.unit.contains("invalidated") || dump.pass.contains("invalidated") {
            self.unseen_pass = Some(command_line_name(dump.pass.split(' ').next().unwrap_or("")));
            return;
        }
        if dump.text.trim_start().starts_with("; Preheader:") || dump.text.starts_with("; Loop:") {
            return self.read_loop(dump, pass);
        }
        let unseen_pass = self.unseen_pass.take();
        for function in Outline::new(dump.text).functions() {
            self.function = function.symbol();
            if !self.trace.functions.contains(&self.function) || self.machine_functions.contains(&self.function) {
                continue;
            }
            self.anchor = StableNodeIds::anchor_in(function.head()).unwrap_or(self.anchor);
            let maker = if dump.is_before { unseen_pass.clone() } else { Some(pass.clone()) };
            let marks = self.ir_marks(function.body());
            self.owners_by_block.insert(self.function.clone(), marks::owners_by_block(&marks, &marks::owners(&marks)));
            let first_event = self.trace.events.len();
            self.settle_function(function.body(), &marks, maker);
            let before = self.bodies.insert(self.function.clone(), function.body());
            self.add_clues(first_event, before.unwrap_or(""), function.body());
        }
    }

    /// For the events from `first` on, which are of one pass on one function.
    fn add_clues(&mut self, first: usize, before: &str, after: &str) {
        let Some(Event { pass: Some(pass), is_in_machine_code, .. }) = self.trace.events.get(first) else { return };
        let clues = if *is_in_machine_code {
            Passage { pass, before, after, identify: &|line| self.branch_in_comment(line) }.clues_in_machine_code()
        } else {
            Passage { pass, before, after, identify: &|instruction| self.branch_of(instruction) }.clues_in_ir()
        };
        for event in &mut self.trace.events[first..] {
            event.clue = clues.get(&event.branch).copied();
        }
    }

    /// A remark is printed as its pass runs, and so follows a dump of its function. rustc holds them back to the end.
    fn read_remarks(&mut self, text: &str) {
        let lines = text.lines().filter(|line| line.starts_with("remark: ") || line.starts_with("note: "));
        for mut remark in lines.filter_map(Remark::read) {
            remark.function = self.pins.map(|_| self.function.clone());
            self.trace.remarks.push(remark);
        }
    }

    /// A loop's dump shows only a part of its function, so what counts is the difference from the dump before.
    fn read_loop(&mut self, dump: &Dump<'a>, pass: String) {
        if let Some((_, function)) = dump.unit.split_once(" in function ") {
            self.function = function.into();
        }
        let marks = self.ir_marks(dump.text);
        let now = tallies(&marks);
        let sight = Sight::new(dump.text, &marks, false);
        if dump.is_before {
            self.loop_before = Some((now, sight));
            return;
        }
        let Some((before, sight_before)) = self.loop_before.take() else { return };
        let Some(state) = self.states.get(&self.function) else { return };
        let mut state = state.clone();
        for branch in before.keys().chain(now.keys()).collect::<BTreeSet<_>>() {
            let [old, new] = [&before, &now].map(|tallies| tallies.get(branch).copied().unwrap_or_default());
            let tally = state.entry(*branch).or_default();
            tally.jumps = (tally.jumps + new.jumps).saturating_sub(old.jumps);
            tally.selects = (tally.selects + new.selects).saturating_sub(old.selects);
            tally.switches = (tally.switches + new.switches).saturating_sub(old.switches);
            tally.hints = (tally.hints + new.hints).saturating_sub(old.hints);
        }
        self.settle(state, Some(pass.clone()), [&sight_before, &sight]);
        // What it did outside the loop shows only in the next dump of the whole function.
        self.unseen_pass.get_or_insert(pass);
    }

    fn ir_marks<'c>(&self, code: &'c str) -> Vec<Mark<&'c str>> {
        marks::in_ir(code, |instruction| self.branch_of(instruction))
    }

    fn branch_of(&self, instruction: &str) -> Option<BranchId> {
        match self.pins {
            Some(pins) => pins.branch_of(instruction, self.anchor),
            None => self.branch_in_comment(instruction),
        }
    }

    /// From a comment such as `; a.c:3:7 @[ a.c:9:2 ]`.
    fn branch_in_comment(&self, line: &str) -> Option<BranchId> {
        let (_, comment) = line.rsplit_once("; ")?;
        let place = comment.split(" @[").next()?.split(" line no:").next()?;
        self.places.branch_at(&Location::parse(place)?)
    }

    fn settle_function(&mut self, code: &'a str, marks: &[Mark<&str>], pass: Option<String>) {
        let before = self.sights.remove(&self.function).unwrap_or_default();
        let after = Sight::new(code, marks, self.machine_functions.contains(&self.function));
        self.settle(tallies(marks), pass, [&before, &after]);
        self.sights.insert(self.function.clone(), after);
    }

    /// Takes `now` as the current function's state. Its first state is no change.
    fn settle(&mut self, now: Tallies, pass: Option<String>, sights: [&Sight<'_>; 2]) {
        if let Some(state) = self.states.get(&self.function) {
            for &branch in state.keys().chain(now.keys()).collect::<BTreeSet<_>>() {
                let [before, after] = [state, &now].map(|tallies| tallies.get(&branch).copied().unwrap_or_default());
                if before != after {
                    self.trace.events.push(Event {
                        function: self.function.clone(),
                        pass: pass.clone(),
                        branch,
                        before,
                        after,
                        is_late: self.is_late,
                        is_in_machine_code: self.machine_functions.contains(&self.function),
                        clue: None,
                        excerpts: sights.map(|sight| sight.excerpt(branch)),
                    });
                }
            }
        }
        self.states.insert(self.function.clone(), now);
    }
}

fn tallies(marks: &[Mark<&str>]) -> Tallies {
    let mut tallies = Tallies::new();
    for (mark, owner) in marks.iter().zip(marks::owners(marks)) {
        let Some(owner) = owner else { continue };
        let tally = tallies.entry(owner).or_default();
        tally.jumps += u32::from(mark.form == Form::Branch);
        tally.selects += u32::from(mark.form == Form::Select);
        tally.switches += u32::from(mark.instruction.starts_with("switch "));
        tally.hints += u32::from(marks::has_hint(mark.instruction));
        for &test in mark.tests.iter().filter(|&&test| test != owner && mark.is_combined) {
            tallies.entry(test).or_default().joined_to = Some(owner);
        }
    }
    for tally in tallies.values_mut().filter(|tally| tally.form() != Form::None) {
        tally.joined_to = None;
    }
    tallies
}
