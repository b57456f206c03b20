//! No patch changes what a program prints, and each applies as it is printed.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::{Command, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::projects::{files_of, within};
use crate::support::{Sandbox, llvm_folder, run};

/// What the functions of C and C++ may use. `trace` makes each side effect, and its order, a part of the output.
const C_PRELUDE: &str = "#include <stdio.h>
static unsigned trace;
static inline int note(int n) { trace = trace * 31 + (unsigned)n; return n; }
#define EITHER a < 0 || a > 9
#define LIMIT 3
#define TWICE(e) ((e) + (e))
#define SHOWN(e) (note((int)sizeof #e), (e))
#define BOTH r += 1; r *= 3
";

const CPP_PRELUDE: &str = "struct Share { double part; };
inline double operator!(Share s) { return 1 - s.part; }
inline double operator<(Share s, int n) { return s.part * n; }
struct Guard { int n; ~Guard() { note(n); } explicit operator bool() const { return n > 1; } };
inline int kind(bool) { return 100; }
inline int kind(int) { return 200; }
";

const C_TESTS: [&str; 9] =
    ["a > b", "x", "!x", "a < LIMIT", "EITHER", "note(a) > 1", "a++ > b", "TWICE(b) > a", "(char)(a * 64)"];
const CPP_TESTS: [&str; 3] = ["!Share{x}", "Share{x} < b", "Guard{a}"];

/// Each leads to other kinds of patch. TEST stands for a test.
const C_SHAPES: [&str; 9] = [
    "if (TEST) r = b + 1;",
    "if (TEST) BOTH;",
    "r = (TEST) ? b : a + 2;",
    "r = SHOWN(a > b ? a * 3 : b);",
    "if (TEST && x / y / x / y / x < 1.0) r = 7;",
    "if (a > 1 && b > 2) r = note(b);",
    "const int *p = table; for (long n = b * 4, h; n > 1; n -= h) { h = n / 2; p = p[h] < a ? p + h : p; } r = p - table;",
    "r = a < b && x / y / x / y / x < 1.0;",
    "unsigned m = 0u - (a > 1); for (int i = 0; i < b; i++) { unsigned d = (cells[i] ^ table[i]) & m; cells[i] ^= d; table[i] ^= d; }",
];
const CPP_SHAPES: [&str; 2] =
    ["r = kind(a < b && x / y / x / y / x < 1.0);", "Guard outer{b}; if (TEST) { Guard inner{a}; r = 5; }"];

const RUST_PRELUDE: &str = "#![allow(warnings)]
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
static TRACE: AtomicU32 = AtomicU32::new(0);
fn note(n: u32) -> u32 { TRACE.store(TRACE.load(Relaxed).wrapping_mul(31).wrapping_add(n), Relaxed); n }
pub struct Guard(u32, [u64; 3]);
impl Drop for Guard { fn drop(&mut self) { note(self.0); } }
fn guard(n: u32) -> Guard { Guard(n, [1; 3]) }
const ONE: Guard = Guard(1, [2; 3]);
const TWO: Guard = Guard(2, [5; 3]);
macro_rules! above { ($a:expr, $b:expr) => { $a > $b }; }
";
const RUST_TESTS: [&str; 4] = ["a > b", "note(a) > 1", "guard(a).0 > b", "above!(a, b)"];
const RUST_SHAPES: [&str; 3] = [
    "r = if TEST { a ^ 5 } else { b + 1 };",
    "let kept = std::hint::black_box(if TEST { ONE } else { TWO }); r = kept.0; std::mem::forget(kept);",
    "let mut n = b * 5; while n > 1 { let h = n / 2; let up = r + h; r = if table[up as usize & 15] < a { up } else { r }; n -= h; }",
];

struct Program {
    file: &'static str,
    text: String,
    /// Where to ask: the line of each function's statements, and the second test of each condition.
    places: Vec<String>,
}

impl Program {
    fn add_function(&mut self, head: &str, statements: &str, tail: &str) {
        self.text += head;
        let line = self.text.lines().count() + 1;
        self.places.push(line.to_string());
        self.places.extend(statements.find("&& ").map(|at| format!("{line}:{}", at + "  && b ".len() + 1)));
        self.text += &format!("  {statements}\n{tail}");
    }

