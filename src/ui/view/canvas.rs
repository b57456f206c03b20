//! What every pane draws with.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Widget};

use textwrap::core::break_words;
use textwrap::{WordSeparator, WordSplitter};
use unicode_width::UnicodeWidthStr;

use super::plan::Plan;
use crate::model::{Form, Verdict};
use crate::text::{printable, shorten};
use crate::ui::Look;
use crate::ui::app::App;
use crate::ui::state::{Mask, Overlay, Pane, Target};
use crate::ui::theme::Role;

/// Text is cut where it would have less room than this in each further row.
const NARROWEST_FOLD: usize = 8;

pub type Spans = Vec<Span<'static>>;

pub struct Canvas<'a> {
    pub app: &'a App,
    /// Every pane asks it what to leave out.
    pub mask: Mask<'a>,
    pub look: &'a Look,
    pub buffer: &'a mut Buffer,
    pub targets: Vec<(Rect, Target)>,
    /// The app's scroll, cut back to what the pane has to show.
    pub scroll: isize,
    pub plan: Plan,
    pub has_tabs_in_header: bool,
    /// The pane that has the keys.
    pub active: Rect,
}

/// A line of code, with what stands before and after it.
#[derive(Default)]
pub struct CodeRow {
    pub lead: Spans,
    pub code: Spans,
    pub figures: Spans,
    pub is_current: bool,
    /// What happens at this row.
    pub note: Vec<Spans>,
}

