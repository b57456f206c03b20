//! The main pane's frame, and the tabs that choose what it shows.

use std::sync::Arc;

use ratatui::layout::Rect;

use super::canvas::Canvas;
use crate::session::{Focus, View};
use crate::ui::state::{Findings, Overlay, Pane, Target, tabs};
use crate::ui::theme::Role;

fn title_of(view: View) -> &'static str {
    match view {
        View::Code => "Walk",
        View::Diff => "Diff",
        View::Graph => "Graph",
        View::Lanes => "Lanes",
        View::Assembly => "Assembly",
        View::Compare => "Compare",
        View::Sweep => "Sweep",
        View::Overview => "Overview",
    }
}

fn width_of_all(views: &[View]) -> u16 {
    views.iter().map(|&view| title_of(view).len() as u16 + 2).sum()
}

impl Canvas<'_> {
    pub fn main(&mut self, area: Rect) {
        let session = self.app.session();
        let is_assembly_focused = self.app.workspace.pane == Pane::Assembly && self.plan.assembly.is_empty();
        match (&self.app.overlay, session.view) {
            (Overlay::Editor(editor), _) if !editor.subject.is_a_file() => self.editor(area, editor),
            _ if session.remedy().is_some() => self.remedy(area),
            (_, View::Assembly) => self.assembly_tab(area),
            _ if is_assembly_focused => self.assembly_tab(area),
            (_, View::Code | View::Diff) if session.focus.is_none() && session.is_on_source() => self.passage(area),
            (_, View::Code) => self.walk(area),
            (_, View::Diff) => self.diff(area),
            (_, View::Graph) => self.graph(area),
            (_, View::Lanes) => self.lanes(area),
            (_, View::Compare) => self.compare(area),
            (_, View::Sweep) => self.sweep(area),
            (_, View::Overview) => self.overview(area),
        }
    }

    pub fn tabs_width(&self) -> u16 {
        width_of_all(&tabs(self.app.session()))
    }

    /// As many as fit, the open one among them. Returns the columns that they take.
    pub fn tabs(&mut self, area: Rect, open: View) -> u16 {
        let mut views = tabs(self.app.session());
        while views.len() > 1 && width_of_all(&views) > area.width {
            views.remove(if views.last() == Some(&open) { 0 } else { views.len() - 1 });
        }
        let mut x = area.x;
        for view in views {
            let title = title_of(view);
            let place = Rect { x, width: title.len() as u16 + 2, ..area }.intersection(area);
            if view == open {
                self.put(place, vec![self.look.bold(Role::Accent, format!("[{title}]"))]);
                self.highlight(place);
            } else {
                self.put(place, self.dim(&format!(" {title} ")));
            }
            self.targets.push((place, Target::Tab(view)));
            x = place.right();
        }
        x - area.x
    }

    /// Returns the inside. Where the header has no room for the tabs, they stand in place of the title.
    pub fn main_frame(&mut self, area: Rect, view: View, title: &str, caption: &str) -> Rect {
        let pane = if self.app.workspace.pane == Pane::Assembly && view == View::Assembly {
            Pane::Assembly
        } else {
            Pane::Code
        };
        if self.has_tabs_in_header || self.app.session().remedy().is_some() {
            return self.pane(area, pane, title, caption);
        }
        let inner = self.pane(area, pane, "", "");
        let top = Rect { y: area.y, height: 1, ..inner };
        let taken = self.tabs(top, view);
        self.caption(top, self.dim(caption), taken.into());
        inner
    }

    /// The main pane's frame, and the decision to show in it.
    pub fn main_pane(&mut self, area: Rect, title: &str, caption: &str) -> Option<(Rect, Arc<Focus>)> {
        let session = self.app.session();
        let tells_the_verdict = !matches!(session.view, View::Code | View::Graph);
        let is_hidden =
            tells_the_verdict && self.mask.hides_outcome() || session.view == View::Sweep && self.mask.hides_flip();
        let inner = self.main_frame(area, session.view, title, if is_hidden { "" } else { caption });
        if is_hidden {
            self.remark(inner, &self.app.hidden_text());
            return None;
        }
        if session.focus.is_none() {
            self.remark(inner, &self.why_no_walk());
        }
        Some((inner, session.focus.clone()?))
    }

    /// In place of a tab's findings: what is being done to get them, or else why there are none.
    pub fn lacking_findings(&mut self, inner: Rect, activity: &str) {
        match self.app.tab_data() {
            Some((_, Findings::Fault(fault))) => {
                self.remark(inner, &format!("This cannot be shown: {}.", fault.message()))
            }
            _ => self.remark(inner, activity),
        }
    }

    pub fn why_no_walk(&self) -> String {
        let session = self.app.session();
        if session.revision().is_none() {
            let passes = session.document().program().passes();
            let wanted: String = passes.iter().map(|pass| format!("\n{}: {}.", pass.name, pass.summary)).collect();
            return format!("This input has no candidate for the passes of its stage.\n{wanted}");
        }
        match (session.story(), session.stop().and_then(|(_, stop)| stop.decision.as_ref())) {
            _ if self.mask.hides_outcome() => self.app.hidden_text(),
            (None, _) => self.why_no_story(),
            (_, Some(id)) if session.document().function_of(id).is_none() => self.awaited("this walk"),
            (_, Some(_)) if session.scenario.is_what_if() => "With these settings the pass no longer meets it.".into(),
            (_, Some(_)) => self.awaited("this walk"),
            (_, None) => "No cost model of branchwise's decides here, so there is nothing to walk.".into(),
        }
    }
}
