//! A file's source branches, and what each became.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::model::{BranchId, FIRST_TAG, Form, Location, Places, Symbol, as_written};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// The front end wrote a conditional jump: an `if`, a loop's test, `&&`, `||`, or most of `?:`.
    Jump,
    Select,
    Switch,
    ComputedGoto,
    /// A jump of the final code that comes from none of those.
    Added,
}

/// Why a jump has no branch in the source.
#[derive(Clone, Copy, PartialEq)]
pub enum Addition {
    ByTheCompiler,
    InAssembly,
    /// It is written in a function that has no lines, as those of a GPU's library have none.
    InACallee,
    /// It may be of a written test that has no line.
    WithoutLine,
    /// It may be of a written test whose location the optimiser has dropped.
    WithoutTest,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Branch {
    pub location: Location,
    /// Tells apart those with one location, as a macro's are. It counts from 0.
    pub ordinal: u32,
    pub kind: Kind,
    /// rustc has written it, to check an index, a divisor or an overflow.
    pub is_an_assertion: bool,
    /// The functions that the front end put it in. A template's branch has several.
    pub defined_in: Vec<Symbol>,
    /// The function that it is written in, where the front end has already inlined that.
    pub inlined_from: Option<Symbol>,
    /// The locations that its instructions carry through the compiler.
    pub places: Vec<Location>,
    /// The line of its statement, where the test stands on a later one.
    pub statement_line: u32,
    /// The computed gotos of a function all go through the first one's jump.
    pub shares: Option<BranchId>,
    /// By the profile: how often it went each of its two ways.
    pub counts: Option<[u64; 2]>,
    pub copies: Vec<BranchCopy>,
    /// Where it stands for just the copies that the calls on one line bring in: the first of those calls.
    pub through: Option<Location>,
}

/// How a branch comes to decide a jump or a select that another owns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Sharing {
    /// Its test is one part of that condition.
    Merged,
    /// The other tests the same, or a value that its test gives.
    SameTest,
    /// Its test is a case of that switch.
    Case,
    /// Each way out of that jump settles its test, and goes straight to the right arm.
    Threaded,
    /// That jump guards what is left of one of its arms. It may settle the test, or the test may always go that way.
    Guarded,
    /// One way out of that jump settles its test. The others may give it another outcome, or the same.
    Fed,
    /// That tests what its function returns. It may hold this test, or the test may always go one way.
    Returned,
    /// That condition has a part which no test accounts for. It may be this one, or the test may always go one way.
    Unmatched,
    /// Some evidence speaks for that jump, and some against it.
    Doubted,
}

impl Sharing {
    /// The jump tests something else, and it is the way that it goes which bears on this test.
    pub fn is_by_its_ways(self) -> bool {
        self == Self::Threaded || self.is_in_doubt()
    }

    pub fn is_in_doubt(self) -> bool {
        matches!(self, Self::Guarded | Self::Fed | Self::Returned | Self::Unmatched | Self::Doubted)
    }
}

/// What a copy's form rests on, where an instruction with its line does not show it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Note {
    InlineAssembly,
    /// An added jump that is listed at the nearest line before it.
    NoLine,
    /// A test inside this function, which has no lines, so that it stands at the call.
    InACallee(Symbol),
    /// A jump that has neither a written test's location nor the marks of a pass that adds jumps.
    TestNotFound,
    /// The unroller's test, which has the location of another.
    LeftOverIterations,
    /// The back end's test before a division, which has the location of the check for zero.
    NarrowDivision,
    /// The back end's test before a square root, which has the location of the code after that.
    SquareRoot,
    /// A jump whose line does not say whose it is, so that only the code round it speaks for this test.
    OneOfSeveral,
    /// Only the code round it says that this select is the test's.
    SelectHasNoLine,
    /// A GPU's jump on a mask that its test has set, alone or with others.
    TestsAMask,
    /// A GPU's jump that was copied onto a way on which its test's outcome is known.
    OutcomeIsKnown,
    /// The back end split a merged condition, and nothing says which of the jumps is this test's.
    PartNotKnown,
    /// The back end merged its jump with others that go the same ways.
    MergedTail,
    /// A GPU runs its arms under EXEC, with no jump to skip them.
    Masked,
    NoCodeLeft,
    /// LLVM replaced its function by another that is the same.
    MergedFunction,
    /// A jump of the user's own code that the followed compile does not have.
    NotFollowed,
    FollowingChangesIt,
    MayHaveLostItsLine,
    /// Its jump is gone from the code that handles an exception, where many copies end alike.
    MayBeMerged,
    SelectsNotKnown,
    TooManyOnItsLine,
    LinkDecides,
    Unreadable,
    /// An indirect jump of a program whose build is not known.
    MayBeATailCall,
}

