//! The function, with its branches drawn as arcs and the walk's figures beside it.

use std::ops::Range;

use ratatui::layout::Rect;
use ratatui::style::Modifier;
use rustc_hash::FxHashMap;

use super::canvas::{Canvas, CodeRow, Spans, row, spread_whole, width_of};
use crate::model::{Listing, Mark, RowKind, Scene, Step};
use crate::session::Focus;
use crate::text::shorten;
use crate::ui::state::Target;
use crate::ui::theme::Role;

const MOST_ARCS: usize = 3;
const ROWS_ON_A_PAGE: usize = 20;
const NARROWEST_WITH_LINE_NUMBERS: u16 = 62;

/// A walk, laid over the rows of its function.
struct Walker<'f> {
    focus: &'f Focus,
    taken: usize,
    arcs: Vec<(usize, usize)>,
    /// The position of each row's step, by the row's key.
    steps: FxHashMap<u32, usize>,
    /// The row of the branch in question.
    branch: usize,
    current: usize,
}

impl<'f> Walker<'f> {
    fn new(focus: &'f Focus, taken: usize) -> Self {
        let listing = &focus.scene.before;
        let all = &focus.walk.steps;
        let arcs = arcs(&focus.scene);
        // A row that is visited twice shows the latest visit so far, or else the first to come.
        let steps = (taken..all.len()).rev().chain(0..taken).map(|index| (all[index].key, index)).collect();
        let own_block = focus.scene.marked.first().and_then(|label| listing.block(label)).map(|block| block.row);
        let first_step = || listing.row_of(all.first()?.key);
        let branch = arcs.first().map(|arc| arc.0).or_else(first_step).or(own_block).unwrap_or(0);
        let current = all[..taken].last().and_then(|step| listing.row_of(step.key)).unwrap_or(branch);
        Self { focus, taken, arcs, steps, branch, current }
    }

    fn step_at(&self, row: usize) -> Option<(usize, &'f Step)> {
        let index = *self.steps.get(&self.focus.scene.before.rows[row].key)?;
        Some((index, &self.focus.walk.steps[index]))
    }

    /// The region stands in the middle if it fits, and the current row is always among the `height` that follow.
    fn first_row(&self, height: usize) -> usize {
        let extent = self.arcs.iter().map(|arc| arc.0.max(arc.1)).max().unwrap_or(self.branch) - self.branch;
        let natural = self.branch.saturating_sub((height.saturating_sub(extent + 1) / 2).clamp(1, 8));
        let context = usize::from(height > 2);
        natural.min(self.current.saturating_sub(context)).max((self.current + context + 1).saturating_sub(height))
    }
}

pub fn mark_role(mark: Mark) -> Role {
    match mark {
        Mark::Passes => Role::Rewrite,
        Mark::Over => Role::Keep,
        Mark::Blocks => Role::Danger,
        Mark::Unknown => Role::Unknown,
    }
}

/// The row of each branch and of its target.
fn arcs(scene: &Scene) -> Vec<(usize, usize)> {
    let rows = |(key, label): &(u32, String)| Some((scene.before.row_of(*key)?, scene.before.block(label)?.row));
    scene.arcs.iter().filter_map(rows).take(MOST_ARCS).collect()
}

/// One column for each arc, and one for the arrowhead.
fn gutter(arcs: &[(usize, usize)], at: usize) -> String {
    let (mut drawn, mut joined) = (String::new(), false);
    for &(from, to) in arcs {
        let (first, last) = (from.min(to), from.max(to));
        drawn.push(match (at == first, at == last, first < at && at < last, joined) {
            (true, _, _, false) => '╭',
            (_, true, _, false) => '╰',
            (true, ..) => '┬',
            (_, true, ..) => '┴',
            (.., true, false) => '│',
            (.., true) => '─',
            _ => ' ',
        });
        joined |= at == first || at == last;
    }
    drawn.push(if arcs.iter().any(|arc| arc.1 == at) {
        '▸'
    } else if joined {
        '─'
    } else {
        ' '
    });
    drawn
}

