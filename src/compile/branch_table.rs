//! A compile as a map to move about in: its branches by their source text, and its final code with source lines.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use super::final_listing::{Divergence, FinalListing, FinalRow};
use super::{Branch, BranchCopy, Heat, LineQuery, Optimised, Survey};
use crate::model::{BranchId, Form, Location, Symbol};
use crate::syntax::source::{OpenFile, Owner, SourceFile};
use crate::target::{form_of_opcode, split_mnemonic};
use crate::text::{Span, shorten};

const NAME_COLUMNS: usize = 200;

/// Each is followed by `NAME=VALUE`, in the same word or the next.
const DEFINERS: [&str; 4] = ["-D", "--define-macro", "--cfg", "--env-set"];

#[derive(Clone, Default)]
pub struct BranchTable {
    /// "clang 22.1.8"
    pub compiler: String,
    pub flags: Vec<String>,
    pub target: String,
    /// Stands for the compiled code. A branch's id means something only beside it.
    pub fingerprint: u64,
    /// What limits the answers, as sentences.
    pub notes: Vec<String>,
    /// In the order of the source.
    pub branches: Vec<BranchSummary>,
    pub code: Vec<FinalListing>,
    /// The files that the code's rows refer to by position.
    pub paths: Vec<String>,
}

/// A branch, as a list or a margin shows it.
#[derive(Clone)]
pub struct BranchSummary {
    pub id: BranchId,
    pub location: Location,
    /// The line of its statement, where the test stands on a later one.
    pub statement_line: u32,
    /// Its test, or else its line.
    pub text: String,
    /// The bytes of its line that hold the test.
    pub test: Option<Range<usize>>,
    /// The function that it is written in.
    pub function: String,
    /// The function that holds the copy which matters most.
    pub symbol: Symbol,
    pub written: Form,
    pub form: Form,
    /// How many loops stand round that copy.
    pub depth: usize,
    pub divergence: Option<Divergence>,
    pub is_loop_test: bool,
    pub is_system: bool,
    /// The calls through which it was inlined.
    pub calls: Vec<Location>,
    /// By the profile: how often it went each of its two ways.
    pub counts: Option<[u64; 2]>,
    /// Its share of the mispredictions of a run.
    pub share: Option<f64>,
    /// The optimiser left a select, and the back end made this jump of it.
    pub was_a_select: bool,
    /// Those that one of its jumps depends on.
    pub secrets: Vec<String>,
    /// The lines through which they get there.
    pub way_of_secrets: Vec<Location>,
}

/// A way to name a branch that outlasts an edit of its line.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BranchSelector {
    /// None for the main file.
    pub path: Option<String>,
    pub line: u32,
    pub column: Option<u32>,
    /// Picks among those of one column, as a macro's are. It counts from 1.
    pub nth: Option<usize>,
}

impl From<LineQuery> for BranchSelector {
    fn from(LineQuery { path, line, column }: LineQuery) -> Self {
        Self { path, line, column, nth: None }
    }
}

/// All that summaries are made from.
pub struct TableInputs<'a> {
    pub survey: &'a Survey,
    pub optimised: &'a Optimised<'a>,
    pub code: &'a [FinalListing],
    pub open: OpenFile<'a>,
    pub is_system: &'a dyn Fn(&str) -> bool,
    pub heats: &'a BTreeMap<BranchId, Heat>,
}

