//! Which jump or select of the optimised IR each one of the assembly comes from.
//!
//! Most keep their site. Where the back end merges the ends of several blocks, the one jump that is left has no line,
//! and stands for each jump of the IR that the code before it was heading for.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::choice::Choice;
use super::flow::FinalFlow;
use super::frames::Instance;
use super::function::OptimisedFunction;
use super::gpu_jumps::{self, Lead, Source};
use super::sites::Site;
use super::surroundings::Surroundings;
use crate::compile::conditionals::Conditional;
use crate::compile::matching::prefer;
use crate::model::Form;
use crate::syntax::final_code::Instruction;
use crate::syntax::loops::Flow;
use crate::target::{tests_equality, tests_exec};

struct Matcher<'f, 's, 'a> {
    function: &'f OptimisedFunction<'s, 'a>,
    code: &'f FinalFlow<'f, 'a>,
    around: Surroundings<'f, 's, 'a>,
    /// Those of the IR that some jump of the assembly stands in, by name.
    blocks_with_jumps: FxHashSet<usize>,
    origins: Vec<Vec<usize>>,
    leads: &'f FxHashMap<usize, Lead>,
    guessed: FxHashSet<usize>,
    possible: FxHashMap<usize, Vec<usize>>,
    square_roots: FxHashMap<usize, Option<Site>>,
    /// The choices that some instruction has the site of.
    is_present: Vec<bool>,
    depths: OnceCell<Vec<usize>>,
}

#[derive(Default)]
pub struct Origins {
    /// For each of the code's conditionals, positions in the function's choices. Empty for one that the back end added.
    pub choices: Vec<Vec<usize>>,
    /// The conditionals for which only the code round them speaks.
    pub guessed: FxHashSet<usize>,
    /// For a conditional that may come from any of several copies: all of those.
    pub possible: FxHashMap<usize, Vec<usize>>,
    /// The jumps that the back end has put before a square root, each with the site of that.
    pub square_roots: FxHashMap<usize, Option<Site>>,
}

pub fn origins<'a>(
    function: &OptimisedFunction<'_, 'a>,
    code: &FinalFlow<'_, 'a>,
    leads: &FxHashMap<usize, Lead>,
) -> Origins {
    let around = Surroundings::new(function, code);
    let blocks_with_jumps = around.jump_at.keys().filter_map(|&jump| around.named(jump)).collect();
    let mut matcher = Matcher {
        function,
        code,
        around,
        blocks_with_jumps,
        origins: vec![Vec::new(); code.conditionals.len()],
        leads,
        guessed: FxHashSet::default(),
        possible: FxHashMap::default(),
        square_roots: FxHashMap::default(),
        is_present: vec![false; function.choices.len()],
        depths: OnceCell::new(),
    };
    matcher.match_all();
    let Matcher { origins: choices, guessed, possible, square_roots, .. } = matcher;
    Origins { choices, guessed, possible, square_roots }
}

