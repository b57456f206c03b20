//! An animated picture, for a README or a slide.

use super::markup::{escape, hex};
use super::{Animation, AnimationFrame, Run};

const CELL: (usize, usize) = (9, 18);

impl Animation {
    /// The frames lie one under another, and the strip is moved past a window.
    pub fn to_svg(&self) -> String {
        let (width, height) = (usize::from(self.size.0) * CELL.0, usize::from(self.size.1) * CELL.1);
        let length = self.frames.iter().map(|still| still.dwell.as_secs_f32()).sum::<f32>();
        let (mut keyframes, mut strip, mut clock) = (String::new(), String::new(), 0.0);
        for (at, still) in self.frames.iter().enumerate() {
            keyframes += &format!("{:.2}%{{transform:translateY(-{}px)}}", 100.0 * clock / length, at * height);
            strip += &format!("<g transform=\"translate(0 {})\">{}</g>\n", at * height, self.still(still));
            clock += still.dwell.as_secs_f32();
        }
        let font = "font:15px 'DejaVu Sans Mono',Menlo,Consolas,monospace;white-space:pre";
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" height=\"{height}\">\n\
             <style>text{{{font}}}.b{{font-weight:bold}}#strip{{animation:play {length:.1}s step-end infinite}}\
             @keyframes play{{{keyframes}}}</style>\n<rect width=\"100%\" height=\"100%\" fill=\"{}\"/>\n\
             <g id=\"strip\">\n{strip}</g>\n</svg>\n",
            hex(self.paper)
        )
    }

    fn still(&self, still: &AnimationFrame) -> String {
        let mut out = String::new();
        for (row, runs) in still.rows.iter().enumerate() {
            let (mut x, y) = (0, row * CELL.1);
            for Run { text, columns, pen } in runs {
                let (width, ink) = (columns * CELL.0, hex(pen.ink));
                if pen.paper != self.paper {
                    out += &format!(
                        "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{}\" fill=\"{}\"/>",
                        CELL.1,
                        hex(pen.paper)
                    );
                }
                if !text.trim().is_empty() {
                    let class = if pen.bold { " class=\"b\"" } else { "" };
                    let text = escape(text).replace(['\u{fffe}', '\u{ffff}'], "?");
                    out += &format!(
                        "<text x=\"{x}\" y=\"{}\" textLength=\"{width}\" fill=\"{ink}\"{class}>{text}</text>",
                        y + 14
                    );
                }
                x += width;
            }
        }
        out
    }
}