impl TableInputs<'_> {
    /// For the branches that have a copy, those of the file `main` first.
    pub fn summaries(&self, main: &str) -> Vec<BranchSummary> {
        let depths = self.optimised.loop_depths();
        let summary = |id: BranchId| {
            let branch = self.survey.branch(id);
            let depth = |copy: &BranchCopy| depths.at(&copy.symbol, &branch.location);
            let weight =
                |copy: &&BranchCopy| (copy.form, copy.sharing.is_some(), self.divergence(copy), Reverse(depth(copy)));
            let copy = branch.copies.iter().min_by_key(weight)?;
            Some(self.summary(id, branch, copy, depth(copy)))
        };
        let mut ids = self.survey.listed(main);
        ids.extend(self.survey.inlined().filter(|&(id, call)| self.stands_for_a_library(id, call)).map(|(id, _)| id));
        ids.sort_by_key(|&id| {
            let place = self.survey.branch(id).asked_at();
            (place.path != main, place)
        });
        ids.into_iter().filter_map(summary).collect()
    }

    /// A jump or select of a library's is listed at the user's last call on the way to it too.
    fn stands_for_a_library(&self, id: BranchId, call: &Location) -> bool {
        if (self.is_system)(&call.path) || !(self.is_system)(&self.survey.branch(self.survey.whole(id)).location.path) {
            return false;
        }
        let is_the_last = |copy: &BranchCopy| {
            copy.calls.iter().find(|it| !(self.is_system)(&it.path)).is_some_and(|last| last.has_line_of(call))
        };
        self.survey
            .branch(id)
            .copies
            .iter()
            .any(|copy| copy.form != Form::None && copy.sharing.is_none() && is_the_last(copy))
    }

    fn divergence(&self, copy: &BranchCopy) -> Option<Divergence> {
        self.code.iter().find(|listing| listing.symbol == copy.symbol)?.divergence(copy.position?)
    }

    fn summary(&self, id: BranchId, branch: &Branch, copy: &BranchCopy, depth: usize) -> BranchSummary {
        let location = branch.asked_at();
        let file = (self.open)(&location.path);
        let file = file.as_deref();
        // A loop's jump back may carry the place of its keyword or its closing brace, and not of its test.
        let line = file.map_or("", |file| file.source.line(location.line)).trim_start_matches([' ', '\t', '}']);
        let starts_a_loop = || ["while", "for", "do"].contains(&line.split([' ', '(', '{']).next().unwrap_or(""));
        let owner = file.and_then(|file| Some(file.condition_at(location)?.owner));
        BranchSummary {
            id,
            location: location.clone(),
            statement_line: branch.through.as_ref().map_or(branch.statement_line, |call| call.line),
            text: file.map(|file| name_in(file, location)).unwrap_or_default(),
            test: file.and_then(|file| test_in_line(file, location)),
            function: if branch.through.is_some() { copy.symbol.as_written() } else { branch.function() }.into(),
            symbol: copy.symbol.as_written().into(),
            written: branch.written_form(),
            form: copy.form,
            depth,
            divergence: self.divergence(copy),
            is_loop_test: owner.map_or_else(starts_a_loop, |owner| owner == Owner::Loop),
            is_system: (self.is_system)(&location.path),
            calls: branch.calls().into_iter().cloned().collect(),
            counts: branch.counts,
            share: self.heats.get(&self.survey.whole(id)).map(|heat| heat.share),
            was_a_select: copy.form == Form::Branch && copy.was_a_select,
            secrets: Vec::new(),
            way_of_secrets: Vec::new(),
        }
    }
}

/// A branch's test, or else its line.
pub fn name_in(file: &SourceFile, place: &Location) -> String {
    let text = file.test_at(place).map_or(file.source.line(place.line), |test| file.text(test));
    let words: Vec<_> = before_body(text).split_whitespace().take(NAME_COLUMNS).collect();
    shorten(&words.join(" "), NAME_COLUMNS).into_owned()
}

/// A `match` or a closure is named by its head, since its body can fill a screen.
fn before_body(text: &str) -> &str {
    let opening = text.lines().find(|line| line.trim_end().ends_with('{'));
    match opening {
        Some(line) => &text[..Span::of(text, line.trim_end()).range().end],
        None => text,
    }
}

/// The bytes of a branch's line that hold its test.
pub fn test_in_line(file: &SourceFile, place: &Location) -> Option<Range<usize>> {
    let test = file.test_at(place)?;
    let line = Span::of(file.source.text(), file.source.line(place.line)).range();
    let [start, end] = [test.start_byte(), test.end_byte()].map(|at| at.clamp(line.start, line.end) - line.start);
    (start < end).then_some(start..end)
}