    fn new(file: &'static str, random: &mut fastrand::Rng) -> Self {
        let (prelude, tests, shapes) = match file {
            "a.c" => (C_PRELUDE.into(), C_TESTS.to_vec(), C_SHAPES.to_vec()),
            "a.cpp" => (
                [C_PRELUDE, CPP_PRELUDE].concat(),
                [&C_TESTS[..2], &CPP_TESTS].concat(),
                [&C_SHAPES[..1], &C_SHAPES[4..8], &CPP_SHAPES].concat(),
            ),
            _ => (RUST_PRELUDE.into(), RUST_TESTS.to_vec(), RUST_SHAPES.to_vec()),
        };
        let mut program = Self { file, text: prelude, places: Vec::new() };
        let mut calls = String::new();
        if file != "a.rs" {
            program.text +=
                "int table[16] = {1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8};\nunsigned cells[256] = {3, 5};\n";
        }
        for (number, shape) in shapes.iter().enumerate() {
            let statements = shape.replace("TEST", tests[random.usize(..tests.len())]);
            if file == "a.rs" {
                let head = format!(
                    "#[inline(never)] #[no_mangle]\npub fn f{number}(a: u32, b: u32, table: &[u32; 16]) -> u32 {{ let mut r = 0;\n"
                );
                program.add_function(&head, &statements, "  r\n}\n");
                calls += &format!("print!(\"{{}} \", f{number}(a, b, &std::array::from_fn(|i| i as u32 / 2)));");
            } else {
                let head = format!(
                    "__attribute__((noinline)) int f{number}(int a, int b, double x, double y) {{ int r = 0;\n"
                );
                program.add_function(&head, &statements, "  return r + a;\n}\n");
                calls += &format!("printf(\"%d \", f{number}(a, b, a / 4.0, b + 0.5));");
            }
        }
        if file == "a.cpp" {
            let head = "constexpr int place(const int *v, int n, int key) { int low = 0;\n";
            let search = "while (n > 1) { int h = n / 2; low = v[low + h] < key ? low + h : low; n -= h; }";
            let tail = "  return low;\n}\nconstexpr int few[] = {1, 2, 3, 4};\nextern const int later;\nint sooner = later;\n\
                        const int later = place(few, 4, 4);\nint anywhere(int n, int key) { return place(table, n, key); }\n";
            program.add_function(head, search, tail);
            calls += "printf(\"%d \", sooner);";
        }
        program.text += &if file == "a.rs" {
            format!("pub fn main() {{ for a in 0..9 {{ for b in 0..4 {{ {calls} println!(\"{{TRACE:?}}\"); }} }} }}\n")
        } else {
            format!(
                "int main(void) {{ for (int a = -2; a < 12; a++) for (int b = 0; b < 4; b++) \
                 {{ {calls} printf(\"%u %u\\n\", trace, cells[1]); }} }}\n"
            )
        };
        program
    }

    fn flags(&self) -> &'static [&'static str] {
        if self.file == "a.rs" { &["-O", "--edition=2021", "--crate-type=bin"] } else { &["-O3", "-w"] }
    }

    fn output(&self, sandbox: &Sandbox, more_flags: &[&str]) -> String {
        let compiler = match self.file {
            "a.c" => format!("{}/clang", llvm_folder(22)),
            "a.cpp" => format!("{}/clang++", llvm_folder(22)),
            _ => "rustc".into(),
        };
        let mut compile = Command::new(compiler);
        compile.args(self.flags()).args(more_flags).args([self.file, "-o", "program"]);
        run(compile.current_dir(sandbox.path("project")), "").ok();
        run(&mut Command::new(sandbox.path("project/program")), "").ok()
    }
}

fn remedies(sandbox: &Sandbox, arguments: &[&str]) -> Vec<Value> {
    let ran = within(sandbox, &[&["explain", "--format", "json"], arguments].concat());
    if ran.stderr.contains("has no branch") {
        return Vec::new();
    }
    let branches = files_of(ran)[0]["branches"].as_array().unwrap().clone();
    branches.iter().flat_map(|branch| branch["remedies"].as_array().unwrap().clone()).collect()
}

fn patch_of(remedy: &Value) -> Option<Vec<u8>> {
    let packed = remedy["patch_base64"].as_str().map(|packed| BASE64_STANDARD.decode(packed).unwrap());
    remedy["patch"].as_str().map(Vec::from).or(packed)
}

