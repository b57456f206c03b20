//! The passes that a copy met, and the parts that they played.
//!
//! The trace sees only the instructions that carry a branch's tag. The survey knows how the copy ended, and has the last word.

use super::copy_story::Stop;
use crate::compile::BranchCopy;
use crate::compile::branch::Split;
use crate::compile::known_passes::{Motive, Trait, known_pass, pass_with};
use crate::compile::reasons::{Action, Ground};
use crate::model::{Form, Location};

#[derive(Default)]
pub struct History {
    pub stops: Vec<Stop>,
    /// The last that gave it its final form.
    pub maker: Option<Stop>,
    /// The last that made more of it in that form.
    pub copier: Option<Stop>,
    /// The last that could have changed that form, and did not.
    pub weigher: Option<Stop>,
    pub machine_code_starts: Option<usize>,
}

impl History {
    /// For a jump that the trace cannot follow, and that just one pass makes.
    pub fn made_for(motive: Motive, action: Action) -> Self {
        let pass = pass_with(motive).map(String::from);
        let stop = Stop::new(pass, Form::Branch, action, vec![Ground::Motive(motive)]);
        Self { maker: Some(stop.clone()), stops: vec![stop], ..Self::default() }
    }

    /// Where a jump or a select has only lost its tag, the trace takes it to be gone.
    pub fn end_in(&mut self, form: Form) {
        if matches!(form, Form::Branch | Form::Select) {
            while self.stops.pop_if(|stop| stop.form == Form::None && !stop.leaves_it_merged()).is_some() {}
            self.keep_while_merged(form);
        }
    }

    /// A test that is a part of another's condition still has that one's form.
    fn keep_while_merged(&mut self, form: Form) {
        for stop in self.stops.iter_mut().filter(|stop| stop.leaves_it_merged() && stop.form == Form::None) {
            stop.form = form;
        }
    }

    /// The stop at which its own jump or select went.
    fn last_removal(&mut self) -> Option<&mut Stop> {
        self.stops.last_mut().filter(|stop| stop.form == Form::None)
    }

    /// For a copy of which nothing is left. True if a merge is the last that is known of it.
    pub fn end_folded(&mut self) -> bool {
        let Some(last) = self.stops.last() else { return false };
        if last.explanation.action == Action::FoldedPart {
            self.maker = Some(last.clone());
        } else if last.leaves_it_merged() || last.is_a_modelled_merge {
            self.maker = None;
            return true;
        }
        false
    }

    pub fn end_in_a_shared_jump(&mut self, form: Form) {
        self.copier = None;
        self.maker = self.last_removal().map(|stop| {
            stop.form = form;
            stop.explanation.action =
                Action::LeftToAnother(stop.event.map_or(Form::Branch, |[before, _]| before.form()));
            let still_holds = |ground: &Ground| match ground {
                Ground::Model(_) => stop.is_a_modelled_merge,
                _ => *ground == Ground::Motive(Motive::SettledOnEachPath),
            };
            stop.explanation.grounds.retain(still_holds);
            stop.clone()
        });
        // The test has kept an instruction of its own, and what befell that is another copy's story.
        if self.maker.is_none() && !self.stops.iter().any(Stop::leaves_it_merged) {
            self.stops.retain(Stop::is_an_inlining);
        }
    }

    pub fn end_merged(&mut self, copy: &BranchCopy) {
        self.copier = None;
        self.maker = self.merge_into(&copy.shared_with, copy.form);
    }

    /// The trace cannot see rustc's compare once it is merged. A model knows of the merge, and `others` may say with which.
    fn merge_into(&mut self, others: &[Location], form: Form) -> Option<Stop> {
        if !self.stops.iter().any(Stop::leaves_it_merged) {
            let (Some(stop), [owner]) = (self.last_removal().filter(|stop| stop.is_a_modelled_merge), others) else {
                self.end_in_a_shared_jump(form);
                return self.maker.clone();
            };
            stop.explanation.action = Action::MergedInto(owner.clone());
            stop.explanation.grounds.retain(|ground| matches!(ground, Ground::Model(_)));
        }
        self.end_in(form);
        self.stops.iter().rfind(|stop| stop.leaves_it_merged()).cloned()
    }

    /// `splitter` is the name of the pass that split the condition.
    pub fn end_in_a_split(&mut self, split: &Split, splitter: Option<&String>, written: Form) {
        let start = self.machine_code_starts.unwrap_or(self.stops.len()).min(self.stops.len());
        let mut later = self.stops.split_off(start);
        let traced = later.iter().find(|traced| traced.pass.as_ref() == splitter);
        // Later passes may have added to the jumps of the final code.
        let seen = traced.and_then(|traced| traced.event).map(|[_, after]| after.jumps as usize);
        let jumps = seen.filter(|seen| (2..split.jumps).contains(seen)).unwrap_or(split.jumps);
        let action = if split.whole.is_some() { Action::SplitOff } else { Action::SplitCondition(jumps) };
        let is_before_selection = known_pass(splitter.map(String::as_str)).has(Trait::InBackEndIr);
        let grounds = if is_before_selection { Vec::new() } else { vec![Ground::Motive(Motive::JumpsAreCheap)] };
        let mut stop = Stop::new(splitter.cloned(), Form::Branch, action, grounds);
        if let Some(traced) = traced {
            stop = Stop { explanation: stop.explanation, form: Form::Branch, ..traced.clone() };
        }
        // The jumps all have the tag of the whole condition, so later changes to one seem to be the whole's.
        later.retain(|other| other.pass != stop.pass && other.form == Form::Branch && split.whole.is_none());
        if let Some(whole) = &split.whole {
            self.merge_into(std::slice::from_ref(whole), Form::Branch);
        }
        // What was not written as a jump owes more to the pass that first made it one.
        let first_made =
            self.stops.iter().find(|it| it.changes_form() && it.event.is_some_and(|[_, after]| after.jumps > 0));
        self.maker = match (written, &split.whole) {
            (Form::Branch, Some(_)) => Some(stop.clone()),
            (Form::Branch, None) => None,
            _ => first_made.or(Some(&stop)).cloned(),
        };
        self.copier = Some(stop.clone());
        self.machine_code_starts = Some(self.stops.len());
        self.stops.push(stop);
        self.stops.append(&mut later);
    }

    /// Inlinings that follow each other become one stop.
    pub fn fold_inlining(&mut self) {
        self.stops.dedup_by(|later, earlier| {
            let (Action::InlinedInto { symbol, .. }, Action::InlinedInto { .. }) =
                (&later.explanation.action, &earlier.explanation.action)
            else {
                return false;
            };
            let action = Action::InlinedInto { symbol: symbol.clone(), is_direct: false };
            *earlier = later.clone();
            earlier.explanation.action = action;
            true
        });
    }
}
