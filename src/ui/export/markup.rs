//! The panes' text as HTML, with a class for each style.

use std::collections::BTreeMap;

use ratatui::buffer::Buffer;
use ratatui::style::Modifier;

use super::cells::{rgb, runs};
use crate::text::printable;
use crate::ui::view::{CodeRow, Contest, Spans};

/// A colour, and whether it is bold and underlined.
type Pen = ([u8; 3], bool, bool);

#[derive(Default)]
pub struct Markup {
    /// Each with the number of its class.
    pens: BTreeMap<Pen, usize>,
}

impl Markup {
    fn class_of(&mut self, pen: Pen) -> usize {
        let next = self.pens.len();
        *self.pens.entry(pen).or_insert(next)
    }

    pub fn spans(&mut self, spans: &Spans) -> String {
        let pen = |span: &ratatui::text::Span<'_>| {
            let has = |modifier| span.style.add_modifier.contains(modifier);
            (rgb(span.style.fg.unwrap_or_default(), [220; 3]), has(Modifier::BOLD), has(Modifier::UNDERLINED))
        };
        let mut html = String::new();
        for alike in spans.chunk_by(|one, other| pen(one) == pen(other)) {
            let words: String = alike.iter().map(|span| &*span.content).collect();
            html += &format!("<span class=\"p{}\">{}</span>", self.class_of(pen(&alike[0])), escape(&words));
        }
        html
    }

    pub fn paragraphs(&mut self, lines: &[Spans]) -> String {
        lines.iter().filter(|line| !line.is_empty()).map(|line| format!("<p>{}</p>", self.spans(line))).collect()
    }

    pub fn code(&mut self, rows: &[CodeRow]) -> String {
        let mut html = String::new();
        for CodeRow { lead, code, figures, is_current, note } in rows {
            let [lead, code, figures] = [lead, code, figures].map(|spans| self.spans(spans));
            let class = if *is_current { "row current" } else { "row" };
            html +=
                &format!("<div class=\"{class}\"><span>{lead}</span><code>{code}</code><span>{figures}</span></div>");
            html += &self.paragraphs(note);
        }
        html
    }

    /// A fixed width keeps the columns straight where a sign comes from another font.
    pub fn drawing(&mut self, buffer: &Buffer) -> String {
        let rows = buffer.content.chunks(buffer.area.width.into());
        let inside = rows.skip(1).take(usize::from(buffer.area.height) - 2).map(|row| &row[1..row.len() - 1]);
        let mut rows: Vec<_> = inside.skip_while(|row| row.iter().all(|cell| cell.symbol() == " ")).collect();
        rows.dedup_by(|one, other| one.iter().chain(*other).all(|cell| cell.symbol() == " "));
        let mut html = String::new();
        for row in rows {
            for run in runs(row) {
                let class = self.class_of((run.pen.ink, run.pen.bold, false));
                html +=
                    &format!("<span class=\"p{class}\" style=\"width:{}ch\">{}</span>", run.columns, escape(&run.text));
            }
            html.push('\n');
        }
        format!("<pre tabindex=\"0\">{html}</pre>")
    }

    pub fn rules(&self) -> String {
        let rule = |(&(ink, is_bold, is_underlined), class): (&Pen, &usize)| {
            let weight = if is_bold { ";font-weight:bold" } else { "" };
            let line = if is_underlined { ";text-decoration:underline" } else { "" };
            format!(".p{class}{{color:{}{weight}{line}}}\n", hex(ink))
        };
        self.pens.iter().map(rule).collect()
    }
}

pub fn bars(contest: &Contest) -> String {
    let Contest { names, total, .. } = *contest;
    let Some(limit) = contest.limit else { return format!("<p>{total}, with no limit</p>") };
    let percent = |value: f64| (100.0 * value.max(0.0) / contest.scale()).round();
    let bar = |name: &str, class: &str, value: f64, reading: String| {
        let (width, mark) = (percent(value), percent(limit as f64));
        format!(
            "<span>{}</span><span class=\"track\"><i class=\"{class}\" style=\"width:{width}%\"></i>\
             <b style=\"left:{mark}%\"></b></span><span>{reading}</span>",
            text(name)
        )
    };
    let own = bar(names[0], if total > limit { "over" } else { "within" }, total as f64, format!("{total} of {limit}"));
    let reading = contest.rival.map_or(limit.to_string(), |rival| format!("{rival:.1}"));
    format!("<div class=\"bars\">{own}{}</div>", bar(names[1], "rival", contest.rival.unwrap_or(limit as f64), reading))
}

/// The user's words, for an element or an attribute.
pub fn text(words: &str) -> String {
    words.lines().map(|line| escape(&printable(line)).replace('"', "&quot;")).collect::<Vec<_>>().join("\n")
}

pub fn hex([r, g, b]: [u8; 3]) -> String {
    format!("#{r:02x}{g:02x}{b:02x}")
}

pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
