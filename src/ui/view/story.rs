//! A branch's way through the passes as a strip, and what one pass did to it.

use ratatui::layout::Rect;

use super::canvas::{Canvas, Spans, blanks, folded, form_role, padded, width_of};
use crate::compile::{BranchSummary, ExcerptLine};
use crate::model::Form;
use crate::render::story_view::StopView;
use crate::session::View;
use crate::ui::keys::Command;
use crate::ui::state::{Pane, Target};
use crate::ui::theme::Role;

const ARROW: &str = " ─▸ ";

/// A part of the strip, with the position of the stop that it opens.
pub type Link = (Spans, Option<usize>);

fn noun(form: Form) -> &'static str {
    match form {
        Form::Branch => "a jump",
        Form::Select => "a select",
        Form::None => "no code",
        Form::Unknown => "not known",
    }
}

/// `before` is the form that the pass was given.
fn deed(stop: &StopView, before: Form) -> &'static str {
    match stop.form {
        _ if !stop.is_change => "kept it",
        form if form == before => "reworked it",
        Form::Branch => "made a jump",
        Form::Select => "made a select",
        Form::None | Form::Unknown => "removed it",
    }
}

impl Canvas<'_> {
    pub fn strip(&mut self, area: Rect) {
        let session = self.app.session();
        let Some(branch) = session.open_branch() else { return };
        if area.is_empty() {
            return;
        }
        let mut links = self.links(branch);
        let open = session.stop().map(|(at, _)| at);
        let width =
            |links: &[Link]| links.iter().map(|(spans, _)| width_of(spans) + ARROW.chars().count()).sum::<usize>();
        // The start gives way first, and then the stops that are farthest from the open one.
        if width(&links) > usize::from(area.width) + 2 {
            links.remove(0);
        }
        while width(&links) > usize::from(area.width) + 2 {
            let distance = |link: &Link| link.1.filter(|&at| Some(at) != open).map(|at| at.abs_diff(open.unwrap_or(0)));
            match (0..links.len()).filter(|&at| distance(&links[at]).is_some()).max_by_key(|&at| distance(&links[at])) {
                Some(farthest) => links[farthest] = (self.dim("…"), None),
                None if links.len() > 2 && links[0].1.is_none() => drop(links.remove(0)),
                None => break,
            }
            links.dedup_by(|one, other| one.1.is_none() && *one == *other);
        }
        let mut x = area.x + 1;
        for (index, (mut spans, stop)) in links.into_iter().enumerate() {
            if index > 0 {
                spans.insert(0, self.look.span(Role::Dim, ARROW));
            }
            let place = Rect { x, width: width_of(&spans) as u16, ..area }.intersection(area);
            self.targets.extend(stop.map(|at| (place, Target::Stop(at))));
            self.put(place, spans);
            x = place.right();
        }
        if !self.plan.is_wide {
            self.highlight(area);
        }
    }

    pub fn links(&self, branch: &BranchSummary) -> Vec<Link> {
        let (session, look) = (self.app.session(), self.look);
        let start = match branch.written {
            Form::None => "not in the source",
            _ if branch.is_loop_test => "written as a loop",
            Form::Select => "written as a choice",
            _ => "written as a branch",
        };
        if self.mask.hides_outcome() {
            return vec![(self.dim(start), None), (self.dim("?"), None)];
        }
        let mut links = vec![(self.dim(start), None)];
        let mut before = branch.written;
        for (at, stop) in session.story().iter().flat_map(|story| &story.stops).enumerate() {
            let pass = stop.reason.pass.as_deref().unwrap_or("a pass");
            let deed = look.span(
                if stop.is_change { form_role(stop.form) } else { Role::Dim },
                format!(" {}", deed(stop, before)),
            );
            let spans = if session.stop().is_some_and(|(open, _)| open == at) {
                vec![look.bold(Role::Accent, format!("[{pass}")), deed, look.bold(Role::Accent, "]")]
            } else {
                vec![look.span(Role::Text, pass), deed]
            };
            links.push((spans, Some(at)));
            before = stop.form;
        }
        if session.story().is_none() {
            links.push((self.dim("…"), None));
        }
        let kind = branch.divergence.map(|it| format!(", {}", it.word())).unwrap_or_default();
        links.push((vec![look.bold(form_role(branch.form), noun(branch.form)), look.span(Role::Dim, kind)], None));
        links
    }

    /// What the open stop's pass did, where there is no walk of it.
    pub fn passage(&mut self, area: Rect) {
        let session = self.app.session();
        let stop = if self.mask.hides_outcome() { None } else { session.stop().map(|(_, stop)| stop) };
        let pass =
            stop.and_then(|stop| stop.reason.pass.as_deref()).map(|pass| format!(" · {pass}")).unwrap_or_default();
        let has_code = stop.is_some_and(|stop| stop.is_change);
        let title = if has_code { format!("Before and after{pass}") } else { format!("Walk{pass}") };
        let view = if session.view == View::Diff { View::Diff } else { View::Code };
        let inner = self.main_frame(area, view, &title, "");
        let columns = padded(inner).width;
        if stop.is_none() {
            let is_untouched = session.story().is_some() && !self.mask.hides_outcome();
            let untouched = "This story names no pass, so there is no cost model to walk.";
            return self.remark(inner, &if is_untouched { untouched.into() } else { self.why_no_walk() });
        }
        self.prose(inner, Pane::Code, self.passage_lines(columns));
    }

    /// Whether the open stop has code to show, or a walk that is on its way.
    pub fn has_passage(&self) -> bool {
        let stop = self.app.session().stop();
        !self.mask.hides_outcome() && stop.is_some_and(|(_, stop)| stop.is_change || stop.decision.is_some())
    }

    pub fn passage_lines(&self, columns: u16) -> Vec<Spans> {
        let Some((_, stop)) = self.app.session().stop() else { return Vec::new() };
        let has_code = stop.is_change;
        let is_in_why = stop.reason_position.is_some();
        let mut lines = Vec::new();
        if !is_in_why || !has_code {
            lines = self.wrapped(Role::Text, &format!("{}.", stop.reason.text), columns);
            lines.push(Vec::new());
        }
        if stop.decision.is_some() {
            lines.extend(self.wrapped(Role::Dim, &self.why_no_walk(), columns));
        }
        let excerpts = if has_code { &stop.excerpts[..] } else { &[] };
        for (name, excerpt) in ["before", "after"].into_iter().zip(excerpts) {
            lines.push(vec![self.look.bold(Role::Dim, name)]);
            lines.extend(excerpt.iter().flat_map(|line| self.excerpt_rows(line, columns)));
            if excerpt.is_empty() {
                lines.push(self.dim("  This function has no jump and no select for it."));
            }
        }
        lines
    }

    fn excerpt_rows(&self, line: &ExcerptLine, columns: u16) -> Vec<Spans> {
        let spans = if line.is_own {
            [vec![self.look.bold(Role::Accent, "▸ ")], self.coloured(&line.text)].concat()
        } else {
            self.dim(&format!("  {}", line.text))
        };
        folded(spans, columns.into(), &blanks(4))
    }

    /// Says why something that only the compiler can tell is not here.
    pub fn awaited(&self, what: &str) -> String {
        match (&self.app.workspace.work, self.app.workspace.is_live) {
            (Some(_), _) => format!("Working on {what}…"),
            (None, true) if self.app.is_editing() => "This waits until the file is saved.".into(),
            (None, true) => {
                format!("The work on {what} was stopped. {} takes it up again.", self.app.key_for(Command::Open))
            }
            (None, false) => format!("This session does not hold {what}, and runs no compiler."),
        }
    }

    pub fn why_no_story(&self) -> String {
        let session = self.app.session();
        match (session.branch_table(), session.open_branch()) {
            _ if !session.compiled().compile_errors.is_empty() => "The file does not compile.".into(),
            (None, _) => self.awaited("the compile of this text"),
            (Some(branch_table), None) if branch_table.branches.is_empty() => {
                "This file has no branch, and the compiler adds none.".into()
            }
            (Some(_), None) => "This line has no branch now.".into(),
            (Some(_), Some(_)) => self.awaited("this branch's story"),
        }
    }
}
