//! A branch's way through the passes: only those that changed it or weighed it.

use std::collections::BTreeSet;

use super::branch::{Branch, BranchCopy, Kind, Survey};
use super::remedy::Experiments;
use super::trace::{Event, Trace};
use crate::model::{BranchId, DecisionId, Form, Pass, Verdict};
use crate::stages::{Point, is_twin, without_twin};
use crate::text::demangle;

/// Tracing takes time for each function, and a small helper may be inlined in hundreds.
const MOST_TRACED_HOSTS: usize = 6;

/// Stands for a pass, where the form is the one that the branch was born with.
pub const FRONT_END: &str = "front-end";

pub struct Story {
    pub branch: BranchId,
    pub copies: Vec<CopyStory>,
    /// What might give it another form.
    pub experiments: Experiments,
}

pub struct CopyStory {
    pub copy: BranchCopy,
    pub is_traced: bool,
    pub decided_by: Option<String>,
    /// Sentences without the last full stop, as are those of the history.
    pub reason: String,
    pub history: Vec<Stop>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stop {
    /// None for a pass that the compiler's log does not name.
    pub pass: Option<String>,
    /// The form that the pass left.
    pub form: Form,
    pub reason: String,
    /// The decision that can be walked, if the pass is modelled.
    pub decision: Option<DecisionId>,
}

/// A modelled pass's decision on a branch.
pub struct Weighing {
    pub id: DecisionId,
    pub function: String,
    pub branch: BranchId,
    pub pass: &'static Pass,
    pub verdict: Verdict,
    pub reason: String,
    pub experiments: Experiments,
}

/// The functions in which these branches are born or end up, and those through which they are inlined.
pub fn functions_to_trace(survey: &Survey, branches: &[BranchId]) -> BTreeSet<String> {
    let mut functions = BTreeSet::new();
    for branch in branches.iter().map(|&id| survey.branch(id)) {
        let homes: Vec<_> = branch.homes.iter().map(String::as_str).collect();
        let above_homes = survey.with_callers(&homes);
        let hosts = hosts_to_trace(branch);
        functions.extend(survey.with_callees(&hosts).intersection(&above_homes).map(|name| name.to_string()));
        functions.extend(hosts.into_iter().map(String::from));
    }
    functions
}

/// One for each form first.
fn hosts_to_trace(branch: &Branch) -> Vec<&str> {
    let first_of = |form: Form| branch.copies.iter().find(|copy| copy.form == form);
    let firsts = [Form::Branch, Form::Select, Form::None, Form::Unknown].into_iter().filter_map(first_of);
    let mut hosts = Vec::new();
    for copy in firsts.chain(&branch.copies) {
        if hosts.len() < MOST_TRACED_HOSTS && !hosts.contains(&copy.symbol.as_str()) {
            hosts.push(copy.symbol.as_str());
        }
    }
    hosts
}

impl Story {
    /// `trace` is None where the compiler cannot write one.
    pub fn new(survey: &Survey, id: BranchId, trace: Option<&Trace>, weighings: &[Weighing]) -> Self {
        let tell = |copy: &BranchCopy| match trace {
            Some(trace) if trace.functions.contains(&copy.symbol) => {
                Teller::new(survey, id, copy, trace, weighings).tell()
            }
            Some(_) => untold(copy, format!("This copy was not traced; ask for it with --function {}", copy.symbol)),
            None => untold(copy, "This compiler is too old to log what its passes change".into()),
        };
        let mut copies: Vec<_> = survey.branch(id).copies.iter().map(tell).collect();
        copies.sort_by_key(|story| (story.copy.form, !story.is_traced));
        let history = copies.first().map_or(&[][..], |story| &story.history);
        let weighed =
            history.iter().rev().find_map(|stop| weighings.iter().find(|at| Some(&at.id) == stop.decision.as_ref()));
        let mut experiments = weighed.map(|weighing| weighing.experiments.clone()).unwrap_or_default();
        experiments.begin_with_turning_off(copies.first().and_then(|story| story.decided_by.as_deref()));
        Self { branch: id, copies, experiments }
    }
}

fn untold(copy: &BranchCopy, reason: String) -> CopyStory {
    CopyStory { copy: copy.clone(), is_traced: false, decided_by: None, reason, history: Vec::new() }
}

struct Teller<'a> {
    survey: &'a Survey,
    branch: &'a Branch,
    copy: &'a BranchCopy,
    /// Those in the copy's function, and in the functions that were inlined there.
    events: Vec<&'a Event>,
    weighings: Vec<&'a Weighing>,
}

