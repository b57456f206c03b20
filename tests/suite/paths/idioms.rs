//! Seeded functions in C and in Rust, made of everyday ways to test a value.
//!
//! Each test stands on a line of its own and reads one parameter, which nothing else reads. So if a change to that
//! parameter changes the path through the code, the test decides a jump.

use fastrand::Rng;

/// How many parameters a function has for its tests. It also takes a `count`, and `cells` to work on.
pub const PARAMETERS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    C,
    Rust,
}

pub struct Test {
    pub line: usize,
    pub parameter: usize,
    /// Two values of the parameter, for which the test comes out differently.
    pub values: [u32; 2],
    pub idiom: &'static str,
}

pub struct Function {
    pub name: String,
    pub source: String,
    pub tests: Vec<Test>,
}

pub struct Program {
    pub text: String,
    pub functions: Vec<Function>,
}

/// In its lines, `?A` and `?B` are tests of two parameters, and `#A` is a parameter that the line's own code tests.
/// `=A3` asks whether it is 3, and `~A3` is a parameter for which a helper holds if it is 3. `K` is any constant.
struct Idiom {
    name: &'static str,
    c: &'static str,
    rust: &'static str,
}

/// The helpers compare with 100.
const AROUND_HELPERS_LIMIT: [u32; 2] = [40, 160];

