//! The state of a session, and what each action does to it.

use std::sync::{Arc, OnceLock};

use super::entries::{Entries, Piece};
use super::listing::{ByCause, Entry, Listed, mark_flips};
use super::setup::assign;
use super::{Action, Expectation, Focus, Question, View};
use crate::engine::{Choice, Choices, Document, Ruling, Scope, sweep};
use crate::model::{DecisionId, Settings, Value, Verdict};
use crate::passes::PASSES;
use crate::text::{Diagnostic, Edit, Span, apply_edits, choose_word, nearest_word};

/// Everything that the output depends on. Undo goes back to an earlier one.
#[derive(Clone)]
pub struct World {
    pub document: Arc<Document>,
    /// The document as it was opened or last reloaded, before any edit.
    pub unedited: Arc<Document>,
    pub settings: Settings,
    pub choices: Choices,
    pub scope: Scope,
}

/// A world, and the decision to look at on coming back to it.
pub(super) type Moment = (Arc<World>, Option<DecisionId>);

#[derive(Clone)]
pub struct Stepper {
    pub world: Arc<World>,
    /// Every decision in scope, by function.
    pub entries: Entries,
    /// An index into `entries`; meaningless without a focus.
    pub cursor: usize,
    pub focus: Option<Arc<Focus>>,
    /// How many steps of the focus's walk are taken.
    pub taken: usize,
    pub view: View,
    /// The release or model that the view `Compare` shows, if one was named.
    pub rival: Option<String>,
    pub filter: String,
    pub narration: String,
    pub question: Option<Question>,
    /// Emptied whenever it may have changed.
    listed: OnceLock<Arc<Listed>>,
    past: Vec<Moment>,
    future: Vec<Moment>,
}

impl World {
    /// With no choices yet.
    pub fn new(document: Arc<Document>, settings: Settings, scope: Scope) -> Self {
        Self { unedited: document.clone(), document, settings, choices: Choices::default(), scope }
    }

    /// The input with the rewrites performed.
    pub fn output(&self) -> Result<String, Diagnostic> {
        if self.document.is_whole_compile() {
            return Err(Diagnostic::plain("a source file is written as assembly or an object, by its compiler")
                .hint("Use --emit asm or --emit obj."));
        }
        self.document.rewrite(&self.scope.functions(&self.document)?, &self.settings, &self.choices)
    }

    /// Whether the two have the same code and settings, whatever their choices.
    pub fn decides_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.document, &other.document) && self.settings == other.settings
    }

    /// The decisions of one function, which were `before`.
    fn entries(&self, function: usize, before: &[Entry]) -> Result<Vec<Entry>, Diagnostic> {
        let entry = |ruling: &Ruling| Entry { ruling: ruling.clone(), flipped: false };
        let mut entries = self.document.look(function, &self.settings, &self.choices, entry)?;
        entries.retain(|entry| self.scope.shows(&entry.ruling));
        mark_flips(&mut entries, before);
        Ok(entries)
    }

    /// The same, under another release or model.
    pub fn under(&self, other: &str) -> Result<Self, Diagnostic> {
        let (mut world, is_release) = (self.clone(), other.starts_with(|c: char| c.is_ascii_digit()));
        assign(&mut world.settings, if is_release { "llvm" } else { "model" }, other).map_err(Diagnostic::plain)?;
        Ok(world)
    }

    /// How many rewrites are made in `functions` at each of these values of a knob.
    pub fn rewrites_at(&self, functions: &[usize], knob: &str, values: &[Value]) -> Result<Vec<usize>, Diagnostic> {
        let at = |value: &Value| {
            let mut settings = self.settings.clone();
            settings.knobs.insert(knob.into(), *value);
            settings
        };
        let rows = sweep(&self.document, functions, &self.scope, &values.iter().map(at).collect::<Vec<_>>())?;
        Ok(rows.into_iter().map(|(rewrites, _)| rewrites).collect())
    }

    fn with_text(&self, text: String) -> Result<Self, Diagnostic> {
        let source = Arc::new(self.document.source().with_text(text));
        Ok(Self { document: Document::open(source, self.scope.pass.map(|pass| pass.name))?.into(), ..self.clone() })
    }
}

