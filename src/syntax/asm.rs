//! AMDGPU assembly, from a compiler, from `llvm-objdump` or from a paste, read into machine blocks.

use rustc_hash::{FxHashMap, FxHashSet};

use super::mir::{Block, Body, Instruction};
use crate::model::Function;
use crate::text::{Line, Lines, Span};

/// Later passes add these, so the pass that removes branches never saw them.
const ADDED_LATER: [&str; 4] = ["s_nop", "s_delay_alu", "s_waitcnt_depctr", "s_wait_alu"];

const FAMILIES: [&str; 13] = [
    "s_", "v_", "ds_", "global_", "flat_", "buffer_", "tbuffer_", "scratch_", "image_", "exp", "lds_", "tensor_",
    "cluster_",
];

/// Stands for a whole piece of inline assembly.
pub const INLINE_ASSEMBLY: &str = "ASMSTART";

enum Statement<'a> {
    Function(&'a str),
    Label(&'a str),
    /// With its address, if it has one.
    Code(&'a str, Option<&'a str>),
}

/// What a line holds, less a paste's line number or diff mark.
fn statement<'a>(line: Line<'a>) -> Option<Statement<'a>> {
    if let Some((_, name)) = line
        .text
        .strip_suffix(">:")
        .and_then(|rest| rest.split_once('<'))
        .filter(|(address, _)| address.trim().bytes().all(|byte| byte.is_ascii_hexdigit()))
    {
        let is_local = name.strip_prefix('L').is_some_and(|number| number.parse::<u32>().is_ok());
        return Some(if is_local { Statement::Label(name) } else { Statement::Function(name) });
    }
    let mut text = line.text.trim_start_matches(|c: char| c.is_ascii_digit() || " \t|+>".contains(c));
    text = text.strip_prefix("/*").and_then(|rest| rest.split_once("*/")).map_or(text, |(_, rest)| rest.trim_start());
    if let Some(number) = text.strip_prefix("; %").filter(|rest| rest.starts_with("bb.")) {
        return Some(Statement::Label(number.split(':').next()?));
    }
    if let Some(marker) = text.strip_prefix(";;#") {
        return Some(Statement::Code(marker, None));
    }
    let (code, comment) = text.split_once("//").unwrap_or((text, ""));
    let code = code.split(';').next()?.trim_end();
    match code.strip_suffix(':') {
        Some(label) if label.starts_with(".LBB") || label.starts_with("BB") => Some(Statement::Label(label)),
        Some(name)
            if !name.starts_with(['.', '-'])
                && line.indent < 8
                && !name.starts_with("amdhsa")
                && !name.contains("file format")
                && !name.starts_with("Disassembly") =>
        {
            Some(Statement::Function(name))
        }
        None if FAMILIES.iter().any(|family| code.starts_with(family)) && !code.contains(": ")
            || code.contains(" :: v_") =>
        {
            Some(Statement::Code(code, comment.split_once(':').map(|(address, _)| address.trim())))
        }
        _ => None,
    }
}

fn mnemonic(code: &str) -> &str {
    code.split([' ', '\t']).next().unwrap_or(code)
}

pub fn is_assembly(line: Line<'_>) -> bool {
    line.text.starts_with(".amdgcn_target")
        || matches!(statement(line), Some(Statement::Code(code, _)) if code.starts_with("s_cbranch") || code == "s_endpgm" || code.contains("saveexec"))
}

/// The functions that hold code. Code before any name is called `code`.
pub fn functions(text: &str) -> Vec<Function> {
    let (mut functions, mut named) = (Vec::<Function>::new(), None);
    for line in Lines::new(text) {
        match statement(line) {
            Some(Statement::Function(name)) => {
                named = Some(Function { name: name.into(), span: line.whole, line: line.number })
            }
            Some(statement) => {
                if matches!(statement, Statement::Code(..)) {
                    if let Some(function) = named.take() {
                        functions.push(function);
                    } else if functions.is_empty() {
                        functions.push(Function { name: "code".into(), span: line.whole, line: line.number });
                    }
                }
                if named.is_none()
                    && let Some(last) = functions.last_mut()
                {
                    last.span.end = line.whole.end;
                }
            }
            None => {}
        }
    }
    functions
}

/// Whether this instruction narrows EXEC to the lanes that take an `if` or an `else`.
fn narrows(code: &str) -> bool {
    let name = mnemonic(code);
    // A region that ends with the one round it needs no saved mask.
    let masks = matches!(name, "s_and_b32" | "s_and_b64") && code[name.len()..].trim_start().starts_with("exec");
    masks
        || name.contains("_saveexec") && !name.starts_with("s_or_") && !name.starts_with("s_xor_")
        || name.starts_with("v_cmpx")
}