impl<'a> Teller<'a> {
    fn new(
        survey: &'a Survey,
        id: BranchId,
        copy: &'a BranchCopy,
        trace: &'a Trace,
        weighings: &'a [Weighing],
    ) -> Self {
        let branch = survey.branch(id);
        let followed = branch.shares.unwrap_or(id);
        let callees = survey.with_callees(&[&copy.symbol]);
        let is_on_the_way = |event: &Event| {
            event.function == copy.symbol || !event.is_late && callees.contains(event.function.as_str())
        };
        let events = trace.events.iter().filter(|event| event.branch == followed && is_on_the_way(event)).collect();
        let is_near = |weighing: &&Weighing| {
            weighing.branch == id && callees.iter().any(|callee| without_twin(callee) == weighing.function)
        };
        Self { survey, branch, copy, events, weighings: weighings.iter().filter(is_near).collect() }
    }

    fn tell(&self) -> CopyStory {
        let mut history = Vec::<Stop>::new();
        let mut maker = None;
        let mut copier = None;
        let mut machine_code_starts = None;
        let mut unused: Vec<_> =
            self.weighings.iter().copied().filter(|weighing| weighing.verdict == Verdict::Rewrite).collect();
        for event in &self.events {
            let Some(mut stop) = self.stop(event) else { continue };
            let explains = |weighing: &&Weighing| {
                Some(weighing.pass.runs_in) == event.pass.as_deref()
                    && weighing.function == without_twin(&event.function)
                    && event.after.jumps < event.before.jumps
            };
            if let Some(at) = unused.iter().position(explains) {
                let weighing = unused.remove(at);
                stop.reason = format!("{}. {}", stop.reason, weighing.reason);
                stop.decision = Some(weighing.id.clone());
            }
            if event.is_in_machine_code {
                machine_code_starts.get_or_insert(history.len());
            }
            let [before, after] = [event.before, event.after].map(|tally| tally.count(self.copy.form));
            if after > before && !is_inlining(event) {
                let loses_another =
                    [Form::Branch, Form::Select].iter().any(|&form| event.after.count(form) < event.before.count(form));
                *if before == 0 || loses_another { &mut maker } else { &mut copier } = Some(stop.clone());
            }
            if history.last().is_none_or(|last| *last != stop) {
                history.push(stop);
            }
        }
        let weigher = self.add_refusals(&mut history, machine_code_starts);
        let weigher = weigher.filter(|_| self.copy.form == Form::Branch);
        let (decided_by, reason) = match (maker, copier, weigher) {
            (Some(stop), ..) | (None, Some(stop), None) | (None, None, Some(stop)) => (stop.pass, stop.reason),
            (None, Some(copier), Some(weigher)) => {
                let name = weigher.pass.unwrap_or_default();
                (
                    copier.pass,
                    format!("{}. {}", copier.reason, weigher.reason.replacen("Weighed", &format!("{name} weighed"), 1)),
                )
            }
            (None, None, None) => self.undecided(&history),
        };
        let reason = match &self.copy.remark {
            Some(remark) if decided_by.is_none() || self.copy.form == Form::Unknown => remark.clone(),
            Some(remark) => format!("{reason}. {remark}"),
            None => reason,
        };
        CopyStory { copy: self.copy.clone(), is_traced: true, decided_by, reason, history }
    }