impl Matcher<'_, '_, '_> {
    fn match_all(&mut self) {
        let mut by_site = FxHashMap::<_, Vec<_>>::default();
        for (at, choice) in self.function.choices.iter().enumerate() {
            by_site.entry(choice.site).or_default().push(at);
        }
        let choices = &self.function.choices;
        let by_instruction: FxHashMap<_, _> =
            choices.iter().map(|it| it.conditional.instruction.as_ptr()).zip(0..).collect();
        let mut selects_of = FxHashMap::<_, Vec<_>>::default();
        for (at, select) in choices.iter().enumerate().filter(|(_, it)| it.conditional.form != Form::Branch) {
            for decider in &select.deciders {
                selects_of.entry(decider.instance).or_default().push(at);
            }
        }
        let sites_of = |forms: &[Form]| -> FxHashSet<_> {
            let code = self.code.conditionals.iter().filter(|(_, it)| forms.contains(&it.form));
            code.filter_map(|(_, it)| self.code.sited.site_of(&it.instruction)).map(Some).collect()
        };
        let with_own_code = sites_of(&[Form::Branch, Form::Select]);
        let with_own_select = sites_of(&[Form::Select]);
        let mut ambiguous = Vec::new();
        let mut unplaced = Vec::new();
        for (at, (position, conditional)) in self.code.conditionals.iter().enumerate() {
            if self.code.guards_a_square_root(*position) {
                self.square_roots.insert(at, self.around.square_root_at(*position));
                continue;
            }
            let mut site = match self.leads.get(position).map(|lead| &lead.source) {
                Some(Source::Choices(led_to)) if self.is_misled(*position, led_to) => self.code.site_at(*position),
                Some(Source::Choices(choices)) => {
                    choices.iter().for_each(|&choice| self.is_present[choice] = true);
                    self.origins[at].clone_from(choices);
                    continue;
                }
                Some(Source::Site(site)) if !site.is_some_and(|site| by_site.contains_key(&Some(site))) => continue,
                Some(Source::Site(site)) => *site,
                None => self.code.site_at(*position),
            };
            // A conditional return or tail call may have the location of what it replaces.
            if conditional.form == Form::Branch
                && self.code.successors[*position].len() < 2
                && !by_site.contains_key(&site)
            {
                site = None;
            }
            // A first jump that has lost its line gets the function's, as the jumps that set up a frame do.
            let has_lost_its_line = self.function.jump_of[0].is_some_and(|first| choices[first].site.is_none());
            site.take_if(|site| has_lost_its_line && self.code.is_the_start(*site));
            if conditional.instruction.is_inline || site.is_none() && self.code.is_the_back_ends_own(at) {
                continue;
            }
            // A jump that stands for a select may leave its location to the compare before it.
            if site.is_none() && conditional.form == Form::Branch {
                let block = self.around.named(*position);
                let compare = conditional.compares.first().and_then(|compare| self.code.sited.site_of(compare));
                let there = by_site.get(&compare).map_or(&[][..], Vec::as_slice);
                let is_its_select =
                    |&it: &usize| choices[it].conditional.form != Form::Branch && Some(choices[it].block) == block;
                let ending = block.and_then(|block| self.function.jump_of[block]);
                let may_end_its_block =
                    ending.is_some_and(|it| choices[it].site.is_none()) && !self.code.stays_in_its_block(*position);
                if !there.is_empty() && there.iter().all(is_its_select) && !may_end_its_block {
                    site = compare;
                }
            }
            if site.is_none() {
                site = gpu_jumps::site_of(self.code, *position).filter(|&site| by_site.contains_key(&Some(site)));
            }
            let Some(code) = site.and_then(|site| self.function.code_at.get(&site)) else {
                unplaced.push((at, site));
                continue;
            };
            let mut candidates = by_site.get(&site).cloned().unwrap_or_default();
            if candidates.is_empty() {
                // The back end moves an operation into the arms of a select that it uses, and gives that its location.
                let operands = code.iter().flat_map(|(_, instruction)| self.function.operands(instruction));
                candidates.extend(operands.filter_map(|operand| by_instruction.get(&operand.as_ptr())));
                candidates.retain(|&it| !with_own_select.contains(&choices[it].site));
                prefer(&mut candidates, |it| !with_own_code.contains(&choices[it].site));
                if conditional.form == Form::Branch && !self.code.is_short(*position) {
                    candidates.retain(|&it| !with_own_code.contains(&choices[it].site));
                }
            }
            self.keep_likeliest(at, &mut candidates);
            // A select may get the location of another that it is added to. The compare before it keeps its own.
            if let Some(test) = self.test_before(conditional)
                && candidates
                    .iter()
                    .all(|&it| choices[it].conditional.form != Form::Branch && !choices[it].is_decided_by(test))
                && let Some(selects) = selects_of.get(&test)
            {
                candidates.clone_from(selects);
                self.keep_likeliest(at, &mut candidates);
            }
            self.match_by_constant(at, &mut candidates);
            if conditional.form == Form::Branch {
                self.match_by_block(*position, &mut candidates);
            }
            for &choice in &candidates {
                self.is_present[choice] = true;
            }
            if candidates.len() > 1 {
                ambiguous.push(at);
            }
            self.origins[at] = candidates;
        }
        let ranks = &self.code.ranks;
        ambiguous.sort_by_key(|&at| ranks[self.code.conditionals[at].0]);
        unplaced.sort_by_key(|&(at, _)| ranks[self.code.conditionals[at].0]);
        if !ambiguous.is_empty() {
            self.choose_among_copies(&ambiguous);
        }
        // A jump may be reached, round a loop, only from one that comes later.
        for &(at, site) in unplaced.iter().chain(&unplaced) {
            // Some of the jumps that a switch is lowered to get no location.
            let is_a_switch = |&jump: &usize| choices[jump].is_a_switch();
            let is_a_jump = self.code.conditionals[at].1.form == Form::Branch;
            if is_a_jump && let Some(switch) = self.last_of_block(at, site).filter(is_a_switch) {
                self.origins[at] = vec![switch];
            } else if let Some(first) = self.jump_of_the_first_arm(self.code.conditionals[at].0) {
                self.origins[at] = self.origins[first].clone();
            } else {
                self.origins[at] = self.place(at, site);
                self.guessed.extend(site.is_none().then_some(at));
            }
        }
        self.add_merged_tails();
    }

    /// Once the back end has folded a GPU's jump away, the walk beside the IR takes the next for it. One that ends a loop shows that.
    fn is_misled(&self, jump: usize, led_to: &[usize]) -> bool {
        let OptimisedFunction { choices, paths, .. } = self.function;
        self.leads[&jump].note.is_none()
            && gpu_jumps::ends_a_masked_loop(self.code, jump)
            && !led_to.iter().any(|&it| paths.leaves_a_loop[choices[it].block])
    }

    /// Where the ends of two inlined calls are merged, the jumps that are left may keep the site of one. The other's code
    /// leads to them too.
    fn add_merged_tails(&mut self) {
        let (choices, sites) = (&self.function.choices, self.function.frames.sites);
        let place_of = |choice: usize| choices[choice].site.map(|site| sites.place_of(site));
        let with_code: FxHashSet<_> = self.origins.iter().flatten().copied().collect();
        let is_lost = |choice: &usize| choices[*choice].conditional.form == Form::Branch && !with_code.contains(choice);
        let lost_places: FxHashSet<_> = (0..choices.len()).filter(is_lost).filter_map(place_of).collect();
        let mut jumps = Vec::from_iter(self.around.jump_at.clone());
        jumps.retain(|(position, _)| !self.leads.contains_key(position));
        jumps.sort_by_key(|&(position, _)| (self.code.ranks[position], position));
        for (position, at) in jumps {
            let Some(place) = self.origins[at].first().and_then(|&origin| place_of(origin)) else { continue };
            if lost_places.contains(&place) {
                let mut merged = self.around.headed_for(position, &self.origins);
                merged.retain(|other| is_lost(other) && place_of(*other) == Some(place));
                merged.retain(|&other| {
                    self.origins[at].iter().all(|&origin| choices[origin].site != choices[other].site)
                });
                merged.sort_unstable();
                merged.dedup();
                self.origins[at].extend(merged);
            }
        }
    }

    /// The back end moves the locations of a block's selects about. The number that a compare has may say whose it is.
    fn match_by_constant(&self, at: usize, candidates: &mut Vec<usize>) {
        let choices = &self.function.choices;
        let Some(&first) = candidates.first().filter(|&&first| choices[first].conditional.form != Form::Branch) else {
            return;
        };
        let Some(number) = self.code.compared_number(at) else { return };
        let is_a_jump = self.code.conditionals[at].1.form == Form::Branch;
        let is_alike = |choice: &Choice<'_>| {
            choice.block == choices[first].block
                && choice.conditional.form != Form::Branch
                && (is_a_jump || choice.site == choices[first].site)
        };
        let fitting: Vec<_> =
            (0..choices.len()).filter(|&at| is_alike(&choices[at]) && choices[at].compares_with(number)).collect();
        if fitting.is_empty() {
            return;
        }
        candidates.retain(|it| fitting.contains(it));
        if candidates.is_empty() {
            *candidates = fitting;
        }
    }

    /// The back end may give a jump the location of other code. A block holds only its own jump, and copies of those that
    /// come next.
    fn match_by_block(&self, jump: usize, candidates: &mut Vec<usize>) {
        let OptimisedFunction { choices, blocks, jump_of, .. } = self.function;
        let Some(block) = self.around.named(jump) else {
            return;
        };
        let Some(own) = jump_of[block].filter(|_| self.leads.is_empty()) else { return };
        let is_anothers = |it: &usize| *it != own && choices[*it].conditional.form == Form::Branch;
        if candidates.is_empty() || !candidates.iter().all(is_anothers) {
            return;
        }
        let next = self.function.next_choices(blocks.successors[block].clone());
        if !candidates.iter().any(|it| next.contains(it)) {
            *candidates = vec![own];
        }
    }

    /// How many loops stand round each instruction.
    fn depths(&self) -> &[usize] {
        self.depths.get_or_init(|| Flow::new(&self.code.successors).depths())
    }

    fn test_before(&self, conditional: &Conditional<Instruction<'_>>) -> Option<Instance> {
        self.function.frames.instance_at(self.code.sited.site_of(conditional.compares.first()?)?)
    }

    /// Of those with its site.
    fn keep_likeliest(&self, at: usize, candidates: &mut Vec<usize>) {
        let (position, conditional) = &self.code.conditionals[at];
        let choice = |candidate: usize| &self.function.choices[candidate];
        candidates.retain(|&it| choice(it).conditional.is_multiway || !conditional.is_multiway);
        let block = self.around.named(*position);
        prefer(candidates, |it| Some(choice(it).block) == block);
        let form = if self.code.stays_in_its_block(*position) { Form::Select } else { conditional.form };
        prefer(candidates, |it| choice(it).conditional.form == form);
        prefer(candidates, |it| choice(it).conditional.form != Form::None);
        let test = conditional.compares.first().and_then(|test| self.code.sited.site_of(test));
        let has_that_test = |it: usize| {
            let mut sites = choice(it).conditional.compares.iter().map(|it| self.function.module.site_of(it));
            // The compares of a switch have its own location.
            let is_a_case = choice(it).conditional.is_multiway && choice(it).site == test;
            test.is_some() && (is_a_case || sites.any(|site| site == test))
        };
        prefer(candidates, has_that_test);
    }

    /// Copies have one site, as a loop's test has before the loop and at its end. Where only their order is left to go by, the
    /// others stay possible.
    fn choose_among_copies(&mut self, ambiguous: &[usize]) {
        let all_copies: Vec<_> = ambiguous.iter().map(|&at| self.origins[at].clone()).collect();
        for &at in ambiguous {
            self.origins[at] = self.likeliest_copies(at);
        }
        let certain: FxHashSet<_> = self.origins.iter().filter(|it| it.len() == 1).map(|it| it[0]).collect();
        for &at in ambiguous {
            let mut possible = self.origins[at].clone();
            prefer(&mut possible, |it| !certain.contains(&it) || self.function.choices[it].may_take_several_jumps());
            // The selects of one test have one fate, where its jumps may be those of different tests.
            if possible.len() > 1
                && possible.iter().all(|&it| self.function.choices[it].conditional.form == Form::Branch)
            {
                self.possible.insert(at, possible);
            }
        }
        let mut taken = FxHashSet::default();
        for &at in ambiguous {
            let mut candidates = self.likeliest_copies(at);
            prefer(&mut candidates, |it| !taken.contains(&it));
            taken.insert(candidates[0]);
            self.origins[at] = vec![candidates[0]];
        }
        // A jump of the IR that has got none of the assembly shows that the code round them has misled.
        let paired: FxHashSet<_> = self.origins.iter().flatten().copied().collect();
        for (&at, copies) in ambiguous.iter().zip(all_copies) {
            let is_left_out =
                |it: &usize| !paired.contains(it) && self.function.choices[*it].conditional.form == Form::Branch;
            let left_out: Vec<_> = copies.into_iter().filter(is_left_out).collect();
            if !left_out.is_empty() && self.function.choices[self.origins[at][0]].conditional.form == Form::Branch {
                self.possible.entry(at).or_default().extend(left_out);
            }
        }
    }

    fn likeliest_copies(&self, at: usize) -> Vec<usize> {
        let (position, conditional) = &self.code.conditionals[at];
        let choices = &self.function.choices;
        let mut candidates = self.origins[at].clone();
        if conditional.form == Form::Branch
            && let Some(number) = self.code.compared_number(at)
        {
            prefer(&mut candidates, |it| choices[it].compares_with(number) || choices[it].has_case(number));
            let has_just_it =
                |it: usize| choices[it].numbers().any(|other| other == number) || choices[it].has_case(number);
            if tests_equality(conditional.instruction.mnemonic()) {
                prefer(&mut candidates, has_just_it);
            }
        }
        // The jump through a table follows the check of its range.
        let start = self.code.straight_before(*position).last().unwrap_or(*position);
        if let (true, &[before]) = (conditional.is_multiway, &self.code.predecessors[start][..])
            && let Some(&check) = self.around.jump_at.get(&before)
        {
            prefer(&mut candidates, |it| self.origins[check].contains(&it));
        }
        prefer(&mut candidates, |it| self.function.paths.depths[choices[it].block] == self.depths()[*position]);
        if candidates.len() > 1 && conditional.form == Form::Branch {
            let headed_for = self.around.headed_for(*position, &self.origins);
            prefer(&mut candidates, |it| headed_for.contains(&it));
        }
        candidates
    }

    /// Whether a choice may be that of a conditional, which may still have the line or the place that all its origins had.
    fn fits(&self, choice: usize, at: usize, site: Option<Site>) -> bool {
        let (choice, sites) = (&self.function.choices[choice], self.function.frames.sites);
        let written = choice.site.and_then(|site| sites.location(site));
        let fits_the_place = site.and_then(|site| sites.location(site)).is_none_or(|place| {
            written.is_some_and(|it| it.has_line_of(&place) && [0, it.column].contains(&place.column))
        });
        fits_the_place && (choice.conditional.is_multiway || !self.code.conditionals[at].1.is_multiway)
    }

    /// Jumps of two inlined calls that are merged get the line of the call that holds both, with no column.
    fn is_in_a_merged_call(&self, choice: usize, at: usize, site: Option<Site>) -> bool {
        let (choice, sites) = (&self.function.choices[choice], self.function.frames.sites);
        let Some(place) = site.and_then(|site| sites.location(site)).filter(|place| place.column == 0) else {
            return false;
        };
        let calls = sites.locations(choice.site.into_iter().flat_map(|site| sites.chain(site).skip(1)));
        choice.conditional.form == Form::Branch
            && self.code.conditionals[at].1.form == Form::Branch
            && calls.iter().any(|call| call.has_line_of(&place))
    }

    /// The jump that ends the block of the IR which a conditional stands in.
    fn last_of_block(&self, at: usize, site: Option<Site>) -> Option<usize> {
        let block = self.around.named(self.code.conditionals[at].0)?;
        self.function.jump_of[block].filter(|&jump| self.fits(jump, at, site))
    }

    /// For one whose site the IR does not have, by the code round it.
    fn place(&self, at: usize, site: Option<Site>) -> Vec<usize> {
        let (position, conditional) = &self.code.conditionals[at];
        let choices = &self.function.choices;
        let fits = |choice: &usize| self.fits(*choice, at, site);
        let block = self.around.named(*position);
        let skipped = self.around.guards_of_its_arm(*position);
        let mut candidates =
            if skipped.is_empty() { self.around.headed_for(*position, &self.origins) } else { skipped };
        let test = self.test_before(conditional);
        let has_its_test = |it: usize| test.is_some_and(|test| choices[it].is_decided_by(test));
        let own = self.last_of_block(at, site);
        if conditional.form == Form::Branch && own.is_none() && !candidates.iter().copied().any(has_its_test) {
            let is_missing = |it: usize| choices[it].conditional.form == Form::Branch && !self.is_present[it];
            candidates.extend((0..choices.len()).filter(|&it| is_missing(it) && has_its_test(it)));
        }
        candidates.extend(own);
        candidates.retain(|it| fits(it) || self.is_in_a_merged_call(*it, at, site));
        // The back end does not take a GPU's jump out of its loop.
        if tests_exec(conditional.instruction.text) {
            candidates.retain(|&it| self.function.paths.depths[choices[it].block] <= self.depths()[*position]);
        }
        if conditional.form == Form::Select && site.is_none() {
            candidates.retain(|&it| choices[it].conditional.form != Form::Branch && !self.is_present[it]);
        } else if site.is_none() {
            let is_short = self.code.is_short(*position);
            let number = self.code.compared_number(at);
            let may_be_its_select = |select: &Choice<'_>| {
                is_short || Some(select.block) == block && number.is_some_and(|number| select.compares_with(number))
            };
            candidates.retain(|&it| {
                choices[it].conditional.form == Form::Branch || may_be_its_select(&choices[it]) && !self.is_present[it]
            });
        }
        if candidates.is_empty() && site.is_some() {
            candidates = (0..choices.len()).filter(fits).collect();
        }
        candidates.sort_unstable();
        candidates.dedup();
        prefer(&mut candidates, has_its_test);
        if own.is_some() {
            // One that was merged into this has no jump left in its own block.
            prefer(&mut candidates, |it| {
                Some(it) == own
                    || !self.blocks_with_jumps.contains(&choices[it].block)
                    || choices[it].conditional.form != Form::Branch
            });
        }
        if self.around.has_one_way_in(*position) {
            prefer(&mut candidates, |it| Some(it) == own || choices[it].conditional.form != Form::Branch);
        }
        prefer(&mut candidates, |it| !self.is_present[it]);
        prefer(&mut candidates, |it| choices[it].conditional.form == conditional.form);
        candidates
    }

    /// For a GPU's jump over a second arm, where no block's name gives a lead: the one over the first.
    fn jump_of_the_first_arm(&self, position: usize) -> Option<usize> {
        let first = *self.around.jump_at.get(&gpu_jumps::over_the_first_arm(self.code, position)?)?;
        if self.origins[first].is_empty() { None } else { Some(first) }
    }
}
