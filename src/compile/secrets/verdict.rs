//! Which jumps depend on which secrets, and what could not be checked.

use std::collections::{BTreeMap, BTreeSet};

use super::declaration::{Declarations, Named};
use super::declared::Declared;
use super::graph::{FunctionId, Sink};
use super::inlined::{InlinedCopy, SecretPlaces, hosts};
use super::module::Unit;
use super::program::Program;
use super::spread::{Point, Reach, Spread, way_to};
use crate::compile::unchecked::Unseen;
use crate::compile::{BranchCopy, Gap, Jump, Unchecked};
use crate::model::{BranchId, Location, Places, Symbol};
use crate::text::{Diagnostic, demangle};

/// The jumps of one branch in one function that depend on a secret, or a call whose target does.
#[derive(Clone)]
pub struct Leak {
    pub unit: usize,
    pub symbol: Symbol,
    pub place: Location,
    /// None for a call.
    pub branch: Option<BranchId>,
    pub jumps: Vec<Jump>,
    pub secrets: Vec<Named>,
    /// The lines through which the first of those gets there, from the start of its function on.
    pub way: Vec<Location>,
    /// Its own line does not use the secret in the source. The way then has the lines of its function that do.
    pub is_moved: bool,
    /// Then the optimised code may have lost the bounds of a store, and no test need have been moved.
    is_through_memory: bool,
}

#[derive(Default)]
pub struct SecretVerdict {
    pub leaks: Vec<Leak>,
    /// Each with its unit.
    pub unchecked: Vec<(usize, Unchecked)>,
    /// The units that a secret gets to.
    pub reached: BTreeSet<usize>,
}

impl Leak {
    pub fn has_jump(&self, jump: &Jump) -> bool {
        self.jumps.iter().any(|leaking| leaking.at == jump.at)
    }
}

impl SecretVerdict {
    /// Each jump and each call counts once.
    pub fn leak_count(&self) -> usize {
        self.leaks.iter().map(|leak| leak.jumps.len().max(1)).sum()
    }

    pub fn secrets_of(&self, unit: usize, copy: &BranchCopy) -> Vec<String> {
        let has_its_jump = |leak: &&Leak| copy.jumps.iter().any(|jump| leak.has_jump(jump));
        let leaks =
            self.leaks.iter().filter(|leak| leak.unit == unit && leak.symbol == copy.symbol).filter(has_its_jump);
        let secrets: BTreeSet<_> = leaks.flat_map(|leak| &leak.secrets).map(Named::to_string).collect();
        secrets.into_iter().collect()
    }
}

/// A sink that a secret gets to, with its way there.
type Found = (FunctionId, Sink, Vec<Point>);

struct Checker<'a> {
    program: Program<'a>,
    places: Vec<Places>,
    verdict: SecretVerdict,
}