impl Stepper {
    /// On the first decision, before its first step.
    pub fn new(world: World) -> Result<Self, Diagnostic> {
        let mut stepper = Self {
            world: world.into(),
            entries: Entries::default(),
            cursor: 0,
            focus: None,
            taken: 0,
            view: View::Code,
            rival: None,
            filter: "all".into(),
            narration: String::new(),
            question: None,
            listed: OnceLock::new(),
            past: Vec::new(),
            future: Vec::new(),
        };
        stepper.entries = stepper.decide_afresh(&stepper.world)?;
        stepper.refocus(None)?;
        Ok(stepper)
    }

    /// A refused action changes nothing.
    pub fn apply(&mut self, action: &Action) -> Result<(), Diagnostic> {
        match action {
            Action::Say(text) => self.narration.clone_from(text),
            Action::Ask(_) => drop(self.focused()?),
            Action::Goto(id) => self.look_at(self.require(id)?, 0)?,
            Action::Step(count) => {
                let steps = self.focused()?.walk.steps.len();
                self.taken = self.taken.saturating_add_signed(*count as isize).min(steps);
            }
            Action::Continue => self.taken = self.focused()?.walk.steps_to_verdict(),
            Action::Expect(expected) => return self.check(expected),
            Action::Set(pairs) => self.set(pairs)?,
            Action::Choose(choice, id) => self.choose(*choice, id.as_ref())?,
            Action::Undo => self.travel(true)?,
            Action::Redo => self.travel(false)?,
            Action::Edit { function, text } => self.edit(function, text)?,
            Action::Reload(text) => {
                let world = self.world.with_text(text.clone())?;
                self.change(World { unedited: world.document.clone(), ..world })?;
            }
            Action::View(view) => self.view = *view,
            Action::Compare(other) => {
                self.world.under(other)?;
                (self.rival, self.view) = (Some(other.clone()), View::Compare);
            }
            Action::Filter(word) => (self.filter, self.listed) = (self.filter_word(word)?.into(), OnceLock::new()),
        }
        self.question = if let Action::Ask(question) = action { Some(question.clone()) } else { None };
        Ok(())
    }

    pub fn document(&self) -> &Document {
        &self.world.document
    }

    pub fn id(&self, entry: usize) -> DecisionId {
        self.document().id(&self.entries[entry].ruling)
    }