/// A conditional or indirect jump in the code of the user's own command.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Jump {
    /// It counts instructions from the start of the function.
    pub at: usize,
    pub instruction: String,
    pub is_indirect: bool,
    /// The number that the assembly gives its block. Only a GPU's jumps have it.
    pub block: Option<u32>,
    /// In the linked program, where there is one.
    pub address: Option<u64>,
    /// The instructions that may decide it, counted in its function's optimised IR. None if it is not tied to that.
    pub sources: Option<Vec<u32>>,
}

/// A call of the final code that the IR does not have.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RuntimeCall {
    pub caller: Symbol,
    /// None where it goes through a register.
    pub callee: Option<String>,
    /// As a jump has them.
    pub sources: Vec<u32>,
}

/// A condition that the back end gave several jumps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Split {
    /// The branch that the tests were merged into. None for that branch itself.
    pub whole: Option<Location>,
    pub jumps: usize,
}

/// The first lines that a jump's two ways lead to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ways {
    pub falls_to: Location,
    /// None for a tail call.
    pub jumps_to: Option<Location>,
}

/// One instance of a branch in the final code.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BranchCopy {
    pub symbol: Symbol,
    pub form: Form,
    pub jumps: Vec<Jump>,
    /// The calls that brought it in, innermost first.
    pub calls: Vec<Location>,
    /// The function that it is written in, and then each that LLVM inlined it into.
    pub functions: Vec<Symbol>,
    /// For a jump or select that another branch owns.
    pub sharing: Option<Sharing>,
    /// Neither the instruction nor a compare in it has this test's location, so only the code round it speaks for this test.
    pub is_inferred: bool,
    /// The other branches that decide its jumps or its select, the owner first.
    pub shared_with: Vec<Location>,
    pub split: Option<Split>,
    pub ways: Option<Ways>,
    /// Its first jump, or its select.
    pub instruction: Option<String>,
    /// Of that instruction, among those of its function in the followed compile.
    pub position: Option<usize>,
    /// Of what it was in the optimised IR, among the jumps and selects of its function there.
    pub origin: Option<usize>,
    /// Other copies there that it may come from just as well.
    pub other_origins: Vec<usize>,
    /// That was a select.
    pub was_a_select: bool,
    /// It is a switch whose jumps each test something else, so the back end has copied none of them.
    pub has_only_unlike_jumps: bool,
    /// Its jump asks whether any lane of a GPU is still in a loop.
    pub ends_a_masked_loop: bool,
    pub note: Option<Note>,
    /// The symbol that the linked program has for its function.
    pub linked_as: Option<String>,
    /// Of its instruction, in a program that is read by its line tables.
    pub address: Option<u64>,
    /// Those that its jumps depend on, once secrets are checked.
    pub secrets: Option<Vec<String>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SurveyedFunction {
    pub symbol: Symbol,
    pub location: Option<Location>,
    /// The functions that it refers to in the front end's IR, as indices into the survey's.
    pub callees: Vec<usize>,
    /// It still has a body once the optimiser is done.
    pub is_final: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Survey {
    pub triple: String,
    pub branches: Vec<Branch>,
    /// Their ids follow those of the branches.
    pub(super) inlined: Vec<InlinedBranch>,
    pub functions: Vec<SurveyedFunction>,
    pub runtime_calls: Vec<RuntimeCall>,
    /// What limits the answers, as sentences.
    pub notes: Vec<String>,
}

/// A branch as the calls on one line bring it in.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct InlinedBranch {
    whole: BranchId,
    call: Location,
    #[serde(skip)]
    branch: OnceLock<Branch>,
}

/// `[PATH:]LINE[:COLUMN]`
#[derive(Clone, Debug, PartialEq)]
pub struct LineQuery {
    pub path: Option<String>,
    pub line: u32,
    pub column: Option<u32>,
}

impl LineQuery {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut numbers = Vec::new();
        let mut rest = Some(text);
        while numbers.len() < 2
            && let Some(start) = rest
        {
            let (before, last) = start.rsplit_once(':').map_or((None, start), |(before, last)| (Some(before), last));
            let Ok(number) = last.parse::<u32>() else { break };
            numbers.insert(0, number);
            rest = before;
        }
        match numbers[..] {
            [line, ..] if line > 0 => Ok(Self { path: rest.map(Into::into), line, column: numbers.get(1).copied() }),
            _ => Err("write LINE, LINE:COLUMN, PATH:LINE or PATH:LINE:COLUMN".into()),
        }
    }
}

