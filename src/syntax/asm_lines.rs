//! Which source line and which address each line of an assembly has, by its `.loc` or by `llvm-objdump`'s comments.

use rustc_hash::FxHashMap;

use super::debug_info::leading_number;
use super::final_code::read_file;
use crate::model::Location;
use crate::text::Lines;

/// Each holds from its line of the assembly on.
pub struct SourceLines(Vec<(u32, Option<Location>)>);

impl SourceLines {
    pub fn new(assembly: &str) -> Self {
        let mut files = FxHashMap::default();
        let mut marks = Vec::new();
        for line in Lines::new(assembly) {
            let mut words = line.text.split_whitespace();
            match words.next() {
                Some(".file") => files.extend(read_file(line.text)),
                Some(".loc") => {
                    let [file, number, column] = [(); 3].map(|()| words.next().and_then(leading_number).unwrap_or(0));
                    let place = |path: &String| Location { path: path.clone(), line: number, column };
                    marks.push((line.number, if number > 0 { files.get(&file).map(place) } else { None }));
                }
                Some(";") if line.indent == 0 => {
                    marks.extend(objdumps_place(line.text).map(|it| (line.number, Some(it))))
                }
                // A function's last line is not the next one's first.
                Some(word) if word.starts_with(".Lfunc_end") || line.text.ends_with(">:") => {
                    marks.push((line.number, None))
                }
                _ => {}
            }
        }
        Self(marks)
    }

    pub fn at(&self, line: u32) -> Option<Location> {
        self.0[..self.0.partition_point(|(start, _)| *start <= line)].last()?.1.clone()
    }
}

/// From `; PATH:LINE`.
fn objdumps_place(comment: &str) -> Option<Location> {
    let (path, line) = comment.strip_prefix("; ")?.rsplit_once(':')?;
    let line = line.parse().ok()?;
    if line == 0 || !path.contains('.') {
        return None;
    }
    Some(Location { path: path.replace("/./", "/"), line, column: 0 })
}

/// The line of a disassembly whose instruction holds this address.
pub fn line_at_address(disassembly: &str, address: u64) -> Option<u32> {
    let holds_it = |text: &str| {
        let (start, encoding) = text.split_once("// ")?.1.split_once(':')?;
        let start = u64::from_str_radix(start, 16).ok()?;
        let words = encoding.split_whitespace().take_while(|word| !word.starts_with('<')).count() as u64;
        Some(address.checked_sub(start)? < 4 * words)
    };
    Lines::new(disassembly).find(|line| holds_it(line.text) == Some(true)).map(|line| line.number)
}
