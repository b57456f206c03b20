//! What the prompt offers to choose from.

use std::collections::BTreeMap;

use super::{Control, controls, tabs};
use crate::compile::BranchSummary;
use crate::session::{Action, BRANCH_TAGS, STEP_WORDS, Session, Sort, View, has_tag};
use crate::text::{demangle, plural};
use crate::ui::{ProjectItem, Theme};

pub const OWN_WORDS: [&str; 7] = ["write", "record", "copy", "hide", "theme", "help", "quit"];

const QUESTIONS: [(&str, &str); 5] = [
    ("ask Does it stay?", "predict the verdict"),
    ("ask {question: Is it a jump?, predict: form}", "predict the form"),
    ("ask {question: Where does it flip?, knob: probability}", "find the value"),
    ("ask {question: Why?, choices: [one, other], answer: one}", "choose"),
    ("ask {question: Now you try., goal: {verdict: rewrite}}", "reach a goal"),
];

pub struct Suggestion {
    pub label: String,
    pub detail: String,
    /// What it is found by, in lower case.
    pub haystack: String,
    pub action: Option<Action>,
    pub elsewhere: Option<ProjectItem>,
}

impl Suggestion {
    fn new(label: String, detail: String, action: Option<Action>) -> Self {
        Self { haystack: label.to_lowercase(), label, detail, action, elsewhere: None }
    }

    fn also_found_by(self, words: &str) -> Self {
        Self { haystack: format!("{} {}", self.haystack, words.to_lowercase()), ..self }
    }
}

/// On source the branches, and else the functions.
pub fn destinations(session: &Session, hides_forms: bool) -> Vec<Suggestion> {
    if let Some(branch_table) = session.branch_table() {
        let suggest = |(at, branch): (usize, &BranchSummary)| {
            let selector = branch_table.selector_of(at, session.main_path());
            let file = selector.path.as_ref().map(|path| format!("{}:", path.rsplit('/').next().unwrap_or(path)));
            let label = format!("{}{}  {}", file.unwrap_or_default(), selector.line, branch.text);
            let function = demangle(&branch.function);
            let form = if hides_forms { "" } else { branch.form.plain_word() };
            let detail = format!("{form} in {function}");
            Suggestion::new(label, detail.clone(), Some(Action::Pick(selector))).also_found_by(&detail)
        };
        return branch_table.branches.iter().enumerate().map(suggest).collect();
    }
    let suggest = |(function, entries): (usize, std::ops::Range<usize>)| {
        let symbol = session.document().function_name(function);
        let goto = Action::Goto(session.id(entries.start));
        Suggestion::new(demangle(symbol).into(), plural(entries.len(), "decision"), Some(goto)).also_found_by(symbol)
    };
    session.entries().by_function().map(suggest).collect()
}

pub fn in_the_project(place: &ProjectItem) -> Suggestion {
    let (label, detail) = match &place.function {
        Some((name, line)) => (name.clone(), format!("{}:{line}", place.path)),
        None => (place.path.clone(), "a file".into()),
    };
    Suggestion { elsewhere: Some(place.clone()), ..Suggestion::new(label, detail, None).also_found_by(&place.path) }
}

pub fn filters(session: &Session) -> Vec<Suggestion> {
    let mut counts = BTreeMap::<_, usize>::new();
    let branches =
        if session.view == View::Overview { None } else { session.branch_table().map(|table| &table.branches) };
    if let Some(branches) = branches {
        let count =
            |tag| (tag, branches.iter().filter(|branch| has_tag(branch, tag, session.flipped_branches())).count());
        counts.extend(BRANCH_TAGS.map(count).into_iter().filter(|&(_, count)| count > 0));
        counts.insert("all", branches.len());
    } else {
        session.entries().iter().flat_map(|entry| entry.tags()).for_each(|tag| *counts.entry(tag).or_default() += 1);
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(tag, count)| (tag != "all", std::cmp::Reverse(count)));
    let noun = if branches.is_some() { "branch" } else { "decision" };
    let suggest = |(tag, count): (&str, usize)| {
        Suggestion::new(tag.into(), plural(count, noun), Some(Action::Filter(tag.into())))
    };
    counts.into_iter().map(suggest).collect()
}

pub fn commands(session: &Session) -> Vec<Suggestion> {
    let words = STEP_WORDS.into_iter().chain(OWN_WORDS).filter(|word| !["rewrite", "reload"].contains(word));
    let mut lines: Vec<_> = words.map(|word| (format!("{word} "), "")).collect();
    for control in controls(session) {
        match (control, &session.focus) {
            (Control::Knob(state), _) => lines.push((format!("set {}=", state.name), state.knob.help)),
            (Control::Model, Some(focus)) => {
                let models = focus.result.decision.pass.models.iter();
                lines.extend(models.map(|model| (format!("set model={}", model.name), model.summary)));
            }
            _ => lines.extend([("set llvm=".into(), "the release"), ("set mcpu=".into(), "the processor")]),
        }
    }
    lines.extend(tabs(session).iter().map(|view| (format!("view {}", view.word()), "a view")));
    lines.extend(Sort::ALL.map(|sort| (format!("sort {}", sort.word()), "an order of branches")));
    lines.extend(QUESTIONS.map(|(line, kind)| (line.into(), kind)));
    lines.extend(Theme::embedded().iter().map(|theme| (format!("theme {}", theme.name), "a theme")));
    lines.into_iter().map(|(line, detail)| Suggestion::new(line, detail.into(), None)).collect()
}
