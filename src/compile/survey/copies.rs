//! The copies of branches in one function: each jump and select under those that decide it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::choice::{Choice, Decider};
use super::flow::FinalFlow;
use super::frames::Instance;
use super::function::OptimisedFunction;
use super::gpu_jumps::{Lead, Source, ends_a_masked_loop};
use super::holder::{Holder, Owner, holders_of, holders_of_parts};
use super::loop_jumps::is_made_up;
use super::sites::Site;
use super::split::{Run, are_all_unlike, has_another_test_without_a_part, is_split, parts_of_run};
use super::unlisted::{Absence, Listed, Unlisted};
use super::ways::ways_of;
use crate::compile::branch::{BranchCopy, Jump, Note, Sharing, Split};
use crate::compile::conditionals::is_a_loops_bound;
use crate::model::{BranchId, Form, Symbol};
use crate::syntax::final_code::Instruction;
use crate::syntax::ir::is_division;
use crate::syntax::ir::outline::split_result;
use crate::target::{Architecture, tests_the_upper_half};

pub struct FoundCopy {
    pub owner: Owner,
    pub copy: BranchCopy,
    /// The others whose tests decide its jumps or its select.
    pub shared_with: Vec<BranchId>,
    /// The branch whose condition its test was split off.
    pub split_from: Option<BranchId>,
}

impl FoundCopy {
    pub fn new(owner: Owner, copy: BranchCopy) -> Self {
        Self { owner, copy, shared_with: Vec::new(), split_from: None }
    }
}

/// Instructions with one number are one copy.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Unit {
    Run(usize),
    Choice(usize),
}

pub struct Accounts<'f, 's, 'a> {
    pub symbol: Symbol,
    pub architecture: Architecture,
    /// None for a function that is written in assembly.
    pub function: Option<&'f OptimisedFunction<'s, 'a>>,
    pub code: &'f FinalFlow<'f, 'a>,
    /// As `origins` gives them.
    pub origins: &'f [Vec<usize>],
    pub guessed: &'f FxHashSet<usize>,
    pub possible: &'f FxHashMap<usize, Vec<usize>>,
    pub square_roots: &'f FxHashMap<usize, Option<Site>>,
    /// By position.
    pub leads: &'f FxHashMap<usize, Lead>,
    /// Those that mask a GPU's lanes, with or without a jump.
    pub masking_choices: &'f FxHashSet<usize>,
    /// The user's own code for each of the code's jumps, by position.
    pub own_jumps: &'f FxHashMap<usize, Jump>,
}