impl BranchSummary {
    pub fn is_added(&self) -> bool {
        self.written == Form::None
    }

    /// By the profile: how often its test ran.
    pub fn runs(&self) -> Option<u64> {
        self.counts.map(|[one, other]| one.saturating_add(other))
    }

    pub fn is_on(&self, path: &str, line: u32) -> bool {
        self.location.line == line && self.location.path == path
    }

    pub fn is_divergent(&self) -> bool {
        self.divergence == Some(Divergence::Divergent)
    }

    /// A leak comes first, and then the greatest share of a run's mispredictions.
    pub fn rank_by_findings(&self) -> impl Ord + use<> {
        let permille = self.share.map_or(0, |share| (share * 1e3) as u32);
        (self.secrets.is_empty(), Reverse(permille))
    }

    /// The least is the one that someone who tunes the code should see first.
    pub fn rank(&self) -> impl Ord + use<> {
        // Such a jump is the likeliest to be worth changing.
        let is_a_select_in_a_loop = self.was_a_select && self.depth > 0;
        let by_the_code =
            (!self.is_divergent(), !is_a_select_in_a_loop, Reverse(self.depth), self.is_loop_test, self.form);
        (self.rank_by_findings(), self.is_system, self.form == Form::None, by_the_code)
    }
}

impl BranchTable {
    /// Its first instruction of its own form, or else of any. A library's branch counts for the line that calls it.
    pub fn row_of(&self, branch: &BranchSummary, listing: &FinalListing) -> Option<usize> {
        let is_called_there =
            |other: &&BranchSummary| other.calls.iter().any(|call| call.has_line_of(&branch.location));
        let called: Vec<_> = self.branches.iter().filter(is_called_there).map(|other| other.id).collect();
        let rank = |(at, row): (usize, &FinalRow)| {
            let id = row.branch.filter(|id| *id == branch.id || called.contains(id))?;
            Some((form_of_opcode(split_mnemonic(&row.text).0) != branch.form, id != branch.id, at))
        };
        listing.rows.iter().enumerate().filter_map(rank).min().map(|(.., at)| at)
    }

    /// For sharing. A macro's value may be a key or a password, in whichever way a flag defines it.
    pub fn flags_without_values(&self) -> Vec<String> {
        let mut flags = Vec::new();
        let mut is_definition = false;
        for flag in &self.flags {
            let definer = DEFINERS.iter().filter_map(|definer| Some(flag.find(definer)? + definer.len())).min();
            let name_start = if is_definition { Some(0) } else { definer };
            // The name has at least one character, and `--define-macro=` has a sign of its own before it.
            let equals = name_start.and_then(|start| Some(start + 1 + flag.get(start + 1..)?.find('=')?));
            flags.push(equals.map_or_else(|| flag.clone(), |equals| format!("{}=…", &flag[..equals])));
            // A flag such as -Xclang may stand between a definer and its definition.
            is_definition = definer == Some(flag.len()) || is_definition && flag.starts_with("-X");
        }
        flags
    }