pub fn check(units: &[Unit<'_>], declarations: &Declarations) -> Result<SecretVerdict, Diagnostic> {
    let declared = &Declared::new(declarations, units)?;
    let program = Program::optimised(units, declared);
    let mut functions = program.all_functions();
    functions.retain(|&id| {
        let only = units[program.modules[id.0].unit].only_functions;
        only.is_none_or(|only| only.contains(program.item(id).symbol().as_str()))
    });
    let hosts = hosts(&program, &functions);
    let places = units.iter().map(|unit| unit.survey.places()).collect();
    let mut checker = Checker { program, places, verdict: SecretVerdict::default() };
    let mut front = None;
    let mut doubts = Vec::new();
    for (at, secret) in declared.secrets.iter().enumerate() {
        let its_hosts: BTreeSet<_> =
            secret.functions.iter().filter_map(|it| hosts.get(it)).flatten().copied().collect();
        let mut copies = Vec::new();
        if !its_hosts.is_empty() {
            let front = front.get_or_insert_with(|| Program::of_the_front_end(units, declared));
            let places = SecretPlaces::new(front, at);
            copies.extend(its_hosts.into_iter().map(|host| (host, places.in_copy(&mut checker.program, host, at))));
        }
        checker.follow(at, &functions, &copies);
        doubts.extend(copies.into_iter().map(|(host, copy)| (&secret.named, host, copy)));
    }
    for (secret, host, copy) in doubts {
        let has_its_own_secrets =
            (0..declared.secrets.len()).any(|at| !checker.program.starts_of(at, &[host]).is_empty());
        if !has_its_own_secrets {
            checker.check_doubts(secret, host, &copy);
        }
    }
    if !checker.verdict.leaks.is_empty() {
        let front = front.unwrap_or_else(|| Program::of_the_front_end(units, declared));
        Checker { program: front, places: checker.places, verdict: SecretVerdict::default() }
            .retrace(&mut checker.verdict.leaks);
    }
    checker.verdict.leaks.sort_by_key(|leak| (leak.unit, leak.place.clone()));
    Ok(checker.verdict)
}

fn findings(spread: &Spread<'_, '_>) -> Vec<Found> {
    spread
        .sinks
        .iter()
        .map(|((id, sink, _), &node)| (*id, sink.clone(), way_to(&spread.reached, (*id, node))))
        .collect()
}

impl<'a> Checker<'a> {
    fn unit_of(&self, id: FunctionId) -> usize {
        self.program.modules[id.0].unit
    }

    fn follow(&mut self, at: usize, functions: &[FunctionId], copies: &[(FunctionId, InlinedCopy<'a>)]) {
        let secret = self.program.declared.secrets[at].named.clone();
        let starts = self.program.starts_of(at, functions);
        let mut spread = Spread::new(&mut self.program);
        spread.start(&starts, Reach::AllCallers);
        for (host, copy) in copies {
            copy.secret.iter().for_each(|&value| spread.reach((*host, value), Reach::AllCallers, None));
            copy.secret_memory.iter().for_each(|&cell| spread.reach_reads(*host, cell, Reach::AllCallers, None));
        }
        spread.run();
        let (found, reached) = (findings(&spread), spread.reached);
        let homes: Vec<_> = starts.iter().map(|(id, _)| *id).chain(copies.iter().map(|(host, _)| *host)).collect();
        for id in reached.keys().map(|(id, _)| id).chain(&homes) {
            self.verdict.reached.insert(self.unit_of(*id));
        }
        if homes.is_empty() {
            let whole = Unchecked::file(self.program.units[0].path, Gap::OnlyInlined);
            self.verdict.unchecked.push((0, Unchecked { function: Some(secret.function.clone()), ..whole }));
        }
        for (id, _) in starts.iter().filter(|(_, entries)| entries.is_none()) {
            self.add_gap(*id, None, &secret, Unseen::ChangedParameters);
        }
        for (id, sink, way) in found {
            let is_through_memory =
                way.iter().skip(1).any(|&(id, node)| self.program.function(id).graph.owners[node].is_none());
            let way = self.lines_of(&way);
            match sink {
                Sink::Unseen(Unseen::UntiedJumps) => self.add_gap(id, None, &secret, Unseen::UntiedJumps),
                Sink::Unseen(unseen) => self.add_gap(id, way.last().cloned(), &secret, unseen),
                Sink::Jump(at) => self.add_leak(id, Some(at), &secret, way, is_through_memory),
                Sink::CallTarget => self.add_leak(id, None, &secret, way, is_through_memory),
            }
        }
    }

    /// What may be the secret in an inlined copy must reach nothing that the secret itself has not.
    fn check_doubts(&mut self, secret: &Named, host: FunctionId, copy: &InlinedCopy<'a>) {
        let mut spread = Spread::new(&mut self.program);
        copy.doubtful.iter().for_each(|&value| spread.reach((host, value), Reach::ThisCall, None));
        copy.doubtful_memory.iter().for_each(|&cell| spread.reach_reads(host, cell, Reach::ThisCall, None));
        spread.run();
        let sinks = spread.sinks;
        let is_reported = |(id, sink, _): &(FunctionId, Sink, _)| {
            let symbol = self.program.item(*id).symbol();
            let mut leaks = self.verdict.leaks.iter().filter(|leak| leak.symbol.as_str() == symbol);
            leaks.any(|leak| leak.jumps.iter().any(|jump| Sink::Jump(jump.at) == *sink))
        };
        if !sinks.keys().all(is_reported) {
            self.add_gap(host, None, secret, Unseen::InlinedCopy);
        }
    }

    /// The optimiser drops lines, so the way is taken from the front end's IR where that leads to the same line.
    fn retrace(mut self, leaks: &mut [Leak]) {
        let functions = self.program.all_functions();
        for (at, secret) in self.program.declared.secrets.iter().enumerate() {
            if !leaks.iter().any(|leak| leak.secrets[0] == secret.named) {
                continue;
            }
            let starts = self.program.starts_of(at, &functions);
            let mut spread = Spread::new(&mut self.program);
            spread.start(&starts, Reach::ThisCall);
            spread.run();
            let Spread { reached, order, .. } = spread;
            let mut first_on = BTreeMap::new();
            for point in order {
                if let Some(Location { path, line, .. }) = self.place_of(point) {
                    first_on.entry((path, line)).or_insert(point);
                }
            }
            for leak in leaks.iter_mut().filter(|leak| leak.secrets[0] == secret.named) {
                if let Some(&end) = first_on.get(&(leak.place.path.clone(), leak.place.line)) {
                    leak.way = self.lines_of(&way_to(&reached, end));
                    continue;
                }
                if leak.is_through_memory {
                    continue;
                }
                let survey = self.program.units[leak.unit].survey;
                let function = survey.functions_around(&leak.place);
                let lines = first_on.values().filter_map(|&point| self.place_of(point));
                let mut lines: Vec<_> = lines.filter(|line| survey.functions_around(line) == function).collect();
                if let Some(&first) = lines.first().and_then(|it| first_on.get(&(it.path.clone(), it.line))) {
                    leak.way = self.lines_of(&way_to(&reached, first));
                    leak.way.append(&mut lines);
                    leak.is_moved = true;
                }
            }
        }
    }

    /// The innermost of its places in the user's own files, or else the outermost.
    fn place_of(&mut self, (id, node): Point) -> Option<Location> {
        let is_own = &self.program.units[self.unit_of(id)].is_own;
        let function = self.program.function(id);
        let places: Vec<_> =
            self.program.modules[id.0].places(function.code.texts[function.graph.owners[node]?]).collect();
        let place = places.iter().find(|place| is_own(&place.path)).or(places.last())?;
        self.program.units[self.unit_of(id)].survey.untagged(&self.places[self.unit_of(id)], place.clone())
    }

    fn start_of(&self, id: FunctionId) -> Location {
        let (unit, symbol) = (&self.program.units[self.unit_of(id)], self.program.item(id).symbol());
        let function = unit.survey.functions.iter().find(|function| function.symbol.as_str() == symbol);
        function.and_then(|it| it.location.clone()).unwrap_or(Location { path: unit.path.into(), line: 1, column: 0 })
    }

    /// In the user's own files, as far as the way goes through them.
    fn lines_of(&mut self, way: &[Point]) -> Vec<Location> {
        let mut lines = Vec::new();
        if let Some(&(id, node)) = way.first()
            && !self.program.function(id).code.instructions().contains(&node)
        {
            lines.push(self.start_of(id));
        }
        lines.extend(way.iter().filter_map(|&point| self.place_of(point)));
        lines.dedup();
        lines
    }

    fn add_gap(&mut self, id: FunctionId, place: Option<Location>, secret: &Named, unseen: Unseen) {
        let Location { path, line, .. } = place.unwrap_or_else(|| self.start_of(id));
        let function = Some(demangle(&self.program.item(id).symbol()).into());
        let gap = Gap::SecretReaches { secret: secret.to_string(), unseen };
        let unchecked = (self.unit_of(id), Unchecked { path, line: Some(line), function, gap });
        if !self.verdict.unchecked.contains(&unchecked) {
            self.verdict.unchecked.push(unchecked);
        }
    }

    /// A jump that several branches share stands under the one that the secret comes through. A library's branch stands
    /// at the user's call.
    fn owner_of(&self, id: FunctionId, at: usize, way: &[Location]) -> Option<(Location, (BranchId, Jump))> {
        let (Unit { survey, is_own, .. }, symbol) =
            (&self.program.units[self.unit_of(id)], self.program.item(id).symbol());
        let mut owners = Vec::new();
        for branch in survey.ids() {
            for copy in survey.branch(branch).copies.iter().filter(|copy| copy.symbol.as_str() == symbol) {
                let Some(jump) = copy.jumps.iter().find(|jump| jump.at == at) else { continue };
                let written = &survey.branch(branch).location;
                let place = [written].into_iter().chain(&copy.calls).find(|it| is_own(&it.path)).unwrap_or(written);
                let is_on_the_way = way.iter().any(|step| step.has_line_of(place));
                owners.push(((!is_on_the_way, copy.sharing.is_some()), place, branch, jump));
            }
        }
        owners
            .into_iter()
            .min_by_key(|owner| owner.0)
            .map(|(_, place, branch, jump)| (place.clone(), (branch, jump.clone())))
    }

    fn add_leak(
        &mut self,
        id: FunctionId,
        jump: Option<usize>,
        secret: &Named,
        way: Vec<Location>,
        is_through_memory: bool,
    ) {
        let (unit, symbol) = (self.unit_of(id), Symbol::from(self.program.item(id).symbol()));
        let (place, owner) = jump.and_then(|at| self.owner_of(id, at, &way)).unzip();
        let (branch, jump) = owner.unzip();
        let place = place.or(way.last().cloned()).unwrap_or_else(|| self.start_of(id));
        let leaks = &mut self.verdict.leaks;
        let is_it = |leak: &Leak| {
            let has_the_jump = jump.as_ref().is_some_and(|jump| leak.jumps.contains(jump));
            let is_alike = leak.branch == branch && leak.place == place && leak.secrets[..] == [secret.clone()];
            (leak.unit, &leak.symbol) == (unit, &symbol) && (has_the_jump || is_alike)
        };
        let at = leaks.iter().position(is_it).unwrap_or(leaks.len());
        if at == leaks.len() {
            leaks.push(Leak {
                unit,
                symbol,
                place,
                branch,
                jumps: Vec::new(),
                secrets: Vec::new(),
                way,
                is_moved: false,
                is_through_memory,
            });
        }
        let leak = &mut leaks[at];
        leak.jumps.extend(jump.filter(|jump| !leak.jumps.contains(jump)));
        if !leak.secrets.contains(secret) {
            leak.secrets.push(secret.clone());
        }
    }
}