#[track_caller]
fn apply(sandbox: &Sandbox, tool: &[&str], remedy: &Value) {
    let folder = sandbox.path("project").join(remedy["patch_folder"].as_str().unwrap_or(""));
    let mut child = Command::new(tool[0]).args(&tool[1..]).current_dir(folder).stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(&patch_of(remedy).unwrap()).unwrap();
    assert!(child.wait().unwrap().success(), "{tool:?}: {remedy}");
}

/// Gives the marks of the patches that were made, out of `marks`.
fn kinds_of_patch_that_keep_the_output(file: &'static str, marks: &[&'static str]) -> BTreeSet<&'static str> {
    let seed = std::env::var("SEED").map_or(23, |seed| seed.parse().unwrap());
    let program = Program::new(file, &mut fastrand::Rng::with_seed(seed));
    let path = format!("project/{file}");
    let sandbox = Sandbox::with(&path, &program.text);
    let expected = program.output(&sandbox, &[]);
    let mut made = BTreeSet::new();
    for place in &program.places {
        for remedy in remedies(&sandbox, &[&[file, "--at", place, "--"], program.flags()].concat()) {
            let Some(patch) = remedy["patch"].as_str() else { continue };
            made.extend(marks.iter().filter(|mark| patch.lines().any(|it| it.starts_with('+') && it.contains(*mark))));
            apply(&sandbox, &["patch", "-sp1"], &remedy);
            let flags: Vec<_> = remedy["flags"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
            assert_eq!(program.output(&sandbox, &flags), expected, "{patch}");
            sandbox.write(&path, &program.text);
        }
    }
    made
}

#[test]
#[ignore = "needs LLVM"]
fn every_kind_of_patch_keeps_the_output_of_generated_c() {
    let marks = ["expect(", "unpredictable(", "volatile(\"\")", "({ __asm__", "\"+r\"", ") & (x"];
    assert_eq!(kinds_of_patch_that_keep_the_output("a.c", &marks), marks.into());
}

#[test]
#[ignore = "needs LLVM"]
fn every_kind_of_patch_keeps_the_output_of_generated_cpp() {
    let marks = ["expect(", "unpredictable(", "volatile(\"\")", "bool(bool("];
    assert_eq!(kinds_of_patch_that_keep_the_output("a.cpp", &marks), marks.into());
}

#[test]
#[ignore = "needs LLVM"]
fn every_kind_of_patch_keeps_the_output_of_generated_rust() {
    let marks = ["cold_path", "black_box(())", "select_unpredictable"];
    assert_eq!(kinds_of_patch_that_keep_the_output("a.rs", &marks), marks.into());
}

/// A select, at line 2, that a hint turns into a jump.
const SELECT: &[u8] = b"int pick(int a, int b) {\n  if (a > 3) b = b * 5 + a;\n  return b;\n}\n";

#[test]
#[ignore = "needs LLVM"]
fn a_patch_applies_by_either_tool_however_its_file_is_named_and_saved() {
    let latin_line = String::from_utf8_lossy(SELECT).replace("+ a;", "+ a; /* ~ */").into_bytes();
    let latin_line: Vec<_> = latin_line.into_iter().map(|byte| if byte == b'~' { 0xe9 } else { byte }).collect();
    let returns = String::from_utf8_lossy(SELECT).trim_end().replace('\n', "\r\n").into_bytes();
    for (real, typed, text) in [
        ("project/a.c", "./a.c", SELECT),
        ("project/a.c", "../project/a.c", &returns),
        ("project/a.c", "ABSOLUTE/a.c", &latin_line),
        ("project/my \"grün\" code.c", "my \"grün\" code.c", SELECT),
        ("project/real/a.c", "link.c", SELECT),
        ("beside/a.c", "../beside/a.c", SELECT),
    ] {
        let sandbox = Sandbox::with(real, text);
        std::fs::create_dir_all(sandbox.path("project")).unwrap();
        std::os::unix::fs::symlink("real/a.c", sandbox.path("project/link.c")).unwrap();
        let typed = typed.replace("ABSOLUTE", sandbox.path("project").to_str().unwrap());
        let remedy = &remedies(&sandbox, &[&typed, "--at", "2"])[0];
        assert_eq!(remedy["patch_folder"].is_string(), real.starts_with("beside"));
        for tool in [&["patch", "-sp1"][..], &["git", "apply", "--whitespace=nowarn"]] {
            apply(&sandbox, tool, remedy);
            let patched = std::fs::read(sandbox.path(real)).unwrap();
            assert_eq!(patched.len(), text.len() + "__builtin_expect(, 1)".len(), "{remedy}");
            sandbox.write(real, text);
        }
    }
}

