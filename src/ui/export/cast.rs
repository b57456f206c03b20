//! asciicast v2.

use serde_json::json;

use super::{Animation, CellStyle, Run};
use crate::render::json::to_line;
use crate::text::printable;

impl Animation {
    pub fn to_cast(&self) -> String {
        let header =
            json!({"version": 2, "width": self.size.0, "height": self.size.1, "title": printable(&self.title)});
        let mut lines = vec![to_line(&header)];
        let (mut milliseconds, mut shown) = (0, &[][..]);
        let mut emit = |at: u128, output: String| lines.push(to_line(&(at as f64 / 1000.0, "o", output)));
        emit(0, "\x1b[?25l\x1b[2J".into());
        for still in &self.frames {
            let changed = still.rows.iter().enumerate().filter(|(y, row)| shown.get(*y) != Some(*row));
            let draw = |(y, row): (usize, &Vec<Run>)| {
                format!("\x1b[{};1H{}", y + 1, row.iter().map(paint).collect::<String>())
            };
            emit(milliseconds, changed.map(draw).collect());
            (milliseconds, shown) = (milliseconds + still.dwell.as_millis(), &still.rows[..]);
        }
        emit(milliseconds, "\x1b[0m\x1b[?25h".into());
        lines.join("\n") + "\n"
    }
}

fn paint(run: &Run) -> String {
    let CellStyle { ink: [r, g, b], paper: [pr, pg, pb], bold } = run.pen;
    format!("\x1b[0;{}38;2;{r};{g};{b};48;2;{pr};{pg};{pb}m{}", if bold { "1;" } else { "" }, run.text)
}
