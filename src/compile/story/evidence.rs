//! What the trace, the models and LLVM's remarks have to say of one copy, and of no other.

use super::events::{by_longest_path, leading_to, may_be_on_its_way, without_callees_after_inlining, without_hoisting};
use super::lineage::{blocks_of_others, events_of};
use super::model_verdict::ModelVerdict;
use crate::compile::branch::{Branch, BranchCopy, Note, Sharing, Survey};
use crate::compile::known_passes::{Clue, Remark, Trait};
use crate::compile::occurrence::Tally;
use crate::compile::reasons::{IrFacts, Optimised};
use crate::compile::trace::{Event, Trace};
use crate::model::{BranchId, Form, Symbol, Verdict, as_written};
use crate::stages::Point;
use crate::syntax::source::OpenFile;

/// All that stories are made from.
pub struct StoryInputs<'a> {
    pub survey: &'a Survey,
    /// None where the compiler cannot write one.
    pub trace: Option<&'a Trace>,
    pub model_verdicts: &'a [ModelVerdict],
    pub optimised: &'a Optimised<'a>,
    /// As `-print-pipeline-passes` gives them. Empty where no tool can.
    pub optimisers_passes: &'a str,
    pub llvm_options: &'a [String],
    pub open: OpenFile<'a>,
    /// False where the modules are only the codegen units of one crate.
    pub has_a_link: bool,
}

pub struct Evidence<'a> {
    /// Those in the copy's function, and in the functions that were inlined there.
    pub events: Vec<Event>,
    pub model_verdicts: Vec<&'a ModelVerdict>,
    pub remarks: Vec<&'a Remark>,
    /// For a split condition: the pass that gave it more jumps before instruction selection could.
    pub early_splitter: Option<&'a String>,
}

impl<'a> Evidence<'a> {
    pub fn new(
        inputs: &StoryInputs<'a>,
        trace: &'a Trace,
        id: BranchId,
        copy: &BranchCopy,
        ir_facts: &IrFacts,
    ) -> Self {
        let followed = inputs.survey.followed(id);
        let mut functions: Vec<_> = copy.functions.iter().map(Symbol::as_str).collect();
        if functions.is_empty() {
            functions.extend(inputs.survey.with_callees(&[&copy.symbol]));
        }
        let on_its_way = events_on_its_way(trace, followed, copy, &functions);
        let mut model_verdicts: Vec<_> = inputs.model_verdicts.iter().filter(|it| it.branch == followed).collect();
        model_verdicts.retain(|verdict| is_on_its_way(verdict, copy, &functions));
        // A story names the first of a copy's jumps, so what it says must be of that one.
        let named = copy.jumps.first().and_then(|jump| jump.block);
        if model_verdicts.iter().any(|verdict| verdict.final_block.is_some() && verdict.final_block == named) {
            model_verdicts.retain(|verdict| verdict.final_block.is_none() || verdict.final_block == named);
        }
        let origins = &ir_facts.origins;
        let mut events: Vec<_> = if !origins.is_empty() && matches!(copy.sharing, None | Some(Sharing::Merged)) {
            let events = events_of(origins, &copy.symbol, &on_its_way);
            let others = blocks_of_others(origins, &events, &on_its_way);
            model_verdicts.retain(|it| it.verdict == Verdict::Rewrite || !others.contains(&it.block));
            events
        } else {
            on_its_way.into_iter().cloned().collect()
        };
        let is_added = inputs.survey.branch(id).is_added()
            || ir_facts.added_for.is_some()
            || events.iter().any(|event| event.clue.is_some_and(Clue::is_of_an_added_jump));
        events.retain(|event| event.before != event.after);
        let last_change = events.iter().rfind(|event| !event.is_in_the_back_end());
        let is_lost =
            copy.separate_form() == Form::Branch && last_change.is_some_and(|it| it.after == Tally::default());
        model_verdicts.retain(|verdict| !refuses_another_jump(verdict, copy, ir_facts, is_added || is_lost));
        // A test is shared before the back end starts, which only loses sight of it.
        if copy.sharing.is_some() || copy.note == Some(Note::PartNotKnown) {
            events.retain(|event| !event.is_in_the_back_end());
        }
        if let Some(form) = ir_facts.form()
            && copy.form != Form::None
            && copy.sharing.is_none()
            && copy.split.is_none()
        {
            events = leading_to(form, events);
        }
        let branch = inputs.survey.branch(followed);
        let remarks = trace.remarks.iter().filter(|it| is_about(it, branch, copy)).collect();
        let whole = copy.split.as_ref().map(|split| split.whole.as_ref().unwrap_or(&branch.location));
        let splits_it = |event: &&Event| {
            event.is_by(Trait::InBackEndIr)
                && event.function == copy.symbol
                && event.after.jumps > event.before.jumps
                && event.after.selects >= event.before.selects
                && whole == Some(&inputs.survey.branch(event.branch).location)
        };
        let early_splitter = whole.and_then(|_| trace.events.iter().find(splits_it)?.pass.as_ref());
        Self { events, model_verdicts, remarks, early_splitter }
    }
}

