//! Line numbers for IR that has none, so that its branches can be followed like a source file's.

use crate::syntax::debug_info::{escape, node_number};
use crate::text::Lines;

/// What starts a line that goes on with the instruction before it.
const CONTINUATIONS: [&str; 5] = ["to label ", "unwind ", "catch ", "filter ", "cleanup"];

/// `ir` with debug info that gives each instruction its own line in the file `path`. Lines keep their numbers.
pub fn with_own_lines(ir: &str, path: &str) -> String {
    if ir.contains("!llvm.dbg.cu") {
        return ir.into();
    }
    let file = Lines::new(ir).filter_map(|line| node_number(line.text)).max().map_or(0, |last| u64::from(last) + 1);
    let mut nodes = vec![
        format!("!DIFile(filename: \"{}\", directory: \"\")", escape(path)),
        format!("distinct !DICompileUnit(language: DW_LANG_C99, file: !{file}, emissionKind: LineTablesOnly)"),
        "!DISubroutineType(types: !{})".into(),
        "!{i32 2, !\"Debug Info Version\", i32 3}".into(),
    ];
    let [unit, signature, version] = [1, 2, 3].map(|after| file + after);
    let mut add_node = |node: String| {
        nodes.push(node);
        file + nodes.len() as u64 - 1
    };
    let lines: Vec<_> = Lines::new(ir).map(|line| without_comment(line.text)).collect();
    let mut text = String::new();
    let mut scope = None;
    let mut first_line = None;
    let mut open_brackets = 0;
    for (at, &line) in lines.iter().enumerate() {
        let number = at + 1;
        if line.starts_with("define ") && line.ends_with('{') {
            let subprogram = add_node(format!(
                "distinct !DISubprogram(file: !{file}, line: {number}, type: !{signature}, \
                 spFlags: DISPFlagDefinition, unit: !{unit})"
            ));
            scope = Some(subprogram);
            text += &format!("{}!dbg !{subprogram} {{\n", line.trim_end_matches('{'));
            continue;
        }
        if line == "}" {
            scope = None;
        }
        let scope = match scope {
            Some(scope) if !line.is_empty() && !line.ends_with(':') => scope,
            _ => {
                text.extend([line, "\n"]);
                continue;
            }
        };
        // This is LLVM's own layout, by which `outline` tells where an instruction ends.
        text += if first_line.is_none() || line.starts_with(']') { "  " } else { "    " };
        text += line;
        let first = *first_line.get_or_insert(number);
        open_brackets += line.matches('[').count() as isize - line.matches(']').count() as isize;
        let next = lines[number..].iter().find(|next| !next.is_empty()).unwrap_or(&"");
        let is_continuation =
            |start: &&str| next.starts_with(start) && !next.ends_with(':') && !next.starts_with("cleanupret");
        if open_brackets <= 0 && !line.ends_with(',') && !CONTINUATIONS.iter().any(is_continuation) {
            text += &format!(", !dbg !{}", add_node(format!("!DILocation(line: {first}, scope: !{scope})")));
            first_line = None;
            open_brackets = 0;
        }
        text.push('\n');
    }
    text += &format!("!llvm.dbg.cu = !{{!{unit}}}\n");
    if !ir.contains("\"Debug Info Version\"") {
        text += &format!("!llvm.module.flags = !{{!{version}}}\n");
    }
    text.extend(nodes.iter().zip(file..).map(|(node, number)| format!("!{number} = {node}\n")));
    text
}

fn without_comment(line: &str) -> &str {
    let is_outside_strings = |at: &usize| line[..*at].matches('"').count().is_multiple_of(2);
    let comment = line.match_indices(';').map(|(at, _)| at).find(is_outside_strings);
    line[..comment.unwrap_or(line.len())].trim_end()
}