impl<'a> Accounts<'_, '_, 'a> {
    pub fn copies(&self) -> Vec<FoundCopy> {
        let mut copies = Vec::<FoundCopy>::new();
        let mut by_unit = FxHashMap::default();
        let mut forms = FxHashMap::<_, Vec<_>>::default();
        let runs = self.runs();
        for (at, (position, conditional)) in self.code.conditionals.iter().enumerate() {
            let holders = self.holders(at, &runs);
            for (holder, origin) in &holders {
                let is_whole = self.choice(*origin).is_some_and(|choice| choice.conditional.is_multiway);
                let unit = match *origin {
                    Some(choice) if is_whole && self.origins[at].len() == 1 => Unit::Choice(choice),
                    _ => Unit::Run(conditional.run),
                };
                let index = *by_unit.entry((holder.clone(), conditional.form, unit)).or_insert(copies.len());
                if index == copies.len() {
                    copies.push(self.new_copy(holder, at, *origin, &runs));
                    if let Holder::Test(instance, _) = holder {
                        forms.entry(*instance).or_default().push(index);
                    }
                }
                let found = &mut copies[index];
                let jump = self.own_jumps.get(position).filter(|jump| !found.copy.jumps.contains(jump));
                found.copy.jumps.extend(jump.cloned());
                let is_a_merged_tail = found.copy.note == Some(Note::MergedTail);
                let is_named = |(other, _): &&(Holder, _)| match other {
                    Holder::Test(_, Some(sharing)) => !sharing.is_in_doubt() && !is_a_merged_tail,
                    _ => true,
                };
                let certain = holders.iter().filter(is_named);
                for other in certain.filter_map(|(other, _)| self.branch_of(other)) {
                    if Owner::Written(other) != found.owner && !found.shared_with.contains(&other) {
                        found.shared_with.push(other);
                    }
                }
            }
        }
        // A test is not listed again for each other use of its compare, unless that is a jump and its own code is none.
        let mut needless = FxHashSet::<usize>::default();
        let mut lenders = FxHashSet::default();
        for (test, indices) in &forms {
            let all = indices.iter().map(|&at| &copies[at].copy);
            if all.clone().all(|copy| copy.sharing == Some(Sharing::SameTest)) {
                lenders.insert(*test);
            }
            let Some(own_form) = all.filter(|copy| copy.sharing.is_none()).map(|copy| copy.form).min() else {
                continue;
            };
            let adds_nothing = |copy: &BranchCopy| copy.sharing == Some(Sharing::SameTest) && copy.form >= own_form;
            needless.extend(indices.iter().filter(|&&at| adds_nothing(&copies[at].copy)));
        }
        let dropped: FxHashSet<_> =
            needless.iter().map(|&at| (copies[at].copy.position, copies[at].owner.clone())).collect();
        let mut copies: Vec<_> =
            copies.into_iter().enumerate().filter(|(at, _)| !needless.contains(at)).map(|(_, copy)| copy).collect();
        for found in &mut copies {
            found.shared_with.retain(|&other| !dropped.contains(&(found.copy.position, Owner::Written(other))));
        }
        if let Some(function) = self.function {
            let Self { architecture, code, origins, masking_choices, .. } = *self;
            let unplaced = (0..origins.len()).filter(|&at| self.is_unplaced(at)).collect();
            let listed = Listed { architecture, function, code, origins, runs: &runs, masking_choices, unplaced };
            let unlisted = Unlisted::new(listed);
            let mut rest = Vec::new();
            for test in function.frames.instances().filter(|test| !forms.contains_key(test) || lenders.contains(test)) {
                let Some(Absence { form, origin, note }) = unlisted.absence_of(test) else { continue };
                // A masked region whose compare later jumps use again is still one.
                if !lenders.contains(&test) || note == Some(Note::Masked) {
                    let mut found = self.copy_of(test, form);
                    (found.copy.origin, found.copy.note) = (origin, note);
                    rest.push(found);
                }
            }
            // rustc may write several branches that nothing tells apart.
            let mut known: FxHashSet<_> = copies.iter().map(|it| (it.owner.clone(), it.copy.calls.clone())).collect();
            rest.retain(|it| known.insert((it.owner.clone(), it.copy.calls.clone())) || it.copy.origin.is_some());
            copies.append(&mut rest);
        }
        copies
    }

    /// Whether a conditional is a jump that has neither a line nor an origin, and may be any test's.
    fn is_unplaced(&self, at: usize) -> bool {
        let (position, jump) = &self.code.conditionals[at];
        let has_no_line = jump.instruction.position.line == 0
            && !jump.instruction.is_inline
            && !self.leads.contains_key(position)
            && !self.code.is_the_back_ends_own(at)
            && !self.square_roots.contains_key(&at);
        jump.form == Form::Branch && !jump.is_multiway && has_no_line && self.origins[at].is_empty()
    }