impl Canvas<'_> {
    pub fn walk(&mut self, area: Rect) {
        let session = self.app.session();
        let pass = session.focus.as_ref().map(|focus| format!(" · {}", focus.result.decision.pass.name));
        let title = format!("Walk{}", pass.unwrap_or_default());
        let Some((inner, focus)) = self.main_pane(area, &title, "step cost total") else { return };
        let walker = Walker::new(&focus, session.taken);
        let height = usize::from(inner.height);
        let rows = focus.scene.before.rows.len();
        let note = self.step_note(&walker, inner.width);
        let lines_of = |canvas: &Self, at: usize| {
            canvas.whole_row(&walker, at, false, inner.width).len() + if at == walker.current { note.len() } else { 0 }
        };
        let top = self.scrolled_rows(walker.first_row(height), walker.current, rows, lines_of, inner);
        let linked = self.linked_rows(&focus.scene.before, top..rows.min(top + height));
        let mut shown = 0;
        for at in (top..rows).take(height) {
            for line in self.whole_row(&walker, at, linked.contains(&at), inner.width) {
                let place = row(inner, shown);
                self.put(place, line);
                self.targets.extend(walker.step_at(at).map(|(index, _)| (place, Target::Step(index + 1))));
                if at == walker.current {
                    self.highlight(place);
                }
                shown += 1;
            }
            if at == walker.current {
                for line in &note {
                    self.put(row(inner, shown), line.clone());
                    shown += 1;
                }
            }
        }
    }

    /// An instruction is never cut, and goes on in further lines.
    fn whole_row(&self, walker: &Walker<'_>, at: usize, is_linked: bool, columns: u16) -> Vec<Spans> {
        let CodeRow { lead, code, figures, .. } = self.walk_row(walker, at, is_linked, columns);
        let goes_on =
            |&(from, to): &(usize, usize)| if (from.min(to)..from.max(to)).contains(&at) { '│' } else { ' ' };
        let arcs: String = walker.arcs.iter().map(goes_on).collect();
        let is_a_label = walker.focus.scene.before.rows[at].kind == RowKind::Label;
        let before_the_arcs = width_of(&lead) - walker.arcs.len() - if is_a_label { 1 } else { 3 };
        let further = [self.look.span(Role::Accent, format!("{:before_the_arcs$}{arcs}     ", ""))];
        spread_whole([lead, code].concat(), figures, columns.into(), &further)
    }

    /// Those round the walk.
    pub fn walk_rows(&self, focus: &Focus, columns: u16) -> Vec<CodeRow> {
        let walker = Walker::new(focus, self.app.session().taken);
        let top = walker.first_row(ROWS_ON_A_PAGE);
        let with_note = |at: usize| {
            let row = self.walk_row(&walker, at, false, 0);
            CodeRow { note: if row.is_current { self.step_note(&walker, columns) } else { Vec::new() }, ..row }
        };
        (top..focus.scene.before.rows.len()).take(ROWS_ON_A_PAGE).map(with_note).collect()
    }

    /// The rows among `shown` that come from the linked line of the source.
    fn linked_rows(&self, listing: &Listing, shown: Range<usize>) -> Vec<usize> {
        let line = self.app.linked_line();
        let Some(file) = self.app.session().file(&line.path) else { return Vec::new() };
        // A row has no path, so the text tells a header's line from one of the same number here.
        let is_linked = |quote: usize| {
            listing.rows[quote].line == Some(line.line) && listing.text(quote) == file.source.line(line.line).trim()
        };
        let quote_above = |at: usize| (0..=at).rev().find(|&above| listing.rows[above].kind == RowKind::Source);
        let is_code = |&at: &usize| !matches!(listing.rows[at].kind, RowKind::Label | RowKind::Aside);
        shown.filter(is_code).filter(|&at| quote_above(at).is_some_and(is_linked)).collect()
    }

    fn walk_row(&self, walker: &Walker<'_>, at: usize, is_linked: bool, columns: u16) -> CodeRow {
        let look = self.look;
        let listing = &walker.focus.scene.before;
        let step = walker.step_at(at);
        let mut left = vec![look.span(Role::Accent, if is_linked { "▎" } else { " " })];
        let is_input = !self.app.session().document().is_whole_compile();
        if is_input && columns >= NARROWEST_WITH_LINE_NUMBERS && !self.app.presenting {
            let digits = listing.rows.iter().rev().find_map(|row| row.line).unwrap_or(0).to_string().len();
            let number = match listing.rows[at].line {
                Some(line) if listing.rows[at].kind != RowKind::Source => line.to_string(),
                _ => String::new(),
            };
            left.push(look.span(Role::Dim, format!("{number:>digits$} ")));
        }
        left.push(look.span(Role::Accent, gutter(&walker.arcs, at)));
        if listing.rows[at].kind != RowKind::Label {
            left.push(look.bold(Role::Accent, if at == walker.current { "▶ " } else { "  " }));
        }
        let is_concealed = self.mask.hides_outcome();
        let code = self.row_text(listing, at, step.is_some_and(|(_, step)| step.beyond) && !is_concealed);
        let figures = match step {
            Some((index, step)) if step.mark == Mark::Blocks && step.cost.is_none() && !is_concealed => {
                self.blocker_mark(step, index)
            }
            Some((index, step)) => self.figures(step, index, walker.taken),
            None => Vec::new(),
        };
        CodeRow { lead: left, code, figures, is_current: at == walker.current, note: Vec::new() }
    }

    /// "line 14", for a step whose source line is known.
    fn source_line_of(&self, step: &Step) -> Option<String> {
        let document = self.app.session().document();
        if document.is_whole_compile() {
            return (step.line > 0).then(|| format!("line {}", step.line));
        }
        document.program().source_line(step.line).map(|place| format!("{}:{}", place.path, place.line))
    }

    fn blocker_mark(&self, step: &Step, index: usize) -> Spans {
        let place = self.source_line_of(step).map(|line| format!(", {}", shorten(&line, 16))).unwrap_or_default();
        vec![
            self.look.span(Role::Dim, format!(" {:>3}", index + 1)),
            self.look.bold(Role::Danger, format!(" ■ blocks{place} ")),
        ]
    }

    /// What happens at the current step, to stand under its instruction.
    fn step_note(&self, walker: &Walker<'_>, columns: u16) -> Vec<Spans> {
        let walk = &walker.focus.walk;
        let Some(step) = walk.steps[..walker.taken].last() else { return Vec::new() };
        let role = if matches!(step.mark, Mark::Blocks | Mark::Unknown) { mark_role(step.mark) } else { Role::Dim };
        let stage = match walker.taken == walk.steps_to_verdict() {
            _ if self.mask.hides_outcome() => "",
            true => "LLVM decides here. ",
            false if step.beyond => "Past LLVM's stop. ",
            false => "",
        };
        let place = match self.source_line_of(step) {
            Some(line) if step.mark == Mark::Blocks && !step.note.contains(" line ") => format!(" ({line})"),
            _ => String::new(),
        };
        let lead = vec![self.look.span(Role::Accent, "    ↳ ")];
        self.hanging(lead, role, &format!("{stage}{}{place}", step.note), columns.saturating_sub(1))
    }

    pub fn row_text(&self, listing: &Listing, at: usize, is_dim: bool) -> Spans {
        let text = (listing.brief)(listing.text(at));
        match listing.rows[at].kind {
            RowKind::Source => {
                let line = listing.rows[at].line.map(|line| format!("{line}: ")).unwrap_or_default();
                vec![self.look.span(Role::Comment, format!("{line}{}", listing.text(at))).patch_style(Modifier::ITALIC)]
            }
            RowKind::Label => vec![self.look.bold(Role::Text, text)],
            RowKind::Member if is_dim => vec![self.look.span(Role::Dim, format!("  {text}"))],
            RowKind::Member => self.coloured(&format!("  {text}")),
            RowKind::Instruction if !is_dim => self.coloured(&text),
            _ => vec![self.look.span(Role::Dim, text)],
        }
    }

    /// Only the current step shows a total, so that there is one on the screen.
    fn figures(&self, step: &Step, index: usize, taken: usize) -> Spans {
        let look = self.look;
        let number = look.span(Role::Dim, format!(" {:>3}", index + 1));
        let is_marked = index < taken || step.mark == Mark::Blocks && !self.mask.hides_outcome();
        let sign = match step.mark {
            Mark::Over if is_marked => "!",
            Mark::Blocks if is_marked => "■",
            Mark::Unknown if is_marked => "?",
            _ => " ",
        };
        let cost = match step.cost {
            _ if index >= taken => "·".into(),
            Some(cost) => format!("{cost:+}"),
            None => "–".into(),
        };
        let total = if index + 1 == taken { step.total.to_string() } else { String::new() };
        let plain = if step.beyond || index >= taken { Role::Dim } else { Role::Text };
        let marked = mark_role(step.mark);
        vec![number, look.span(plain, format!(" {cost:>4}")), look.bold(marked, format!(" {total:>5}{sign}"))]
    }
}