pub fn width_of(spans: &[Span<'_>]) -> usize {
    spans.iter().map(Span::width).sum()
}

/// `spans` cut to `columns`, with an ellipsis where something was cut.
pub fn fit(spans: Spans, columns: usize) -> Spans {
    if width_of(&spans) <= columns {
        return spans;
    }
    let (mut kept, mut room) = (Vec::new(), columns);
    for span in spans {
        if span.width() >= room {
            kept.push(Span::styled(shorten(&format!("{}  ", span.content), room).into_owned(), span.style));
            break;
        }
        room -= span.width();
        kept.push(span);
    }
    kept
}

/// `spans` in rows of at most `columns`, broken after a word where that can be. Later rows start with `lead`.
pub fn folded(spans: Spans, columns: usize, lead: &[Span<'static>]) -> Vec<Spans> {
    let indent = width_of(lead);
    if width_of(&spans) <= columns || columns < indent + NARROWEST_FOLD {
        return vec![spans];
    }
    let (mut rows, mut row, mut width) = (Vec::new(), Vec::new(), 0);
    for span in &spans {
        for word in break_words(WordSeparator::AsciiSpace.find_words(&span.content), columns - indent) {
            if width + word.width() > columns {
                rows.push(std::mem::replace(&mut row, lead.to_vec()));
                width = indent;
            }
            let blanks = word.whitespace.len().min(columns - width - word.width());
            row.push(Span::styled(format!("{}{}", word.word, &word.whitespace[..blanks]), span.style));
            width += word.width() + blanks;
        }
    }
    rows.push(row);
    rows
}

pub fn blanks(columns: usize) -> Spans {
    vec![Span::raw(" ".repeat(columns))]
}

/// As `spread`, but `left` goes on in further rows, which start with `lead`.
pub fn spread_whole(left: Spans, right: Spans, columns: usize, lead: &[Span<'static>]) -> Vec<Spans> {
    let mut rows = folded(left, columns.saturating_sub(width_of(&right)), lead);
    rows[0] = spread(std::mem::take(&mut rows[0]), right, columns);
    rows
}

/// `left` and `right` at the two ends of `columns`; `left` gives way.
pub fn spread(left: Spans, right: Spans, columns: usize) -> Spans {
    let room = columns.saturating_sub(width_of(&right));
    let mut spans = fit(left, room);
    spans.push(Span::raw(" ".repeat(room.saturating_sub(width_of(&spans)))));
    spans.extend(right);
    spans
}

pub fn row(area: Rect, index: usize) -> Rect {
    Rect { y: area.y.saturating_add(index as u16), height: 1, ..area }.intersection(area)
}

/// The first of `height` rows that keep row `wanted` of `count` near the middle.
pub fn centred(wanted: usize, count: usize, height: u16) -> usize {
    wanted.saturating_sub(usize::from(height) / 2).min(count.saturating_sub(height.into()))
}

pub fn verdict_mark(verdict: Verdict) -> (&'static str, Role) {
    match verdict {
        Verdict::Rewrite => ("◆", Role::Rewrite),
        Verdict::Keep => ("■", Role::Keep),
        Verdict::Unknown => ("?", Role::Unknown),
    }
}

pub fn form_role(form: Form) -> Role {
    match form {
        Form::Branch => Role::Keep,
        Form::Select => Role::Rewrite,
        Form::None => Role::Dim,
        Form::Unknown => Role::Unknown,
    }
}

/// With a column free on each side.
pub fn padded(inner: Rect) -> Rect {
    inner.inner(Margin::new(1, 0))
}

impl<'a> Canvas<'a> {
    pub fn new(app: &'a App, buffer: &'a mut Buffer) -> Self {
        Self {
            app,
            mask: app.mask(),
            look: &app.look,
            buffer,
            targets: Vec::new(),
            scroll: app.scroll,
            plan: Plan::default(),
            has_tabs_in_header: false,
            active: Rect::ZERO,
        }
    }

    pub fn put(&mut self, area: Rect, spans: Spans) {
        if !area.is_empty() {
            self.buffer.set_line(area.x, area.y, &Line::from(fit(spans, area.width.into())), area.width);
        }
    }

    pub fn put_all(&mut self, area: Rect, lines: impl IntoIterator<Item = Spans>) {
        for (index, spans) in lines.into_iter().take(area.height.into()).enumerate() {
            self.put(row(area, index), spans);
        }
    }

    pub fn highlight(&mut self, area: Rect) {
        self.buffer.set_style(area, self.look.selected());
    }

    pub fn clear(&mut self, area: Rect) {
        let area = area.intersection(self.buffer.area);
        Clear.render(area, self.buffer);
        self.buffer.set_style(area, self.look.base());
    }

    pub fn wrapped(&self, role: Role, text: &str, columns: u16) -> Vec<Spans> {
        let options = textwrap::Options::new(usize::from(columns).max(1)).word_splitter(WordSplitter::NoHyphenation);
        let wrap = |line: &str| {
            let line = self.look.span(role, printable(&shorten(line, 4000)));
            textwrap::wrap(&line.content, &options)
                .iter()
                .map(|part| vec![self.look.span(role, part)])
                .collect::<Vec<_>>()
        };
        text.lines().take(200).flat_map(wrap).collect()
    }

    pub fn dim(&self, text: &str) -> Spans {
        vec![self.look.span(Role::Dim, text)]
    }

    /// `text` wrapped beside `lead`, and under itself from then on.
    pub fn hanging(&self, lead: Spans, role: Role, text: &str, columns: u16) -> Vec<Spans> {
        let indent = width_of(&lead);
        let lines = self.wrapped(role, text, columns.saturating_sub(indent as u16));
        let leads = std::iter::once(lead).chain(std::iter::repeat(blanks(indent)));
        leads.zip(lines).map(|(lead, line)| [lead, line].concat()).collect()
    }

    /// Lines of sentences in a pane. Where they do not all fit, its border says so, and `pane` can scroll them.
    pub fn prose(&mut self, inner: Rect, pane: Pane, lines: Vec<Spans>) {
        let top = self.scrolled(self.scrolls(pane), 0, lines.len(), inner);
        let hidden = lines.len().saturating_sub(top + usize::from(inner.height));
        self.put_all(padded(inner), lines.into_iter().skip(top));
        if hidden > 0 {
            let end =
                Rect { x: inner.right().saturating_sub(1), y: inner.bottom().saturating_sub(1), width: 1, height: 1 };
            self.put(end.intersection(inner), vec![self.look.bold(Role::Accent, "▾")]);
        }
    }

    /// Draws those of `count` entries that fit round the one at `current`, which is whole. Gives the area of that one.
    pub fn list(
        &mut self,
        inner: Rect,
        count: usize,
        current: usize,
        entry: impl Fn(&Self, usize) -> (Vec<Spans>, Target),
    ) -> Rect {
        let height = usize::from(inner.height);
        let top = centred(current, count, inner.height);
        self.scrollbar(inner, top, count);
        let mut lines = Vec::new();
        for at in (top..count).take(height) {
            let (rows, target) = entry(self, at);
            lines.extend(rows.into_iter().map(|spans| (at, spans, target)));
        }
        let above = lines.partition_point(|(at, ..)| *at <= current).saturating_sub(height);
        let mut of_current = Rect::ZERO;
        for (index, (at, spans, target)) in lines.into_iter().skip(above).take(height).enumerate() {
            let place = row(inner, index);
            self.put(place, spans);
            self.targets.push((place, target));
            if at == current {
                of_current = if of_current.is_empty() { place } else { of_current.union(place) };
            }
        }
        of_current
    }

    /// As `scrolled`, where a row may take several lines. Row `current` is in sight until the user scrolls.
    pub fn scrolled_rows(
        &mut self,
        natural: usize,
        current: usize,
        count: usize,
        lines_of: impl Fn(&Self, usize) -> usize,
        inner: Rect,
    ) -> usize {
        let first_that_fits = |last: usize| {
            let mut lines = 0;
            let fitting = (0..=last).rev().take_while(|&at| {
                lines += lines_of(self, at);
                lines <= usize::from(inner.height)
            });
            fitting.last().unwrap_or(last)
        };
        let Some(last) = count.checked_sub(1) else { return 0 };
        let natural = natural.max(first_that_fits((current + 1).min(last)).min(current));
        let last_top = first_that_fits(last);
        self.scrolled(self.scrolls(Pane::Code), natural, last_top + usize::from(inner.height), inner)
    }

    /// The first row to show of `count`: `natural`, moved by the user's scrolling if `follows`.
    pub fn scrolled(&mut self, follows: bool, natural: usize, count: usize, inner: Rect) -> usize {
        let last = count.saturating_sub(inner.height.into());
        let mut top = natural.min(last);
        if follows {
            let moved = top.saturating_add_signed(self.scroll).min(last);
            (self.scroll, top) = (moved as isize - top as isize, moved);
        }
        self.scrollbar(inner, top, count);
        top
    }

    pub fn scrolls(&self, pane: Pane) -> bool {
        self.app.workspace.pane == pane && matches!(self.app.overlay, Overlay::None)
    }

    /// A thumb on the right border of the pane whose inside is `inner`.
    pub fn scrollbar(&mut self, inner: Rect, top: usize, count: usize) {
        let height = usize::from(inner.height);
        if count <= height || height == 0 {
            return;
        }
        let length = (height * height / count).max(1);
        let start = top.min(count - height) * (height - length) / (count - height);
        for y in start..start + length {
            if let Some(cell) = self.buffer.cell_mut((inner.right(), inner.y + y as u16)) {
                cell.set_symbol("┃").set_style(self.look.style(Role::Dim));
            }
        }
    }

    /// A few dim words where a pane has nothing else to show.
    pub fn remark(&mut self, inner: Rect, text: &str) {
        let inner = padded(inner);
        self.put_all(inner, self.wrapped(Role::Dim, text, inner.width));
    }

    /// A line of code in colour.
    pub fn coloured(&self, code: &str) -> Spans {
        let code = shorten(code, 400);
        let words: Vec<_> = code.split_inclusive([' ', '(']).collect();
        let opcode = words.iter().position(|word| word.trim() == "=").map_or(0, |at| at + 1);
        let role = |at: usize, word: &str| {
            let after_letter = word.strip_prefix(['v', 's', 'a']).unwrap_or("");
            match word.trim_start_matches(['[', '-']).chars().next() {
                Some('$') if word.trim_start_matches(['$', '-']).starts_with(|c: char| c.is_ascii_digit()) => {
                    Role::Number
                }
                Some('%' | '$' | '@') => Role::Register,
                Some('0'..='9') => Role::Number,
                Some('!' | '#' | ';') => Role::Dim,
                _ if after_letter.starts_with(|c: char| c == '[' || c.is_ascii_digit()) => Role::Register,
                _ if at == opcode => Role::Opcode,
                _ => Role::Text,
            }
        };
        words.iter().enumerate().map(|(at, word)| self.look.span(role(at, word), word)).collect()
    }
}