    /// Adds the last refusal of each modelled pass of LLVM's, and gives the last of those.
    fn add_refusals(&self, history: &mut Vec<Stop>, machine_code_starts: Option<usize>) -> Option<Stop> {
        let mut refusals: Vec<_> =
            self.weighings.iter().filter(|weighing| weighing.verdict != Verdict::Rewrite).collect();
        if refusals.iter().any(|weighing| weighing.function == self.copy.symbol) {
            refusals.retain(|weighing| weighing.function == self.copy.symbol);
        }
        let mut last = None;
        for alike in refusals.chunk_by(|one, other| one.pass.runs_in == other.pass.runs_in) {
            // One that could turn it into a select is nearer to the question than one that could merge it.
            let weighing =
                alike.iter().find(|weighing| weighing.pass.leaves != Some(Form::Branch)).unwrap_or(&alike[0]);
            let outcome = if weighing.verdict == Verdict::Keep { "Weighed it and kept the jump" } else { "Weighed it" };
            let stop = Stop {
                pass: Some(weighing.pass.runs_in.into()),
                form: Form::Branch,
                reason: format!("{outcome}. {}", weighing.reason),
                decision: Some(weighing.id.clone()),
            };
            let is_in_ir = Point::of(weighing.pass).is_none();
            let end = machine_code_starts.filter(|_| is_in_ir).unwrap_or(history.len());
            let while_a_jump = history[..end].iter().rposition(|stop| stop.form == Form::Branch).map_or(0, |at| at + 1);
            history.insert(while_a_jump, stop.clone());
            last = Some(stop);
        }
        last
    }

    fn undecided(&self, history: &[Stop]) -> (Option<String>, String) {
        if self.copy.form != self.branch.written_form() {
            return (None, "The compiler's log does not show which pass gave it this form".into());
        }
        if self.copy.form == Form::Select {
            return (Some(FRONT_END.into()), "The front end wrote it as a select, and it stayed one".into());
        }
        let written = match self.branch.kind {
            Kind::Switch => "a switch",
            Kind::ComputedGoto => "a computed goto",
            _ => "a jump",
        };
        let since = if history.is_empty() { "no pass changed it" } else { "it stayed one" };
        (None, format!("It was written as {written}, and {since}"))
    }

    /// None for a change that is no news, such as one copy fewer.
    fn stop(&self, event: &Event) -> Option<Stop> {
        let Event { before, after, .. } = *event;
        let place = |other: BranchId| &self.survey.branch(other).location;
        let is_selection = event.pass.as_deref().is_some_and(|pass| pass.ends_with("isel"));
        let is_from_twin = self.branch.homes.iter().any(|home| is_twin(home) && without_twin(home) == event.function);
        let reason = match (before.form(), after.form()) {
            _ if is_inlining(event) && is_from_twin => return None,
            _ if is_inlining(event) && before.form() == Form::None => {
                format!("Inlined it into {}", demangle(&event.function))
            }
            _ if is_inlining(event) => return None,
            (_, Form::None) if after.joined_to.is_some() && before.joined_to.is_none() => {
                format!("Joined its test to the condition at {}", place(after.joined_to?))
            }
            (Form::None, Form::None) => return None,
            (Form::None, Form::Branch) if before.joined_to.is_some() => {
                "Split its test off again, as a jump of its own".into()
            }
            (Form::None, Form::Branch) => "Made a jump of it".into(),
            (Form::None, _) => "Made a select of it".into(),
            (Form::Branch, Form::None) => "Removed the jump".into(),
            (_, Form::None) => "Replaced the select by code that picks nothing, such as arithmetic".into(),
            (Form::Branch, Form::Select) => "Turned the jump into a select".into(),
            (Form::Select, Form::Branch) => "Turned the select into a jump".into(),
            _ if after.jumps < before.jumps && after.selects > before.selects => {
                "Turned a copy of the jump into a select".into()
            }
            _ if after.jumps > before.jumps && after.selects < before.selects => {
                "Turned a copy of the select into a jump".into()
            }
            _ if after.jumps > before.jumps && is_selection => format!("Lowered it to {} jumps", after.jumps),
            _ if after.jumps > before.jumps => format!("Copied the jump, which makes {}", after.jumps),
            _ if before.selects == 0 && after.selects > 0 => "Made a select of its test, beside the jump".into(),
            _ if after.selects > before.selects && !event.is_in_machine_code => {
                format!("Copied the select, which makes {}", after.selects)
            }
            _ => return None,
        };
        Some(Stop { pass: event.pass.clone(), form: after.form(), reason, decision: None })
    }
}

fn is_inlining(event: &Event) -> bool {
    event.pass.as_deref().is_some_and(|pass| pass == "inline" || pass == "always-inline")
}
