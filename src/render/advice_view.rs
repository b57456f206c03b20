//! A branch's remedies in words, as the screen shows them.

use super::remedies::{
    build_text, caveat_text, effect_sentences, experiment_name, failure_text, flag_steps, no_patch_text, outcome_text,
};
use crate::compile::remedy::{Advice, Remedy, Rewrite};
use crate::model::Form;
use crate::text::lower_first;

#[derive(Clone)]
pub struct RemedyView {
    /// What it is, in a few words.
    pub name: String,
    pub form: Form,
    /// Completes "Compiled so, ...".
    pub outcome: String,
    pub flags: Vec<String>,
    pub rewrite: Option<Rewrite>,
    /// What it asserts about the data, or allows the compiler. A sentence without its full stop.
    pub caveat: Option<String>,
    /// What else it changed, as sentences without their full stops.
    pub effects: Vec<String>,
    /// How the branch's function changes in the final assembly. Each line starts with `-`, `+` or a space.
    pub diff: Vec<String>,
}

#[derive(Clone, Default)]
pub struct AdviceView {
    /// The narrowest first.
    pub remedies: Vec<RemedyView>,
    /// The experiments that failed.
    pub tried: Vec<String>,
    /// Why no patch could be among them, as a sentence.
    pub no_patch_reason: Option<String>,
}

impl RemedyView {
    pub(super) fn new(remedy: &Remedy) -> Self {
        let mut caveats: Vec<_> = remedy.caveats.iter().map(caveat_text).collect();
        caveats.extend(remedy.build_tool.and_then(|tool| build_text(tool, &remedy.flags)));
        Self {
            name: experiment_name(&remedy.tweaks),
            form: remedy.form,
            outcome: outcome_text(remedy.outcome),
            flags: remedy.flags.clone(),
            rewrite: remedy.rewrite.clone(),
            caveat: if caveats.is_empty() { None } else { Some(caveats.join(". ")) },
            effects: effect_sentences(&remedy.effects),
            diff: remedy.diff.clone(),
        }
    }

    /// What to do, a step a line.
    pub fn steps(&self) -> Vec<String> {
        let mut steps = Vec::new();
        if let Some(rewrite) = &self.rewrite {
            let file = if rewrite.is_in_header { format!(" of {}", rewrite.path) } else { String::new() };
            let written = |(line, text): &(u32, String)| format!("Write at line {line}{file}: {}", text.trim());
            steps.extend(rewrite.lines.iter().map(written));
        }
        for step in flag_steps(&self.flags) {
            steps.push(if steps.is_empty() { step } else { format!("And {}", lower_first(&step)) });
        }
        steps
    }

    pub fn consequences(&self) -> String {
        let outcome = format!("Compiled so, {}", self.outcome);
        let sentences: Vec<_> = [&outcome].into_iter().chain(&self.effects).chain(&self.caveat).cloned().collect();
        sentences.join(". ") + "."
    }
}

impl AdviceView {
    pub fn new(advice: &Advice) -> Self {
        Self {
            remedies: advice.remedies.iter().map(RemedyView::new).collect(),
            tried: advice.tried.iter().map(|(tweaks, failure)| failure_text(tweaks, failure)).collect(),
            no_patch_reason: advice.no_patch_reason.map(|reason| no_patch_text(reason).into()),
        }
    }

    /// For advice with no remedy.
    pub fn no_remedy_text(&self) -> String {
        let mut text = if self.tried.is_empty() {
            "None was tried: branchwise knows no change that could apply here and keep the meaning.".into()
        } else {
            format!("None was found. These were compiled, and did not help: {}.", self.tried.join("; "))
        };
        text.extend(self.no_patch_reason.iter().map(|reason| format!(" {reason}")));
        text
    }

    /// A paragraph for each remedy.
    pub fn paragraphs(&self) -> Vec<String> {
        if self.remedies.is_empty() {
            return vec![format!("Is there a remedy? {}", self.no_remedy_text())];
        }
        self.remedies.iter().map(|remedy| format!("{}  {}", remedy.steps().join("  "), remedy.consequences())).collect()
    }
}