    /// The branches on a line; failing that, those of its statement, or those that a call there brings in.
    pub fn on_line(&self, path: &str, line: u32) -> Vec<usize> {
        let tests: [&dyn Fn(&BranchSummary) -> bool; 3] = [
            &|branch| branch.is_on(path, line),
            &|branch| branch.statement_line == line && branch.location.path == path,
            &|branch| branch.calls.iter().any(|call| call.line == line && call.path == path),
        ];
        let passing = |test: &&dyn Fn(&BranchSummary) -> bool| -> Vec<_> {
            (0..self.branches.len()).filter(|&at| test(&self.branches[at])).collect()
        };
        tests.iter().map(passing).find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// The path that a selector means. The end of a header's path is enough.
    pub fn path_of<'s>(&'s self, selector: &'s BranchSelector, main: &'s str) -> &'s str {
        let Some(typed) = selector.path.as_deref().filter(|typed| *typed != main) else { return main };
        let mut known = self.branches.iter().map(|branch| branch.location.path.as_str());
        let exact = known.clone().find(|path| *path == typed);
        exact.or_else(|| known.find(|path| std::path::Path::new(path).ends_with(typed))).unwrap_or(typed)
    }

    pub fn find(&self, selector: &BranchSelector, main: &str) -> Option<usize> {
        let mut found = self.on_line(self.path_of(selector, main), selector.line);
        let Some(column) = selector.column else {
            return found.into_iter().min_by_key(|&at| self.branches[at].rank());
        };
        let distance = |at: usize| self.branches[at].location.column.abs_diff(column);
        let nearest = found.iter().copied().map(distance).min()?;
        found.retain(|&at| distance(at) == nearest);
        found.get(selector.nth.unwrap_or(1).saturating_sub(1)).or(found.last()).copied()
    }

    /// The branch of a selector's file that is the fewest lines away.
    pub fn nearest(&self, selector: &BranchSelector, main: &str) -> Option<usize> {
        let path = self.path_of(selector, main);
        let in_file = (0..self.branches.len()).filter(|&at| self.branches[at].location.path == path);
        in_file.min_by_key(|&at| self.branches[at].location.line.abs_diff(selector.line))
    }

    /// The shortest selector that `find` takes to this branch.
    pub fn selector_of(&self, at: usize, main: &str) -> BranchSelector {
        let place = &self.branches[at].location;
        let before = self.branches[..at].iter().filter(|other| other.location == *place).count();
        let is_alone = self.on_line(&place.path, place.line).len() == 1;
        BranchSelector {
            path: (place.path != main).then(|| place.path.clone()),
            line: place.line,
            column: (!is_alone).then_some(place.column),
            nth: (before > 0).then_some(before + 1),
        }
    }

    pub fn position(&self, id: BranchId) -> Option<usize> {
        self.branches.iter().position(|branch| branch.id == id)
    }

    pub fn place_of(&self, row: &FinalRow) -> Option<Location> {
        let (file, line) = row.place?;
        Some(Location { path: self.paths.get(file)?.clone(), line, column: 0 })
    }

    pub fn is_from(&self, row: &FinalRow, place: &Location) -> bool {
        row.place.is_some_and(|(file, line)| line == place.line && self.paths.get(file) == Some(&place.path))
    }

    /// The positions of the rows that come from a line.
    pub fn rows_of(&self, listing: &FinalListing, place: &Location) -> impl Iterator<Item = usize> {
        (0..listing.rows.len()).filter(move |&row| self.is_from(&listing.rows[row], place))
    }

    pub fn listing(&self, symbol: &str) -> Option<&FinalListing> {
        self.code.iter().find(|listing| listing.symbol.as_str() == symbol)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_holds_a_whole_test_but_no_body() {
        let text =
            "fn f(a: u8) -> u8 {\n    match a {\n        0 => 1,\n        _ => g(a\n            + 2),\n    }\n}\n";
        let file = SourceFile::by_its_name(crate::text::Source::new("a.rs", text).into());
        let name = |line, column| name_in(&file, &Location { path: "a.rs".into(), line, column });
        assert_eq!(name(2, 5), "match a {");
        assert_eq!(name(4, 14), "g(a + 2)");
    }

    #[test]
    fn no_spelling_of_a_definition_keeps_its_value() {
        let given = "-O2 -DA=1 -D B=2 -DC -Wp,-DD=3,-DE=4 -Xclang -D -Xclang F=5 --define-macro=G=6 -march=x --cfg h=7";
        let branch_table =
            BranchTable { flags: given.split(' ').map(String::from).collect(), ..BranchTable::default() };
        let shared = "-O2 -DA=… -D B=… -DC -Wp,-DD=… -Xclang -D -Xclang F=… --define-macro=G=… -march=x --cfg h=…";
        assert_eq!(branch_table.flags_without_values().join(" "), shared);
    }
}