fn restores(code: &str) -> bool {
    let name = mnemonic(code);
    name.starts_with("s_or_b") && code[name.len()..].trim_start().starts_with("exec")
        || name.contains("_saveexec")
        || name == "s_endpgm"
        || name.starts_with("s_setpc")
}

/// An instruction whose `target` is set though it is no branch stands for a branch that has been removed.
pub fn body(text: &str, function: &Function) -> Body {
    let mut statements = Vec::new();
    let mut is_inline = false;
    for line in Lines::within(text, function.span, function.line) {
        let Some(statement) = statement(line) else { continue };
        let was_inline = is_inline;
        if let Statement::Code(code, _) = statement {
            is_inline = code == INLINE_ASSEMBLY || is_inline && code != "ASMEND";
        }
        if !was_inline {
            statements.push((line, statement));
        }
    }
    let address = |hex: &str| i64::from_str_radix(hex, 16).ok();
    let operand = |code: &'_ str| code.split_whitespace().nth(1).unwrap_or("").to_string();
    // With no labels, a branch counts words from the instruction after it.
    let target_address = |code: &str, written_address: Option<&str>| {
        Some(address(written_address?)? + 4 + 4 * i64::from(operand(code).parse::<i32>().ok()? as i16))
    };
    let is_branch = |code: &str| code.starts_with("s_cbranch") || code.starts_with("s_branch");
    let branch_target = |(_, statement): &(_, Statement<'_>)| match *statement {
        Statement::Code(code, written_address) if is_branch(code) => target_address(code, written_address),
        _ => None,
    };
    let targets: FxHashSet<_> = statements.iter().filter_map(branch_target).collect();
    let as_target = |written_address: Option<&str>| address(written_address?).filter(|at| targets.contains(at));
    let (mut body, mut places, mut wanted) = (Body::default(), FxHashMap::<String, u32>::default(), Vec::new());
    let (mut has_ended, mut open_region) = (true, None::<usize>);
    for (at, (line, statement)) in statements.iter().enumerate() {
        let label = match *statement {
            Statement::Label(label) => Some(label),
            Statement::Code(code, written_address) => {
                let is_target = as_target(written_address).is_some();
                let is_fresh = body.blocks.last().is_some_and(|block| block.instructions.is_empty());
                let starts_block = has_ended || is_target || open_region.is_some() && restores(code);
                if starts_block && !is_fresh { Some(written_address.unwrap_or(&code[..0])) } else { None }
            }
            Statement::Function(_) => None,
        };
        if let Some(label) = label {
            let (label, next) = (Span::of(text, label), body.instructions.len() as u32);
            body.blocks.push(Block {
                label,
                header: label,
                line: line.number,
                instructions: next..next,
                successors: None,
            });
            places.insert(text[label.range()].into(), body.blocks.len() as u32 - 1);
        }
        let (Statement::Code(code, written_address), Some(block)) = (statement, body.blocks.len().checked_sub(1))
        else {
            continue;
        };
        if let Some(target) = as_target(*written_address) {
            places.insert(target.to_string(), block as u32);
        }
        if is_branch(code) {
            open_region = None;
        } else if restores(code)
            && let Some(start) = open_region.take()
        {
            body.instructions[start].target = Some(block as u32);
        }
        has_ended = is_branch(code);
        if ADDED_LATER.contains(&mnemonic(code)) {
            continue;
        }
        let mut following = statements[at + 1..]
            .iter()
            .take(6)
            .filter_map(|(_, statement)| if let Statement::Code(code, _) = statement { Some(*code) } else { None });
        if narrows(code) && !following.any(|next| next.starts_with("s_cbranch_exec")) {
            (open_region, has_ended) = (Some(body.instructions.len()), true);
        } else if is_branch(code) {
            let label = target_address(code, *written_address).map_or_else(|| operand(code), |at| at.to_string());
            wanted.push((body.instructions.len(), label));
        }
        let (span, opcode) = (Span::of(text, code), Span::of(text, mnemonic(code)));
        body.instructions.push(Instruction { span, opcode, line: line.number, target: None });
        body.blocks[block].instructions.end += 1;
    }
    wanted.into_iter().for_each(|(at, label)| body.instructions[at].target = places.get(&label).copied());
    body
}