const IDIOMS: [Idiom; 26] = [
    Idiom { name: "guarded call", c: "if (?A)\n  emit(sum);", rust: "if ?A {\n    emit(sum);\n}" },
    Idiom { name: "guarded store", c: "if (?A)\n  cells[2] = sum;", rust: "if ?A {\n    cells[2] = sum;\n}" },
    Idiom { name: "early return", c: "if (?A)\n  return sum ^ K;", rust: "if ?A {\n    return sum ^ K;\n}" },
    Idiom {
        name: "choice of values",
        c: "sum = ?A ? sum + K : sum ^ cells[1];",
        rust: "sum = if ?A { sum + K } else { sum ^ cells[1] };",
    },
    Idiom {
        name: "two long arms",
        c: "if (?A)\n  sum = (sum * K ^ sum >> 3) * sum + K;\nelse\n  sum = (sum + K) * (sum >> 5) - cells[3];",
        rust: "if ?A {\n    sum = (sum * K ^ sum >> 3) * sum + K;\n} else {\n    sum = (sum + K) * (sum >> 5) - cells[3];\n}",
    },
    Idiom { name: "both", c: "if (?A\n    && ?B)\n  emit(K);", rust: "if ?A\n    && ?B\n{\n    emit(K);\n}" },
    Idiom {
        name: "either",
        c: "if (?A\n    || ?B)\n  cells[4] = K;",
        rust: "if ?A\n    || ?B\n{\n    cells[4] = K;\n}",
    },
    Idiom {
        name: "both, for a value",
        c: "if (?A\n    && ?B)\n  sum += K;",
        rust: "if ?A\n    && ?B\n{\n    sum += K;\n}",
    },
    Idiom {
        name: "nested",
        c: "if (?A) {\n  if (?B)\n    emit(sum + K);\n}",
        rust: "if ?A {\n    if ?B {\n        emit(sum + K);\n    }\n}",
    },
    Idiom {
        name: "ladder",
        c: "if (=A1)\n  emit(K);\nelse if (=A2)\n  cells[5] = sum;\nelse if (=A4)\n  sum *= K;",
        rust: "if =A1 {\n    emit(K);\n} else if =A2 {\n    cells[5] = sum;\n} else if =A4 {\n    sum *= K;\n}",
    },
    Idiom {
        name: "result of a helper",
        c: "{\n  unsigned slot;\n  if (look_up(#A, &slot))\n    emit(slot);\n}",
        rust: "if let Some(slot) = look_up(#A) {\n    emit(slot);\n}",
    },
    Idiom {
        name: "ladder of predicates",
        c: "if (is_one_or_two(~A1))\n  emit(K);\nelse if (equals(~A4, 4))\n  cells[5] = sum;\nelse if (is_six_to_eight(~A7))\n  emit(sum);",
        rust: "if is_one_or_two(~A1) {\n    emit(K);\n} else if equals(~A4, 4) {\n    cells[5] = sum;\n} else if is_six_to_eight(~A7) {\n    emit(sum);\n}",
    },
    Idiom {
        name: "either predicate",
        c: "if (equals(~A3, 3)\n    || is_six_to_eight(~B7))\n  emit(K);",
        rust: "if equals(~A3, 3)\n    || is_six_to_eight(~B7)\n{\n    emit(K);\n}",
    },
    Idiom {
        name: "predicate that ends a loop",
        c: "for (unsigned at = 0; at < count && !is_six_to_eight(~A7); at++)\n  emit(at);",
        rust: "for at in 0..count {\n    if is_six_to_eight(~A7) {\n        break;\n    }\n    emit(at);\n}",
    },
    Idiom {
        name: "continue",
        c: "for (unsigned at = 0; at < count; at++) {\n  if (?A\n      && ?B)\n    continue;\n  emit(at);\n}",
        rust: "for at in 0..count {\n    if ?A\n        && ?B\n    {\n        continue;\n    }\n    emit(at);\n}",
    },
    Idiom {
        name: "flag that is set",
        c: "{\n  int is_due = 0;\n  if (?A)\n    is_due = 1;\n  if (?B)\n    is_due = 1;\n  if (is_due)\n    emit(K);\n}",
        rust: "let mut is_due = false;\nif ?A {\n    is_due = true;\n}\nif ?B {\n    is_due = true;\n}\nif is_due {\n    emit(K);\n}",
    },
    Idiom {
        name: "choice within a choice",
        c: "emit(?A ? K\n  : ?B ? sum : cells[7]);",
        rust: "emit(if ?A { K }\n    else if ?B { sum } else { cells[7] });",
    },
    Idiom {
        name: "switch",
        c: "switch (~A2) {\ncase 1: emit(K); break;\ncase 2: cells[8] = sum; break;\ncase 5: sum += 9;\n}",
        rust: "match ~A2 {\n    1 => emit(K),\n    2 => cells[8] = sum,\n    5 => sum += 9,\n    _ => {}\n}",
    },
    Idiom {
        name: "clamp in an arm",
        c: "if (?A)\n  sum += at_most(#B, 100);",
        rust: "if ?A {\n    sum += #B.min(100);\n}",
    },
    Idiom {
        name: "predicate for a value",
        c: "sum += is_one_or_two(~A1)\n  && ?B ? K : cells[9];",
        rust: "sum += if is_one_or_two(~A1)\n    && ?B { K } else { cells[9] };",
    },
    Idiom {
        name: "helper's result and a test",
        c: "{\n  unsigned slot;\n  if (look_up(#A, &slot)\n      && ?B)\n    emit(slot);\n}",
        rust: "if let Some(slot) = look_up(#A) {\n    if ?B {\n        emit(slot);\n    }\n}",
    },
    Idiom { name: "clamp", c: "sum += at_most(#A, 100);", rust: "sum += #A.min(100);" },
    Idiom { name: "default", c: "sum ^= #A < 100 ? 0 : cells[6];", rust: "sum ^= look_up(#A).unwrap_or(K);" },
    Idiom {
        name: "flag in a loop",
        c: "for (unsigned at = 0; at < count; at++) {\n  if (?A)\n    cells[at] += at;\n  sum += cells[at];\n}",
        rust: "for cell in cells.iter_mut().take(count as usize) {\n    if ?A {\n        *cell += K;\n    }\n    sum += *cell;\n}",
    },
    Idiom {
        name: "mask in a loop",
        c: "{\n  unsigned mask = ?A ? ~0u : 0;\n  for (unsigned at = 0; at < count; at++)\n    cells[at] ^= cells[at + 20] & mask;\n}",
        rust: "let mask = if ?A { !0 } else { 0 };\nfor at in 0..count as usize % 20 {\n    cells[at] ^= cells[at + 20] & mask;\n}",
    },
    Idiom {
        name: "break",
        c: "for (unsigned at = 0; at < count; at++) {\n  emit(at);\n  if (?A)\n    break;\n}",
        rust: "for at in 0..count {\n    emit(at);\n    if ?A {\n        break;\n    }\n}",
    },
];

const C_PRELUDE: &str = "\
void emit(unsigned);
static unsigned at_most(unsigned value, unsigned limit) { return value < limit ? value : limit; }
static int look_up(unsigned key, unsigned *slot) {
  if (key >= 100)
    return 0;
  *slot = key * 3;
  return 1;
}
static _Bool equals(unsigned value, unsigned other) {
  if (value == other)
    return 1;
  return 0;
}
static _Bool is_one_or_two(unsigned value) { return value == 1 || value == 2; }
static _Bool is_six_to_eight(unsigned value) { return value >= 6 && value <= 8; }
";

