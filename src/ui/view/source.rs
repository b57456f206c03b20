//! The user's file in colour, with each branch's form in the margin and each error under its line.

use std::ops::Range;

use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};
use ratatui::text::Span;
use unicode_width::UnicodeWidthChar;

use super::canvas::{Canvas, CodeRow, Spans, blanks, fit, folded, form_role, row, width_of};
use crate::compile::BranchSummary;
use crate::model::Location;
use crate::render::heat::percent;
use crate::syntax::is_header;
use crate::syntax::source::{SourceFile, Token};
use crate::text::{Source, printable};
use crate::ui::state::{Editor, Overlay, Pane, Target};
use crate::ui::theme::Role;

const TAB_COLUMNS: usize = 4;
const LINES_ON_A_PAGE: u32 = 14;
const LONGEST_ON_A_PAGE: usize = 2000;
const KEPT_INDENTATION: usize = 4;

/// The lines that are in sight.
struct Page<'f> {
    source: &'f Source,
    /// By their bytes in the whole file.
    tokens: Vec<(Range<usize>, Token)>,
    cursor: Location,
    /// The bytes of the cursor's line that must be in sight: its branch's test, or the editor's cursor.
    wanted: Range<usize>,
    /// The columns of indentation that every line gives up, to bring that into sight.
    outdent: usize,
    /// The columns by which the user has scrolled every line.
    shift: usize,
    editor: Option<&'f Editor>,
}

/// One line of the file, as it is drawn.
struct LineRows {
    number: u32,
    code: Vec<Spans>,
    errors: Vec<Spans>,
}

fn role_of(token: Token) -> Role {
    match token {
        Token::Keyword => Role::Keyword,
        Token::Type => Role::Type,
        Token::Function => Role::Function,
        Token::Number => Role::Number,
        Token::String => Role::String,
        Token::Comment => Role::Comment,
    }
}

fn columns_of(c: char) -> usize {
    if c == '\t' { TAB_COLUMNS } else { c.width().unwrap_or(1) }
}

fn columns_before(line: &str, byte: usize) -> usize {
    line.char_indices().take_while(|&(at, _)| at < byte).map(|(_, c)| columns_of(c)).sum()
}

fn indentation(line: &str) -> usize {
    columns_before(line, line.len() - line.trim_start().len())
}

fn byte_of(line: &str, column: usize) -> usize {
    line.char_indices().nth(column).map_or(line.len(), |(at, _)| at)
}

impl<'f> Page<'f> {
    fn new(canvas: &Canvas<'f>, file: &'f SourceFile, lines: Range<u32>, columns: usize) -> Self {
        let source = &*file.source;
        let cursor = canvas.app.cursor();
        let editor = if let Overlay::Editor(editor) = &canvas.app.overlay { Some(&**editor) } else { None };
        let bytes = source.offset_of(lines.start)..source.offset_of(lines.end);
        let tokens = match editor {
            // Parsing the whole file anew would hold up each key.
            Some(_) => {
                let part = SourceFile::new(Source::new("", &source.text()[bytes.clone()]).into(), file.dialect);
                let moved = |(at, token): (Range<usize>, _)| (at.start + bytes.start..at.end + bytes.start, token);
                part.tokens(0..bytes.len()).into_iter().map(moved).collect()
            }
            None => file.tokens(bytes),
        };
        let line = source.line(cursor.line);
        let branch = canvas.app.session().open_branch().filter(|branch| branch.is_on(&cursor.path, cursor.line));
        let wanted = match editor.map(|editor| byte_of(line, editor.text.cursor().1)) {
            Some(byte) => byte..byte + 1,
            None => branch.and_then(|branch| branch.test.clone()).unwrap_or(0..0),
        };
        let overflow = |byte: usize| (columns_before(line, byte) + 2).saturating_sub(columns);
        // The rest of the line is worth only the indentation that nobody would miss.
        let for_the_rest = overflow(line.len()).min(indentation(line).saturating_sub(KEPT_INDENTATION));
        let outdent = overflow(wanted.end).max(for_the_rest).min(indentation(line));
        let spare = if editor.is_some() { columns_before(line, wanted.start) } else { usize::MAX };
        let shift = if editor.is_some() { 0 } else { canvas.app.workspace.shift };
        Self { source, tokens, cursor, wanted, outdent: outdent.min(spare), shift, editor }
    }

