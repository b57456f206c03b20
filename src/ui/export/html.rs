//! One page that holds every screen.

use std::collections::BTreeMap;

use super::{Film, Pen, Run};
use crate::text::printable;

const PAGE: &str = include_str!("page.html");

impl Film {
    pub fn to_html(&self) -> String {
        let mut pens = BTreeMap::<Pen, usize>::new();
        let mut span = |run: &Run| {
            let next = pens.len();
            let class = *pens.entry(run.pen).or_insert(next);
            // A fixed width keeps the columns straight where a sign comes from another font.
            format!("<span class=\"p{class}\" style=\"width:{}ch\">{}</span>", run.columns, escape(&run.text))
        };
        let mut screens = String::new();
        for (at, still) in self.frames.iter().enumerate() {
            let rows: Vec<String> = still.rows.iter().map(|row| row.iter().map(&mut span).collect()).collect();
            let (dwell, hidden) = (still.dwell.as_millis(), if at > 0 { " hidden" } else { "" });
            screens += &format!("<pre data-dwell=\"{dwell}\"{hidden}>{}</pre>\n", rows.join("\n"));
        }
        let rule = |(pen, class): (&Pen, &usize)| {
            let weight = if pen.bold { ";font-weight:bold" } else { "" };
            format!(".p{class}{{color:{};background:{}{weight}}}\n", hex(pen.ink), hex(pen.paper))
        };
        let ink = if self.paper[1] > 128 { "#222" } else { "#ddd" };
        let page = format!(
            ":root{{--paper:{};--ink:{ink};--columns:{};--rows:{}}}\n",
            hex(self.paper),
            self.size.0,
            self.size.1
        );
        let fillings = [escape(&printable(&self.title)), page + &pens.iter().map(rule).collect::<String>(), screens];
        // Filled in by position, so that no text of the user's is ever searched for a slot.
        PAGE.split("{{}}").zip(fillings.iter().map(String::as_str).chain([""])).flat_map(<[&str; 2]>::from).collect()
    }
}

pub fn hex([r, g, b]: [u8; 3]) -> String {
    format!("#{r:02x}{g:02x}{b:02x}")
}

pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