const RUST_PRELUDE: &str = "\
#![no_std]
#![allow(unused)]
unsafe extern \"C\" {
    safe fn emit(value: u32);
}
fn look_up(key: u32) -> Option<u32> {
    if key >= 100 {
        return None;
    }
    Some(key * 3)
}
fn equals(value: u32, other: u32) -> bool {
    if value == other {
        return true;
    }
    false
}
fn is_one_or_two(value: u32) -> bool {
    value == 1 || value == 2
}
fn is_six_to_eight(value: u32) -> bool {
    value >= 6 && value <= 8
}
";

/// Its text, with a value for which it fails and one for which it holds.
fn condition(name: &str, random: &mut Rng) -> (String, [u32; 2]) {
    let limit = random.u32(8..90);
    let bit = 1 << random.u32(0..6);
    match random.u32(0..5) {
        0 => (format!("{name} > {limit}"), [limit, limit + 1]),
        1 => (format!("{name} <= {limit}"), [limit + 1, limit]),
        2 => (format!("{name} == {limit}"), [limit + 1, limit]),
        3 => (format!("{name} != 0"), [0, limit]),
        _ => (format!("({name} & {bit}) != 0"), [64, 64 + bit]),
    }
}

/// Fills in a line of an idiom whose parameters start at `first`. Gives the parameter and the values of its test.
fn fill(line: &str, first: usize, random: &mut Rng) -> (String, Option<(usize, [u32; 2])>) {
    let line = line.replace('K', &random.u32(3..200).to_string());
    for (letter, parameter) in [('A', first), ('B', first + 1)] {
        let name = format!("p{parameter}");
        if line.contains(&format!("?{letter}")) {
            let (text, values) = condition(&name, random);
            return (line.replace(&format!("?{letter}"), &text), Some((parameter, values)));
        }
        if line.contains(&format!("#{letter}")) {
            return (line.replace(&format!("#{letter}"), &name), Some((parameter, AROUND_HELPERS_LIMIT)));
        }
        if let Some((before, after)) = line.split_once(&format!("={letter}")) {
            let constant = after[..1].parse().unwrap();
            return (format!("{before}{name} == {after}"), Some((parameter, [9, constant])));
        }
        if let Some((before, after)) = line.split_once(&format!("~{letter}")) {
            let constant = after[..1].parse().unwrap();
            return (format!("{before}{name}{}", &after[1..]), Some((parameter, [9, constant])));
        }
    }
    (line, None)
}

/// `lines_before` is how much of the file stands before it.
fn function(name: String, language: Language, lines_before: usize, random: &mut Rng) -> Function {
    let (head, tail) = match language {
        Language::C => (
            "unsigned NAME(unsigned p0, unsigned p1, unsigned p2, unsigned p3, unsigned count, unsigned *cells) {\n    \
             unsigned sum = cells[0];\n",
            "    return sum;\n}\n",
        ),
        Language::Rust => (
            "#[no_mangle]\n\
             pub extern \"C\" fn NAME(p0: u32, p1: u32, p2: u32, p3: u32, count: u32, cells: &mut [u32; 40]) -> u32 {\n    \
             let mut sum = cells[0];\n",
            "    sum\n}\n",
        ),
    };
    let mut source = head.replace("NAME", &name);
    let mut tests = Vec::<Test>::new();
    let mut first = 0;
    // An idiom may take two parameters.
    while first + 2 <= PARAMETERS {
        let idiom = &IDIOMS[random.usize(..IDIOMS.len())];
        for line in if language == Language::C { idiom.c } else { idiom.rust }.lines() {
            let (text, test) = fill(line, first, random);
            source += &format!("    {text}\n");
            if let Some((parameter, values)) = test {
                tests.push(Test { line: lines_before + source.lines().count(), parameter, values, idiom: idiom.name });
            }
        }
        first = tests.last().unwrap().parameter + 1;
    }
    Function { name, source: source + tail, tests }
}

pub fn generate(language: Language, count: usize, random: &mut Rng) -> Program {
    let mut text = String::from(if language == Language::C { C_PRELUDE } else { RUST_PRELUDE });
    let mut functions = Vec::new();
    for number in 0..count {
        let function = function(format!("sample{number}"), language, text.lines().count(), random);
        text += &function.source;
        functions.push(function);
    }
    Program { text, functions }
}