/// `functions` are those that the copy goes through.
fn events_on_its_way<'t>(trace: &'t Trace, branch: BranchId, copy: &BranchCopy, functions: &[&str]) -> Vec<&'t Event> {
    let is_in_its_functions = |event: &Event| {
        let is_on_its_way =
            event.function == copy.symbol || !event.is_late && functions.contains(&event.function.as_str());
        let is_in_its_module = event.module.is_none_or(|module| trace.modules.get(&copy.symbol) == Some(&module));
        is_on_its_way && is_in_its_module && may_be_on_its_way(copy, &event.function, &event.calls)
    };
    let events = trace.events.iter().filter(|event| event.branch == branch && is_in_its_functions(event));
    let events = by_longest_path(copy, &Vec::from_iter(events));
    without_hoisting(without_callees_after_inlining(events.into_iter(), &copy.functions))
}

fn is_on_its_way(verdict: &ModelVerdict, copy: &BranchCopy, functions: &[&str]) -> bool {
    let is_in_its_functions = functions.iter().any(|function| as_written(function) == verdict.function.as_str());
    // The back end decides for each function's own code, and not for what its callers have inlined of it.
    let is_its_code = verdict.function == copy.symbol || is_in_its_functions && Point::of(verdict.pass).is_none();
    let is_its_copy = match verdict.final_block {
        Some(block) => copy.jumps.iter().any(|jump| jump.block == Some(block)),
        None => {
            may_be_on_its_way(copy, &verdict.function, &verdict.calls)
                && (verdict.pass.leaves != Some(Form::None) || copy.jumps.is_empty())
        }
    };
    is_its_code && is_its_copy
}

/// Whether the optimiser's refusal is of a jump in another block. `may_be_new` is for one that a pass has added, or
/// that outlives the jump which the trace has followed.
fn refuses_another_jump(verdict: &ModelVerdict, copy: &BranchCopy, ir_facts: &IrFacts, may_be_new: bool) -> bool {
    let may_be_anothers =
        may_be_new || ir_facts.origins.len() > 1 || ir_facts.has_other_jumps && verdict.function == copy.symbol;
    verdict.verdict != Verdict::Rewrite
        && Point::of(verdict.pass).is_none()
        && may_be_anothers
        && !matches!(&ir_facts.origins[..], [origin] if origin.block == verdict.block && origin.tally.jumps > 0)
}

fn is_about(remark: &Remark, branch: &Branch, copy: &BranchCopy) -> bool {
    let Remark { place, function, .. } = remark;
    let is_here = branch.places.iter().any(|carried| (carried.line, carried.column) == (place.line, place.column));
    function.as_ref().is_none_or(|function| function == copy.symbol.as_str()) && (is_here || remark.is_of_a_loop())
}
