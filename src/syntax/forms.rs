//! What a source line has become in a compiler's output: a branch, a select or neither.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::debug_info::leading_number;
use super::ir;
use crate::model::{Census, Form};
use crate::text::{Lines, Source};

/// By function, then by line of the main source file. A branch outranks a select on the same line.
pub type Forms = BTreeMap<String, BTreeMap<u32, Form>>;

fn note(forms: &mut Forms, function: &str, line: Option<u32>, form: Form) {
    let lines = forms.entry(function.into()).or_default();
    if let Some(known) = line.filter(|_| form != Form::None).map(|line| lines.entry(line).or_insert(form)) {
        *known = form.min(*known);
    }
}

/// By the letters of the last part, as IR and assembly each escape other characters in their own way.
pub fn is_same_file(path: &str, main: &str) -> bool {
    fn letters(path: &str) -> impl Iterator<Item = char> {
        let unescaped = path.rsplit('/').next().unwrap_or(path).split('\\').enumerate();
        let own = unescaped.map(|(at, part)| {
            if at > 0 && part.starts_with(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase()) {
                part.get(2..).unwrap_or("")
            } else {
                part
            }
        });
        own.flat_map(str::chars).filter(char::is_ascii_alphabetic)
    }
    path.rsplit('/').next() == main.rsplit('/').next() || path.contains('\\') && letters(path).eq(letters(main))
}

/// Of an assembly mnemonic or a machine opcode of AMDGPU, x86-64 or AArch64.
pub fn form_of(opcode: &str) -> Form {
    let name = opcode.to_ascii_lowercase();
    let starts = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    if starts(&["s_cbranch", "b.", "bcc", "cbz", "cbnz", "tbz", "tbnz", "g_brcond", "si_else", "si_loop"])
        || name == "si_if"
        || starts(&["j"]) && !starts(&["jmp", "jump"])
    {
        Form::Branch
    } else if starts(&[
        "cmov",
        "csel",
        "csin",
        "csneg",
        "cinc",
        "cneg",
        "cinv",
        "fcsel",
        "v_cndmask",
        "v_dual_cndmask",
        "s_cselect",
        "g_select",
    ]) || name.contains("blendv")
    {
        Form::Select
    } else {
        Form::None
    }
}

/// Each instruction of an assembly file: its function, its line in `main`, and its text.
pub fn instructions<'a>(assembly: &'a str, main: &'a str) -> impl Iterator<Item = (&'a str, Option<u32>, &'a str)> {
    let (mut files, mut function, mut at, mut is_data) = (FxHashMap::default(), "", None, false);
    Lines::new(assembly).filter_map(move |line| {
        let code = line.text.split([';']).next()?.split(" # ").next()?.split("//").next()?.trim_end();
        let mut words = code.split_whitespace();
        match words.next()? {
            ".file" => files.extend(
                words.next().zip(
                    line.text
                        .rsplit_once(" \"")
                        .and_then(|(_, rest)| rest.rsplit_once('"'))
                        .map(|(path, _)| is_same_file(path, main)),
                ),
            ),
            ".loc" => {
                at = words
                    .next()
                    .filter(|file| files.get(file) == Some(&true))
                    .and(words.next())
                    .and_then(leading_number)
            }
            ".amdgpu_metadata" | ".end_amdgpu_metadata" => is_data ^= true,
            word if word.starts_with(['.', '#']) || is_data => {}
            _ if line.indent == 0 => (function, at) = (code.strip_suffix(':')?.trim_matches('"'), None),
            _ => return Some((function, at, code)),
        }
        None
    })
}

pub fn in_assembly(assembly: &str, main: &str) -> Forms {
    let mut forms = Forms::new();
    for (function, line, code) in instructions(assembly, main) {
        note(&mut forms, function, line, form_of(code.split_whitespace().next().unwrap_or("")));
    }
    forms
}

/// In one dump of a log: a module of IR, or a machine function.
fn in_dump(dump: &str, main: &str) -> Forms {
    let mut forms = Forms::new();
    if let Some((_, rest)) = dump.split_once("# Machine code for function ") {
        let function = rest.split(": ").next().unwrap_or("");
        for line in rest.lines() {
            let place = line.split_once("debug-location").and_then(|(_, rest)| {
                rest.split_once("; ")?.1.split(" @[").next()?.rsplit_once(':')?.0.rsplit_once(':')
            });
            let opcode = line.split(' ').find(|word| word.starts_with(|c: char| c.is_ascii_uppercase()));
            let at = place.filter(|(path, _)| is_same_file(path, main)).and_then(|(_, at)| leading_number(at));
            note(&mut forms, function, at, form_of(opcode.unwrap_or("")));
        }
    } else if let Ok(module) = ir::Module::parse(Source::new("", dump).into()) {
        for function in &module.functions {
            for line in Lines::within(dump, function.span, function.line) {
                let is_branch = line.text.starts_with("br i1") || line.text.starts_with("switch");
                let form = if is_branch {
                    Form::Branch
                } else if line.text.contains(" = select ") {
                    Form::Select
                } else {
                    Form::None
                };
                let at = (form != Form::None).then(|| module.source_line(line.number)).flatten();
                note(&mut forms, &function.name, at.filter(|at| is_same_file(&at.path, main)).map(|at| at.line), form);
            }
        }
    }
    forms
}

/// The dumps of a log, each with the words between `IR Dump` and the stars.
pub fn dumps(log: &str) -> impl Iterator<Item = (&str, &str)> {
    log.split("*** IR Dump ").skip(1).filter_map(|part| {
        let (header, dump) = part.split_once('\n')?;
        Some((header.split(" ***").next()?, dump.trim_end_matches([';', '#', ' '])))
    })
}

/// From a `-print-changed` log: for each function and line, the last pass that changed its form.
pub fn last_changes(log: &str, main: &str) -> BTreeMap<(String, u32), String> {
    let (mut now, mut changes) = (Forms::new(), BTreeMap::new());
    for (header, dump) in dumps(log) {
        let name = header.trim_start_matches("After ").split(" on ").next().unwrap_or(header);
        let pass = name.rsplit_once('(').map_or(name, |(_, id)| id.trim_end_matches(')'));
        for (function, lines) in in_dump(dump, main) {
            let before = now.insert(function.clone(), lines.clone()).unwrap_or_default();
            let changed = lines
                .keys()
                .chain(before.keys())
                .filter(|line| lines.get(line) != before.get(line) && header.starts_with("After"));
            changes.extend(changed.map(|&line| ((function.clone(), line), pass.to_string())));
        }
    }
    changes
}

pub fn census_of(assembly: &str) -> Census {
    let (mut census, mut last) = (Census::default(), None);
    for (function, _, code) in instructions(assembly, "") {
        let name = code.split_whitespace().next().unwrap_or("");
        census.count(form_of(name), ["jmp", "b", "s_branch"].contains(&name));
        census.0[Census::FUNCTIONS] += i64::from(last.replace(function) != Some(function));
        census.0[Census::CMOVS] += i64::from(name.starts_with("cmov"));
        census.0[Census::BLENDS] += i64::from(name.contains("blend"));
    }
    let starts_block = |text: &str| {
        text.starts_with(".LBB")
            || text.starts_with("BB")
            || text.trim_start_matches([';', '#', '/', ' ']).starts_with("%bb.")
    };
    census.0[Census::BLOCKS] = Lines::new(assembly).filter(|line| starts_block(line.text)).count() as i64;
    census
}
