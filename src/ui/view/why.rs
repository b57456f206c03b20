//! The answer in sentences: the branch's form or the verdict, its reasons, and what they rest on.

use ratatui::layout::Rect;

use super::canvas::{Canvas, Spans, form_role, verdict_mark, width_of};
use super::decisions::outcome;
use crate::render::branches::inline_chain;
use crate::render::heat::percent;
use crate::render::text::flip_sentence;
use crate::session::Focus;
use crate::stages::history_of;
use crate::ui::keys::Command;
use crate::ui::state::Pane;
use crate::ui::theme::Role;

type Paragraph = Vec<Spans>;

impl Canvas<'_> {
    pub fn why_rows(&self, width: u16, with_remedies: bool) -> u16 {
        let paragraphs = self.paragraphs(width.saturating_sub(4), with_remedies);
        paragraphs.iter().map(Vec::len).sum::<usize>().clamp(1, 100) as u16
    }

    pub fn why(&mut self, area: Rect) {
        let session = self.app.session();
        let branch = if self.mask.hides_outcome() { None } else { session.open_branch() };
        let title = match branch {
            Some(_) if self.app.is_on_a_jump() => "Why is it a jump?",
            _ if !session.compiled().compile_errors.is_empty() => "It does not compile",
            _ => "Why",
        };
        let paragraphs = self.paragraphs(area.width.saturating_sub(4), self.plan.remedies.is_empty());
        let rows: usize = paragraphs.iter().map(Vec::len).sum();
        let room = usize::from(area.height - 2);
        let is_cut = rows > room && self.app.workspace.lesson().is_none() && !self.is_active(Pane::Why);
        let caption = if is_cut { format!("{} reads on", self.app.key_for(Command::Pane(-1))) } else { String::new() };
        let inner = self.pane(
            area,
            Pane::Why,
            title,
            if self.app.workspace.pane == Pane::home(session) { &caption } else { "" },
        );
        let gap = if rows + paragraphs.len() <= room + 1 { vec![Vec::new()] } else { Vec::new() };
        self.prose(inner, Pane::Why, paragraphs.join(&gap[..]));
    }

    pub fn paragraphs(&self, columns: u16, with_remedies: bool) -> Vec<Paragraph> {
        let session = self.app.session();
        if self.mask.hides_outcome() {
            return vec![self.wrapped(Role::Dim, &self.app.hidden_text(), columns)];
        }
        let mut paragraphs = self.compile_errors(columns);
        paragraphs.extend(self.fault(columns));
        let focus = session.focus.as_deref();
        let is_in_story = session.stop().is_some_and(|(_, stop)| stop.reason_position.is_some());
        // The story is the real compile's, so it gives way to a verdict that it does not hold.
        let leads = focus.filter(|it| session.scenario.is_what_if() || it.result.choice.is_some() || !is_in_story);
        paragraphs.extend(focus.and_then(|focus| self.contradiction(focus, columns)));
        let is_the_main_reason =
            session.stop().zip(session.story()).is_some_and(|((at, _), story)| at == story.deciding);
        let is_first =
            session.scenario.is_what_if() || !is_the_main_reason || focus.is_some_and(|it| it.result.choice.is_some());
        let verdict = leads.map(|focus| self.verdict(focus, columns));
        let story = self.story_paragraphs(columns);
        if is_first {
            paragraphs.extend(verdict.into_iter().chain(story));
        } else {
            paragraphs.extend(story.into_iter().chain(verdict));
        }
        if let Some(flip) = focus.and_then(|focus| focus.flip.as_ref())
            && !self.mask.hides_flip()
            && session.story().is_none()
        {
            paragraphs.push(self.wrapped(Role::Accent, &flip_sentence(flip, &session.scenario.settings), columns));
        }
        if (with_remedies || self.app.workspace.pane == Pane::Why)
            && session.open_branch().is_some()
            && !self.mask.hides_remedies()
        {
            paragraphs.push(self.remedy_lines(columns));
        }
        let notes = session.branch_table().into_iter().flat_map(|branch_table| &branch_table.notes);
        paragraphs.extend(notes.map(|note| self.wrapped(Role::Unknown, note, columns)));
        if !self.app.presenting && (with_remedies || self.app.workspace.pane == Pane::Why) {
            paragraphs.extend(self.facts().iter().map(|fact| self.wrapped(Role::Dim, fact, columns)));
        }
        paragraphs.retain(|paragraph| !paragraph.is_empty());
        paragraphs
    }

    fn compile_errors(&self, columns: u16) -> Vec<Paragraph> {
        let compile_errors = self.app.session().compiled().compile_errors.iter();
        let placed = compile_errors.map(|compile_error| {
            let place = compile_error.location.as_ref().map(|place| format!("{place}: ")).unwrap_or_default();
            self.hanging(
                vec![self.look.bold(Role::Danger, "✗ ")],
                Role::Text,
                &(place + &compile_error.message),
                columns,
            )
        });
        placed.collect()
    }

    fn fault(&self, columns: u16) -> Option<Paragraph> {
        if self.app.is_deciding() {
            return None;
        }
        let text = format!("The passes cannot be judged on this file: {}.", self.app.session().fault()?.message());
        Some(self.wrapped(Role::Danger, &text, columns))
    }

    fn contradiction(&self, focus: &Focus, columns: u16) -> Option<Paragraph> {
        let decision = &focus.result.decision;
        // Such a reason already leads with the real outcome.
        let is_corrected = decision.cause.word == "compiler";
        let (compiler, real) =
            self.app.real_verdict().filter(|(_, real)| !real.bears_out(decision.verdict) && !is_corrected)?;
        let text = format!("With the real {compiler} it is {}. Trust that over the model.", real.phrase());
        Some(self.wrapped(Role::Danger, &text, columns))
    }

    fn verdict(&self, focus: &Focus, columns: u16) -> Paragraph {
        let (session, look) = (self.app.session(), self.look);
        let decision = &focus.result.decision;
        let (mark, role) = verdict_mark(decision.verdict);
        let verdict = look.bold(role, format!("{mark} {}", decision.verdict.word()));
        let what_if =
            if session.is_on_source() && session.scenario.is_what_if() { " · with your settings" } else { "" };
        let details = format!("{}{what_if}{}", decision.cause.word, self.after_the_walk());
        let choice = focus.result.choice.map(|_| {
            let (mark, role, words) = outcome(&focus.result);
            look.bold(role, format!("  {mark} {}", if mark == "✓" { "accepted" } else { words }))
        });
        let mut one_line = vec![verdict.clone(), look.span(Role::Dim, format!(" · {details}"))];
        one_line.extend(choice.clone());
        let mut lines = if width_of(&one_line) <= columns.into() {
            vec![one_line]
        } else {
            [vec![std::iter::once(verdict).chain(choice).collect()], self.wrapped(Role::Dim, &details, columns)]
                .concat()
        };
        lines.extend(self.wrapped(Role::Text, &format!("{}.", focus.reason), columns));
        lines
    }

    fn story_paragraphs(&self, columns: u16) -> Vec<Paragraph> {
        let session = self.app.session();
        if session.revision().is_none() || !session.compiled().compile_errors.is_empty() {
            return Vec::new();
        }
        let (Some(branch), Some(story)) = (session.open_branch(), session.story()) else {
            return vec![self.wrapped(Role::Dim, &self.why_no_story(), columns)];
        };
        let mut paragraphs = Vec::new();
        let walked = session.stop().and_then(|(_, stop)| stop.reason_position);
        let when = self.after_the_walk();
        for (at, reason) in story.reasons.iter().enumerate() {
            let mut lines = self.wrapped(Role::Text, &reason.sentence(), columns);
            self.append_or_add(
                &mut lines,
                &format!("[{}{}]", reason.basis, if walked == Some(at) { &when } else { "" }),
                columns,
            );
            paragraphs.push(lines);
        }
        let as_compiled = if session.scenario.is_what_if() { "As compiled, it" } else { "It" };
        let headlines = story.headlines.iter().enumerate().map(|(at, headline)| match at {
            0 => self.wrapped(form_role(branch.form), &format!("{as_compiled} is {headline}."), columns),
            _ => self.wrapped(Role::Dim, &format!("It is also {headline}."), columns),
        });
        paragraphs.extend(headlines);
        if !story.calls.is_empty() {
            paragraphs.push(self.wrapped(
                Role::Dim,
                &format!("It was inlined at {}.", inline_chain(&story.calls)),
                columns,
            ));
        }
        if !branch.secrets.is_empty() {
            let text = format!(
                "Its jump depends on the secret {}. The margin marks the way with !.",
                branch.secrets.join(" and ")
            );
            paragraphs.insert(0, self.wrapped(Role::Danger, &text, columns));
        }
        if let Some(share) = branch.share {
            paragraphs.push(self.wrapped(
                Role::Text,
                &format!("It had {} of the run's misses.", percent(share)),
                columns,
            ));
        }
        if session.remedy().is_none() {
            paragraphs.splice(0..0, Some(self.measured_lines(columns)).filter(|lines| !lines.is_empty()));
        }
        if let Some([one, other]) = branch.counts {
            let text = format!("By the profile, it went one way {one} times, and the other {other}.");
            paragraphs.push(self.wrapped(Role::Text, &text, columns));
        }
        paragraphs
    }

    /// A reason gives the walk's last total, which must not be taken for the running one.
    fn after_the_walk(&self) -> String {
        let session = self.app.session();
        let walk = session.focus.as_ref().map(|focus| &focus.walk);
        let steps = walk.filter(|walk| walk.total_after(usize::MAX) != session.total()).map(|walk| walk.steps.len());
        steps.map(|steps| format!(", after step {steps}")).unwrap_or_default()
    }

    /// Puts dim words at the end of the last line, or else on one of their own.
    fn append_or_add(&self, lines: &mut Paragraph, words: &str, columns: u16) {
        match lines.last_mut().filter(|last| width_of(last) + words.len() < columns.into()) {
            Some(last) => last.extend(self.dim(&format!(" {words}"))),
            None => lines.extend(self.wrapped(Role::Dim, words, columns)),
        }
    }

    fn facts(&self) -> Vec<String> {
        let session = self.app.session();
        let mut facts: Vec<_> = session.focus.iter().flat_map(|focus| focus.walk.facts.clone()).collect();
        if session.document().is_whole_compile() && !self.app.is_deciding() {
            facts.extend(session.listed_result().into_iter().flat_map(|result| history_of(&result.decision)));
        }
        if !session.is_on_source()
            && let Some(focus) = &session.focus
            && let Some(place) = session.document().location(&focus.result.decision)
        {
            facts.push(format!("From {}:{}.", place.path, place.line));
        }
        facts
    }
}