    /// The first of a line's columns that is shown.
    fn first_column(&self, number: u32, columns: usize) -> usize {
        let line = self.source.line(number);
        if self.shift > 0 {
            return self.shift;
        }
        let outdent = self.outdent.min(indentation(line));
        if number != self.cursor.line || self.wanted.is_empty() {
            return outdent;
        }
        let [start, end] = [self.wanted.start, self.wanted.end].map(|byte| columns_before(line, byte));
        (end + 2).saturating_sub(columns).min(start.saturating_sub(4)).max(outdent)
    }

    /// What marks a byte of a line, beside its colour.
    fn emphasis(&self, number: u32, byte: usize) -> Modifier {
        let is_wanted = number == self.cursor.line && self.wanted.contains(&byte);
        let Some(editor) = self.editor else {
            return if is_wanted { Modifier::BOLD | Modifier::UNDERLINED } else { Modifier::empty() };
        };
        let line = self.source.line(number);
        let place = || (number as usize - 1, line[..byte.min(line.len())].chars().count());
        match editor.text.selection() {
            _ if is_wanted => Modifier::REVERSED,
            Some((start, end)) if (start..end).contains(&place()) => Modifier::UNDERLINED,
            _ => Modifier::empty(),
        }
    }
}

impl<'f> Canvas<'f> {
    pub fn source(&mut self, area: Rect) {
        let app = self.app;
        let session = app.session();
        let cursor = app.cursor();
        let name = cursor.path.rsplit('/').next().unwrap_or(&cursor.path);
        let mut inner = if app.is_editing() {
            self.frame(area, &format!("Edit {name}"), self.dim("the forms follow the text"), true)
        } else {
            self.pane(
                area,
                Pane::Source,
                name,
                if cursor.path != session.main_path() && is_header(cursor.path.as_ref()) { "a header" } else { "" },
            )
        };
        if self.plan.strip.intersects(inner) && session.open_branch().is_some() {
            inner.height -= 1;
        }
        let Some(file) = session.file(&cursor.path) else {
            return self.remark(inner, &format!("The text of {} is not at hand.", cursor.path));
        };
        let count = file.source.line_count().max(cursor.line);
        let linked = app.linked_line().line;
        let top = first_line(cursor.line, linked, count, inner.height.into());
        self.scrollbar(inner, top as usize - 1, count as usize);
        let lines = top..top.saturating_add(inner.height.into()).min(count.saturating_add(1));
        let digits = count.to_string().len();
        let columns = usize::from(inner.width).saturating_sub(self.share_columns() + digits + 10);
        let page = Page::new(self, file, lines.clone(), columns);
        let most_columns = columns * usize::from(inner.height);
        // A long line goes on in further rows, unless the user moves along it.
        let is_folded = page.editor.is_none() && page.shift == 0;
        let rows_of = |number: u32| {
            let margin = self.margin(&cursor, number, linked, digits);
            let indent = width_of(&margin);
            let room = if is_folded { most_columns } else { columns };
            let code = self.source_line(&page, number, room);
            let code = if is_folded { fit(code, room) } else { code };
            let spans = [margin, code].concat();
            let code = if is_folded { folded(spans, inner.width.into(), &blanks(indent + 4)) } else { vec![spans] };
            LineRows { number, code, errors: self.errors_at(&cursor.path, number, indent, inner.width) }
        };
        let lines: Vec<_> = lines.map(rows_of).collect();
        let first = first_in_sight(&lines, [cursor.line, linked], inner.height.into());
        let mut shown = 0;
        for LineRows { number, code, errors } in lines.into_iter().skip(first) {
            for spans in code {
                let place = row(inner, shown);
                self.put(place, spans);
                self.targets.push((place, Target::Line(number)));
                if number == cursor.line {
                    self.highlight(place);
                }
                shown += 1;
            }
            for spans in errors {
                self.put(row(inner, shown), spans);
                shown += 1;
            }
        }
    }