impl BranchCopy {
    pub(super) fn new(symbol: &str, form: Form, note: Option<Note>) -> Self {
        Self {
            symbol: symbol.into(),
            form,
            jumps: Vec::new(),
            calls: Vec::new(),
            functions: Vec::new(),
            sharing: None,
            is_inferred: false,
            shared_with: Vec::new(),
            split: None,
            ways: None,
            instruction: None,
            position: None,
            origin: None,
            other_origins: Vec::new(),
            was_a_select: false,
            has_only_unlike_jumps: false,
            ends_a_masked_loop: false,
            note,
            linked_as: None,
            address: None,
            secrets: None,
        }
    }

    pub(super) fn make_unknown(&mut self, note: Note) {
        let (calls, functions) = (std::mem::take(&mut self.calls), std::mem::take(&mut self.functions));
        *self = Self { calls, functions, ..Self::new(&self.symbol, Form::Unknown, Some(note)) };
    }

    /// Makes the jump at this address the one that stands for the copy.
    pub fn lead_with(&mut self, address: u64) {
        let Some(at @ 1..) = self.jumps.iter().position(|jump| jump.address == Some(address)) else { return };
        self.jumps[..=at].rotate_right(1);
        self.instruction = Some(self.jumps[0].instruction.clone());
        // They are those of the jump that came first.
        self.ways = None;
    }

    pub fn addresses(&self) -> impl Iterator<Item = u64> {
        let of_a_select = if self.jumps.is_empty() { self.address } else { None };
        self.jumps.iter().filter_map(|jump| jump.address).chain(of_a_select)
    }

    /// Whether the same calls have brought both into one function.
    pub fn has_the_calls_of(&self, other: &Self) -> bool {
        self.symbol == other.symbol && self.calls == other.calls
    }

    /// Nothing shows that its test decides the jump which it is listed with.
    pub fn may_be_anothers(&self) -> bool {
        self.note == Some(Note::OneOfSeveral) || self.sharing.is_some_and(Sharing::is_in_doubt)
    }

    /// A GPU's back end has made its jump in laying the ways of a test one after the other.
    pub fn is_of_a_later_way(&self) -> bool {
        matches!(self.note, Some(Note::TestsAMask | Note::OutcomeIsKnown))
    }

    pub fn is_masked(&self) -> bool {
        self.note == Some(Note::Masked)
    }

    pub fn is_brought_in_on(&self, line: &Location) -> bool {
        self.calls.iter().any(|call| call.has_line_of(line))
    }

    /// Its form, less a jump that it only shares by being merged. Passes and remedies act on that.
    pub fn separate_form(&self) -> Form {
        if self.sharing == Some(Sharing::Merged) { Form::None } else { self.form }
    }
}

impl Branch {
    pub(super) fn new(location: Location, kind: Kind) -> Self {
        Self {
            statement_line: location.line,
            location,
            ordinal: 0,
            is_an_assertion: false,
            kind,
            defined_in: Vec::new(),
            inlined_from: None,
            places: Vec::new(),
            shares: None,
            counts: None,
            copies: Vec::new(),
            through: None,
        }
    }

    /// The name that JSON gives it. It stays the same for as long as the source does.
    pub fn name(&self) -> String {
        let added = if self.is_added() { "+added" } else { "" };
        if self.ordinal == 0 {
            return format!("{}{added}", self.location);
        }
        format!("{}{added}#{}", self.location, self.ordinal + 1)
    }

    /// The place that a question about it names: its own, or that of the call which brings it in.
    pub fn asked_at(&self) -> &Location {
        self.through.as_ref().unwrap_or(&self.location)
    }

    pub fn is_added(&self) -> bool {
        self.kind == Kind::Added
    }

    /// None for a branch of the source.
    pub fn addition(&self) -> Option<Addition> {
        let all_have = |note: Note| self.copies.iter().all(|copy| copy.note.as_ref() == Some(&note));
        if !self.is_added() {
            None
        } else if all_have(Note::InlineAssembly) {
            Some(Addition::InAssembly)
        } else if self.copies.iter().any(|copy| matches!(copy.note, Some(Note::InACallee(_)))) {
            Some(Addition::InACallee)
        } else if self.copies.iter().any(|copy| copy.note == Some(Note::TestNotFound)) {
            Some(Addition::WithoutTest)
        } else if all_have(Note::NoLine) || all_have(Note::NotFollowed) {
            Some(Addition::WithoutLine)
        } else {
            Some(Addition::ByTheCompiler)
        }
    }

    pub fn has_no_code_left(&self) -> bool {
        self.copies.iter().all(|copy| copy.note == Some(Note::NoCodeLeft))
    }