#[test]
#[ignore = "needs LLVM"]
fn only_the_users_own_header_is_patched_wherever_it_lies() {
    let sandbox = Sandbox::with("inc/pick.h", [b"static inline ", SELECT].concat());
    sandbox.write("project/a.c", "#include <pick.h>\nint f(int a, int b) { return pick(a, b); }\n");
    for (flag, is_own) in [("-I../inc", true), ("-isystem../inc", false), ("-idirafter../inc", false)] {
        let found = remedies(&sandbox, &["a.c", "--at", "pick.h:2", "--", "-O2", flag]);
        assert_eq!(found.iter().any(|remedy| remedy["patch"].is_string()), is_own, "{flag}");
    }
}

#[test]
#[ignore = "needs LLVM and Cargo"]
fn only_what_the_real_build_accepts_is_offered() {
    let sandbox =
        Sandbox::with("project/a.c", std::fs::read(crate::support::project("sessions/drafts/search.c")).unwrap());
    sandbox.write("project/b.c", SELECT);
    let entry = |file: &str| json!({"directory": ".", "file": file, "arguments": ["gcc", "-O2", "-c", file]});
    sandbox.write("project/compile_commands.json", json!([entry("a.c"), entry("b.c")]).to_string());
    assert_eq!(remedies(&sandbox, &["a.c", "--at", "8"]), [] as [Value; 0]);
    assert!(remedies(&sandbox, &["b.c", "--at", "2"])[0]["patch"].to_string().contains("__builtin_expect"));

    let code = "#[no_mangle]\npub fn pick(a: u32, b: u32) -> u32 {\n    if a > 3 { b * 5 } else { a }\n}\n";
    sandbox.write("project/crate/src/lib.rs", code);
    for (version, has_cold_path) in [("1.95", true), ("1.70", false)] {
        let manifest =
            format!("[package]\nname = 'p'\nversion = '0.1.0'\nedition = '2021'\nrust-version = '{version}'\n");
        sandbox.write("project/crate/Cargo.toml", manifest);
        let found = Value::from(remedies(&sandbox, &["crate/src/lib.rs", "--at", "3"])).to_string();
        assert!(found.contains("black_box"), "{found}");
        assert_eq!(found.contains("cold_path"), has_cold_path, "{found}");
    }
}

#[test]
#[ignore = "needs LLVM and GCC"]
fn a_patch_suits_every_compiler_that_may_read_its_file() {
    let search = std::fs::read(crate::support::project("sessions/drafts/search.c")).unwrap();
    let sandbox = Sandbox::with("project/a.c", &search);
    sandbox.write("project/search.h", &search);
    sandbox.write("project/b.c", "#include \"search.h\"\n");
    sandbox.write("project/c.c", "#include \"search.h\"\n");
    let offers_clangs_hint = |place: &str, commands: &[(&str, &str)]| {
        let entry = |(compiler, file): &(&str, &str)| json!({"directory": ".", "file": file, "arguments": [compiler, "-O2", "-c", file]});
        sandbox.write("project/compile_commands.json", Value::from_iter(commands.iter().map(entry)).to_string());
        Value::from(remedies(&sandbox, &[commands[0].1, "--at", place])).to_string().contains("__builtin_unpredictable")
    };
    assert!(offers_clangs_hint("8", &[("clang-22", "a.c"), ("gcc", "c.c")]));
    assert!(!offers_clangs_hint("8", &[("clang-22", "a.c"), ("gcc", "a.c")]));
    assert!(offers_clangs_hint("search.h:8", &[("clang-22", "b.c"), ("clang-22", "c.c")]));
    assert!(!offers_clangs_hint("search.h:8", &[("clang-22", "b.c"), ("gcc", "c.c")]));
}