    fn choice(&self, origin: Option<usize>) -> Option<&Choice<'a>> {
        Some(&self.function?.choices[origin?])
    }

    fn branch_of(&self, holder: &Holder) -> Option<BranchId> {
        match holder {
            Holder::Test(instance, _) => Some(self.function?.frames.id_of(*instance)),
            Holder::Added(..) => None,
        }
    }

    /// For each choice, the runs of a test that its jumps act on, with the source test of each where that is known.
    fn runs(&self) -> FxHashMap<usize, Vec<Run<'a>>> {
        let mut runs = FxHashMap::<_, Vec<Run<'a>>>::default();
        let mut jumps: Vec<_> = self.code.conditionals.iter().zip(self.origins).collect();
        jumps.retain(|((_, conditional), _)| conditional.form == Form::Branch);
        jumps.sort_by_key(|((position, _), _)| self.code.ranks[*position]);
        let mut led_to = FxHashMap::<_, FxHashSet<_>>::default();
        for ((position, jump), origins) in jumps {
            for &origin in origins {
                let led_to = led_to.entry(origin).or_default();
                let follows_another = led_to.contains(position);
                led_to.extend(
                    self.code.successors[*position].iter().filter_map(|&way| self.code.straight_on(way).last()),
                );
                let runs = runs.entry(origin).or_default();
                if runs.last().is_none_or(|last| last.position != jump.run) {
                    let compare = jump.compares.first();
                    runs.push(Run {
                        position: jump.run,
                        test: self.test_before(compare),
                        compare: compare.map(|it| it.text),
                        follows_another,
                    });
                }
            }
        }
        runs
    }

    /// LLVM takes a GPU's jumps to be costly, and splits no condition there. Its second jump is that of the other arm.
    fn may_be_split(&self, form: Form) -> bool {
        form == Form::Branch && self.architecture != Architecture::Amdgpu
    }

    fn test_before(&self, test: Option<&Instruction<'_>>) -> Option<Instance> {
        self.function?.frames.instance_at(self.code.sited.site_of(test?)?)
    }

    /// Each with the choice that it decides.
    fn holders(&self, at: usize, runs: &FxHashMap<usize, Vec<Run<'a>>>) -> Vec<(Holder, Option<usize>)> {
        let (position, conditional) = &self.code.conditionals[at];
        let site = self.code.site_at(*position);
        if self.origins[at].is_empty() && self.leads.contains_key(position) {
            return vec![(self.added(at), None)];
        }
        if self.shares_the_place_of_a_check(at) || self.square_roots.contains_key(&at) {
            let site = self.square_roots.get(&at).copied().flatten().or(site);
            let place = site.and_then(|site| self.code.sited.sites.location(site));
            return vec![(Holder::Added(Owner::Added { place, is_carried: false }, site), None)];
        }
        if conditional.form == Form::Select && self.origins[at].first().is_some_and(|&it| self.is_for_a_loops_bound(it))
        {
            return Vec::new();
        }
        if self.is_part_of_a_jumps_test(at, runs) {
            return Vec::new();
        }
        let mut holders = Vec::new();
        for &origin in &self.origins[at] {
            let Some((function, choice)) = self.function.zip(self.choice(Some(origin))) else { continue };
            if choice.is_of_the_unroller {
                let place = choice.site.and_then(|site| function.frames.sites.location(site));
                holders.push((Holder::Added(Owner::Added { place, is_carried: false }, choice.site), Some(origin)));
                continue;
            }
            let split = match runs.get(&origin) {
                Some(runs) if self.may_be_split(conditional.form) => parts_of_run(choice, runs, conditional.run),
                _ => None,
            };
            let found = match split {
                Some(parts) => holders_of_parts(function, choice, &parts),
                None => holders_of(function, choice),
            };
            holders.extend(found.into_iter().map(|holder| (holder, Some(origin))));
        }
        // A mask that written tests set is theirs, whatever else has a part in it.
        let is_written = |(holder, _): &(Holder, _)| matches!(holder, Holder::Test(..));
        if self.leads.contains_key(position) && self.origins[at].len() > 1 && holders.iter().any(is_written) {
            holders.retain(is_written);
        }
        if !holders.is_empty() {
            return holders;
        }
        let carried = || self.function?.frames.instance_at(site?);
        match carried().or_else(|| self.test_before(conditional.compares.first())) {
            Some(test) if !conditional.instruction.is_inline => vec![(Holder::Test(test, None), None)],
            _ if conditional.form == Form::Select && site.is_none() => Vec::new(),
            _ => vec![(self.added(at), self.origins[at].first().copied())],
        }
    }

    /// The back end may compute a jump's `a > c || b > c` by a maximum, which has the location of a compare.
    fn is_part_of_a_jumps_test(&self, at: usize, runs: &FxHashMap<usize, Vec<Run<'a>>>) -> bool {
        let (position, conditional) = &self.code.conditionals[at];
        let Some((function, site)) = self.function.zip(self.code.site_at(*position)) else { return false };
        let is_a_jump = |origin: &usize| function.choices[*origin].conditional.form == Form::Branch;
        let decides_a_jump =
            |test| runs.keys().any(|origin| is_a_jump(origin) && function.choices[*origin].is_decided_by(test));
        ["min", "max"].iter().any(|word| conditional.instruction.mnemonic().contains(word))
            && self.origins[at].iter().all(is_a_jump)
            && function.frames.instance_at(site).is_some_and(decides_a_jump)
    }

    /// For a select that comes of this choice. A loop's test can only be a jump, but its location also goes to the code
    /// that computes the loop's bounds.
    fn is_for_a_loops_bound(&self, origin: usize) -> bool {
        let Some(function) = self.function else { return false };
        let choice = &function.choices[origin];
        let ends_a_loop = |other: &Choice<'_>| {
            other.site == choice.site
                && other.conditional.form == Form::Branch
                && function.paths.leaves_a_loop[other.block]
        };
        let is_a_loops_test = choice.conditional.form == Form::Branch
            && choice.site.is_some()
            && function.choices.iter().any(ends_a_loop);
        // The vectoriser gives the place of a check to the count of the turns that pass it.
        let is_a_check = |it: &Decider| function.frames.is_a_check(it.instance);
        let counts_safe_turns = choice.is_intrinsic() && choice.deciders.first().is_some_and(is_a_check);
        is_a_loops_test || counts_safe_turns || is_a_loops_bound(choice.conditional.instruction)
    }

    /// For the jump that picks a narrower division. rustc gives the division's place to its check for zero too.
    fn shares_the_place_of_a_check(&self, at: usize) -> bool {
        let jump = &self.code.conditionals[at].1;
        let Some((function, site)) = self.function.zip(self.code.sited.site_of(&jump.instruction)) else {
            return false;
        };
        let mut code = function.code_at.get(&site).into_iter().flatten();
        jump.compares.first().is_some_and(|compare| tests_the_upper_half(compare.text))
            && function.frames.instance_at(site).is_some()
            && code.any(|(_, instruction)| is_division(split_result(instruction).1))
    }

    /// At its own place, or else at the nearest before it.
    fn added(&self, at: usize) -> Holder {
        let position = self.code.conditionals[at].0;
        let own = match self.leads.get(&position).map(|lead| &lead.source) {
            Some(Source::Site(site)) => *site,
            _ => self.code.site_at(position),
        };
        let is_carried = own.is_some();
        let site = own.or_else(|| (0..=position).rev().find_map(|at| self.code.site_at(at)));
        Holder::Added(
            Owner::Added { place: site.and_then(|site| self.code.sited.sites.location(site)), is_carried },
            site,
        )
    }

    fn new_copy(
        &self,
        holder: &Holder,
        at: usize,
        origin: Option<usize>,
        runs: &FxHashMap<usize, Vec<Run<'a>>>,
    ) -> FoundCopy {
        let (position, conditional) = &self.code.conditionals[at];
        let mut found = match holder {
            Holder::Test(instance, _) => self.copy_of(*instance, conditional.form),
            Holder::Added(owner, site) => self.added_copy(owner, *site, conditional.form),
        };
        let copy = &mut found.copy;
        copy.instruction = Some(
            self.own_jumps
                .get(position)
                .map_or_else(|| conditional.instruction.spelt(), |jump| jump.instruction.clone()),
        );
        copy.position = Some(*position);
        copy.ends_a_masked_loop = ends_a_masked_loop(self.code, *position);
        copy.origin = origin;
        copy.other_origins = self.possible.get(&at).cloned().unwrap_or_default();
        copy.other_origins.retain(|&other| Some(other) != origin);
        copy.was_a_select = self.choice(origin).is_some_and(|choice| choice.conditional.form == Form::Select);
        let is_a_switch = self.choice(origin).is_some_and(Choice::is_a_switch);
        copy.has_only_unlike_jumps =
            is_a_switch && origin.and_then(|it| runs.get(&it)).is_some_and(|it| are_all_unlike(it));
        let has_several_origins = self.origins[at].len() > 1 && conditional.form == Form::Branch;
        let is_guessed = self.guessed.contains(&at) && conditional.form == Form::Branch;
        let gpus_note = self.leads.get(position).and_then(|lead| lead.note.clone());
        let has_another_jump =
            |origin: &usize| !conditional.is_multiway && runs.get(origin).is_some_and(|runs| runs.len() > 1);
        let callee = if let Holder::Added(_, site) = holder { self.callee_with(*site, origin) } else { None };
        copy.note = match holder {
            _ if conditional.instruction.is_inline => Some(Note::InlineAssembly),
            _ if gpus_note.is_none() && self.choice(origin).is_some_and(|choice| choice.is_of_the_unroller) => {
                Some(Note::LeftOverIterations)
            }
            Holder::Added(..) if self.shares_the_place_of_a_check(at) => Some(Note::NarrowDivision),
            Holder::Added(..) if self.square_roots.contains_key(&at) => Some(Note::SquareRoot),
            Holder::Added(Owner::Added { is_carried: false, .. }, _) if gpus_note.is_none() => Some(Note::NoLine),
            Holder::Added(..) if callee.is_some() => callee.map(Note::InACallee),
            Holder::Added(..) if self.may_be_a_written_test(at, origin) => Some(Note::TestNotFound),
            _ if gpus_note.is_some() => gpus_note,
            // A GPU's jumps lose their lines without being merged, and its ways are led through blocks that the IR lacks.
            _ if self.architecture == Architecture::Amdgpu && (has_several_origins || is_guessed) => {
                Some(Note::OneOfSeveral)
            }
            // Jumps that were merged leave just one. Several with no line may only be hard to tell apart.
            Holder::Test(..) if has_several_origins && self.origins[at].iter().all(has_another_jump) => {
                Some(Note::OneOfSeveral)
            }
            Holder::Test(_, None) if has_several_origins => Some(Note::MergedTail),
            Holder::Test(_, None) if conditional.form == Form::Select && self.guessed.contains(&at) => {
                Some(Note::SelectHasNoLine)
            }
            _ => None,
        };
        if let Holder::Test(test, sharing) = holder {
            copy.sharing = *sharing;
            copy.is_inferred =
                self.function.zip(self.choice(origin)).is_some_and(|(it, choice)| !it.shows(choice, *test));
        }
        if conditional.form == Form::Branch && !conditional.is_multiway && !self.square_roots.contains_key(&at) {
            copy.ways = ways_of(self.code, *position);
        }
        if let Some((choice, runs)) = self.choice(origin).zip(origin.and_then(|origin| runs.get(&origin)))
            && choice.conditional.form == Form::Branch
            && self.may_be_split(conditional.form)
            && is_split(choice, runs)
        {
            let is_known = parts_of_run(choice, runs, conditional.run).is_some();
            let tests = choice.deciders.iter().filter(|decider| decider.is_in_the_condition());
            if !is_known
                && (tests.count() > 1 || has_another_test_without_a_part(choice))
                && copy.note != Some(Note::TestNotFound)
                && !copy.sharing.is_some_and(Sharing::is_by_its_ways)
            {
                copy.note = Some(Note::PartNotKnown);
            }
            if copy.sharing.is_none() && (is_known || copy.note == Some(Note::PartNotKnown)) {
                // Later passes may copy the jumps.
                copy.split = Some(Split { whole: None, jumps: runs.len().min(choice.parts.len()) });
                let owner = choice.deciders.first().map(|owner| Holder::Test(owner.instance, None));
                found.split_from = owner.filter(|owner| owner != holder).and_then(|owner| self.branch_of(&owner));
            }
        }
        if self.may_test_only_another_part(holder, at, origin) {
            found.copy.note = Some(Note::PartNotKnown);
        }
        found
    }

    /// The back end may split a condition, and then merge this test's jump with another, so that the split is not seen.
    fn may_test_only_another_part(&self, holder: &Holder, at: usize, origin: Option<usize>) -> bool {
        let (Holder::Test(test, Some(Sharing::Merged)), Some(choice)) = (holder, self.choice(origin)) else {
            return false;
        };
        let jump = &self.code.conditionals[at].1;
        let tested = self.test_before(jump.compares.first());
        jump.form == Form::Branch
            && choice.has_test(*test)
            && tested.is_some_and(|other| other != *test && choice.has_test(other))
            && self.code.has_one_compare(at)
    }

    /// For a conditional that no written test is known to decide. Jumps that the back end has merged lose their column.
    fn may_be_a_written_test(&self, at: usize, origin: Option<usize>) -> bool {
        let Some(function) = self.function else { return false };
        if let Some(choice) = self.choice(origin) {
            return choice.conditional.form == Form::Branch && !is_made_up(function, choice);
        }
        let (position, conditional) = &self.code.conditionals[at];
        let has_a_column = |site: &Site| self.code.sited.sites.location(*site).is_some_and(|place| place.column > 0);
        let is_merged =
            !self.code.site_at(*position).iter().any(has_a_column) && function.code_at.keys().any(has_a_column);
        conditional.form == Form::Branch
            && is_merged
            && !self.leads.contains_key(position)
            && !self.code.is_the_back_ends_own(at)
    }

    /// The function with no lines whose inlined code has a jump at the site of its call.
    fn callee_with(&self, site: Option<Site>, origin: Option<usize>) -> Option<Symbol> {
        let frames = &self.function?.frames;
        let jump = self.choice(origin).filter(|it| it.conditional.form == Form::Branch && it.site == site)?;
        let mut calls = frames.code_at(frames.front_site(jump.site?)?).iter();
        calls
            .find_map(|(_, call)| Some(frames.front.callee_of(call).filter(|it| it.code_at.is_empty())?.symbol.clone()))
    }

    fn copy_of(&self, instance: Instance, form: Form) -> FoundCopy {
        let frames = &self.function.expect("a test is one of a function of the IR").frames;
        let mut copy = BranchCopy::new(&self.symbol, form, None);
        copy.calls = frames.inlined_at(instance);
        copy.functions = frames.functions_through(instance.frame);
        FoundCopy::new(Owner::Written(frames.id_of(instance)), copy)
    }

    fn added_copy(&self, owner: &Owner, site: Option<Site>, form: Form) -> FoundCopy {
        let sites = self.code.sited.sites;
        let mut copy = BranchCopy::new(&self.symbol, form, None);
        if let Some(site) = site {
            copy.calls = sites.locations(sites.chain(site).skip(1));
            let through = |function: &OptimisedFunction<'_, '_>| {
                Some(function.frames.functions_through(function.frames.front_site(site)?.frame))
            };
            copy.functions = self.function.and_then(through).unwrap_or_default();
        }
        FoundCopy::new(owner.clone(), copy)
    }
}