    /// The file's name, and its lines round the cursor.
    pub fn source_rows(&self) -> Option<(String, Vec<CodeRow>)> {
        let (session, cursor) = (self.app.session(), self.app.cursor());
        if !session.is_on_source() {
            return None;
        }
        let file = session.file(&cursor.path)?;
        let (count, linked) = (file.source.line_count(), self.app.linked_line().line);
        let top = first_line(cursor.line, linked, count, LINES_ON_A_PAGE);
        let lines = top..(top + LINES_ON_A_PAGE).min(count + 1);
        let page = Page::new(self, file, lines.clone(), LONGEST_ON_A_PAGE);
        let row = |number: u32| CodeRow {
            lead: self.margin(&cursor, number, linked, count.to_string().len()),
            code: self.source_line(&page, number, LONGEST_ON_A_PAGE),
            is_current: number == cursor.line,
            ..CodeRow::default()
        };
        Some((cursor.path.rsplit('/').next().unwrap_or(&cursor.path).into(), lines.map(row).collect()))
    }

    fn errors_at(&self, path: &str, line: u32, indent: usize, columns: u16) -> Vec<Spans> {
        let is_here = |place: &Location| place.line == line && place.path == path;
        let mut compile_errors = self.app.session().compiled().compile_errors.iter();
        let Some(first) = compile_errors.find(|it| it.location.as_ref().is_some_and(is_here)) else {
            return Vec::new();
        };
        let lead = self.look.bold(Role::Danger, format!("{:>indent$}", "✗ "));
        self.hanging(vec![lead], Role::Danger, &first.message, columns)
    }

    /// The margin has room for a line's share of the misses only where the program was run.
    fn share_columns(&self) -> usize {
        let table = self.app.session().branch_table();
        if table.is_some_and(|table| table.branches.iter().any(|branch| branch.share.is_some())) {
            "100%".len()
        } else {
            0
        }
    }

    fn margin(&self, cursor: &Location, number: u32, linked: u32, digits: usize) -> Spans {
        let (session, look) = (self.app.session(), self.look);
        let branches = session.branch_table().map_or(&[][..], |branch_table| &branch_table.branches);
        let on_line: Vec<_> = branches.iter().filter(|branch| branch.is_on(&cursor.path, number)).collect();
        let is_called =
            |branch: &&BranchSummary| branch.calls.iter().any(|call| call.line == number && call.path == cursor.path);
        let called: Vec<_> = if on_line.is_empty() { branches.iter().filter(is_called).collect() } else { Vec::new() };
        let open = session.open_branch().filter(|branch| branch.is_on(&cursor.path, number));
        let is_hidden = on_line.iter().chain(&called).any(|branch| self.mask.hides_branch(branch.id));
        let worst = on_line.iter().chain(&called).map(|branch| branch.form).min();
        let (role, words) = match open.map(|branch| branch.form).or(worst) {
            None => (Role::Dim, String::new()),
            Some(_) if is_hidden => (Role::Dim, "?".into()),
            Some(form) if on_line.is_empty() => (Role::Dim, format!("↳{}", form.plain_word())),
            Some(form) => {
                (form_role(form), format!("{}{}", form.plain_word(), if on_line.len() > 1 { "+" } else { "" }))
            }
        };
        let is_flipped = !is_hidden && on_line.iter().any(|branch| self.app.flipped_branches().contains(&branch.id));
        let sign = match number {
            _ if number == cursor.line => "▸",
            _ if number == linked => "▎",
            _ if is_flipped => "⇄",
            _ => " ",
        };
        let shares: Vec<_> = on_line.iter().filter_map(|branch| branch.share).collect();
        let share = if shares.is_empty() { String::new() } else { percent(shares.iter().sum()) };
        let is_here = |place: &Location| place.line == number && place.path == cursor.path;
        let has_a_secret = branches.iter().any(|branch| branch.way_of_secrets.iter().any(is_here));
        let is_a_leak = !is_hidden && on_line.iter().any(|branch| !branch.secrets.is_empty());
        let (role, words) = if is_a_leak { (Role::Danger, "secret".into()) } else { (role, words) };
        vec![
            look.bold(Role::Number, format!("{share:>0$}", self.share_columns())),
            look.bold(Role::Danger, if has_a_secret || is_a_leak { "!" } else { " " }),
            look.span(if number == cursor.line { Role::Text } else { Role::Dim }, format!("{number:>digits$} ")),
            look.span(role, format!("{words:7.7}")),
            look.bold(Role::Accent, sign),
        ]
    }

