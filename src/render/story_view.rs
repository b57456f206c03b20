//! A story in words, as the screen shows it and a bug report quotes it.

use super::advice_view::AdviceView;
use super::branches::copy_groups;
use super::reasons::{basis_label, reason_text};
use crate::compile::reasons::Reason;
use crate::compile::remedy::{Rewrite, is_for_the_link};
use crate::compile::{BranchSummary, BranchTable, ExcerptLine, Stop, Story};
use crate::model::{DecisionId, Form, Location};
use crate::text::printable;

#[derive(Clone, Default)]
pub struct StoryView {
    /// "a conditional jump (jle .LBB0_2) in f", for the copies that matter most. The others' follow.
    pub headlines: Vec<String>,
    /// The one that is most to the point first.
    pub reasons: Vec<ReasonView>,
    pub stops: Vec<StopView>,
    /// The calls through which it was inlined, the innermost first.
    pub calls: Vec<Location>,
    /// The position of the stop to open on.
    pub deciding: usize,
}

#[derive(Clone)]
pub struct ReasonView {
    pub pass: Option<String>,
    /// Sentences without the last full stop.
    pub text: String,
    /// What it rests on, as a phrase.
    pub basis: String,
}

#[derive(Clone)]
pub struct StopView {
    pub reason: ReasonView,
    /// Its position among the story's reasons, if it is one of them.
    pub reason_position: Option<usize>,
    /// The form that the pass left.
    pub form: Form,
    /// False where the pass only weighed the branch.
    pub is_change: bool,
    pub decision: Option<DecisionId>,
    /// The code round the branch, before the pass and after it.
    pub excerpts: [Vec<ExcerptLine>; 2],
}

impl StoryView {
    pub fn new(story: &Story) -> Self {
        let Some(copy) = story.copies.first() else { return Self::default() };
        let reason = |reason: &Reason| ReasonView {
            pass: reason.pass().map(String::from),
            text: reason_text(reason, copy),
            basis: basis_label(reason.basis()).into(),
        };
        let stop = |stop: &Stop| StopView {
            reason: reason(&stop.as_reason()),
            reason_position: copy.reason_of(stop),
            form: stop.form,
            is_change: stop.event.is_some(),
            decision: stop.decision.clone(),
            excerpts: stop.excerpts.clone(),
        };
        let weight = |&at: &usize| {
            let stop = &copy.history[at];
            let is_a_reason = copy.reason_of(stop).is_some();
            let is_decider = stop.pass == copy.decided_by;
            (is_a_reason && is_decider, is_a_reason, is_decider, stop.decision.is_some())
        };
        Self {
            headlines: copy_groups(story).iter().map(|group| group.headline()).collect(),
            reasons: copy.reasons.iter().map(reason).collect(),
            stops: copy.history.iter().map(stop).collect(),
            calls: copy.copy.calls.clone(),
            deciding: (0..copy.history.len()).max_by_key(weight).unwrap_or(0),
        }
    }

    pub fn opens_on_a_walk(&self) -> bool {
        self.stops.get(self.deciding).is_some_and(|stop| stop.decision.is_some())
    }

    /// `quote` is the branch's line.
    pub fn markdown(
        &self,
        branch_table: &BranchTable,
        branch: &BranchSummary,
        quote: &str,
        advice: Option<&AdviceView>,
    ) -> String {
        let command = format!("{} {}", branch_table.compiler, branch_table.flags_without_values().join(" "));
        let mut parts = vec![format!("### {} is {}", code_span(&branch.location.to_string()), branch.form.phrase())];
        parts.push(fenced("", [quote.trim()]));
        parts.push(format!("Compiled by {} for {}:", code_span(command.trim()), code_span(&branch_table.target)));
        parts.push(fenced("text", &self.headlines));
        parts.extend(self.reasons.iter().map(|reason| format!("{} ({})", prose(&reason.sentence()), reason.basis)));
        let item = |(stop, number): (&StopView, usize)| format!("{number}. {}", prose(&stop.reason.sentence()));
        if !self.stops.is_empty() {
            parts.push("#### The passes that changed or weighed it".into());
            parts.push(self.stops.iter().zip(1..).map(item).collect::<Vec<_>>().join("\n"));
        }
        for (remedy, number) in advice.iter().flat_map(|advice| &advice.remedies).zip(1..) {
            parts.push(format!("#### Remedy {number}: {}", prose(&remedy.name)));
            parts.extend(remedy.rewrite.iter().map(patch_in_markdown));
            if !remedy.flags.is_empty() {
                let verb = if remedy.flags.iter().any(|flag| is_for_the_link(flag)) { "Build" } else { "Compile" };
                parts.push(format!("{verb} with {}.", code_span(&remedy.flags.join(" "))));
            }
            parts.push(prose(&remedy.consequences()));
        }
        if let Some(advice) = advice.filter(|advice| advice.remedies.is_empty()) {
            parts.extend(["#### Remedies".into(), prose(&advice.no_remedy_text())]);
        }
        parts.join("\n\n") + "\n"
    }
}

/// A patch that has a character which cannot be shown would not apply without it, so its new lines are given instead.
fn patch_in_markdown(rewrite: &Rewrite) -> String {
    if rewrite.patch.lines().any(|line| visible(line) != line) {
        let written = |(line, text): &(u32, String)| format!("Write at line {line}:\n\n{}", fenced("", [text]));
        return rewrite.lines.iter().map(written).collect::<Vec<_>>().join("\n\n");
    }
    let fence = fence_for(&rewrite.patch, 3);
    let folder = rewrite.folder.as_ref().map(|folder| format!("In the folder {}:\n\n", code_span(folder)));
    format!("{}{fence}diff\n{}{fence}", folder.unwrap_or_default(), rewrite.patch)
}

/// One line, with its tabs.
fn visible(line: &str) -> String {
    line.split('\t').map(printable).collect::<Vec<_>>().join("\t")
}

impl ReasonView {
    /// With its pass and its full stop.
    pub fn sentence(&self) -> String {
        let pass = self.pass.as_ref().map(|pass| format!("{pass}: ")).unwrap_or_default();
        format!("{pass}{}.", self.text)
    }
}

/// More backticks than `text` has in a row.
fn fence_for(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

pub fn fenced(language: &str, lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let text: String = lines.into_iter().map(|line| visible(line.as_ref()) + "\n").collect();
    let fence = fence_for(&text, 3);
    format!("{fence}{language}\n{text}{fence}")
}

pub fn code_span(text: &str) -> String {
    let fence = fence_for(text, 1);
    let gap = if fence.len() > 1 { " " } else { "" };
    format!("{fence}{gap}{}{gap}{fence}", printable(text))
}

/// Our sentences quote code in backticks. A name outside them must not turn into markup.
pub fn prose(sentence: &str) -> String {
    let has_pairs = sentence.matches('`').count().is_multiple_of(2);
    let mut is_code = false;
    let mut text = String::new();
    for c in printable(sentence).chars() {
        is_code ^= c == '`' && has_pairs;
        if !is_code && ("\\<>*_[]&~".contains(c) || c == '`' && !has_pairs) {
            text.push('\\');
        }
        text.push(c);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_users_text_stays_text_in_markdown() {
        assert_eq!(prose("In f<T*>: `a<b` stays"), "In f\\<T\\*\\>: `a<b` stays");
        assert_eq!(prose("one ` and <b>"), "one \\` and \\<b\\>");
        assert_eq!(fenced("c", ["// ```"]), "````c\n// ```\n````");
        assert_eq!(code_span("a`b"), "`` a`b ``");
    }
}