    pub fn is_computed_goto(&self) -> bool {
        self.kind == Kind::ComputedGoto
    }

    pub fn function(&self) -> &str {
        self.defined_in.first().map_or("", |home| as_written(home))
    }

    /// The calls through which its jumps and selects were inlined.
    pub fn calls(&self) -> BTreeSet<&Location> {
        self.copies.iter().filter(|copy| copy.form != Form::None).flat_map(|copy| &copy.calls).collect()
    }

    /// The form among its copies that matters most.
    pub fn form(&self) -> Form {
        self.copies.iter().map(|copy| copy.form).min().unwrap_or(Form::Unknown)
    }

    /// The form that the front end gave it.
    pub fn written_form(&self) -> Form {
        match self.kind {
            Kind::Select => Form::Select,
            Kind::Added => Form::None,
            _ => Form::Branch,
        }
    }
}

pub(super) fn places_of(branches: &[Branch]) -> Places {
    let mut places = Places::default();
    // One branch of rustc's may have its compare where another has its jump, and the first that is given wins.
    for is_own in [true, false] {
        for (branch, id) in branches.iter().zip(0..) {
            for place in branch.places.iter().filter(|place| (**place == branch.location) == is_own) {
                places.insert(place, BranchId(id));
            }
        }
    }
    places
}

pub(super) fn inlined_branches(branches: &[Branch]) -> Vec<InlinedBranch> {
    let mut inlined = Vec::new();
    for (branch, id) in branches.iter().zip(0..) {
        let mut calls = Vec::from_iter(branch.copies.iter().flat_map(|copy| &copy.calls).collect::<BTreeSet<_>>());
        calls.dedup_by(|one, other| one.has_line_of(other));
        let on_its_line =
            |call: &Location| InlinedBranch { whole: BranchId(id), call: call.clone(), branch: OnceLock::new() };
        inlined.extend(calls.into_iter().map(on_its_line));
    }
    inlined
}

impl Survey {
    pub fn has_a_jump_or_select_in(&self, function: &Symbol) -> bool {
        let mut copies = self.branches.iter().flat_map(|branch| &branch.copies);
        copies.any(|copy| copy.form != Form::None && copy.symbol == *function)
    }

    pub fn branch(&self, id: BranchId) -> &Branch {
        let Some(at) = id.index().checked_sub(self.branches.len()) else { return &self.branches[id.index()] };
        let InlinedBranch { whole, call, branch } = &self.inlined[at];
        branch.get_or_init(|| {
            let mut branch = Branch { through: Some(call.clone()), ..self.branch(*whole).clone() };
            branch.copies.retain(|copy| copy.is_brought_in_on(call));
            branch
        })
    }

    /// For one that stands for the calls on a line, the branch with all its copies.
    pub fn whole(&self, id: BranchId) -> BranchId {
        id.index().checked_sub(self.branches.len()).map_or(id, |at| self.inlined[at].whole)
    }

    /// The branch whose tag its instructions carry.
    pub fn followed(&self, id: BranchId) -> BranchId {
        self.branch(self.whole(id)).shares.unwrap_or(self.whole(id))
    }

    /// Each branch as the calls on one line bring it in, with the first of those calls.
    pub fn inlined(&self) -> impl Iterator<Item = (BranchId, &Location)> {
        (self.branches.len() as u32..).map(BranchId).zip(self.inlined.iter().map(|inlined| &inlined.call))
    }

