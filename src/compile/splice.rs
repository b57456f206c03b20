//! Replacing one function in the compiler's own assembly, so that all the rest stays as it was.

use std::ops::Range;

use crate::model::FIRST_TAG;
use crate::syntax::final_code::block_name;
use crate::text::Lines;

/// `assembly` with the code that `donor` has for `symbol`. Both must come from one module, so that labels agree.
/// None if either lacks the function.
pub fn splice(assembly: &str, donor: &str, symbol: &str) -> Option<String> {
    let mut spliced = assembly.to_string();
    if let (Some(old), Some(new)) = (kernel_entry(assembly, symbol), kernel_entry(donor, symbol)) {
        spliced.replace_range(old, &donor[new]);
    }
    // Temporary labels are numbered through the whole file, so these could clash with another function's.
    let code =
        donor[function(donor, symbol)?].replace(".Ltmp", &format!(".Ltmp{}_", function(assembly, symbol)?.start));
    spliced.replace_range(function(assembly, symbol)?, &code);
    Some(spliced)
}

/// `assembly` with no column in place of each tag.
pub fn without_tags(assembly: &str) -> String {
    let mend = |line: &str| {
        let mut words = line.split_whitespace();
        let is_tag = |column: &&str| column.parse().is_ok_and(|column: u32| column >= FIRST_TAG);
        match (words.next(), words.nth(2).filter(is_tag)) {
            (Some(".loc"), Some(tag)) => line.replace(tag, "0"),
            _ => line.into(),
        }
    };
    assembly.split_inclusive('\n').map(mend).collect()
}

/// `assembly` without the comments that name its blocks, if `plain` has none. The IR that we edit keeps its names.
pub fn with_block_comments_of(plain: &str, assembly: &str) -> String {
    if plain.lines().any(|line| block_name(line).is_some()) {
        return assembly.into();
    }
    let mut mended = String::new();
    let mut lines = assembly.lines().peekable();
    while let Some(line) = lines.next() {
        let Some(name) = block_name(line) else {
            mended.extend([line, "\n"]);
            continue;
        };
        let label = line[..line.len() - name.len() - 1].trim_end().trim_end_matches(['#', ';', '/', '@']);
        // The comment on a block's loop moves up beside the label.
        match lines.next_if(|next| next.starts_with("  ") && next.contains("Loop")) {
            Some(comment) => mended.extend([label, comment.trim_start(), "\n"]),
            None => mended.extend([label.trim_end(), "\n"]),
        }
    }
    mended
}

/// From a function's label to the end of what is said about it.
fn function(assembly: &str, symbol: &str) -> Option<Range<usize>> {
    let labels = [format!("{symbol}:"), format!("_{symbol}:"), format!("\"{symbol}\":")];
    let mut lines = Lines::new(assembly);
    let first = lines.find(|line| line.indent == 0 && labels.iter().any(|label| line.text.starts_with(label)))?;
    let mut end = lines.find(|line| line.text.ends_with("-- End function"))?.whole.end;
    // AMDGPU goes on with the function's registers and occupancy.
    let is_about_it = |text: &str| {
        text.starts_with(".set ") && text.contains(&format!("{symbol}."))
            || text.contains(".AMDGPU.csdata")
            || text.starts_with("; ") && !text.contains("-- Begin function")
    };
    for line in lines.take_while(|line| is_about_it(line.text)) {
        end = line.whole.end;
    }
    Some(first.whole.start as usize..end as usize)
}

/// An AMDGPU kernel's entry in the metadata at the end, which tells the driver how many registers it needs.
fn kernel_entry(assembly: &str, symbol: &str) -> Option<Range<usize>> {
    let metadata = assembly.find(".amdgpu_metadata")?;
    let mut lines = Lines::new(&assembly[metadata..]);
    let name = lines.find(|line| line.indent == 4 && line.text.split_whitespace().eq([".name:", symbol]))?;
    let start = assembly[..metadata + name.whole.start as usize].rfind("\n  - ")? + 1;
    let end = lines.find(|line| line.indent < 4)?.whole.start;
    Some(start..metadata + end as usize)
}