    pub fn total(&self) -> i64 {
        self.focus.as_ref().map_or(0, |focus| focus.walk.total_after(self.taken))
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    fn list(&self) -> &Listed {
        self.listed.get_or_init(|| Listed::new(&self.entries, &self.filter, self.cursor).into())
    }

    /// The entries that the filter lets through, and the current one, in the input's order.
    pub fn listed(&self) -> &[usize] {
        &self.list().indices
    }

    pub fn listed_by_cause(&self) -> &ByCause {
        self.list().by_cause(&self.entries)
    }

    /// `listed`, in the order in which the view shows them.
    pub fn order(&self) -> &[usize] {
        if self.view == View::Overview { &self.listed_by_cause().order } else { self.listed() }
    }

    /// The current decision's place in `order`.
    pub fn place(&self) -> Option<usize> {
        self.order().iter().position(|&entry| entry == self.cursor)
    }

    /// Whether `name=value` changes the current verdict.
    pub fn flips_at(&self, name: &str, value: &str) -> Result<bool, Diagnostic> {
        let (focus, mut world) = (self.focused()?, World::clone(&self.world));
        assign(&mut world.settings, name, value).map_err(Diagnostic::plain)?;
        let verdict = world.explain(&focus.id)?.map(|turned| turned.ruling.decision.verdict);
        Ok(verdict.is_some_and(|verdict| verdict != focus.ruling.decision.verdict))
    }

    fn focused(&self) -> Result<Arc<Focus>, Diagnostic> {
        self.focus.clone().ok_or_else(|| Diagnostic::plain("this input has no decisions"))
    }

    fn position(&self, id: &DecisionId) -> Option<usize> {
        let (first, candidates) = self.entries.of(self.document().function_of(id)?);
        Some(first + candidates.iter().position(|entry| self.document().is_called(&entry.ruling, id))?)
    }

    fn require(&self, id: &DecisionId) -> Result<usize, Diagnostic> {
        self.position(id).ok_or_else(|| {
            let ids: Vec<_> = (0..self.entries.len()).map(|at| self.id(at)).collect();
            let nearest = nearest_word(id, ids.iter().map(|id| &**id)).map(|id| format!("; the nearest is `{id}`"));
            Diagnostic::plain(format!("there is no decision `{id}`{}", nearest.unwrap_or_default()))
        })
    }

    fn look_at(&mut self, entry: usize, taken: usize) -> Result<(), Diagnostic> {
        let focus = if entry < self.entries.len() { self.world.explain(&self.id(entry))? } else { None };
        self.taken = taken.min(focus.as_ref().map_or(0, |focus| focus.walk.steps.len()));
        (self.cursor, self.focus) = (entry, focus.map(Arc::new));
        if self.filter != "all" {
            self.listed.take();
        }
        Ok(())
    }

    /// For when the entries have changed: looks at `wanted` if it is still there, or else at what has taken its place.
    fn refocus(&mut self, wanted: Option<&DecisionId>) -> Result<(), Diagnostic> {
        self.listed.take();
        let found = wanted.and_then(|id| self.position(id));
        let stays = found.is_some() && wanted == self.focus.as_ref().map(|focus| &focus.id);
        let nearby = self.cursor.min(self.entries.len().saturating_sub(1));
        self.look_at(found.unwrap_or(nearby), if stays { self.taken } else { 0 })
    }

    /// Decides the whole file again.
    pub(super) fn enter(&mut self, world: Arc<World>, wanted: Option<&DecisionId>) -> Result<(), Diagnostic> {
        if Arc::ptr_eq(&world.document, &self.world.document) && world.scope == self.world.scope {
            world.scope.check(&world.document, &world.settings)?;
            if let Err(error) = self.entries.renew(|function, before| world.entries(function, before)) {
                self.entries.renew(|function, _| self.world.entries(function, &[]))?;
                return Err(error);
            }
        } else {
            self.entries = self.decide_afresh(&world)?;
        }
        self.world = world;
        self.refocus(wanted)
    }

    /// The entries of another text, held against those of the functions that have the same keys here.
    fn decide_afresh(&self, world: &World) -> Result<Entries, Diagnostic> {
        world.scope.check(&world.document, &world.settings)?;
        let document = &*world.document;
        let piece = |function: usize| {
            let earlier = self.document().function_called(document.function_key(function));
            let before = earlier.map_or(&[][..], |was| self.entries.of(was).1);
            Ok(vec![Piece::new(function, world.entries(function, before)?)])
        };
        document.for_each_function(&world.scope.functions(document)?, piece).map(Entries::new)
    }

    pub(super) fn moment(&self) -> Moment {
        (self.world.clone(), self.focus.as_ref().map(|focus| focus.id.clone()))
    }

    pub(super) fn remember(&mut self, moment: Moment) {
        self.past.push(moment);
        self.future.clear();
    }

    fn change(&mut self, world: World) -> Result<(), Diagnostic> {
        let before = self.moment();
        self.enter(world.into(), before.1.as_ref())?;
        self.remember(before);
        Ok(())
    }

    fn travel(&mut self, back: bool) -> Result<(), Diagnostic> {
        let (from, word) = if back { (&self.past, "undo") } else { (&self.future, "redo") };
        let (world, id) = from.last().cloned().ok_or_else(|| Diagnostic::plain(format!("nothing to {word}")))?;
        let left = self.world.clone();
        self.enter(world, id.as_ref())?;
        let (from, to) = if back { (&mut self.past, &mut self.future) } else { (&mut self.future, &mut self.past) };
        from.pop();
        to.push((left, id));
        Ok(())
    }

    fn set(&mut self, pairs: &[(String, String)]) -> Result<(), Diagnostic> {
        let mut world = World::clone(&self.world);
        // A release takes back any chosen model, so it goes first.
        let (releases, others): (Vec<_>, Vec<_>) = pairs.iter().partition(|(name, _)| name == "llvm");
        for (name, value) in releases.into_iter().chain(others) {
            assign(&mut world.settings, name, value).map_err(Diagnostic::plain)?;
        }
        self.change(world)
    }

    fn choose(&mut self, choice: Choice, id: Option<&DecisionId>) -> Result<(), Diagnostic> {
        let mut world = World::clone(&self.world);
        if id.is_some_and(|id| &**id == "all") && choice != Choice::Force {
            world.choices = Choices { veto_the_rest: choice == Choice::Veto, ..Choices::default() };
            return self.change(world);
        }
        let entry = id.map_or_else(|| self.focused().map(|_| self.cursor), |id| self.require(id))?;
        let (id, ruling) = (self.id(entry), &self.entries[entry].ruling);
        if choice == Choice::Force && ruling.decision.legal != Some(true) {
            let cause = world.explain(&id)?.and_then(|focus| focus.forbidden_by);
            let cause = cause.unwrap_or_else(|| "it is not known to be legal".into());
            return Err(Diagnostic::plain(format!("cannot force this rewrite: {cause}")));
        }
        world.choices.by_id.insert_mut(id, choice);
        // A choice reaches no further than its own function.
        let (function, before) = (ruling.function, self.moment());
        let stale = self.entries.of(function).1;
        let mut fresh = world.entries(function, stale)?;
        for (new, old) in fresh.iter_mut().zip(stale) {
            new.flipped |= old.flipped && new.ruling.decision == old.ruling.decision;
        }
        self.entries.replace(function, fresh);
        self.world = world.into();
        self.refocus(before.1.as_ref())?;
        self.remember(before);
        Ok(())
    }

    fn edit(&mut self, function: &str, text: &str) -> Result<(), Diagnostic> {
        let document = self.document();
        let found = document.function_called(function);
        let found = found.ok_or_else(|| Diagnostic::plain(format!("there is no function `{function}`")))?;
        let (whole, span) = (document.source().text(), document.program().functions()[found].span);
        let mut text = text.to_string();
        if !text.is_empty() && !text.ends_with('\n') && (span.end as usize) < whole.len() {
            text.push_str(document.source().newline());
        }
        self.change(self.world.with_text(apply_edits(
            whole,
            Span::new(0, whole.len()),
            vec![Edit::replace(span, text)],
        ))?)
    }

    fn filter_word(&self, word: &str) -> Result<&'static str, Diagnostic> {
        let fixed = Verdict::ALL.map(Verdict::word).into_iter().chain(Choice::ALL.map(Choice::word));
        let causes = PASSES.iter().flat_map(|pass| pass.causes.iter().map(|cause| cause.word).chain([pass.name]));
        let words: Vec<_> = fixed.chain(["all", "flipped"]).chain(causes).collect();
        choose_word("verdict or cause", word, words, |word| word).map_err(Diagnostic::plain)
    }

    fn check(&self, expected: &Expectation) -> Result<(), Diagnostic> {
        let focus = self.focused()?;
        let decision = &focus.ruling.decision;
        let compared = [
            ("verdict", expected.verdict.map(|verdict| verdict.word().into()), decision.verdict.word().into()),
            ("cause", expected.cause.clone(), decision.cause.word.into()),
            ("total", expected.total.map(|total| total.to_string()), self.total().to_string()),
        ];
        let differences: Vec<_> = (compared.into_iter())
            .filter_map(|(what, expected, found): (_, Option<String>, String)| {
                expected.filter(|wanted| *wanted != found).map(|wanted| format!("{what} {wanted}, but it is {found}"))
            })
            .collect();
        match differences.is_empty() {
            true => Ok(()),
            false => Err(Diagnostic::plain(format!("{}: expected {}", focus.id, differences.join("; and ")))),
        }
    }
}