    /// One more column than `columns` is given where the line goes on, so that it is seen to be cut.
    fn source_line(&self, page: &Page<'_>, number: u32, columns: usize) -> Spans {
        let line = page.source.line(number);
        let start = page.source.offset_of(number);
        let first = page.first_column(number, columns);
        let mut runs = Vec::<(Style, String)>::new();
        let mut column = 0;
        // The editor's cursor may stand after the last character.
        let end = if page.editor.is_some() && number == page.cursor.line { Some((line.len(), ' ')) } else { None };
        for (byte, c) in line.char_indices().chain(end) {
            column += columns_of(c);
            if column <= first {
                continue;
            }
            let token = page.tokens.get(page.tokens.partition_point(|(bytes, _)| bytes.end <= start + byte));
            let role = token.filter(|(bytes, _)| bytes.start <= start + byte).map_or(Role::Text, |it| role_of(it.1));
            let style = self.look.style(role).add_modifier(page.emphasis(number, byte));
            let is_after_a_cut = runs.is_empty() && first > indentation(line);
            let text = match c {
                _ if is_after_a_cut => "…".into(),
                '\t' => " ".repeat(TAB_COLUMNS.min(column - first)),
                _ => c.to_string(),
            };
            match runs.last_mut().filter(|(last, _)| *last == style) {
                Some((_, run)) => *run += &text,
                None => runs.push((style, text)),
            }
            if column - first > columns {
                break;
            }
        }
        if runs.is_empty() && !line.trim().is_empty() {
            return self.dim("…");
        }
        runs.into_iter().map(|(style, text)| Span::styled(printable(&text).into_owned(), style)).collect()
    }
}

/// The cursor stands a third of the way down, since an arm follows its test. The linked line is kept in sight first.
fn first_line(cursor: u32, linked: u32, count: u32, height: u32) -> u32 {
    let last_top = count.saturating_add(2).saturating_sub(height.min(count.saturating_add(1)));
    let top = cursor.saturating_sub(height / 3).min(last_top);
    let top = top.min(linked).max(linked.saturating_add(1).saturating_sub(height));
    if count < height { 1 } else { top.max(1) }
}

/// How many of `lines` to leave out at the top, so that folded ones do not push those `wanted` out of sight.
/// The last of those comes first, where not both fit.
fn first_in_sight(lines: &[LineRows], wanted: [u32; 2], height: usize) -> usize {
    let [other, foremost] = wanted.map(|number| lines.iter().position(|line| line.number == number));
    let Some(foremost) = foremost.or(other) else { return 0 };
    let last = foremost.max(other.unwrap_or(0));
    let rows = |lines: &[LineRows]| lines.iter().map(|line| line.code.len() + line.errors.len()).sum::<usize>();
    (0..foremost).find(|&first| rows(&lines[first..=last]) <= height).unwrap_or(foremost)
}