    /// `keep` is given each branch and its copies.
    pub fn retain_copies(&mut self, keep: impl Fn(&mut Branch)) {
        self.branches.iter_mut().for_each(keep);
        for inlined in &mut self.inlined {
            inlined.branch.take();
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = BranchId> + use<> {
        (0..self.branches.len() as u32).map(BranchId)
    }

    pub fn symbols(&self) -> impl Iterator<Item = &str> + Clone {
        self.functions.iter().map(|function| function.symbol.as_str())
    }

    pub fn places(&self) -> Places {
        places_of(&self.branches)
    }

    /// Those of the file `main` first, and each file's from the top.
    fn in_source_order(&self, main: &str) -> Vec<BranchId> {
        let mut ids: Vec<_> = self.ids().collect();
        ids.sort_by_key(|&id| {
            let branch = self.branch(id);
            (branch.location.path != main, &branch.location, branch.is_added(), branch.ordinal)
        });
        ids
    }

    /// A tag stands for its branch's place, and any other place for itself. `places` are this survey's own.
    pub(super) fn untagged(&self, places: &Places, place: Location) -> Option<Location> {
        if place.column < FIRST_TAG {
            return Some(place);
        }
        Some(self.branch(places.branch_at(&place)?).location.clone())
    }

    /// Those that have a copy, in the order of the source.
    pub fn listed(&self, main: &str) -> Vec<BranchId> {
        self.in_source_order(main).into_iter().filter(|&id| !self.branch(id).copies.is_empty()).collect()
    }

    /// The branches on a line of `path` or of its statement, and then those that the calls there bring in.
    pub fn at(&self, path: &str, line: u32, column: Option<u32>) -> Vec<BranchId> {
        let is_here = |place: &Location| place.line == line && place.path == path;
        let is_written_here = |id: &BranchId| {
            let branch = self.branch(*id);
            branch.location.path == path && [branch.location.line, branch.statement_line].contains(&line)
        };
        let mut found: Vec<_> = self.in_source_order(path).into_iter().filter(is_written_here).collect();
        let mut inlined: Vec<_> = self.inlined().filter(|(_, call)| is_here(call)).map(|(id, _)| id).collect();
        inlined.retain(|&id| !found.contains(&self.whole(id)));
        // A library has many tests that a call settles. They are news only where the line has nothing else.
        if found.iter().chain(&inlined).any(|&id| self.branch(id).form() != Form::None) || !found.is_empty() {
            inlined.retain(|&id| self.branch(id).form() != Form::None);
        }
        found.append(&mut inlined);
        if let Some(column) = column {
            let distance = |id: BranchId| {
                let branch = self.branch(id);
                let calls = branch.copies.iter().flat_map(|copy| &copy.calls);
                let places = calls.chain([&branch.location]).filter(|place| is_here(place));
                let nearest = places.map(|place| place.column.abs_diff(column)).min();
                (nearest.is_none(), nearest.unwrap_or(branch.location.column.abs_diff(column)))
            };
            let nearest = found.iter().copied().map(distance).min();
            found.retain(|&id| Some(distance(id)) == nearest);
        }
        found
    }

    /// The functions that start last before `place` in its file. A template gives several.
    pub fn functions_around(&self, place: &Location) -> Vec<&str> {
        let start = |function: &SurveyedFunction| {
            let start = function.location.as_ref()?;
            (start.path == place.path && start.line <= place.line).then_some(start.line)
        };
        let Some(last) = self.functions.iter().filter_map(start).max() else { return Vec::new() };
        self.functions.iter().filter(|it| start(it) == Some(last)).map(|it| it.symbol.as_str()).collect()
    }

    /// These functions, and all that they reach by `step`.
    fn closure(start: Vec<usize>, step: impl Fn(usize) -> Vec<usize>) -> BTreeSet<usize> {
        let mut found = BTreeSet::new();
        let mut waiting = start;
        while let Some(function) = waiting.pop() {
            if found.insert(function) {
                waiting.extend(step(function));
            }
        }
        found
    }

    fn positions(&self, symbols: &[&str]) -> Vec<usize> {
        let symbols: FxHashSet<_> = symbols.iter().collect();
        (0..self.functions.len()).filter(|&at| symbols.contains(&self.functions[at].symbol.as_str())).collect()
    }

    fn symbols_at(&self, functions: BTreeSet<usize>) -> BTreeSet<&str> {
        functions.into_iter().map(|at| self.functions[at].symbol.as_str()).collect()
    }

    /// These functions, and all that they call, directly or not.
    pub fn with_callees(&self, symbols: &[&str]) -> BTreeSet<&str> {
        self.symbols_at(Self::closure(self.positions(symbols), |at| self.functions[at].callees.clone()))
    }

    /// These functions, and all that call them, directly or not.
    pub fn with_callers(&self, symbols: &[&str]) -> BTreeSet<&str> {
        let mut callers = vec![Vec::new(); self.functions.len()];
        for (caller, function) in self.functions.iter().enumerate() {
            for &callee in &function.callees {
                callers[callee].push(caller);
            }
        }
        self.symbols_at(Self::closure(self.positions(symbols), |at| callers[at].clone()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_takes_at_most_two_numbers_from_its_end() {
        let query = |path: Option<&str>, line, column| Ok(LineQuery { path: path.map(Into::into), line, column });
        assert_eq!(LineQuery::parse("12"), query(None, 12, None));
        assert_eq!(LineQuery::parse("12:3"), query(None, 12, Some(3)));
        assert_eq!(LineQuery::parse("C:/a:b.h:12"), query(Some("C:/a:b.h"), 12, None));
        assert_eq!(LineQuery::parse("7:12:3"), query(Some("7"), 12, Some(3)));
        assert!(["", "a.c", "0", "a.c:x"].iter().all(|text| LineQuery::parse(text).is_err()));
    }
}
